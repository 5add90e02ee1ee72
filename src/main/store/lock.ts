// Locks held through SQLite, so that the system frees them the moment their process dies, even by kill -9.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { makeFolder } from '../formats/write';

const isBusy = (error: unknown): boolean => error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');

/** Returns the way to release the lock, or undefined if it is held. The wait outlasts a process that is being killed. */
export function takeLock(file: string): (() => void) | undefined {
  makeFolder(dirname(file));
  const sqlite = new Sqlite(file, { timeout: 1500 });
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

export function isLocked(file: string): boolean {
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
