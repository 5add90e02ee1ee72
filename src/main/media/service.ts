import { basename } from 'node:path';
import PQueue from 'p-queue';
import type { Cue } from '../../shared/arena/types';
import type { Overlay, SentMedia } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { ringRadius } from '../../shared/gaze';
import { fitInside, type View } from '../../shared/geometry';
import { scrambled } from '../../shared/stats/random';
import { frameRange, sampleFrames } from '../../shared/timeline';
import { hashOf } from '../formats/hash';
import type { FileCache } from '../store/file-cache';
import { Memo } from '../store/memo';
import { hardwareSetting } from './decoder';
import { fingerprintOf, whilePresent } from './fingerprint';
import { FrameSource, type Look, type Video } from './frame-source';
import { gazeKey, gazeTrack } from './gaze-track';
import { interleave } from './interleave';
import { paintOverlay } from './overlay';
import { PictureSource } from './picture-source';
import { COPY_MAX_SIDE, directType } from './playback';
import { type Probe, probeVideo, probeWarnings } from './probe';
import { ReadAhead } from './read-ahead';
import { type Render, renderVideo } from './render';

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
  spacing?: 'recent';
  overlay?: Overlay;
  /** The frames go in a seeded order that is never the true one. */
  shuffle?: boolean;
  /** For a picture: what a tool made of it. */
  view?: View;
  /** For a picture: an address to pass on in its place. */
  url?: string;
  /** For a model that takes a file: when the question is put, if that is not the window's end. */
  questionTime?: number;
  maxSide: number;
}

export interface LoadedMedia {
  sent: SentMedia;
  pictures: Buffer[];
  /** The same pictures, with any subtitle lines among them. */
  content: (Buffer | string | URL)[];
  warnings: string[];
}

/** A request as a file, for a model that reads video itself. Times are the file's own, which start `shift` later than the original's. */
export interface MediaAsFile {
  path: string;
  start: number;
  end: number;
  shift: number;
  /** The file holds frames outside the window. */
  showsMore: boolean;
}

export const overlayKey = async ({ source, ring }: Overlay): Promise<string> =>
  hashOf([await gazeKey(source), ring]).slice(0, 16);

export type MediaLoader = (request: MediaRequest) => Promise<LoadedMedia>;

const PROBE_FILE = 'probe-2.json';
/** Frames that are decoded before their turn fill no more of the cache than this, or they would push each other out. */
const SHARE_AHEAD = 0.25;
const PROBES_AT_ONCE = 4;

function framesWanted({ frames, perSecond }: MediaRequest, { duration }: Probe): number {
  return perSecond ? Math.max(1, Math.min(frames, Math.floor(duration))) : frames;
}

const indicesFor = (request: MediaRequest, probe: Probe): number[] =>
  sampleFrames(probe.times, framesWanted(request, probe), request.start, request.end, request.spacing);

export class MediaService {
  readonly pictures: PictureSource;
  private readonly frames: FrameSource;
  private readonly probes = new Memo<string, Promise<Probe>>(256);
  private readonly probing = new PQueue({ concurrency: PROBES_AT_ONCE });
  private readonly copies = new Map<string, Promise<void>>();
  private readonly closing = new AbortController();
  private renders = new AbortController();

  constructor(private readonly cache: FileCache) {
    this.frames = new FrameSource(cache);
    this.pictures = new PictureSource(cache);
  }

  async video(path: string): Promise<Video> {
    const fingerprint = await fingerprintOf(path);
    const probe = await this.probes.get(fingerprint, async () => {
      const name = `${fingerprint}/${PROBE_FILE}`;
      const kept = this.cache.readJson<Probe>(name);
      if (kept) return kept;
      const fresh = await whilePresent(
        { path, fingerprint },
        this.probing.add(() => probeVideo(path)),
      );
      this.cache.write(name, JSON.stringify(fresh));
      return fresh;
    });
    return { path, fingerprint, probe };
  }

  /**
   * A loader that knows a whole run's requests, in their order: the first to need a video decodes it once for all of
   * them, and the next videos are begun before their turn.
   */
  loaderFor(planned: MediaRequest[], signal: AbortSignal): MediaLoader {
    const plan = new ReadAhead(planned, this.cache.maxBytes * SHARE_AHEAD);
    const later = (request: MediaRequest, { probe }: Video) =>
      plan.take(request).flatMap((own) => indicesFor(own, probe));
    const prepare = async (request: MediaRequest) => {
      signal.throwIfAborted();
      const video = await this.video(request.path);
      const { look } = await this.lookOf(video, request, hardwareSetting());
      this.frames.prepare(video, look, later(request, video), signal);
    };
    const preparing = new PQueue({ concurrency: PROBES_AT_ONCE });
    const readAhead = (request: MediaRequest) => {
      // A video that fails here fails again in its turn, where the error has an item to go to.
      for (const next of plan.after(request)) preparing.add(() => prepare(next)).catch(() => undefined);
    };
    return async (request) => {
      if (request.kind === 'image') return this.pictures.load(request);
      const video = await this.video(request.path);
      readAhead(request);
      const onMiss = () => {
        const indices = later(request, video);
        readAhead(request);
        return indices;
      };
      return this.sample(video, request, onMiss, signal);
    };
  }

  private async lookOf(
    video: Video,
    { maxSide, overlay }: Pick<MediaRequest, 'maxSide' | 'overlay'>,
    hardware: string | undefined,
  ): Promise<{ look: Look; warnings: string[] }> {
    if (!overlay) return { look: { maxSide, hardware }, warnings: [] };
    const { points, warnings } = await gazeTrack(video, overlay.source);
    const { width } = video.probe;
    const paint: NonNullable<Look['overlay']>['paint'] = (pixels, size, index) => {
      const point = points[index];
      if (point)
        paintOverlay(
          pixels,
          size,
          [point[0] * size.width, point[1] * size.height],
          ringRadius(overlay.ring, width),
          size.width / width,
        );
    };
    return { look: { maxSide, hardware, overlay: { key: await overlayKey(overlay), paint } }, warnings: [...warnings] };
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
    const inOrder = indicesFor(request, probe);
    const indices = request.shuffle ? scrambled(inOrder) : inOrder;
    const hardware = hardwareSetting();
    const { look, warnings } = await this.lookOf(video, request, hardware);
    if (hardware)
      warnings.push(`Hardware decoding (${hardware}) was asked for, so frames may differ slightly from software's.`);
    const decoded = await whilePresent(video, this.frames.get(video, look, indices, later, signal));
    const frames = indices
      .filter((_, position) => decoded[position])
      .map((index) => ({ index, time: probe.times[index] as number }));
    if (frames.length === 0)
      throw new AppError('media', `No frame of ${path} could be decoded. Replace it with a good copy.`);
    warnings.push(...probeWarnings(probe, name));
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
      sent: {
        fingerprint,
        path,
        overlay: request.overlay && { ...request.overlay, key: look.overlay?.key ?? '' },
        maxSide,
        hardware,
        ...fitInside(probe, maxSide),
        frames,
        subtitles: lines.length ? lines : undefined,
      },
      pictures,
      content,
      warnings,
    };
  }

  /** One picture of an earlier request: from the cache, or drawn again if the file is still the one that was sent. */
  async resend(linked: string, sent: SentMedia, position: number): Promise<Buffer> {
    const indices = sent.frames.map((frame) => frame.index);
    if (indices.length === 0) return this.pictures.resend(linked, sent);
    const index = indices[position];
    if (index === undefined) throw new AppError('not-found', `The request held only ${indices.length} frames.`);
    const kept = this.frames.cached(sent.fingerprint, sent, index);
    if (kept) return kept;
    const path = (await fingerprintOf(sent.path).catch(() => undefined)) === sent.fingerprint ? sent.path : linked;
    if (
      (await fingerprintOf(path)) !== sent.fingerprint ||
      (sent.overlay && (await overlayKey(sent.overlay)) !== sent.overlay.key)
    )
      throw new AppError(
        'media',
        `${path} or its gaze has changed since it was sent, and its old frames are no longer cached.`,
      );
    const video = await this.video(path);
    const [jpeg] = await this.frames.get(
      video,
      (await this.lookOf(video, sent, sent.hardware)).look,
      [index],
      () => indices,
      this.closing.signal,
    );
    if (!jpeg) throw new AppError('media', `Frame ${index} of ${path} could not be decoded.`);
    return jpeg;
  }

  private async rendered(video: Video, name: string, render: Render): Promise<string> {
    const cached = `${video.fingerprint}/${name}.mp4`;
    if (!this.cache.touch(cached)) {
      const marker = `${video.fingerprint}/${PROBE_FILE}`;
      const write = () => renderVideo(video, this.cache.path(cached), render);
      const copy =
        this.copies.get(cached) ??
        write()
          // The cache may have been deleted under the render.
          .catch((error) => (this.cache.has(marker) ? Promise.reject(error) : write()))
          .then(() => this.cache.added(cached))
          .finally(() => this.copies.delete(cached));
      this.copies.set(cached, copy);
      await copy;
    }
    return this.cache.path(cached);
  }

  /** A file that Chromium can play with the probe's timing: the original, or a cached copy. */
  async playable(video: Video, onProgress: (share: number) => void): Promise<{ path: string; type: string }> {
    const type = directType(video.probe);
    if (type) return { path: video.path, type };
    return {
      path: await this.rendered(video, 'playback', { maxSide: COPY_MAX_SIDE, onProgress, signal: this.closing.signal }),
      type: 'video/mp4',
    };
  }

  /** The original where that will do; else a cached render with the overlay, and with only the window if `cut`. */
  async asFile(
    { path, kind, start, end, overlay }: MediaRequest,
    cut: boolean,
    signal: AbortSignal,
  ): Promise<MediaAsFile> {
    if (kind === 'image') {
      // What is not a picture is refused here, and so never reaches the model.
      await this.pictures.open(path);
      return { path, start: 0, end: 0, shift: 0, showsMore: false };
    }
    const video = await this.video(path);
    const { times, duration, width } = video.probe;
    const [first, last] = frameRange(times, start, end);
    const partial = first > 0 || last < times.length - 1;
    const cutting = cut && partial;
    const shift = cutting ? (times[first] as number) : 0;
    const window = {
      start: Math.max(0, (start ?? 0) - shift),
      end: (end ?? duration) - shift,
      shift,
      showsMore: partial && !cut,
    };
    if (!cutting && !overlay) return { path, ...window };
    const gaze = overlay && {
      points: (await gazeTrack(video, overlay.source)).points,
      radius: ringRadius(overlay.ring, width),
    };
    const name = `clip-${cutting ? `${first}-${last}` : 'whole'}-${overlay ? await overlayKey(overlay) : 'plain'}`;
    return {
      path: await this.rendered(video, name, {
        ...(cutting && { start, end }),
        gaze,
        onProgress: () => undefined,
        signal,
      }),
      ...window,
    };
  }

  /** For renders that the user asks for: `cancelRenders` aborts it, and so does closing. */
  renderSignal(): AbortSignal {
    return AbortSignal.any([this.closing.signal, this.renders.signal]);
  }

  cancelRenders(): void {
    this.renders.abort();
    this.renders = new AbortController();
  }

  close(): void {
    this.closing.abort();
  }
}
