import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';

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

/** A name that stays one file name on every system. */
export function safeName(name: string): string {
  return name.replace(/[^\p{L}\p{N}._+@ -]+/gu, '_').replace(/^[. ]+|[. ]+$/g, '') || 'unnamed';
}
