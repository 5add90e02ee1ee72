// The steps of a restore that put another database in place of a workspace's.
import { randomInt } from 'node:crypto';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { AppError } from '../../shared/errors';
import { DiskError, faultOf } from '../formats/faults';
import { OUT } from './batches';
import { BUSY_MS, Database } from './database';
import { databasePath } from './location';
import { FORMAT, MIGRATIONS } from './migrations/index';
import { PAGES_AT_ONCE, withConnection } from './snapshot';
import { hasDatabase } from './workspace';

/** What `use` makes of a new connection, which it must close. Undefined if the database is absent or damaged. */
function ifReadable<T>(folder: string, use: (db: Sqlite.Database) => T): T | undefined {
  let db: Sqlite.Database | undefined;
  try {
    db = hasDatabase(folder) ? new Sqlite(databasePath(folder), { timeout: BUSY_MS }) : undefined;
    return db && use(db);
  } catch (error) {
    db?.close();
    if (faultOf(error) !== 'damaged') throw error;
  }
}

/** Says whether anything has been committed since the watch began. */
export const watchWrites = (folder: string) =>
  ifReadable(folder, (db) => {
    const version = () => db.pragma('data_version', { simple: true });
    // Another program's database is left as it is.
    if (db.pragma('user_version', { simple: true })) db.pragma('journal_mode = WAL');
    const first = version();
    return { changed: () => version() !== first, close: () => void db.close() };
  });

/** The number that the last restore gave the database. */
export const generationOf = (folder: string) =>
  ifReadable(folder, (db) => {
    const generation = db.pragma('application_id', { simple: true });
    db.close();
    return generation;
  });

/** The name of a run with a batch at a provider that the `staged` database does not know to have been submitted. */
export async function runWithBatchLost(folder: string, staged: string): Promise<string | undefined> {
  const read = <T>(db: Sqlite.Database, sql: string): T[] =>
    db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'batches'").get() ? db.prepare<[], T>(sql).all() : [];
  const out = ifReadable(folder, (db) => {
    const sql = `SELECT label, name FROM batches JOIN runs ON runs.id = run_id WHERE ${OUT}`;
    const rows = read<{ label: string; name: string }>(db, sql);
    db.close();
    return rows;
  });
  if (!out?.length) return undefined;
  const sql = 'SELECT label FROM batches WHERE submitted_at IS NOT NULL';
  const known = await withConnection(staged, (db) => read<{ label: string }>(db, sql));
  return out.find(({ label }) => !known.some((batch) => batch.label === label))?.name;
}

export async function newGeneration(file: string): Promise<number> {
  const generation = randomInt(1, 2 ** 31);
  await withConnection(file, (db) => db.pragma(`application_id = ${generation}`));
  return generation;
}

/** Brings a backup's database to the present format. */
export function migrateCopy(file: string, ifNewer: () => Error): void {
  new Database(file, MIGRATIONS, (db) => {
    if (Number(db.pragma('user_version', { simple: true })) > FORMAT) throw ifNewer();
  }).close();
}

/** As one transaction of the present file, which other processes can therefore keep open. */
export async function copyOver(staged: string, database: string, changed: () => boolean): Promise<void> {
  const source = new Sqlite(staged);
  const deadline = Date.now() + BUSY_MS;
  const progress = ({ totalPages, remainingPages }: Sqlite.BackupMetadata) => {
    if (changed())
      throw new AppError(
        'busy',
        `${dirname(database)} was changed while the restore was being prepared, so nothing was replaced. Restore again.`,
      );
    // A small first step, so that this check is made once more under the write lock.
    return remainingPages < totalPages ? PAGES_AT_ONCE : 1;
  };
  try {
    // Where another process holds the write lock, the library reports a finished copy of no pages.
    while ((await source.backup(database, { progress })).totalPages === 0) {
      if (Date.now() > deadline) throw new DiskError('busy', database);
      await sleep(50);
    }
  } finally {
    source.close();
  }
}
