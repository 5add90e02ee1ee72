// Chosen frames of any video that ffmpeg can read, by seeking to each stretch of them and decoding through it.
import type { Size } from '../../shared/geometry';
import { frameAt } from '../../shared/timeline';
import { isReshaped, KEEP_FILTERS } from './corrections';
import { inputArgs } from './ffmpeg';
import type { Probe } from './probe';
import { rawFrames } from './raw-frames';

/** Keeps the selection within the shortest command line, which is Windows's. */
const FRAMES_PER_PASS = 400;
/** Starting ffmpeg costs about as much as decoding this many pixels: 60 frames of 720p. */
export const START_IN_PIXELS = 55e6;
/** In some containers ffmpeg seeks to 3/23 s before the time asked for, to allow for B-frames. */
const SEEK_MARGIN = 0.15;
/** Half the distance allowed between a listed time and the decoder's. */
const NEAR = 0.0002;

export interface DecodedFrame {
  index: number;
  /** 8-bit RGB, or a JPEG file if the pass asks for that. */
  picture: Buffer;
}

export interface Pass {
  path: string;
  probe: Probe;
  size: Size;
  asJpeg?: boolean;
  hardware?: string;
  signal?: AbortSignal;
}

/** An expression true for any of the sorted `values`, as a search tree: ffmpeg evaluates it on every frame, and limits nesting. */
function anyOf(variable: string, values: number[]): string {
  const low = (value: number) => (value - NEAR).toFixed(5);
  if (values.length === 1)
    return `between(${variable},${low(values[0] as number)},${((values[0] as number) + NEAR).toFixed(5)})`;
  const half = values.length >> 1;
  return `if(lt(${variable},${low(values[half] as number)}),${anyOf(variable, values.slice(0, half))},${anyOf(variable, values.slice(half))})`;
}

async function* onePass(
  { path, probe, ...rest }: Pass,
  indices: number[],
  seekTo?: number,
): AsyncGenerator<DecodedFrame> {
  const times = indices.map((index) => probe.origin + (probe.times[index] as number));
  const select = probe.counted ? anyOf('n', indices) : anyOf('t', times);
  const seek =
    seekTo === undefined ? [] : ['-seek_timestamp', '1', '-noaccurate_seek', '-ss', (probe.origin + seekTo).toFixed(6)];
  const input = [...seek, ...(probe.counted || isReshaped(probe) ? KEEP_FILTERS : []), ...inputArgs(path)];
  let position = 0;
  for await (const { time, picture } of rawFrames({ ...rest, probe, input, select, limit: indices.length })) {
    const index = probe.counted ? (indices[position++] as number) : frameAt(probe.times, time - probe.origin + NEAR);
    yield { index, picture: Buffer.from(picture) };
  }
}

/** The frame from which a pass that begins with `index` decodes. */
function entryFor({ counted, container, codec, pixelFormat, keyframes, corrections }: Probe, index: number): number {
  // Only indexed containers land on a keyframe at or before the time asked for.
  const indexed = !counted && ['mov', 'matroska'].includes(container);
  // 4:4:4 from an old x264 decodes rightly only after the first packet, which names the encoder's build.
  const needsOpening = codec === 'h264' && !/^yuvj?42[02]/.test(pixelFormat);
  // A frame is deinterlaced with the help of the one before.
  const keyframe = keyframes[frameAt(keyframes, corrections.interlaced ? index - 1 : index)] ?? 0;
  return indexed && !needsOpening && keyframe <= index ? keyframe : 0;
}

const worthSkipping = ({ width, height }: Probe, frames: number): boolean => frames * width * height > START_IN_PIXELS;

/** Splits the sorted `indices` wherever a new ffmpeg gets to the next one sooner than decoding through would. */
export function stretchesOf(probe: Probe, indices: number[]): number[][] {
  const stretches: number[][] = [];
  for (const index of indices) {
    const open = stretches.at(-1);
    const goesOn =
      open && open.length < FRAMES_PER_PASS && !worthSkipping(probe, entryFor(probe, index) - (open.at(-1) as number));
    if (goesOn) open.push(index);
    else stretches.push([index]);
  }
  return stretches;
}

/** Yields the frames at the sorted `indices` as they decode. A frame that cannot be decoded is left out. */
export async function* decodeFrames(pass: Pass, indices: number[]): AsyncGenerator<DecodedFrame> {
  const { times } = pass.probe;
  for (const stretch of stretchesOf(pass.probe, indices)) {
    const wanted = new Set(stretch);
    const entry = entryFor(pass.probe, stretch[0] as number);
    const target = Math.min((times[entry] as number) + SEEK_MARGIN, times[stretch[0] as number] as number);
    // If a seek lands too late, the rest come from a pass that starts at the beginning.
    for (const seekTo of entry > 0 ? [target, undefined] : [undefined]) {
      if (wanted.size === 0) break;
      for await (const frame of onePass(pass, [...wanted], seekTo)) if (wanted.delete(frame.index)) yield frame;
    }
  }
}
