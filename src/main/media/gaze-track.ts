// A gaze file lined up with a video's frames.

import { basename } from 'node:path';
import type { Overlay } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { findFixations, type GazeSample, type GazeTrack, onVideoClock, perFrame } from '../../shared/gaze';
import type { GazeSource } from '../../shared/requests';
import { TIME_SLACK } from '../../shared/timeline';
import { readGaze } from '../formats/gaze/read';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import { isFile } from '../formats/source';
import type { FileCache } from '../store/file-cache';
import { fingerprintOf } from './fingerprint';
import type { Video } from './frame-source';

/** Gaze that lasts this many times as long as its video is in another unit of time. */
const WRONG_UNIT = 200;
const SHORT_BY = 1;

type Track = GazeTrack & { revised: boolean };
const tracks = new Memo<string, Promise<Track>>(4);

/** Changes with the file's content and with how it is read, but not with where it is. */
async function gazeKey({ path, ...settings }: GazeSource, fingerprint = fingerprintOf): Promise<string> {
  if (!isFile(path))
    throw new AppError('media', `The gaze file ${path} is missing. Choose it again on the dataset's Gaze tab.`);
  return hashOf([await fingerprint(path), settings]);
}

/** The samples that fall within the video, on its clock. */
export async function alignedGaze(
  { path, probe }: Video,
  source: GazeSource,
): Promise<{ format: string; samples: GazeSample[]; warnings: string[]; revised: boolean }> {
  const { times, duration } = probe;
  const gaze = await readGaze(source, probe);
  const samples = onVideoClock(gaze.samples, times, duration, source.offset ?? 0);
  const [first, last] = [samples[0]?.time ?? 0, samples.at(-1)?.time ?? 0];
  const spans = `${source.path} runs from ${first.toFixed(1)} to ${last.toFixed(1)} s, and ${basename(path)} lasts ${duration.toFixed(1)} s.`;
  if (last - first > WRONG_UNIT * duration)
    throw new AppError(
      'input',
      `${spans} Its times are probably not seconds: set their unit in the column mapping (--time-unit).`,
    );
  if (first >= duration || last < 0)
    throw new AppError('input', `${spans} They do not overlap: set a time offset (--offset).`);
  const short =
    first > SHORT_BY || last < duration - SHORT_BY
      ? [`${spans} Frames outside that span have no gaze; if that is wrong, check the time offset.`]
      : [];
  const inside = samples.filter(({ time }) => time > -TIME_SLACK && time < duration);
  const pulledIn = (source.offset ?? 0) < 0 && inside.some(({ frame = 0 }) => frame >= times.length);
  return {
    format: gaze.format,
    revised: gaze.revised || pulledIn,
    samples: inside,
    warnings: [...gaze.warnings, ...short],
  };
}

async function align(video: Video, source: GazeSource): Promise<Track> {
  const { samples, ...read } = await alignedGaze(video, source);
  return {
    ...read,
    points: perFrame(samples, video.probe.times, video.probe.duration),
    fixations: findFixations(samples),
  };
}

export async function gazeTrack(video: Video, source: GazeSource): Promise<Track> {
  return tracks.get(`${video.fingerprint} ${await gazeKey(source)}`, () => align(video, source));
}

/** For request keys and cache names. Whether the gaze is `revised` is cached, so that a resume reads no gaze file again. */
export async function overlayKey(
  cache: FileCache,
  video: Video,
  { source, ring }: Overlay,
  fingerprint = fingerprintOf,
): Promise<string> {
  const key = await gazeKey(source, fingerprint);
  const name = `${video.fingerprint}/gaze-${key.slice(0, 16)}.json`;
  let revised = cache.readJson<boolean>(name);
  if (revised === undefined) {
    ({ revised } = await gazeTrack(video, source));
    cache.write(name, JSON.stringify(revised));
  }
  return hashOf([key, ring, ...(revised ? ['revised'] : [])]).slice(0, 16);
}
