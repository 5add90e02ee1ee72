// A video as one file, for the player or for a model: the original where that will do, else a cached render.
import { ringRadius } from '../../shared/gaze';
import { frameRange } from '../../shared/timeline';
import type { FileCache } from '../store/file-cache';
import type { Video } from './frame-source';
import { gazeTrack, overlayKey } from './gaze-track';
import { COPY_MAX_SIDE, directType } from './playback';
import { probeName } from './probe';
import { type Render, renderVideo } from './render';
import type { MediaAsFile, MediaRequest } from './request';

export class Copies {
  private readonly underWay = new Map<string, { done: Promise<void>; signal: AbortSignal }>();

  constructor(private readonly cache: FileCache) {}

  private async rendered(video: Video, name: string, render: Render): Promise<string> {
    const cached = `${video.fingerprint}/${name}.mp4`;
    const path = this.cache.path(cached);
    if (this.cache.touch(cached)) return path;
    const write = () => renderVideo(video, path, render);
    const copy = this.underWay.get(cached) ?? {
      signal: render.signal,
      done: write()
        // The cache may have been deleted under the render.
        .catch((error) => (this.cache.has(probeName(video.fingerprint)) ? Promise.reject(error) : write()))
        .then(() => this.cache.added(cached))
        .finally(() => this.underWay.delete(cached)),
    };
    this.underWay.set(cached, copy);
    try {
      await copy.done;
      return path;
    } catch (error) {
      // The render belonged to another run, which was cancelled.
      if (copy.signal.aborted && !render.signal.aborted) return this.rendered(video, name, render);
      throw error;
    }
  }

  async playable(video: Video, render: Pick<Render, 'onProgress' | 'signal'>): Promise<{ path: string; type: string }> {
    const type = directType(video.probe);
    if (type) return { path: video.path, type };
    return { path: await this.rendered(video, 'playback', { ...render, maxSide: COPY_MAX_SIDE }), type: 'video/mp4' };
  }

  async forModel(
    video: Video,
    { path, start, end, overlay }: MediaRequest,
    cut: boolean,
    signal: AbortSignal,
  ): Promise<MediaAsFile> {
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
}
