import PQueue from 'p-queue';
import type { Size } from '../../shared/geometry';
import type { FileCache } from '../store/file-cache';
import { decodeFrames } from './decode';
import { encodeJpeg, fitInside } from './pictures';
import type { Probe } from './probe';

export interface Video {
  path: string;
  fingerprint: string;
  probe: Probe;
}

/** Decoders use every core themselves; a second pass only fills the first one's start-up. */
const PASSES_AT_ONCE = 2;

/** How frames are to look: their size, and anything that is drawn on them, which `key` tells apart in the cache. */
export interface Look {
  maxSide: number;
  overlay?: { key: string; paint(pixels: Buffer, size: Size, index: number): void };
}

export const frameName = (
  fingerprint: string,
  { maxSide, overlay }: { maxSide: number; overlay?: { key: string } },
  index: number,
): string => `${fingerprint}/${maxSide}-${overlay ? `${overlay.key}-` : ''}${index}.jpg`;

/** JPEG frames from the cache, from a pass that is under way, or from a new one. */
export class FrameSource {
  private readonly passes = new PQueue({ concurrency: PASSES_AT_ONCE });
  private readonly underWay = new Map<string, Promise<Buffer | null>>();

  constructor(private readonly cache: FileCache) {}

  /** Null stands for a frame that cannot be decoded. If a pass is needed, it also decodes `later()` into the cache. */
  async get(
    video: Video,
    look: Look,
    indices: number[],
    later: () => number[],
    signal?: AbortSignal,
  ): Promise<(Buffer | null)[]> {
    const name = (index: number) => frameName(video.fingerprint, look, index);
    const found = indices.map((index) => this.underWay.get(name(index)) ?? this.cache.read(name(index)));
    const absent = indices.filter((_, position) => found[position] === undefined);
    if (absent.length) {
      const ahead = later().filter((index) => !this.underWay.has(name(index)) && !this.cache.has(name(index)));
      this.startPass(
        video,
        look,
        [...new Set([...absent, ...ahead])].sort((a, b) => a - b),
        signal,
      );
    }
    try {
      return await Promise.all(
        indices.map((index, position) => found[position] ?? this.underWay.get(name(index)) ?? null),
      );
    } catch (error) {
      // The pass belonged to another run, which was cancelled.
      const borrowed = error instanceof Error && error.name === 'AbortError' && !signal?.aborted;
      if (borrowed) return this.get(video, look, indices, later, signal);
      throw error;
    }
  }

  private startPass({ path, fingerprint, probe }: Video, look: Look, indices: number[], signal?: AbortSignal): void {
    const name = (index: number) => frameName(fingerprint, look, index);
    const waiting = new Map(indices.map((index) => [index, Promise.withResolvers<Buffer | null>()]));
    for (const [index, { promise }] of waiting) {
      promise.catch(() => undefined);
      this.underWay.set(name(index), promise);
    }
    const take = (index: number) => {
      const waiter = waiting.get(index);
      waiting.delete(index);
      this.underWay.delete(name(index));
      return waiter;
    };
    const size = fitInside(probe, look.maxSide);
    void this.passes.add(async () => {
      try {
        signal?.throwIfAborted();
        for await (const { index, pixels } of decodeFrames({ path, probe, size, signal }, indices)) {
          look.overlay?.paint(pixels, size, index);
          const jpeg = await encodeJpeg(pixels, size);
          this.cache.write(name(index), jpeg);
          take(index)?.resolve(jpeg);
        }
        for (const index of [...waiting.keys()]) take(index)?.resolve(null);
      } catch (error) {
        for (const index of [...waiting.keys()]) take(index)?.reject(error);
      }
    });
  }
}
