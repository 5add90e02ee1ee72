import { Readable } from 'node:stream';
import { AppError } from '../../shared/errors';
import type { Size } from '../../shared/geometry';
import { writeThrough } from '../formats/write';
import { failureIn, startFfmpeg } from './ffmpeg';

/** Writes 8-bit RGB frames as an H.264 file. */
export function encodeVideo(
  frames: Iterable<Uint8Array>,
  { width, height }: Size,
  rate: number,
  target: string,
): Promise<void> {
  return writeThrough(target, async (partial) => {
    const ffmpeg = startFfmpeg([
      ...['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', String(rate), '-i', '-'],
      ...['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '18', '-g', '12'],
      ...['-pix_fmt', 'yuv420p', '-colorspace', 'smpte170m', '-f', 'mp4', '-y', `file:${partial}`],
    ]);
    Readable.from(frames).pipe(ffmpeg.stdin);
    const { ok, log } = await ffmpeg.done;
    if (!ok)
      throw new AppError(
        'media',
        `${target} could not be written (${failureIn(log)}). Check the free space, and that ffmpeg has libx264.`,
      );
  });
}
