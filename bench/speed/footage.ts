// The benchmark's videos, made from one piece of real footage and kept in .tools/, as encoding them takes minutes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath } from '../../src/main/formats/bundled';
import { writeThrough } from '../../src/main/formats/write';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import { fingerprintOf } from '../../src/main/media/fingerprint';
import { writeBox } from '../../src/main/media/mp4/boxes';
import { run, scratch, timed } from './measure';

const FOOTAGE =
  process.env.FRAMEJUDGE_BENCH_FOOTAGE ?? '/usr/lib/python3/dist-packages/imageio/resources/images/cockatoo.mp4';
const CLIP_SIZES = ['596:336', '640:360', '426:240', '854:480'];
const CLIP_STARTS = [0, 2, 4, 6, 8];

const ffmpeg = (args: string[]) => run(ffmpegPath(), ['-v', 'error', '-nostdin', '-y', ...args]);

/** x264's defaults at 30 frames a second, each of them a frame of its own. A loop's seam is not taken for a cut. */
async function encoded(size: string, frames: number, start = 0): Promise<string> {
  if (!existsSync(FOOTAGE))
    throw new Error(
      `${FOOTAGE} is missing. Install Debian's python3-imageio, or set FRAMEJUDGE_BENCH_FOOTAGE to a video.`,
    );
  const name = `${await fingerprintOf(FOOTAGE)}-${size.replace(':', 'x')}-${start}-${frames}.mp4`;
  const path = bundledPath('.tools/bench-footage', name);
  if (existsSync(path)) return path;
  const filter = `trim=start=${start},setpts=N/30/TB,scale=${size},setsar=1,format=yuv420p`;
  await writeThrough(path, async (partial) => {
    await ffmpeg([
      ...['-stream_loop', '-1', '-i', FOOTAGE, '-an', '-vf', filter, '-r', '30', '-frames:v', String(frames)],
      ...['-c:v', 'libx264', '-sc_threshold', '0', '-f', 'mp4', partial],
    ]);
  });
  return path;
}

/** 720p with a keyframe every 250 frames. */
export async function longVideo(minutes: number, folder = scratch()): Promise<string> {
  const path = join(folder, 'long.mp4');
  mkdirSync(folder, { recursive: true });
  const unit = await encoded('1280:720', 1000);
  await ffmpeg(['-stream_loop', '-1', '-i', unit, '-frames:v', String(minutes * 1800), '-c', 'copy', path]);
  return path;
}

/** Four seconds each, in four sizes by turns. Padding makes each file unlike the rest, so that no cache serves two. */
export async function shortClips(count: number, folder = scratch()): Promise<string[]> {
  const kinds: Buffer[] = [];
  for (const start of CLIP_STARTS)
    for (const size of CLIP_SIZES) kinds.push(readFileSync(await encoded(size, 120, start)));
  return Array.from({ length: count }, (_, number) => {
    const path = join(folder, `clip-${number}.mp4`);
    writeFileSync(
      path,
      Buffer.concat([kinds[number % kinds.length] as Buffer, writeBox('free', Buffer.from(`${number}`))]),
    );
    return path;
  });
}

/** Every frame decoded on all cores, and thrown away. */
export const plainDecode = (path: string): Promise<number> => timed(() => ffmpeg(['-i', path, '-f', 'null', '-']));
