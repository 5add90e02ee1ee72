// Cutting, reversing, stacking and joining. Every result is silent H.264 at a constant rate, so results can be combined.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AppError } from '../../shared/errors';
import { fitInside, type Size } from '../../shared/geometry';
import { frameRange } from '../../shared/timeline';
import { type Matrix, tagged } from './colour';
import { inputOptions, KEEP_FILTERS, renderGraph } from './corrections';
import { failureIn, inputArgs, startFfmpeg } from './ffmpeg';
import { inputOf, type Video } from './frame-source';

export interface Format extends Size {
  rate: number;
  matrix: Matrix;
}

/** A file that this module wrote. */
export interface Reel extends Format {
  path: string;
  frames: number;
}

export interface Stretch {
  video: Video;
  start?: number;
  end?: number;
  speed: number;
}

export interface Editing {
  signal: AbortSignal;
  /** Called with the number of frames written since the last call. */
  onFrames(frames: number): void;
}

const MAX_RATE = 60;
/** Short groups, so that reading a stretch from the middle decodes little else. */
const ENCODER = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '18', '-g', '15', '-bf', '0', '-pix_fmt', 'yuv420p'];
const CONTAINER = ['-map_metadata', '-1', '-video_track_timescale', '90000', '-movflags', '+faststart', '-f', 'mp4'];
/** ffmpeg's `reverse` keeps all of its input as raw frames, so it is given this much at a time. */
const REVERSE_BYTES = 96 * 2 ** 20;

function windowOf({ video: { probe }, start, end }: Stretch) {
  const [first, last] = frameRange(probe.times, start, end);
  return { first, last, seconds: (probe.times[last + 1] ?? probe.duration) - (probe.times[first] as number) };
}

/** The stretch's own size, mean rate and matrix, as an encoder can take them. */
export function formatOf(stretch: Stretch, maxSide = Number.POSITIVE_INFINITY): Format {
  const { first, last, seconds } = windowOf(stretch);
  const { width, height } = fitInside(stretch.video.probe, maxSide);
  const even = (side: number) => Math.max(2, side - (side % 2));
  const rate = Math.round((100 * (last - first + 1)) / seconds) / 100;
  return {
    width: even(width),
    height: even(height),
    rate: Math.min(MAX_RATE, Math.max(1, rate)),
    matrix: stretch.video.probe.matrix,
  };
}

export const framesIn = (stretch: Stretch, { rate }: Format): number =>
  Math.max(1, Math.round((windowOf(stretch).seconds / stretch.speed) * rate));

/** Returns how many frames were written. */
async function run(args: string[], target: string, about: string, { signal, onFrames }: Editing): Promise<number> {
  signal.throwIfAborted();
  const ffmpeg = startFfmpeg([...args, ...CONTAINER, '-progress', 'pipe:1', '-y', `file:${target}`], { signal });
  let written = 0;
  for await (const report of ffmpeg.stdout) {
    const now = Number([...String(report).matchAll(/^frame=(\d+)\r?\n/gm)].at(-1)?.[1] ?? written);
    onFrames(now - written);
    written = now;
  }
  const { ok, log } = await ffmpeg.done;
  signal.throwIfAborted();
  if (!ok) throw new AppError('media', `${about} (${failureIn(log)}). Check the free space, and that the video plays.`);
  return written;
}

/** `graph` reads the inputs in order. Its frames are renumbered, so that nothing is dropped or doubled on the way out. */
async function encode(inputs: string[], graph: string, reel: Reel, about: string, editing: Editing): Promise<Reel> {
  const output = ['-map', '[out]', '-frames:v', String(reel.frames), '-r', String(reel.rate), ...ENCODER];
  const renumbered = `${graph},${tagged(reel.matrix)},settb=1/90000,setpts=N/${reel.rate}/TB[out]`;
  const written = await run([...inputs, '-filter_complex', renumbered, ...output], reel.path, about, editing);
  if (written !== reel.frames)
    throw new AppError(
      'media',
      `${about}: ${written} of ${reel.frames} frames came out. Replace the video with a good copy.`,
    );
  return reel;
}

/** A stretch at its speed, fitted into `format` with black bars if its shape differs. */
export async function cutReel(stretch: Stretch, reel: Reel, editing: Editing): Promise<Reel> {
  const { path, probe } = stretch.video;
  const { first, last } = windowOf(stretch);
  const { width, height, rate } = reel;
  const scale = Math.min(width / probe.width, height / probe.height);
  const fitted = (side: number, room: number) => Math.min(room, 2 * Math.ceil((side * scale) / 2));
  const graph = [
    await renderGraph(
      probe,
      [first, last],
      { width: fitted(probe.width, width), height: fitted(probe.height, height) },
      reel.matrix,
    ),
    `pad=${width}:${height}:-1:-1`,
    // `fps` shows a frame until the next one comes, so the last needs a successor.
    'tpad=stop_mode=clone:stop=2',
    `settb=1/90000,setpts=(PTS-STARTPTS)/${stretch.speed},fps=${rate}`,
    `tpad=stop_mode=clone:stop=${Math.ceil(rate)}`,
  ];
  const options = [...KEEP_FILTERS, ...inputOptions(probe), ...inputArgs(inputOf(stretch.video))];
  return encode(options, graph.join(','), reel, `${path} could not be cut`, editing);
}

/** Backwards, a piece at a time from the end, so that memory does not grow with the length. */
export async function reverseReel(reel: Reel, path: string, editing: Editing, bytes = REVERSE_BYTES): Promise<Reel> {
  const most = Math.max(1, Math.floor(bytes / (reel.width * reel.height * 1.5)));
  const about = 'The video could not be reversed';
  const folder = mkdtempSync(join(dirname(path), 'pieces-'));
  try {
    const list: string[] = [];
    for (let end = reel.frames; end > 0; end -= most) {
      const frames = Math.min(most, end);
      const name = `${list.length}.mp4`;
      // Half a frame early, so that rounding can neither lose the first frame nor let in the one before.
      const seek = end > frames ? ['-ss', ((end - frames - 0.5) / reel.rate).toFixed(6)] : [];
      const piece = { ...reel, path: join(folder, name), frames };
      await encode([...seek, ...inputArgs(reel.path)], `[0:v]trim=end_frame=${frames},reverse`, piece, about, editing);
      list.push(`file ${name}\nduration ${(frames / reel.rate).toFixed(6)}\n`);
    }
    writeFileSync(join(folder, 'list.txt'), list.join(''));
    const joined = ['-f', 'concat', ...inputArgs(join(folder, 'list.txt'), 'concat,mov'), '-c', 'copy'];
    await run(joined, path, about, { ...editing, onFrames: () => undefined });
    return { ...reel, path };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One above the other. The shorter holds its last frame. */
export function stackReels(top: Reel, bottom: Reel, path: string, editing: Editing): Promise<Reel> {
  const reel = { ...top, path, height: 2 * top.height, frames: Math.max(top.frames, bottom.frames) };
  const inputs = [...inputArgs(top.path), ...inputArgs(bottom.path)];
  return encode(inputs, '[0:v][1:v]vstack', reel, 'The videos could not be stacked', editing);
}

export function joinReels(first: Reel, second: Reel, path: string, editing: Editing): Promise<Reel> {
  const reel = { ...first, path, frames: first.frames + second.frames };
  const inputs = [...inputArgs(first.path), ...inputArgs(second.path)];
  return encode(inputs, '[0:v][1:v]concat', reel, 'The videos could not be joined', editing);
}
