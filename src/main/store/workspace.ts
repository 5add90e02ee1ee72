// Tells a new workspace from one whose database is lost, and sets the folder up.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { DiskError, RESTORE_IT } from '../formats/faults';
import { statOf } from '../formats/source';
import { syncFolder, writeWhole } from '../formats/write';
import { SMALLEST_DATABASE } from './damage';
import { BUSY_MS, cannotOpen, checkNotTooOld, emptyDatabase } from './database';
import { entriesOf, startOf } from './files';
import { BACKUP_DESCRIPTION, backupsIn, databasePath, markerPath } from './location';
import { takeLock } from './lock';
import { FORMAT } from './migrations/index';
import { oldCacheFiles, removeOldCache } from './old-cache';
import { isReadOnly } from './read-only';

/** Stands in while the marker cannot be written. */
const NO_ID = '00000000';

const damaged = (folder: string, cause: string): DiskError =>
  new DiskError('damaged', folder, `${databasePath(folder)} ${cause}. ${RESTORE_IT}`);

/** Whether the file begins as a backup does. */
export const isArchive = (path: string): boolean =>
  startOf(path, BACKUP_DESCRIPTION.length + 1) === `${BACKUP_DESCRIPTION}\0`;

/** Workspaces of version 0.1.0 have no marker, so what else they leave counts too. */
function hadDatabase(folder: string): boolean {
  return (
    existsSync(markerPath(folder)) ||
    entriesOf(backupsIn(folder)).some(({ name }) => isArchive(join(backupsIn(folder), name))) ||
    oldCacheFiles(folder).length > 0
  );
}

/**
 * False where there has never been a database. Throws where it is missing or cut short. This must come before SQLite
 * opens the file, which it would take for a new database, deleting the write-ahead log beside it.
 */
export function hasDatabase(folder: string): boolean {
  const file = databasePath(folder);
  const wasThere = !existsSync(file) && (Boolean(statOf(`${file}-wal`)?.size) || hadDatabase(folder));
  // Looked at last, as another process may be making the workspace.
  const stats = statOf(file);
  if (!stats && wasThere) throw damaged(folder, 'is missing, though this folder has been a workspace');
  if (stats?.isFile() && stats.size < SMALLEST_DATABASE)
    throw damaged(folder, `is damaged: it is cut to ${stats.size} bytes`);
  return stats !== undefined;
}

/** The database's format. Throws if the file is valid SQLite, but not a workspace's, or too old. */
export function formatOf(folder: string, sqlite: Sqlite.Database): number {
  const { format, tables, known } = sqlite
    .prepare(
      `SELECT (SELECT * FROM pragma_user_version) AS format, count(*) AS tables,
         total(name IN ('item_revisions', 'run_items')) AS known FROM sqlite_schema`,
    )
    .get() as { format: number; tables: number; known: number };
  if (known === 2) checkNotTooOld(databasePath(folder), format);
  if (format > FORMAT || (format > 0 && known === 2)) return format;
  // What version 0.1.0 left if it was killed in its first start.
  const isUnfinished = format === 0 && tables === 0 && sqlite.pragma('journal_mode', { simple: true }) === 'wal';
  if (isUnfinished && !hadDatabase(folder)) return 0;
  throw damaged(folder, 'is damaged: it holds none of a workspace’s tables');
}

function whileLocked<T>(folder: string, work: () => T): T {
  const release = takeLock(join(folder, 'locks', 'setup'), BUSY_MS);
  if (!release) throw new DiskError('busy', folder);
  try {
    return work();
  } finally {
    release();
  }
}

/** The file appears whole, so a start that is killed leaves nothing that looks like damage. */
export function ensureDatabase(folder: string): void {
  if (hasDatabase(folder)) return;
  try {
    whileLocked(folder, () => hasDatabase(folder) || writeWhole(databasePath(folder), emptyDatabase()));
    syncFolder(folder);
  } catch (error) {
    throw cannotOpen(databasePath(folder), error);
  }
}

/** The workspace's id, which is written the first time that its database has opened. */
export function markWorkspace(folder: string): string {
  const written = () => /^[\da-f]{8}$/.exec(startOf(markerPath(folder), 8))?.[0];
  const write = () => {
    removeOldCache(folder);
    const id = randomBytes(4).toString('hex');
    writeWhole(markerPath(folder), id);
    return id;
  };
  try {
    return written() ?? (isReadOnly(databasePath(folder)) ? NO_ID : whileLocked(folder, () => written() ?? write()));
  } catch {
    // A workspace on a full disk can still be read.
    return NO_ID;
  }
}

/** Where Python models' output goes. Logs are added to and rotated, so a folder with the user's own is not used. */
export function logFolder(folder: string): string {
  const logs = join(folder, 'logs');
  const isUsers = (name: string) =>
    /\.log(?:\.old)?$/.test(name) && !/^--- \S+Z starting /.test(startOf(join(logs, name), 64));
  const isInUse = statOf(logs)?.isFile() || entriesOf(logs).some(({ name }) => isUsers(name));
  return isInUse ? join(folder, 'framejudge-logs') : logs;
}
