import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';
import { hashOf } from './hash';

const partialFor = (path: string): string => `${path}.${randomUUID()}.partial`;

/** Writes beside the file and then renames, so that a reader or a crash never meets half of it. */
export function writeWhole(
  path: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: boolean } = { flush: true },
): void {
  const partial = partialFor(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(partial, content, options);
      renameSync(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch (error) {
    throw new AppError(
      'input',
      `${path} cannot be written (${messageOf(error)}). Check the folder's permissions and free space.`,
    );
  }
}

/** The same for a file that another program writes: `write` is given the path to write to. */
export async function writeThrough(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = partialFor(path);
  mkdirSync(dirname(path), { recursive: true });
  try {
    await write(partial);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Of 255 bytes, this leaves room for a suffix and for the name of the partial file. */
const NAME_BYTES = 180;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))/i;

/** A name that stays one file name on every system. */
export function safeName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}._+@ -]+/gu, '_').replace(/^[. ]+/, '');
  const fitting =
    Buffer.byteLength(plain) > NAME_BYTES
      ? `${[...plain.slice(0, 80)].slice(0, 40).join('')}-${hashOf(name).slice(0, 8)}`
      : plain;
  return fitting.replace(/[. ]+$/, '').replace(WINDOWS_DEVICE, '$&_') || 'unnamed';
}

/** The path of `name` within `folder`. Every write whose name comes from a dataset goes through here or `safeName`. */
export function inside(folder: string, name: string): string {
  const path = join(folder, name);
  const way = relative(folder, path);
  if (way === '' || way.split(sep)[0] === '..' || isAbsolute(way))
    throw new AppError('input', `"${name}" would be written outside ${folder}. Rename it in the dataset.`);
  return path;
}
