// File-to-file renders in one ffmpeg pass: playback copies, clips and gaze overlays. The only user of fluent-ffmpeg.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { AppError } from '../../shared/errors';
import { OVERLAY, type Point } from '../../shared/gaze';
import { fitInside, type Size } from '../../shared/geometry';
import { frameRange } from '../../shared/timeline';
import { writeThrough } from '../formats/write';
import { inputOptions, KEEP_FILTERS, renderGraph } from './corrections';
import { failureIn, ffmpegPath, inputGuard } from './ffmpeg';
import { whilePresent } from './fingerprint';
import { inputOf, type Video } from './frame-source';
import { paintOverlay } from './overlay';
import { loadSharp } from './sharp';

export interface Render {
  maxSide?: number;
  /** With either, only the frames inside the window are written. */
  start?: number;
  end?: number;
  /** A point for each frame of the whole video, and the ring's radius in its pixels. */
  gaze?: { points: (Point | null)[]; radius: number };
  onProgress(share: number): void;
  signal: AbortSignal;
}

const ENCODER = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '18', '-g', '30', '-bf', '0'];
/** Well under any frame's length, and over the rounding of its time. */
const EARLY = 0.0002;
/** sendcmd looks through its whole script on every frame, so each command holds an expression for many frames. */
const MOST_COMMANDS = 100;
const even = (value: number): number => 2 * Math.round(value / 2);

/** The overlay as one picture, and a script that moves it on each frame. Chroma is subsampled, so it moves in steps of two pixels. */
async function writeOverlay(
  folder: string,
  times: number[],
  points: (Point | null)[],
  radius: number,
  { width, height }: Size,
): Promise<void> {
  const half = even(Math.max(radius, OVERLAY.rim.radius) + 4);
  const raw = { width: 2 * half, height: 2 * half, channels: 4 as const };
  const pixels = Buffer.alloc(raw.width * raw.height * 4);
  paintOverlay(pixels, raw, [half, half], radius);
  writeFileSync(join(folder, 'mark.png'), await loadSharp()(pixels, { raw }).png().toBuffer());
  const coordinate = (point: Point | null, axis: 0 | 1) =>
    point ? even(point[axis] * (axis ? height : width)) - half : -2 * half;
  const due = (frame: number) => Math.max(0, (times[frame] as number) - EARLY).toFixed(5);
  /** An expression that finds the place for the frames from `first` up to `end` by halving. */
  const search = (axis: 0 | 1, first: number, end: number): string => {
    const middle = (first + end) >> 1;
    return middle === first
      ? String(coordinate(points[first] ?? null, axis))
      : `if(lt(t,${due(middle)}),${search(axis, first, middle)},${search(axis, middle, end)})`;
  };
  const step = Math.max(8, Math.ceil(points.length / MOST_COMMANDS));
  const moves: string[] = [];
  for (let first = 0; first < points.length; first += step) {
    const end = Math.min(points.length, first + step);
    moves.push(`${due(first)} overlay x '${search(0, first, end)}', overlay y '${search(1, first, end)}';\n`);
  }
  writeFileSync(join(folder, 'moves.txt'), moves.join(''));
}

/** Writes H.264 in which each frame keeps the time that the probe gives it, less the window's start. No half-written file is left. */
export async function renderVideo(
  video: Video,
  target: string,
  { maxSide, start, end, gaze, onProgress, signal }: Render,
): Promise<void> {
  const { path, probe } = video;
  // Loaded here, as it would add to every start.
  const { default: fluent } = await import('fluent-ffmpeg');
  const fitted = fitInside(probe, maxSide ?? Number.POSITIVE_INFINITY);
  const size = { width: even(fitted.width), height: even(fitted.height) };
  const [first, last] = frameRange(probe.times, start, end);
  const [from, to] = [probe.times[first] as number, probe.times[last + 1] ?? probe.duration];
  const picture = `${await renderGraph(probe, [first, last], size)},settb=1/90000,setpts=PTS-STARTPTS`;
  const mark = `[1:v]scale=out_color_matrix=${probe.matrix}:out_range=tv,format=yuva420p[mark]`;
  const graph = gaze
    ? `${picture},sendcmd=f=moves.txt[moved];${mark};[moved][mark]overlay=x=-99999:y=-99999[out]`
    : `${picture}[out]`;
  // The script is named relative to this folder, since a path inside a filter graph needs two layers of escaping.
  const folder = mkdtempSync(join(tmpdir(), 'framejudge-'));
  const render = (partial: string) =>
    new Promise<void>((done, fail) => {
      const command = fluent(`file:${resolve(inputOf(video))}`, { cwd: folder })
        .setFfmpegPath(ffmpegPath())
        .inputOptions('-nostdin', '-copyts', ...KEEP_FILTERS, ...inputOptions(probe), ...inputGuard());
      const stop = () => command.kill('SIGKILL');
      // Blending so small a picture costs less than sharing it among threads.
      if (gaze) command.input('mark.png').outputOptions('-filter_complex_threads', '1');
      command
        .outputOptions(
          '-filter_complex',
          graph,
          '-map',
          '[out]',
          '-map',
          '0:a:0?',
          '-map_metadata',
          '-1',
          '-map_chapters',
          '-1',
          '-fps_mode',
          'passthrough',
          '-enc_time_base:v',
          '1:90000',
        )
        .outputOptions(
          '-af',
          `asetpts=PTS-(${probe.origin + from})/TB,atrim=start=0:end=${Math.max(0.001, Math.min(to, end ?? to) - from)}`,
          '-c:a',
          'aac',
          '-ac',
          '2',
        )
        // ffmpeg 7.0 gives the last frame no length, which hides it.
        .outputOptions(
          '-bsf:v',
          `setts=duration=DURATION+not(DURATION)*${(to - (probe.times[last] as number)).toFixed(6)}/TB`,
        )
        .outputOptions(...ENCODER, '-movflags', '+faststart', '-f', 'mp4')
        .on('start', () => (signal.aborted ? stop() : signal.addEventListener('abort', stop, { once: true })))
        .on('progress', ({ frames }) => onProgress(Math.min(1, frames / (last - first + 1) || 0)))
        .on('error', (error, _stdout, stderr) =>
          fail(
            signal.aborted
              ? signal.reason
              : new AppError(
                  'media',
                  `${path} could not be rendered (${failureIn(stderr || error.message)}). Check the free space, and that the video plays.`,
                ),
          ),
        )
        .on('end', () => {
          signal.removeEventListener('abort', stop);
          done();
        })
        .save(partial);
    });
  try {
    signal.throwIfAborted();
    if (gaze)
      await writeOverlay(
        folder,
        probe.times.slice(first, last + 1).map((time) => time - from),
        gaze.points.slice(first, last + 1),
        (gaze.radius * size.width) / probe.width,
        size,
      );
    await writeThrough(resolve(target), (partial) => whilePresent(video, render(partial)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
