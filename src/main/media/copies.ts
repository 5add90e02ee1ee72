// A video as one file, for the player or for a model: the original where that will do, else a cached render.
import { ringRadius } from '../../shared/gaze';
import { frameRange } from '../../shared/timeline';
import type { FileCache } from '../store/file-cache';
import { webpToApng } from './animation';
import { needsCopy } from './corrections';
import { whilePresent } from './fingerprint';
import type { Video } from './frame-source';
import { gazeTrack, overlayKey } from './gaze-track';
import { COPY_MAX_SIDE, directType } from './playback';
import { type Probe, probeName } from './probe';
import { type Render, renderVideo } from './render';
import type { MediaAsFile, MediaRequest } from './request';

/** Whether a request's window leaves out any frame. */
export function isWindowed({ times }: Probe, { start, end }: MediaRequest): boolean {
  const [first, last] = frameRange(times, start, end);
  return first > 0 || last < times.length - 1;
}

export class Copies {
  private readonly inFlight = new Map<string, { done: Promise<void>; signal: AbortSignal }>();

  constructor(private readonly cache: FileCache) {}

  private async made(
    fingerprint: string,
    name: string,
    make: (path: string) => Promise<void>,
    signal: AbortSignal,
  ): Promise<string> {
    const cached = `${fingerprint}/${name}`;
    const path = this.cache.path(cached);
    if (this.cache.touch(cached)) return path;
    const write = () => make(path);
    const copy = this.inFlight.get(cached) ?? {
      signal,
      done: write()
        // The cache may have been deleted under the render.
        .catch((error) => (this.cache.has(probeName(fingerprint)) ? Promise.reject(error) : write()))
        .then(() => this.cache.added(cached))
        .finally(() => this.inFlight.delete(cached)),
    };
    this.inFlight.set(cached, copy);
    try {
      await copy.done;
      return path;
    } catch (error) {
      // The render belonged to another run, which was cancelled.
      if (copy.signal.aborted && !signal.aborted) return this.made(fingerprint, name, make, signal);
      throw error;
    }
  }

  private rendered(video: Video, name: string, render: Render): Promise<string> {
    return this.made(
      video.fingerprint,
      `${name}-tagged.mp4`,
      (path) => renderVideo(video, path, render),
      render.signal,
    );
  }

  /** An animated WebP in a form that every ffmpeg decodes. */
  apngOf(file: Pick<Video, 'path' | 'fingerprint'>, signal: AbortSignal): Promise<string> {
    return this.made(
      file.fingerprint,
      'frames.apng',
      (path) => whilePresent(file, webpToApng(file.path, path)),
      signal,
    );
  }

  async playable(video: Video, render: Pick<Render, 'onProgress' | 'signal'>): Promise<{ path: string; type: string }> {
    const type = directType(video.probe);
    if (type) return { path: video.path, type };
    return { path: await this.rendered(video, 'playback', { ...render, maxSide: COPY_MAX_SIDE }), type: 'video/mp4' };
  }

  async forModel(video: Video, request: MediaRequest, cut: boolean, signal: AbortSignal): Promise<MediaAsFile> {
    const { path, start, end, overlay } = request;
    const { times, duration, width } = video.probe;
    const [first, last] = frameRange(times, start, end);
    const partial = isWindowed(video.probe, request);
    const cutting = cut && partial;
    const shift = cutting ? (times[first] as number) : 0;
    const window = {
      start: Math.max(0, (start ?? 0) - shift),
      end: (end ?? duration) - shift,
      shift,
      showsMore: partial && !cut,
    };
    if (!cutting && !overlay && !needsCopy(video.probe)) return { path, ...window };
    const gaze = overlay && {
      points: (await gazeTrack(video, overlay.source)).points,
      radius: ringRadius(overlay.ring, width),
    };
    const name = `clip-${cutting ? `${first}-${last}` : 'whole'}-${overlay ? await overlayKey(this.cache, video, overlay) : 'plain'}`;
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
}
