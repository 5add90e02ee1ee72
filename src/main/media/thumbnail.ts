import { AppError } from '../../shared/errors';
import { failureIn, inputArgs, startFfmpeg } from './ffmpeg';
import type { MediaService } from './service';

const SIDE = 256;

/** A small JPEG. A video's is the frame near `time`, found without reading the whole file. */
export async function thumbnailOf(
  { pictures }: MediaService,
  { path, kind, time = 0 }: { path: string; kind: 'video' | 'image'; time?: number },
): Promise<Buffer> {
  if (kind === 'image') return (await pictures.get({ path, maxSide: SIDE })).jpeg;
  const scale = `scale=${SIDE}:${SIDE}:force_original_aspect_ratio=decrease`;
  const ffmpeg = startFfmpeg([
    ...['-ss', String(time), ...inputArgs(path)],
    ...['-frames:v', '1', '-vf', scale, '-pix_fmt', 'yuvj420p', '-f', 'mjpeg', 'pipe:1'],
  ]);
  const jpeg = Buffer.concat(await ffmpeg.stdout.toArray());
  const { ok, log } = await ffmpeg.done;
  if (jpeg.length > 0) return jpeg;
  const why = ok || time > 0 ? `has no frame at ${time} s` : `cannot be read (${failureIn(log)})`;
  throw new AppError('media', `${path} ${why}.`);
}
