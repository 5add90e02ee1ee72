import { basename } from 'node:path';
import PQueue from 'p-queue';
import type { Cue } from '../../shared/arena/types';
import type { SentMedia } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { sampleFrames } from '../../shared/timeline';
import type { FileCache } from '../store/file-cache';
import { Memo } from '../store/memo';
import { fingerprintOf } from './fingerprint';
import { FrameSource, frameName, type Video } from './frame-source';
import { interleave } from './interleave';
import { fitInside, loadPicture, type Picture, sizeOf } from './pictures';
import { directType, writePlaybackCopy } from './playback';
import { type Probe, probeVideo, probeWarnings } from './probe';

/** How a request refers to media. The service turns it into pictures. */
export interface MediaRequest {
  path: string;
  kind: 'video' | 'image';
  start?: number;
  end?: number;
  frames: number;
  /** Takes no more frames than the video has whole seconds. */
  perSecond?: boolean;
  subtitles?: Cue[];
  maxSide: number;
}

export interface LoadedMedia {
  sent: SentMedia;
  pictures: Buffer[];
  /** The same pictures, with any subtitle lines among them. */
  content: (Buffer | string)[];
  warnings: string[];
}

export type MediaLoader = (request: MediaRequest) => Promise<LoadedMedia>;

const PROBE_FILE = 'probe-1.json';
const PROBES_AT_ONCE = 4;

function framesWanted({ frames, perSecond }: MediaRequest, { duration }: Probe): number {
  return perSecond ? Math.max(1, Math.min(frames, Math.floor(duration))) : frames;
}

export class MediaService {
  private readonly frames: FrameSource;
  private readonly probes = new Memo<string, Promise<Probe>>(256);
  private readonly probing = new PQueue({ concurrency: PROBES_AT_ONCE });
  private readonly copies = new Map<string, Promise<void>>();
  private readonly closing = new AbortController();

  constructor(private readonly cache: FileCache) {
    this.frames = new FrameSource(cache);
  }

  async video(path: string): Promise<Video> {
    const fingerprint = await fingerprintOf(path);
    const probe = await this.probes.get(fingerprint, async () => {
      const name = `${fingerprint}/${PROBE_FILE}`;
      const kept = this.cache.read(name);
      if (kept?.length) return JSON.parse(kept.toString());
      const fresh = await this.probing.add(() => probeVideo(path));
      this.cache.write(name, JSON.stringify(fresh));
      return fresh;
    });
    return { path, fingerprint, probe };
  }

  /** A loader that knows a whole run's requests: the first to need a video decodes it once for all of them. */
  loaderFor(planned: MediaRequest[], signal: AbortSignal): MediaLoader {
    const pass = (request: MediaRequest) => `${request.maxSide} ${request.path}`;
    const plans = Map.groupBy(planned, pass);
    return async (request) => {
      if (request.kind === 'image') {
        const { jpeg, fingerprint, ...size } = await this.picture(request.path, request.maxSide);
        return {
          sent: { fingerprint, maxSide: request.maxSide, ...size, frames: [] },
          pictures: [jpeg],
          content: [jpeg],
          warnings: [],
        };
      }
      const video = await this.video(request.path);
      const later = () => {
        const others = plans.get(pass(request)) ?? [];
        plans.delete(pass(request));
        return others.flatMap((other) =>
          sampleFrames(video.probe.times, framesWanted(other, video.probe), other.start, other.end),
        );
      };
      return this.sample(video, request, later, signal);
    };
  }

  private async sample(
    video: Video,
    request: MediaRequest,
    later: () => number[],
    signal: AbortSignal,
  ): Promise<LoadedMedia> {
    const { path, fingerprint, probe } = video;
    const { start, end, maxSide, subtitles = [] } = request;
    const wanted = framesWanted(request, probe);
    const name = basename(path);
    const length = `${probe.duration.toFixed(2)} s`;
    if (start !== undefined && start >= probe.duration) {
      throw new AppError(
        'media',
        `${path} ends at ${length}, before this item's start at ${start} s. Correct the item's time.`,
      );
    }
    const indices = sampleFrames(probe.times, wanted, start, end);
    const decoded = await this.frames.get(video, maxSide, indices, later, signal);
    const frames = indices
      .filter((_, position) => decoded[position])
      .map((index) => ({ index, time: probe.times[index] as number }));
    if (frames.length === 0)
      throw new AppError('media', `No frame of ${path} could be decoded. Replace it with a good copy.`);
    const warnings = probeWarnings(probe, name);
    if (end !== undefined && end > probe.duration + 0.05)
      warnings.push(`${name} ends at ${length}, before the end of an item's window.`);
    if (frames.length < wanted) warnings.push(`${name} gave ${frames.length} of the ${wanted} frames wanted.`);
    const pictures = decoded.filter((jpeg) => jpeg !== null);
    const content = interleave(
      frames.map(({ time }, position) => ({ time, picture: pictures[position] as Buffer })),
      subtitles,
      probe.duration,
    );
    const lines = content.filter((part) => typeof part === 'string');
    return {
      sent: { fingerprint, maxSide, ...fitInside(probe, maxSide), frames, subtitles: lines.length ? lines : undefined },
      pictures,
      content,
      warnings,
    };
  }

  async picture(path: string, maxSide: number): Promise<Picture & { fingerprint: string }> {
    const fingerprint = await fingerprintOf(path);
    const name = frameName(fingerprint, maxSide, -1);
    const kept = this.cache.read(name);
    if (kept) return { jpeg: kept, fingerprint, ...(await sizeOf(kept)) };
    const picture = await loadPicture(path, maxSide);
    this.cache.write(name, picture.jpeg);
    return { ...picture, fingerprint };
  }

  /** One picture of an earlier request: from the cache, or drawn again if the file is still the one that was sent. */
  async resend(path: string, sent: SentMedia, position: number): Promise<Buffer> {
    const indices = sent.frames.map((frame) => frame.index);
    const index = indices.length ? indices[position] : -1;
    if (index === undefined) throw new AppError('not-found', `The request held only ${indices.length} frames.`);
    const kept = this.cache.read(frameName(sent.fingerprint, sent.maxSide, index));
    if (kept) return kept;
    if ((await fingerprintOf(path)) !== sent.fingerprint)
      throw new AppError('media', `${path} has changed since it was sent, and its old frames are no longer cached.`);
    if (index < 0) return (await this.picture(path, sent.maxSide)).jpeg;
    const [jpeg] = await this.frames.get(
      await this.video(path),
      sent.maxSide,
      [index],
      () => indices,
      this.closing.signal,
    );
    if (!jpeg) throw new AppError('media', `Frame ${index} of ${path} could not be decoded.`);
    return jpeg;
  }

  /** A file that Chromium can play with the probe's timing: the original, or a cached copy. */
  async playable(
    { path, fingerprint, probe }: Video,
    onProgress: (share: number) => void,
  ): Promise<{ path: string; type: string }> {
    const type = directType(probe);
    if (type) return { path, type };
    const name = `${fingerprint}/playback.mp4`;
    if (!this.cache.touch(name)) {
      const copy =
        this.copies.get(name) ??
        writePlaybackCopy(path, probe, this.cache.path(name), onProgress, this.closing.signal)
          .then(() => this.cache.added(name))
          .finally(() => this.copies.delete(name));
      this.copies.set(name, copy);
      await copy;
    }
    return { path: this.cache.path(name), type: 'video/mp4' };
  }

  close(): void {
    this.closing.abort();
  }
}
