// Small benchmarks as their authors publish them, for a loopback hub to serve.
import { createCipheriv, hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { scratch } from './files';
import type { Files } from './hub';
import { parquetOf } from './saving';
import { numberedVideo } from './videos';

/** The same bytes for the same seed, which no compression shrinks. */
export const noise = (seed: string, size: number): Buffer =>
  createCipheriv('aes-256-ctr', hash('sha256', seed, 'buffer'), Buffer.alloc(16)).update(Buffer.alloc(size));

let clip: Buffer | undefined;

/** A short video that plays, made distinct and `padding` bytes longer by a box that players skip. */
export function videoOf(seed: string, padding = 100): Buffer {
  clip ??= readFileSync(numberedVideo(join(scratch(), 'clip.mp4'), { frames: 20 }));
  const box = noise(seed, padding);
  box.writeUInt32BE(padding);
  box.write('free', 4);
  return Buffer.concat([clip, box]);
}

/** Little-endian numbers, each given as its width in bytes and its value. */
function fields(...pairs: [2 | 4 | 8, number][]): Buffer {
  return Buffer.concat(
    pairs.map(([width, value]) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, width)),
  );
}

/** Stored members, with every size and offset in the zip64 fields, as in an archive of over 4 GB. */
export function zip64Of(files: Files): Buffer {
  const FULL = 0xffffffff;
  const [members, directory]: [Buffer[], Buffer[]] = [[], []];
  let at = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const common = fields(
      [2, 45],
      [2, 0x800],
      [2, 0],
      [4, 0],
      [4, crc32(bytes)],
      [4, FULL],
      [4, FULL],
      [2, name.length],
    );
    const sizes = fields([8, bytes.length], [8, bytes.length]);
    const member = Buffer.concat([
      fields([4, 0x04034b50]),
      common,
      fields([2, 20]),
      name,
      fields([2, 1], [2, 16]),
      sizes,
      bytes,
    ]);
    directory.push(
      fields([4, 0x02014b50], [2, 45]),
      common,
      fields([2, 28], [2, 0], [2, 0], [2, 0], [4, 0], [4, FULL]),
    );
    directory.push(name, fields([2, 1], [2, 24]), sizes, fields([8, at]));
    members.push(member);
    at += member.length;
  }
  const [listed, count] = [Buffer.concat(directory), members.length];
  return Buffer.concat([
    ...members,
    listed,
    fields(
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [4, 0],
      [4, 0],
      [8, count],
      [8, count],
      [8, listed.length],
      [8, at],
    ),
    fields([4, 0x07064b50], [4, 0], [8, at + listed.length], [4, 1]),
    fields([4, 0x06054b50], [2, 0], [2, 0], [2, 0xffff], [2, 0xffff], [4, FULL], [4, FULL], [2, 0]),
  ]);
}

export const NEXTQA = { id: 'lmms-eval/NExTQA', questions: 'MC/test-00000-of-00001.parquet' };

/** NExT-QA as the hub has it, with a question on each of the videos 1000, 1001... Every other key is A. */
export function nextQaOf(videos: number, padding?: number, pack: (files: Files) => Uint8Array = zip64Of) {
  const ids = Array.from({ length: videos }, (_, index) => 1000 + index);
  const options = { a0: 'red', a1: 'green', a2: 'blue', a3: 'black', a4: 'white' };
  const rows = ids.map((video) => ({
    video,
    qid: 0,
    question: `What is in ${video}?`,
    ...options,
    answer: video % 2,
    type: 'CW',
  }));
  const media = Object.fromEntries(ids.map((id) => [`NExTVideo/${id}.mp4`, videoOf(String(id), padding)]));
  return { media, files: { [NEXTQA.questions]: parquetOf(rows), 'videos.zip': pack(media) } };
}
