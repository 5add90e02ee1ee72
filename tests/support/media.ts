// A media service on a new cache, and a way to run tests on each ffmpeg at hand.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { ffmpegCandidates, ffmpegPath } from '../../src/main/media/ffmpeg';
import { type MediaRequest, MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { scratch, write } from './files';
import { ffmpeg, numberedVideo } from './videos';

/** The one in use comes first. */
export const FFMPEGS = [...new Set([ffmpegPath(), ...ffmpegCandidates()].map((path) => realpathSync(path)))];

export function withEachFfmpeg(tests: () => void): void {
  describe.each(FFMPEGS)('with %s', (binary) => {
    beforeAll(() => void vi.stubEnv('FRAMEJUDGE_FFMPEG', binary));
    afterAll(() => void vi.unstubAllEnvs());
    tests();
  });
}

export const file = (name: string): string => join(scratch(), name);

export function open(maxBytes = 2 ** 30) {
  const cache = new FileCache(file('cache'), maxBytes);
  return { cache, media: new MediaService(cache, (_, content) => content) };
}

export const request = (path: string, more: Partial<MediaRequest> = {}): MediaRequest => ({
  path,
  kind: 'video',
  frames: 8,
  maxSide: 768,
  ...more,
});

export const load = (path: string, more?: Partial<MediaRequest>) =>
  open().media.loaderFor([], new AbortController().signal)(request(path, more));

export interface Frame {
  width: number;
  height: number;
  png: Buffer;
  /** The colour at a place, from 0 to 1 across and down. */
  at(x: number, y: number): number[];
}

export async function frameOf(png: Buffer): Promise<Frame> {
  const { data, info } = await sharp(png, { ignoreIcc: true }).raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const at = (x: number, y: number) => [
    ...data.subarray(3 * (Math.round(y * height) * width + Math.round(x * width))).subarray(0, 3),
  ];
  return { width, height, png, at };
}

/** Every frame of a file, as a plain ffmpeg shows it. */
export function framesOf(path: string): Promise<Frame[]> {
  const folder = scratch();
  const toRgb = ['-vf', 'scale=flags=accurate_rnd+full_chroma_int,format=rgb24'];
  ffmpeg(['-i', `file:${path}`, ...toRgb, '-fps_mode', 'passthrough', join(folder, '%04d.png')]);
  return Promise.all(
    readdirSync(folder)
      .sort()
      .map((name) => frameOf(readFileSync(join(folder, name)))),
  );
}

/** Numbered frames, 20 at each size. A WebM file is named after its codec. */
export function resizingVideo(name: string, sizes = ['192:96', '384:192'], filter = 'null'): string {
  const encoder = { 'vp8.webm': 'libvpx', 'vp9.webm': 'libvpx-vp9' }[name];
  const codec = ['-pix_fmt', 'yuv420p', ...(encoder ? ['-c:v', encoder] : ['-bf', name.endsWith('.h264') ? '2' : '0'])];
  const parts = sizes.map((size, part) =>
    numberedVideo(file(encoder ? 'part.ivf' : 'part.h264'), {
      frames: 20,
      from: 20 * part,
      codec,
      more: encoder ? ['-output_ts_offset', String(2 * part)] : [],
      filter: `${filter},scale=${size}:flags=neighbor,setsar=1`,
    }),
  );
  const path = file(name);
  const joined = Buffer.concat(parts.map((part, index) => readFileSync(part).subarray(encoder && index ? 32 : 0)));
  if (name.endsWith('.h264')) return write(path, joined);
  ffmpeg(['-i', write(file('joined'), joined), '-c', 'copy', path]);
  return path;
}
