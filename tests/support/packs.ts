// Reads a pack's folder as its page does, and writes the file that the page would save.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import type { PackContent } from '../../src/shared/packs/content';
import { scratch, write } from './files';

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
