// Streams chosen frames out of one ffmpeg pass.
import type { Readable } from 'node:stream';
import type { Size } from '../../shared/geometry';
import { frameAt } from '../../shared/timeline';
import { inputArgs, startFfmpeg } from './ffmpeg';
import type { Probe } from './probe';

/** Keeps the selection within the shortest command line, which is Windows's. Longer lists go stretch by stretch. */
const FRAMES_PER_PASS = 400;
/** A pass seeks where that skips more than this many seconds. */
const SEEK_BEYOND = 10;
/** Half the distance allowed between a listed time and the decoder's. */
const NEAR = 0.0002;

export interface DecodedFrame {
  index: number;
  /** 8-bit RGB. */
  pixels: Buffer;
}

/** An expression true for any of the sorted `values`, as a search tree: ffmpeg evaluates it on every frame, and limits nesting. */
function anyOf(variable: string, values: number[]): string {
  const low = (value: number) => (value - NEAR).toFixed(5);
  if (values.length === 1)
    return `between(${variable},${low(values[0] as number)},${((values[0] as number) + NEAR).toFixed(5)})`;
  const half = values.length >> 1;
  return `if(lt(${variable},${low(values[half] as number)}),${anyOf(variable, values.slice(0, half))},${anyOf(variable, values.slice(half))})`;
}

async function* inPieces(stream: Readable, size: number): AsyncGenerator<Buffer> {
  let piece = Buffer.allocUnsafe(size);
  let filled = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(piece, filled, at);
      at += copied;
      filled += copied;
      if (filled < size) continue;
      yield piece;
      piece = Buffer.allocUnsafe(size);
      filled = 0;
    }
  }
}

interface Pass {
  path: string;
  probe: Probe;
  size: Size;
  signal?: AbortSignal;
}

async function* onePass(
  { path, probe, size, signal }: Pass,
  indices: number[],
  seekTo?: number,
): AsyncGenerator<DecodedFrame> {
  const select = probe.counted
    ? anyOf('n', indices)
    : anyOf(
        't',
        indices.map((index) => probe.origin + (probe.times[index] as number)),
      );
  // Each frame is known by the time that ffmpeg logs for it, so one that fails to decode cannot shift the rest.
  const logged: number[] = [];
  let tick = 0;
  let wake = () => {};
  const onLogLine = (line: string) => {
    if (!line.includes('Parsed_showinfo')) return;
    const base = /config in time_base: (\d+)\/(\d+)/.exec(line);
    if (base) tick = Number(base[1]) / Number(base[2]);
    const pts = / n: *\d+ pts: *(\S+)/.exec(line);
    if (pts) logged.push(Number(pts[1]) * tick - probe.origin);
    wake();
  };
  const stop = new AbortController();
  const ffmpeg = startFfmpeg(
    [
      ...(seekTo === undefined
        ? []
        : ['-seek_timestamp', '1', '-noaccurate_seek', '-ss', (probe.origin + seekTo).toFixed(3)]),
      ...[
        '-copyts',
        ...inputArgs(path),
        '-map',
        '0:V:0',
        '-fps_mode',
        'passthrough',
        '-frames:v',
        String(indices.length),
      ],
      ...[
        '-vf',
        `select='${select}',showinfo=checksum=0,scale=${size.width}:${size.height}:flags=bicubic+accurate_rnd+full_chroma_int,format=rgb24`,
      ],
      ...['-f', 'rawvideo', '-'],
    ],
    { signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal, onLogLine },
  );
  try {
    let position = 0;
    let ended = false;
    for await (const pixels of inPieces(ffmpeg.stdout, size.width * size.height * 3)) {
      while (logged.length <= position && !ended) {
        const nextLine = Promise.withResolvers<void>();
        wake = nextLine.resolve;
        ended = Boolean(await Promise.race([nextLine.promise, ffmpeg.done]));
      }
      const time = logged[position];
      if (time === undefined) break;
      yield { index: probe.counted ? (indices[position] as number) : frameAt(probe.times, time + NEAR), pixels };
      position += 1;
    }
    await ffmpeg.done;
    signal?.throwIfAborted();
  } finally {
    stop.abort();
  }
}

/** Yields the frames at the sorted `indices` as they decode. A frame that cannot be decoded is left out. */
export async function* decodeFrames(pass: Pass, indices: number[]): AsyncGenerator<DecodedFrame> {
  for (let from = 0; from < indices.length; from += FRAMES_PER_PASS) {
    const wanted = new Set(indices.slice(from, from + FRAMES_PER_PASS));
    const start = pass.probe.times[indices[from] as number] as number;
    // Only indexed containers land on a keyframe at or before the time asked for. If one does not, the rest come from a plain pass.
    const seekable = start > SEEK_BEYOND && !pass.probe.counted && ['mov', 'matroska'].includes(pass.probe.container);
    for (const seekTo of seekable ? [start - 1, undefined] : [undefined]) {
      if (wanted.size === 0) break;
      for await (const frame of onePass(pass, [...wanted], seekTo)) if (wanted.delete(frame.index)) yield frame;
    }
  }
}
