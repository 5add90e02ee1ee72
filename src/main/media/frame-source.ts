import { fitInside, type Size } from '../../shared/geometry';
import type { FileCache } from '../store/file-cache';
import { Decoder } from './decoder';
import { fromRgb, JPEG } from './pictures';
import type { Probe } from './probe';

export interface Video {
  path: string;
  fingerprint: string;
  probe: Probe;
  /** A copy in the cache, for a file that ffmpeg cannot decode. */
  decodable?: string;
}

/** The file that ffmpeg is given. */
export const inputOf = ({ path, decodable }: Video): string => decodable ?? path;

/** How frames are to look: their size, and anything that is drawn on them, which `key` tells apart in the cache. */
export interface Look {
  maxSide: number;
  overlay?: { key: string; paint(pixels: Buffer, size: Size, index: number): void };
  hardware?: string;
  revision?: string;
}

type LookName = Omit<Look, 'overlay'> & { overlay?: { key: string } };

/** Huffman tables of a frame's own would save 2% of its bytes, change no pixel, and take 70% longer. */
const QUICK_JPEG = { ...JPEG, optimiseCoding: false };
const NEVER_ABORTED = new AbortController().signal;

export const frameName = (
  fingerprint: string,
  { maxSide, overlay, hardware, revision }: LookName,
  index: number,
): string =>
  `${fingerprint}/${[maxSide, overlay?.key, hardware, revision, index].filter((part) => part !== undefined).join('-')}.jpg`;

/** JPEG frames from the cache, from a decode that is under way, or from a new one. */
export class FrameSource {
  /** Each run has its own, so that cancelling one stops no other's ffmpeg and a long one holds no other up. */
  private readonly decoders = new WeakMap<AbortSignal, Decoder>();
  private readonly inFlight = new Map<string, Promise<Buffer | null>>();

  constructor(private readonly cache: FileCache) {}

  cached(fingerprint: string, look: LookName, index: number): Buffer | undefined {
    return this.cache.read(frameName(fingerprint, look, index));
  }

  /** Null stands for a frame that cannot be decoded. If any has to be decoded, `later()` are too, into the cache. */
  async get(
    video: Video,
    look: Look,
    indices: number[],
    later: () => number[],
    signal = NEVER_ABORTED,
  ): Promise<(Buffer | null)[]> {
    const inFlight = (index: number) => this.inFlight.get(frameName(video.fingerprint, look, index));
    const found = indices.map((index) => inFlight(index) ?? this.cached(video.fingerprint, look, index));
    const absent = indices.filter((_, position) => found[position] === undefined);
    if (absent.length) this.start(video, look, [...absent, ...this.lacking(video, look, later())], signal);
    try {
      return await Promise.all(indices.map((index, position) => found[position] ?? inFlight(index) ?? null));
    } catch (error) {
      // The decode belonged to another run, which was cancelled.
      const borrowed = error instanceof Error && error.name === 'AbortError' && !signal.aborted;
      if (borrowed) return this.get(video, look, indices, later, signal);
      throw error;
    }
  }

  /** Starts to decode frames into the cache, for a `get` that is still to come. */
  prepare(video: Video, look: Look, indices: number[], signal: AbortSignal): void {
    const lacking = this.lacking(video, look, indices);
    if (lacking.length) this.start(video, look, lacking, signal);
  }

  private lacking({ fingerprint }: Video, look: Look, indices: number[]): number[] {
    const isLacking = (name: string) => !this.inFlight.has(name) && !this.cache.has(name);
    return [...new Set(indices)]
      .filter((index) => isLacking(frameName(fingerprint, look, index)))
      .sort((a, b) => a - b);
  }

  private start(video: Video, look: Look, indices: number[], signal: AbortSignal): void {
    const { fingerprint, probe } = video;
    const name = (index: number) => frameName(fingerprint, look, index);
    const waiting = new Map(indices.map((index) => [index, Promise.withResolvers<Buffer | null>()]));
    for (const [index, { promise }] of waiting) {
      promise.catch(() => undefined);
      this.inFlight.set(name(index), promise);
    }
    const settle = (index: number) => {
      const waiter = waiting.get(index);
      if (waiting.delete(index)) this.inFlight.delete(name(index));
      return waiter;
    };
    const size = fitInside(probe, look.maxSide);
    const decoder = this.decoders.get(signal) ?? new Decoder(signal);
    this.decoders.set(signal, decoder);
    const { overlay, hardware } = look;
    decoder
      .decode(
        { path: inputOf(video), probe, size, hardware, asJpeg: !overlay },
        indices,
        async ({ index, picture }) => {
          overlay?.paint(picture, size, index);
          const jpeg = overlay ? await fromRgb(picture, size).jpeg(QUICK_JPEG).toBuffer() : picture;
          this.cache.write(name(index), jpeg);
          settle(index)?.resolve(jpeg);
        },
      )
      .then(
        () => {
          for (const index of [...waiting.keys()]) settle(index)?.resolve(null);
        },
        (error) => {
          for (const index of [...waiting.keys()]) settle(index)?.reject(error);
        },
      );
  }
}
