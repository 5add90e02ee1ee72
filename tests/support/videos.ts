// Videos whose frames carry their own number, as a row of black and white bars.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import sharp from 'sharp';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import { ROOT } from './files';

export const BITS = 12;
const [WIDTH, HEIGHT] = [192, 96];
/** Hundreds of tests want the same few videos, so each is encoded once. */
const KEPT = join(ROOT, 'node_modules/.cache/framejudge-test-videos');

export function ffmpeg(args: string[], input?: Buffer): Buffer {
  return execFileSync(ffmpegPath(), ['-v', 'error', '-y', ...args], { input, maxBuffer: 2 ** 30, stdio: 'pipe' });
}

interface Options {
  frames: number;
  rate?: string;
  /** The number on the first frame. */
  from?: number;
  filter?: string;
  /** Output options, in place of plain H.264 with B-frames. */
  codec?: string[];
  more?: string[];
}

export function numberedVideo(
  path: string,
  { frames, rate = '10', from = 0, filter = 'null', codec, more = [] }: Options,
): string {
  const raw = Buffer.alloc(frames * BITS);
  raw.forEach((_, at) => {
    raw[at] = ((from + Math.floor(at / BITS)) >> (at % BITS)) & 1 ? 255 : 0;
  });
  mkdirSync(dirname(path), { recursive: true });
  const input = ['-f', 'rawvideo', '-pix_fmt', 'gray', '-s', `${BITS}x1`, '-r', rate, '-i', '-'];
  const encode = codec ?? ['-c:v', 'libx264', '-pix_fmt', 'yuv420p', '-bf', '2', '-g', '25'];
  const args = [
    ...input,
    '-vf',
    `scale=${WIDTH}:${HEIGHT}:flags=neighbor,${filter}`,
    '-fps_mode',
    'passthrough',
    ...encode,
    ...more,
  ];
  const kept = join(KEPT, hash('sha1', JSON.stringify([ffmpegPath(), args, frames, from, extname(path)])));
  if (existsSync(kept)) {
    copyFileSync(kept, path);
    return path;
  }
  ffmpeg([...args, `file:${path}`], raw);
  // Not a numbered series, nor a video with a further input, whose content the name does not cover.
  if (existsSync(path) && !more.includes('-i')) {
    mkdirSync(KEPT, { recursive: true });
    copyFileSync(path, `${kept}.${process.pid}`);
    renameSync(`${kept}.${process.pid}`, kept);
  }
  return path;
}

/** 8 s at 5 frames a second, then 2 s at 30. */
export function variableRateVideo(path: string): string {
  return numberedVideo(path, { frames: 100, rate: '30', filter: "setpts='if(lt(N,40),N*6,N+200)'" });
}

export async function numberOn(picture: Buffer): Promise<number> {
  const bars = await sharp(picture).resize(BITS, 1, { fit: 'fill' }).greyscale().raw().toBuffer();
  return bars.reduce((number, grey, bit) => number + (grey > 127 ? 2 ** bit : 0), 0);
}

export const numbersOn = (pictures: Buffer[]): Promise<number[]> => Promise.all(pictures.map(numberOn));
