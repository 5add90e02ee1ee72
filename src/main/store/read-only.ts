// A database that may be read but not written, as on a write-protected drive or in someone else's folder.
import { accessSync, chmodSync, constants, copyFileSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statOf } from '../formats/source';

export function isReadOnly(file: string): boolean {
  try {
    for (const path of [file, dirname(file)]) accessSync(path, constants.W_OK);
    return false;
  } catch {
    return existsSync(file);
  }
}

/** SQLite cannot read without an index file beside the database, which is there only while its owner has it open. */
const needsCopy = (file: string): boolean => isReadOnly(file) && !existsSync(`${file}-shm`);

/** The file itself where SQLite can open it, or else a copy in `scratch`. */
export function readable(file: string, scratch: string): string {
  if (!needsCopy(file)) return file;
  const copy = join(scratch, 'copy.db');
  for (const suffix of ['', '-wal'].filter((ending) => existsSync(file + ending))) {
    copyFileSync(file + suffix, copy + suffix, constants.COPYFILE_FICLONE);
    chmodSync(copy + suffix, 0o600);
  }
  return copy;
}

/** Changes when what `readable` gave is out of date, or the file can be written again. */
export const readOnlyStamp = (file: string): unknown[] => [isReadOnly(file), needsCopy(file) && statOf(file)?.mtimeMs];
