import { basename } from 'node:path';
import PQueue from 'p-queue';
import type { Overlay, SentMedia } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { ringRadius } from '../../shared/gaze';
import { fitInside } from '../../shared/geometry';
import { scrambled } from '../../shared/stats/random';
import { sampleAtRate, sampleFrames } from '../../shared/timeline';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import { statOf } from '../formats/source';
import type { FileCache } from '../store/file-cache';
import { isAnimatedWebp } from './animation';
import { Copies } from './copies';
import { revisionOf } from './corrections';
import { hardwareSetting } from './decoder';
import { Fingerprints, type FirstContent, whilePresent } from './fingerprint';
import { FrameSource, type Look, type Video } from './frame-source';
import { gazeTrack, overlayKey } from './gaze-track';
import { interleave, withTimestamps } from './interleave';
import { paintOverlay } from './overlay';
import { PictureSource } from './picture-source';
import { headerSeconds, type Probe, probeName, probeVideo, probeWarnings } from './probe';
import { ReadAhead } from './read-ahead';
import {
  framesAtItsRate,
  framesWanted,
  type LoadedMedia,
  type MediaAsFile,
  type MediaLoader,
  type MediaRequest,
} from './request';
import { type MediaKey, mediaKey } from './request-key';

export type { LoadedMedia, MediaAsFile, MediaLoader, MediaRequest };

/** Frames that are decoded before their turn fill no more of the cache than this, or they would push each other out. */
const SHARE_AHEAD = 0.25;
const PROBES_AT_ONCE = 4;

/** A video that is too long for the frame rate gets its most frames spread over all of it. */
function indicesFor(request: MediaRequest, probe: Probe): number[] {
  const { fps, start, end, spacing } = request;
  const wanted = framesWanted(request, probe);
  return fps && !spacing && wanted === framesAtItsRate(request, probe)
    ? sampleAtRate(probe.times, fps, wanted, start, end)
    : sampleFrames(probe.times, wanted, start, end, spacing);
}

export class MediaService {
  readonly fingerprints: Fingerprints;
  readonly pictures: PictureSource;
  readonly keyOf: MediaKey = (request, asFile) => mediaKey(this, request, asFile);
  private readonly frames: FrameSource;
  private readonly probes = new Memo<string, Promise<Probe>>(256);
  private readonly probing = new PQueue({ concurrency: PROBES_AT_ONCE });
  private readonly copies: Copies;
  private readonly closing = new AbortController();

  constructor(
    private readonly cache: FileCache,
    firstContent: FirstContent,
  ) {
    this.fingerprints = new Fingerprints(cache, firstContent);
    this.frames = new FrameSource(cache);
    this.copies = new Copies(cache);
    this.pictures = new PictureSource(cache, this.fingerprints);
  }

  /** A video's length, from its header unless it has been probed. Undefined where it is missing or unreadable. */
  async seconds(path: string): Promise<number | undefined> {
    const stat = statOf(path);
    if (!stat?.isFile()) return undefined;
    const name = `lengths/${hashOf([path, stat.size, stat.mtimeMs])}.json`;
    const kept = this.cache.readJson<{ seconds?: number }>(name);
    if (kept) return kept.seconds;
    const read = async () =>
      this.cache.readJson<Probe>(probeName(await this.fingerprints.of(path)))?.duration ?? headerSeconds(path);
    const seconds = await this.probing.add(read).catch(() => undefined);
    if (seconds !== undefined) this.cache.write(name, JSON.stringify({ seconds }));
    return seconds;
  }

  async video(path: string): Promise<Video> {
    const fingerprint = await this.fingerprints.of(path);
    const apng = () => this.copies.apngOf({ path, fingerprint }, this.closing.signal);
    const read = async (): Promise<Probe> =>
      (await isAnimatedWebp(path))
        ? { ...(await probeVideo(await apng())), container: 'webp', codec: 'webp' }
        : probeVideo(path);
    const probe = await this.probes.get(fingerprint, async () => {
      const name = probeName(fingerprint);
      const kept = this.cache.readJson<Probe>(name);
      if (kept) return kept;
      const fresh = await whilePresent({ path }, this.probing.add(read));
      this.cache.write(name, JSON.stringify(fresh));
      return fresh;
    });
    return { path, fingerprint, probe, decodable: probe.container === 'webp' ? await apng() : undefined };
  }

  /** Whether frames are sampled: from a video, or from an animated picture of which more is wanted than its first frame. */
  async isMoving({ path, kind, frames, start, end, view, url }: MediaRequest): Promise<boolean> {
    if (kind === 'video') return true;
    if (view || url || (frames === 1 && start === undefined && end === undefined)) return false;
    return (await this.pictures.open(path)).animated;
  }

  overlayKey(video: Video, overlay: Overlay): Promise<string> {
    return overlayKey(this.cache, video, overlay, this.fingerprints.of);
  }

  /**
   * A loader that knows a whole run's requests, in their order: the first to need a video decodes it once for all of
   * them, and the next videos are begun before their turn.
   */
  loaderFor(planned: MediaRequest[], signal: AbortSignal): MediaLoader {
    const plan = new ReadAhead(planned, this.cache.maxBytes * SHARE_AHEAD);
    const later = (request: MediaRequest, { probe }: Video) =>
      plan.take(request).flatMap((media) => indicesFor(media, probe));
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
      if (!(await this.isMoving(request))) return this.pictures.load(request);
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
    const look = { maxSide, hardware, revision: revisionOf(video.probe) };
    if (!overlay) return { look, warnings: [] };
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
    return {
      look: { ...look, overlay: { key: await this.overlayKey(video, overlay), paint } },
      warnings: [...warnings],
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
    if (wanted < (framesAtItsRate(request, probe) ?? 0))
      warnings.push(`A video too long for ${request.fps} fps got ${wanted} frames, spread over all of it.`);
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
        revision: look.revision,
        ...fitInside(probe, maxSide),
        frames,
        timestamps: request.timestamps || undefined,
        subtitles: lines.length ? lines : undefined,
      },
      pictures,
      content: request.timestamps
        ? withTimestamps(
            content,
            frames.map(({ time }) => time),
          )
        : content,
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
    const path = await this.fingerprints.placeNow(sent, linked);
    const now = (await this.fingerprints.of(path)) === sent.fingerprint ? await this.video(path) : undefined;
    if (!now || (sent.overlay && (await this.overlayKey(now, sent.overlay)) !== sent.overlay.key))
      throw new AppError(
        'media',
        `${path} or its gaze has changed since it was sent, and its old frames are no longer cached.`,
      );
    // Frames that were sent without the corrections that the video now gets are drawn without them.
    const { width, height, revision } = sent;
    const video =
      revision === revisionOf(now.probe) ? now : { ...now, probe: { ...now.probe, corrections: {}, width, height } };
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

  /** A file that Chromium can play with the probe's timing. */
  playable(video: Video, onProgress: (share: number) => void): Promise<{ path: string; type: string }> {
    return this.copies.playable(video, { onProgress, signal: this.closing.signal });
  }

  /** With any overlay drawn on it, and with only the window if `cut`. */
  async asFile(request: MediaRequest, cut: boolean, signal: AbortSignal): Promise<MediaAsFile> {
    const { path, kind } = request;
    if (kind === 'video') return this.copies.forModel(await this.video(path), request, cut, signal);
    // What is not a picture is refused here, and so never reaches the model.
    await this.pictures.open(path);
    return { path, start: 0, end: 0, shift: 0, showsMore: false };
  }

  close(): void {
    this.closing.abort();
  }
}
