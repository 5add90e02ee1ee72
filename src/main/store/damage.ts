// An open connection answers from its cache and writes to its log, so it can go on for long after its file is ruined.
import type { Stats } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { faultOf } from '../formats/faults';
import { statOf } from '../formats/source';

/** One page of the smallest size. */
export const SMALLEST_DATABASE = 512;
/** Up to this size, a check of every page takes too little time to slow a run. */
const CHECKED_WHOLE = 8 * 2 ** 20;

function failsCheck(file: string, whole: boolean): boolean {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { readonly: true, timeout: 0 });
    return sqlite.pragma(whole ? 'quick_check(1)' : 'quick_check(sqlite_schema)', { simple: true }) !== 'ok';
  } catch (error) {
    return faultOf(error) === 'damaged';
  } finally {
    sqlite?.close();
  }
}

/** Checks the database file from a new connection whenever it changes, which in normal use is at each checkpoint. */
export class DamageWatch {
  /** Once set, it stays. */
  found = false;
  private seen: Stats | undefined;

  constructor(private readonly file: string) {
    this.seen = statOf(file);
  }

  /** With `whole`, every page is checked, changed or not. */
  check(whole = false): boolean {
    const [before, now] = [this.seen, statOf(this.file)];
    if (this.found || !before || now?.ino !== before.ino) return this.found;
    if (!whole && now.size === before.size && now.mtimeMs === before.mtimeMs) return false;
    this.seen = now;
    this.found =
      now.size < SMALLEST_DATABASE ||
      failsCheck(this.file, whole || now.size < before.size || now.size <= CHECKED_WHOLE);
    return this.found;
  }
}
