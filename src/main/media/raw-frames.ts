// One ffmpeg that decodes, picks frames, scales them and hands them over as pixels or as JPEG. Every decoding path ends here.
import { on } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { Size } from '../../shared/geometry';
import { type Appearance, colourFilters, inputOptions, shapeFilters } from './corrections';
import { startFfmpeg } from './ffmpeg';
import { JPEG_OUTPUT, jpegsIn, toJpeg } from './jpeg-frames';

export interface RawFrame {
  /** The frame's timestamp, in ticks and in seconds. */
  stamp: number;
  time: number;
  /** 8-bit RGB, which the next frame overwrites, or a JPEG file. */
  picture: Buffer;
}

export interface Extraction {
  /** The input, with its options. */
  input: string[];
  /** An expression that is true for the frames wanted. */
  select: string;
  /** Stops after so many. */
  limit?: number;
  probe: Appearance;
  size: Size;
  asJpeg?: boolean;
  /** One of ffmpeg's hardware decoders. */
  hardware?: string;
  signal?: AbortSignal;
  /** Writes the input, where that is a pipe. */
  feed?(stdin: Writable): void;
}

/** Side data would be logged too, with a write for each byte, and would be copied into a JPEG. */
const LOG_FRAME = 'sidedata=delete,showinfo=checksum=0';
/** Of 64 kB each: room for ffmpeg to write the next frame while the last is being encoded. */
const CHUNKS_AHEAD = 32;

/** The way through planar RGB gives the same pixels as going straight to packed RGB, and only it has SIMD code. */
const toRgb = (probe: Appearance, { width, height }: Size): string[] => [
  ...colourFilters(probe, `scale=${width}:${height}:flags=bicubic+accurate_rnd+full_chroma_int`),
  'format=gbrp,scale,format=rgb24',
];

/**
 * Yields one buffer again and again, and frees each chunk once it is copied. Left to itself, V8 collects its whole heap
 * for every 16 MB that passes through.
 */
async function* inPieces(stream: Readable, size: number): AsyncGenerator<Buffer> {
  const piece = Buffer.allocUnsafe(size);
  let filled = 0;
  for await (const [chunk] of on(stream, 'data', { close: ['close'], highWaterMark: CHUNKS_AHEAD })) {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(piece, filled, at);
      at += copied;
      filled += copied;
      if (filled < size) continue;
      yield piece;
      filled = 0;
    }
    if (chunk.length === chunk.buffer.byteLength) chunk.buffer.transfer(0);
  }
}

/** Ends quietly if ffmpeg fails: the caller sees which frames did not come. */
export async function* rawFrames(extraction: Extraction): AsyncGenerator<RawFrame> {
  const { input, select, limit, probe, size, asJpeg, hardware, signal, feed } = extraction;
  signal?.throwIfAborted();
  // Each frame is known by the time that ffmpeg logs for it, so one that fails to decode cannot shift the rest.
  const logged: Omit<RawFrame, 'picture'>[] = [];
  let tick = 0;
  let wake = () => {};
  const onLogLine = (line: string) => {
    if (!line.includes('Parsed_showinfo')) return;
    const base = /config in time_base: (\d+)\/(\d+)/.exec(line);
    if (base) tick = Number(base[1]) / Number(base[2]);
    const pts = / n: *\d+ pts: *(\S+)/.exec(line);
    if (pts) logged.push({ stamp: Number(pts[1]), time: Number(pts[1]) * tick });
    wake();
  };
  const stop = new AbortController();
  const ffmpeg = startFfmpeg(
    [
      ...(hardware ? ['-hwaccel', hardware] : []),
      ...['-copyts', ...inputOptions(probe), ...input, '-map', '0:V:0', '-fps_mode', 'passthrough'],
      ...(limit === undefined ? [] : ['-frames:v', String(limit)]),
      ...[
        '-vf',
        [...shapeFilters(probe), `select='${select}',${LOG_FRAME}`, ...(asJpeg ? toJpeg : toRgb)(probe, size)].join(),
      ],
      // With threads, an encoder holds each frame back until the next has come.
      ...['-threads', '1', ...(asJpeg ? JPEG_OUTPUT : ['-f', 'rawvideo']), '-'],
    ],
    { signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal, onLogLine },
  );
  try {
    feed?.(ffmpeg.stdin);
    let ended = false;
    const pictures = asJpeg ? jpegsIn(ffmpeg.stdout) : inPieces(ffmpeg.stdout, size.width * size.height * 3);
    for await (const picture of pictures) {
      while (logged.length === 0 && !ended) {
        const nextLine = Promise.withResolvers<void>();
        wake = nextLine.resolve;
        ended = Boolean(await Promise.race([nextLine.promise, ffmpeg.done]));
      }
      const entry = logged.shift();
      if (!entry) break;
      yield { ...entry, picture };
    }
    await ffmpeg.done;
    signal?.throwIfAborted();
  } finally {
    stop.abort();
    ffmpeg.stdout.destroy();
  }
}
