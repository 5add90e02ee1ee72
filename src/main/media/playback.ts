// Decides whether Chromium can show a video as it is, and makes the copy where it cannot. The only user of fluent-ffmpeg.

import fluent from 'fluent-ffmpeg';
import { AppError } from '../../shared/errors';
import { writeThrough } from '../formats/write';
import { failureIn, ffmpegPath, INPUT_GUARD } from './ffmpeg';
import { fitInside } from './pictures';
import type { Probe } from './probe';

const PLAYABLE_VIDEO = ['h264', 'vp8', 'vp9', 'av1'];
const PLAYABLE_AUDIO = [null, 'aac', 'mp3', 'opus', 'vorbis', 'flac'];
const CONTAINER_TYPES: Record<string, string> = { mov: 'video/mp4', matroska: 'video/webm' };
const COPY_MAX_SIDE = 1920;

/**
 * The media type under which the file plays as it is, or undefined. Chromium gives no error for a codec that it lacks,
 * only no picture, so this goes by the probe. A file whose clock does not start at 0 is copied too: browsers differ on
 * where its time starts.
 */
export function directType(probe: Probe): string | undefined {
  const decodable =
    PLAYABLE_VIDEO.includes(probe.codec) &&
    /^yuvj?420p$/.test(probe.pixelFormat) &&
    PLAYABLE_AUDIO.includes(probe.audioCodec);
  return decodable && probe.origin === 0 && !probe.counted && probe.cutShortOf === null
    ? CONTAINER_TYPES[probe.container]
    : undefined;
}

/** Writes an H.264 copy in which each frame has the time that the probe gives it. No half-written file is left. */
export function writePlaybackCopy(
  path: string,
  probe: Probe,
  target: string,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const { width, height } = fitInside(probe, COPY_MAX_SIDE);
  const even = (side: number) => side + (side % 2);
  const shift = `PTS-(${probe.origin})/TB`;
  const convert = (partial: string) =>
    new Promise<void>((resolve, reject) => {
      const command = fluent(`file:${path}`)
        .setFfmpegPath(ffmpegPath())
        .inputOptions('-nostdin', '-copyts', ...INPUT_GUARD)
        .outputOptions(
          '-map',
          '0:V:0',
          '-map',
          '0:a:0?',
          '-map_metadata',
          '-1',
          '-fps_mode',
          'passthrough',
          '-enc_time_base:v',
          '1:90000',
        )
        .outputOptions(
          '-vf',
          `settb=1/90000,setpts=PTS-STARTPTS,scale=${even(width)}:${even(height)},setsar=1,format=yuv420p`,
        )
        .outputOptions('-af', `asetpts=${shift},atrim=start=0`, '-c:a', 'aac', '-ac', '2')
        .outputOptions(
          '-c:v',
          'libx264',
          '-preset',
          'veryfast',
          '-crf',
          '18',
          '-g',
          '30',
          '-bf',
          '0',
          '-movflags',
          '+faststart',
          '-f',
          'mp4',
        )
        .on('progress', ({ timemark }) => {
          const seconds = timemark.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
          if (seconds >= 0) onProgress(Math.min(1, seconds / probe.duration));
        })
        .on('error', (error, _stdout, stderr) => {
          reject(
            new AppError(
              'media',
              `${path} could not be converted for playing (${failureIn(stderr || error.message)}). Convert it to H.264 and relink it.`,
            ),
          );
        })
        .on('end', () => resolve())
        .save(partial);
      signal.addEventListener('abort', () => command.kill('SIGKILL'), { once: true });
    });
  return writeThrough(target, convert);
}
