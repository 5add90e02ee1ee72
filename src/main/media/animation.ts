// Animated pictures. ffmpeg decodes GIF and APNG, but animated WebP only from version 9, so that is rewritten as APNG.

import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import { AppError, messageOf } from '../../shared/errors';
import { writeThrough } from '../formats/write';
import { words } from './mp4/boxes';
import { loadSharp } from './sharp';

const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const WEBP_ANIMATION_FLAG = 2;
/** Frames are decoded this many bytes at a time. */
const BATCH_BYTES = 96 * 2 ** 20;
/** Browsers show a frame for 100 ms if it asks for 10 or less. */
const shownFor = (delay = 0): number => (delay > 10 ? Math.min(delay, 0xffff) : 100);

const headOf = (path: string, length: number): Promise<Buffer> => buffer(createReadStream(path, { end: length - 1 }));

export async function isAnimatedWebp(path: string): Promise<boolean> {
  const head = await headOf(path, 21);
  return head.toString('latin1', 8, 16) === 'WEBPVP8X' && Boolean((head[20] ?? 0) & WEBP_ANIMATION_FLAG);
}

/** An APNG has an `acTL` chunk, which counts its frames, before its pixels. */
export async function isAnimatedPng(path: string): Promise<boolean> {
  const head = await headOf(path, 2 ** 16);
  for (let at = PNG_SIGNATURE.length; at + 12 <= head.length; at += 12 + head.readUInt32BE(at))
    if (head.toString('latin1', at + 4, at + 8) === 'acTL') return head.readUInt32BE(at + 8) > 1;
  return false;
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type, 'latin1'), ...parts]);
  return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
}

/** 8-bit RGB, on white, with each frame whole. */
async function* asApng(path: string): AsyncGenerator<Buffer> {
  const { width, height, pages = 1, delay = [] } = await loadSharp()(path).metadata();
  yield PNG_SIGNATURE;
  yield chunk('IHDR', words(width, height), Buffer.from([8, 2, 0, 0, 0]));
  yield chunk('acTL', words(pages, 1));
  const [row, batch] = [3 * width, Math.ceil(BATCH_BYTES / (4 * width * height))];
  let sequence = 0;
  for (let page = 0; page < pages; page += batch) {
    const count = Math.min(batch, pages - page);
    const rgb = await loadSharp()(path, { page, pages: count }).flatten({ background: 'white' }).raw().toBuffer();
    for (let frame = 0; frame < count; frame++) {
      // Each row begins with its filter, which is 0 for none.
      const rows = Buffer.alloc((1 + row) * height);
      for (let y = 0, from = frame * height * row; y < height; y++, from += row)
        rgb.copy(rows, 1 + y * (1 + row), from, from + row);
      const pixels = await promisify(deflate)(rows, { level: 1 });
      const milliseconds = shownFor(delay[page + frame]) * 2 ** 16 + 1000;
      yield chunk('fcTL', words(sequence++, width, height, 0, 0, milliseconds), Buffer.alloc(2));
      yield page + frame === 0 ? chunk('IDAT', pixels) : chunk('fdAT', words(sequence++), pixels);
    }
  }
  yield chunk('IEND');
}

export function webpToApng(path: string, target: string): Promise<void> {
  return writeThrough(target, (partial) =>
    writeFile(partial, asApng(path)).catch((error) => {
      if (error.syscall) throw error;
      throw new AppError('media', `${path} is not a readable animation (${messageOf(error).trim()}). Save it again.`);
    }),
  );
}
