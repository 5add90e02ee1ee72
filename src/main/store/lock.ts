// Locks held through SQLite, so that the system frees them the moment their process dies, even by kill -9.
import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { faultOf } from '../formats/faults';
import { statOf } from '../formats/source';
import { makeFolder } from '../formats/write';

const isBusy = (error: unknown): boolean => faultOf(error) === 'busy';

/** A lock's file is always empty. Anything else of that name is the user's. */
const lockFile = (name: string): string => (statOf(name)?.size ? lockFile(`${name}.lock`) : name);

/** Returns the way to release the lock, or undefined if it is held. The wait outlasts a process that is being killed. */
export function takeLock(name: string, timeout = 1500): (() => void) | undefined {
  const file = lockFile(name);
  makeFolder(dirname(file));
  // SQLite would not say why it cannot make the file. One that exists is not touched, as closing it would free its lock.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a' });
  else accessSync(file, constants.W_OK);
  const sqlite = new Sqlite(file, { timeout });
  try {
    sqlite.pragma('journal_mode = MEMORY');
    sqlite.exec('BEGIN EXCLUSIVE');
    return () => void sqlite.close();
  } catch (error) {
    sqlite.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export function isLocked(name: string): boolean {
  const file = lockFile(name);
  if (!existsSync(file)) return false;
  const sqlite = new Sqlite(file, { timeout: 0, readonly: true });
  try {
    sqlite.pragma('user_version');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    sqlite.close();
  }
}
