// Looks at a workspace's folders, which may also hold the user's own files and links.
import { closeSync, type Dirent, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, statOf } from '../formats/source';

/** True of a link that leads nowhere too. */
export function isTaken(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

export const entriesOf = (folder: string): Dirent[] =>
  statOf(folder)?.isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];

/** The plain files at any depth, named from `folder` with slashes. Links are neither listed nor followed. */
export function filesUnder(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isDirectory()) return filesUnder(join(folder, entry.name)).map((name) => `${entry.name}/${name}`);
    return entry.isFile() ? entry.name : [];
  });
}

/** Up to `length` bytes, a character for each. Empty if the file cannot be read. */
export function startOf(path: string, length: number): string {
  let file: number | undefined;
  try {
    if (!isFile(path)) return '';
    file = openSync(path, 'r');
    const start = Buffer.alloc(length);
    return start.toString('latin1', 0, readSync(file, start));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
