// A checked copy of the database at one moment, with no secret in it.

import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import type { ModelIdentity } from '../../shared/runs';
import { DiskError, faultOf } from '../formats/faults';
import { currentTask } from '../formats/task';
import { BUSY_MS } from './database';
import { parseColumn } from './json-columns';
import { databasePath } from './location';
import { knownPaths } from './moves';
import { readable } from './read-only';
import { filesInUse } from './stored-paths';
import { formatOf } from './workspace';

export const PAGES_AT_ONCE = 1000;
/** A shorter value would match ordinary words of an error. */
const SHORTEST_SECRET = 6;

/** As text, so that it needs no file of its own in any bundle. */
const IN_THREAD = `
const { parentPort, workerData: { library, file, sql, values } } = process.getBuiltinModule('node:worker_threads');
let db, outcome;
try {
  db = new (process.getBuiltinModule('node:module').createRequire(library)(library))(file, { fileMustExist: true });
  const statement = db.prepare(sql);
  outcome = { value: statement.reader ? statement.pluck().get(...values) : void statement.run(...values) };
} catch ({ message, code }) {
  outcome = { error: { message, code } };
}
db?.close();
parentPort.postMessage(outcome);
`;

/** Runs one long statement off the core's thread, and gives its first value. */
async function inThread(file: string, signal: AbortSignal, sql: string, ...values: string[]): Promise<unknown> {
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  const worker = new Worker(IN_THREAD, { eval: true, execArgv: [], workerData: { library, file, sql, values } });
  const [{ value, error }] = await once(worker, 'message', { signal });
  if (error) throw new Sqlite.SqliteError(error.message, String(error.code));
  return value;
}

export async function isSound(file: string, signal: AbortSignal): Promise<boolean> {
  try {
    return (await inThread(file, signal, 'PRAGMA integrity_check(1)')) === 'ok';
  } catch (error) {
    if (faultOf(error) === 'damaged') return false;
    throw error;
  }
}

/** Closes the connection afterwards. */
export async function withConnection<T>(file: string, work: (db: Sqlite.Database) => T | Promise<T>): Promise<T> {
  const db = new Sqlite(file, { fileMustExist: true, timeout: BUSY_MS });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

export interface BackupSecrets {
  /** Those of the config. */
  values: string[];
  /** Replaces each parameter that may be a secret with its digest, and reports what it replaced. */
  withDigests(model: ModelIdentity, onHidden: (value: string) => void): ModelIdentity;
}

/** Earlier versions recorded a model's parameters in full, and an error may quote one of them or of the config's `values`. */
function removeSecrets(db: Sqlite.Database, { values, withDigests }: BackupSecrets): void {
  const secrets = new Set(values);
  const digested = (column: 'runs.settings' | 'runs.judge', id: number, json: string | null) => {
    const record = parseColumn(column, id, json);
    return record
      ? JSON.stringify({ ...record, model: withDigests(record.model, (value) => secrets.add(value)) })
      : json;
  };
  db.function('digested', digested).exec(
    "UPDATE runs SET settings = digested('runs.settings', id, settings), judge = digested('runs.judge', id, judge)",
  );
  // A model's unsaved form may hold a secret anywhere.
  if (db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'drafts'").get())
    db.exec("DELETE FROM drafts WHERE key GLOB 'draft/models/*'");
  // Longest first, as one may hold another.
  const hidden = [...secrets].filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  db.function('hidden', (error: string) => hidden.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), error));
  for (const table of hidden.length ? ['runs', 'calls'] : [])
    db.exec(`UPDATE ${table} SET error = hidden(error) WHERE error IS NOT NULL`);
}

/** Writes the copy to `path`, whatever is written to the workspace meanwhile. Gives its format and the files that it uses. */
export async function snapshot(folder: string, path: string, secrets: BackupSecrets, signal: AbortSignal) {
  const [database, pages] = [databasePath(folder), `${path}.pages`];
  const { report } = currentTask();
  const progress = ({ totalPages, remainingPages }: Sqlite.BackupMetadata) => {
    report(0.2 * (1 - remainingPages / totalPages) || 0);
    signal.throwIfAborted();
    return PAGES_AT_ONCE;
  };
  try {
    const format = await withConnection(readable(database, dirname(path)), async (db) => {
      // Without one read transaction, each write by another connection would start the copy again.
      const found = formatOf(folder, db.exec('BEGIN'));
      await db.backup(pages, { progress });
      return found;
    });
    // The copy may lie on a network drive, where a write-ahead log cannot be shared.
    await withConnection(pages, (db) => db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE'));
    if (format === 0 || !(await isSound(pages, signal))) throw new DiskError('damaged', database);
    const files = await withConnection(pages, (db) => {
      removeSecrets(db, secrets);
      return filesInUse(db, folder, knownPaths(folder));
    });
    // The copied pages also hold the bytes of rows as they were before each update.
    await inThread(pages, signal, 'VACUUM INTO ?', path);
    rmSync(pages);
    return { format, files };
  } catch (error) {
    throw faultOf(error) === 'damaged' && !(error instanceof DiskError) ? new DiskError('damaged', database) : error;
  }
}
