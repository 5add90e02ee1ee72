// Reads a pack's folder as its page does, and writes the file that the page would save.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import sharp from 'sharp';
import type { PackContent } from '../../src/shared/packs/content';
import { scratch, write } from './files';
import { numberedVideo } from './videos';

export function loadScript(folder: string, name: string) {
  const window = { framejudgePack: {} };
  runInNewContext(readFileSync(join(folder, name), 'utf8'), { window });
  return JSON.parse(JSON.stringify(Object.values(window.framejudgePack)[0]));
}

export const contentOf = <Kind extends PackContent['kind'] = 'arena'>(folder: string): PackContent & { kind: Kind } =>
  loadScript(folder, 'content.js');

/** The files whose name or bytes hold `sign`. */
export const filesHolding = (folder: string, sign: RegExp): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .filter(({ name, parentPath }) => sign.test(name) || sign.test(readFileSync(join(parentPath, name), 'latin1')))
    .map(({ name }) => name);

let clock = Date.now();

export function step(entry: number, said: object) {
  clock = Math.max(clock + 1, Date.now() + 1);
  return { uid: randomUUID(), entry, time: clock, ...said };
}

export const returnedFile = ({ uid, person }: PackContent, steps: object[]): string =>
  write(join(scratch(), 'returned.json'), JSON.stringify({ framejudge_pack: uid, person, steps }));

/** A choice on a window, a yes/no question and an open one on a picture. Ids, tags and file names give the keys away. */
export async function mixedDataset(folder: string, options = ['a boat', 'a cart', 'a kite']): Promise<string> {
  numberedVideo(join(folder, 'secret-boat.mp4'), { frames: 50 });
  const still = sharp({ create: { width: 96, height: 64, channels: 3, background: 'teal' } });
  await still.withExif({ IFD0: { ImageDescription: 'Zanzibar' } }).toFile(join(folder, 'secret-zanzibar.jpg'));
  const video = { media: 'secret-boat.mp4', tags: ['secret'] };
  const rows = [
    { id: 'secret-1', ...video, start: 2, end: 3, question: 'What moves?', options, answer: 'a boat' },
    { id: 'secret-2', ...video, question: 'Is it night?', answer: 'no' },
    { id: 'secret-3', media: 'secret-zanzibar.jpg', question: 'Which island?', answer: 'Zanzibar', why: 'secret' },
  ];
  return write(join(folder, 'mixed.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
}
