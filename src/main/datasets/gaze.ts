// A dataset's gaze: which videos have it, where its questions lie on them, and its overlay videos.

import { basename, dirname, join, resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { FIXATION_DEFAULTS, findFixations, onPicture, onVideoClock, ringRadius } from '../../shared/gaze';
import { readGaze } from '../formats/gaze/read';
import { guardOutputs } from '../formats/outputs';
import { isFile } from '../formats/source';
import { currentTask } from '../formats/task';
import { gazeTrack } from '../media/gaze-track';
import { OVERLAY_FOLDER } from '../media/library';
import { renderVideo } from '../media/render';
import type { MediaFile } from '../store/datasets';
import type { Store } from '../store/store';
import type { WorkspaceServices } from '../workspace/services';

function videosOf(store: Store, dataset: string): MediaFile[] {
  const { id } = store.datasets.named(dataset);
  const used = new Set(
    store.datasets.items(id).list.flatMap(({ media }) => (media.kind === 'video' ? media.name : [])),
  );
  return [...store.datasets.media(id).values()].filter(({ name }) => used.has(name));
}

export function listGazeVideos({ store }: WorkspaceServices, input: Input<'gaze.videos'>): Outputs['gaze.videos'] {
  return pageOf(videosOf(store, input.dataset), input, ({ id, name, path, info }) => ({
    id,
    name,
    missing: !isFile(path),
    gaze: info.gaze !== undefined,
    overlayVideo: isFile(info.overlayVideo ?? ''),
  }));
}

export async function attachGaze({ store, media }: WorkspaceServices, input: Input<'gaze.attach'>): Promise<void> {
  const { id } = store.datasets.named(input.dataset);
  const { name, path } = store.datasets.mediaById(input.media);
  const gaze = input.source ? { ...input.source, path: resolve(input.source.path) } : undefined;
  if (gaze) await gazeTrack(await media.video(path), gaze);
  store.datasets.setGaze(id, name, gaze);
}

/** `progress` maps this render's share to that of the whole piece of work. */
export async function renderOverlay(
  services: WorkspaceServices,
  input: Input<'gaze.render'>,
  signal: AbortSignal,
  progress = (share: number) => share,
): Promise<Outputs['gaze.render']> {
  const { start, end, source, ring = {} } = input;
  const file = resolve(input.out);
  if ([input.video, source.path].some((inputPath) => resolve(inputPath) === file))
    throw new AppError('input', `${file} is one of the inputs. Write the overlay to another file.`);
  const video = await services.media.video(resolve(input.video));
  if ((start ?? 0) >= Math.min(video.probe.duration, end ?? Number.POSITIVE_INFINITY))
    throw new AppError('input', `The clip starts at ${start} s, which is not before its end or the video's.`);
  const { points, warnings } = await gazeTrack(video, source);
  const { report } = currentTask();
  const onProgress = (share: number) => report(progress(share));
  const gaze = { points, radius: ringRadius(ring, video.probe.width) };
  const purpose = ['overlay', video.path, source, start, end, ring];
  await guardOutputs([{ path: file }], { purpose, force: input.force }, () =>
    renderVideo(video, file, { start, end, gaze, onProgress, signal }),
  );
  return { file, warnings };
}

/** Renders each video that has raw gaze. An overlay video that exists is kept, since it may be the benchmark's own. */
export async function renderDataset(
  services: WorkspaceServices,
  input: Input<'gaze.renderDataset'>,
  signal: AbortSignal,
): Promise<Outputs['gaze.renderDataset']> {
  const { store } = services;
  const withGaze = videosOf(store, input.dataset).filter(({ id, info }) => info.gaze && (input.media ?? id) === id);
  if (withGaze.length === 0)
    throw new AppError(
      'input',
      `No video of "${input.dataset}" has raw gaze. Put it in gaze/<video name>.csv, or choose it on the Gaze tab.`,
    );
  const targetOf = ({ name, path, info }: MediaFile) =>
    input.out
      ? resolve(input.out, basename(name))
      : (info.overlayVideo ?? join(dirname(path), OVERLAY_FOLDER, basename(path)));
  const wanted = withGaze.filter((file) => !isFile(targetOf(file)));
  const result: Outputs['gaze.renderDataset'] = {
    files: [],
    skipped: withGaze.length - wanted.length,
    warnings: [],
    failures: [],
  };
  for (const [index, video] of wanted.entries()) {
    try {
      const request = {
        video: video.path,
        source: video.info.gaze as NonNullable<typeof video.info.gaze>,
        out: targetOf(video),
        ring: input.ring,
      };
      const { file, warnings } = await renderOverlay(
        services,
        request,
        signal,
        (share) => (index + share) / wanted.length,
      );
      result.files.push(file);
      result.warnings.push(...warnings);
    } catch (error) {
      if (signal.aborted || !(error instanceof AppError)) throw error;
      result.failures.push(error.message);
    }
  }
  return result;
}

/** `open` is called only when a video is given, for its frame times and size. */
export async function listFixations(
  { source, video, ...thresholds }: Input<'gaze.fixations'>,
  open: () => WorkspaceServices,
): Promise<Outputs['gaze.fixations']> {
  const probe = video === undefined ? undefined : (await open().media.video(resolve(video))).probe;
  const { format, samples, warnings } = await readGaze({ ...source, path: resolve(source.path) }, probe);
  const {
    radius = FIXATION_DEFAULTS.radius,
    minSeconds = FIXATION_DEFAULTS.minSeconds,
    blinkSeconds = FIXATION_DEFAULTS.blinkSeconds,
  } = thresholds;
  const fixations = findFixations(onVideoClock(samples, probe?.times, probe?.duration ?? 0, source.offset ?? 0), {
    radius,
    minSeconds,
    blinkSeconds,
  });
  return { format, samples: samples.length, valid: samples.filter(onPicture).length, fixations, warnings };
}
