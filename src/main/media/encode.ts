import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { AppError } from '../../shared/errors';
import { failureIn, startFfmpeg } from './ffmpeg';
import type { Size } from './pictures';

/** Writes 8-bit RGB frames as an H.264 file. No half-written file is left. */
export async function encodeVideo(
  frames: Iterable<Uint8Array>,
  { width, height }: Size,
  rate: number,
  target: string,
): Promise<void> {
  const partial = `${target}.${process.pid}.partial`;
  mkdirSync(dirname(target), { recursive: true });
  const ffmpeg = startFfmpeg([
    ...['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', String(rate), '-i', '-'],
    ...[
      '-c:v',
      'libx264',
      '-preset',
      'veryfast',
      '-crf',
      '18',
      '-pix_fmt',
      'yuv420p',
      '-colorspace',
      'smpte170m',
      '-g',
      '12',
    ],
    ...['-f', 'mp4', '-y', `file:${partial}`],
  ]);
  Readable.from(frames).pipe(ffmpeg.stdin);
  try {
    const { ok, log } = await ffmpeg.done;
    if (!ok)
      throw new AppError(
        'media',
        `${target} could not be written (${failureIn(log)}). Check the free space, and that ffmpeg has libx264.`,
      );
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
