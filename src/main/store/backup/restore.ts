// A restore is unpacked and checked beside the workspace. Replacing the database is the one step that commits it.
import { randomInt } from 'node:crypto';
import { copyFileSync, cpSync, existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { AppError } from '../../../shared/errors';
import type { Backup, Restored } from '../../../shared/workspace-api';
import { cannotWrite, DiskError, faultOf } from '../../formats/faults';
import { renamePatiently } from '../../formats/rename';
import { isFile, statOf } from '../../formats/source';
import { makeFolder, syncFolder, writeWhole } from '../../formats/write';
import { BUSY_MS, Database, freeName } from '../database';
import { CONFIG_FILE, DATABASE_FILE, databasePath } from '../location';
import { isLocked, takeLock } from '../lock';
import { MIGRATIONS } from '../migrations/index';
import { isReadOnly } from '../read-only';
import { damagedBackup, describeArchive, MEDIA_FOLDERS, newerBackup, PROMPTS, readArchive } from './archive';
import { filesUnder, isSound, makeBackup, timeName } from './make';
import { relocate } from './relocate';
import { withKeysOf } from './secrets';
import { inTurns, type Steps, slowSql } from './steps';

const STAGING = '.restoring';
const PAGES_AT_ONCE = 1000;

const lockOf = (folder: string): string => join(folder, 'locks', 'restore');
/** In the staging folder once it is complete. It is named for the number that the restored database carries. */
const markOf = (folder: string, generation: unknown): string => join(folder, STAGING, `generation-${generation}`);

function checkNoRun(folder: string): void {
  const locks = dirname(lockOf(folder));
  if (readdirSync(locks).some((name) => name.startsWith('run-') && isLocked(join(locks, name))))
    throw new AppError('busy', `A run is going in ${folder}, here or in another FrameJudge. Pause it, then restore.`);
}

/** Returns the generation that it gave the unpacked database. */
function* unpack(folder: string, path: string, from: string[]): Steps<number> {
  const staging = join(folder, STAGING);
  const file = join(staging, DATABASE_FILE);
  makeFolder(join(staging, PROMPTS));
  yield* readArchive(path, staging);
  if (!isFile(file) || !(yield* isSound(file))) throw damagedBackup(path, 'its database fails the integrity check');
  if (Number(yield* slowSql(file, 'PRAGMA user_version')) > MIGRATIONS.length) throw newerBackup(path);
  const db = new Database(file);
  const generation = randomInt(1, 2 ** 31);
  try {
    yield* relocate(db, staging, from, folder);
    db.pragma(`application_id = ${generation}`);
  } finally {
    db.close();
  }
  return generation;
}

/** No backup holds the present keys, so a config whose keys cannot all be carried over is also kept as it is. */
function carryKeys(folder: string): string[] {
  const [present, restored] = [join(folder, CONFIG_FILE), join(folder, STAGING, CONFIG_FILE)];
  if (!isFile(present) || !isFile(restored)) return [];
  try {
    const { text, complete } = withKeysOf(present, restored);
    writeWhole(restored, text, { flush: true, mode: statOf(present)?.mode });
    if (complete) return [];
  } catch (error) {
    if (!(error instanceof AppError) || error instanceof DiskError) throw error;
  }
  const name = freeName(`models-${timeName(Date.now())}`, (stem) => existsSync(join(folder, `${stem}.yaml`)));
  const kept = join(folder, `${name}.yaml`);
  copyFileSync(present, kept);
  return [`The earlier ${CONFIG_FILE} may hold keys that no backup has, and is kept as ${kept}.`];
}

async function savePresent(folder: string): Promise<Backup | null> {
  const database = databasePath(folder);
  if (!isFile(database)) {
    if (![CONFIG_FILE, PROMPTS, ...MEDIA_FOLDERS].some((name) => existsSync(join(folder, name)))) return null;
    new Database(database).close();
  }
  try {
    return await inTurns(makeBackup(folder, 'restore'));
  } catch (error) {
    if (faultOf(error) !== 'damaged') throw error;
    return inTurns(makeBackup(folder, 'damaged'));
  }
}

/** Says whether anything has been committed since the watch began. */
function watchWrites(database: string): { changed(): boolean; close(): void } | undefined {
  if (!isFile(database)) return undefined;
  const db = new Sqlite(database, { timeout: BUSY_MS });
  const version = () => db.pragma('data_version', { simple: true });
  try {
    db.pragma('journal_mode = WAL');
    const first = version();
    return { changed: () => version() !== first, close: () => db.close() };
  } catch (error) {
    db.close();
    if (faultOf(error) === 'damaged') return undefined;
    throw error;
  }
}

/** As one transaction of the present file, which other processes can therefore keep open. */
async function copyOver(staged: string, database: string, changed: () => boolean): Promise<void> {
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

function moveFile(from: string, to: string): void {
  makeFolder(dirname(to));
  const target = existsSync(to) ? realpathSync(to) : to;
  try {
    renamePatiently(from, target);
  } catch (error) {
    // A folder of the workspace may be a link to another drive.
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    cpSync(from, target);
  }
}

/** Can be repeated from any point. Media that the backup lacks are left where they are. */
function* moveFiles(folder: string): Steps {
  const staging = join(folder, STAGING);
  const prompts = filesUnder(staging, PROMPTS);
  for (const name of filesUnder(folder, PROMPTS)) if (!prompts.includes(name)) rmSync(join(folder, name));
  cpSync(join(staging, PROMPTS), join(folder, PROMPTS), { recursive: true });
  for (const name of [CONFIG_FILE, ...MEDIA_FOLDERS.flatMap((top) => filesUnder(staging, top))]) {
    if (isFile(join(staging, name))) moveFile(join(staging, name), join(folder, name));
    yield;
  }
}

function generationOf(database: string): unknown {
  if (!isFile(database)) return undefined;
  const db = new Sqlite(database, { timeout: BUSY_MS });
  try {
    return db.pragma('application_id', { simple: true });
  } catch (error) {
    if (faultOf(error) === 'damaged') return undefined;
    throw error;
  } finally {
    db.close();
  }
}

/** Completes the restore in the staging folder if its database went in, and otherwise drops it. */
function* settle(folder: string): Steps {
  if (!existsSync(join(folder, STAGING))) return;
  const mark = markOf(folder, generationOf(databasePath(folder)));
  if (existsSync(mark)) {
    yield* moveFiles(folder);
    rmSync(mark);
  }
  rmSync(join(folder, STAGING), { recursive: true, force: true });
}

/** For a restore whose process was killed. One that is still going is left to it. */
export function* settleRestore(folder: string): Steps {
  const release = existsSync(join(folder, STAGING)) && !isReadOnly(databasePath(folder)) && takeLock(lockOf(folder));
  if (!release) return;
  try {
    yield* settle(folder);
  } finally {
    release();
  }
}

/** The user's own backup, which must not hold half of a restore. */
export async function backUp(folder: string, out?: string): Promise<Backup> {
  await inTurns(settleRestore(folder));
  return inTurns(makeBackup(folder, 'manual', out));
}

/** `whileClosed` runs its work while this process has the workspace closed. */
export async function restoreBackup(
  folder: string,
  given: string,
  whileClosed: (work: () => Promise<void>) => Promise<void>,
): Promise<Restored> {
  const { backup, folders } = describeArchive(resolve(given));
  if (backup.reason === 'damaged') throw damagedBackup(backup.path, 'it is the damaged state that a restore replaced');
  const [database, staged] = [databasePath(folder), join(folder, STAGING, DATABASE_FILE)];
  let release: (() => void) | undefined;
  let watch: ReturnType<typeof watchWrites>;
  try {
    if (isReadOnly(database)) throw new DiskError('read-only', folder);
    release = takeLock(lockOf(folder));
    if (!release) throw new AppError('busy', `${folder} is already being restored. Wait for that to end.`);
    checkNoRun(folder);
    await inTurns(settle(folder));
    try {
      const generation = await inTurns(unpack(folder, backup.path, folders));
      watch = watchWrites(database);
      const saved = await savePresent(folder);
      const warnings = [...backup.warnings, ...carryKeys(folder)];
      writeWhole(markOf(folder, generation), '');
      syncFolder(join(folder, STAGING));
      checkNoRun(folder);
      await whileClosed(async () => {
        if (watch && saved?.reason === 'restore') await copyOver(staged, database, watch.changed);
        else {
          watch?.close();
          for (const suffix of ['-wal', '-shm']) rmSync(database + suffix, { force: true });
          renamePatiently(staged, database);
          syncFolder(folder);
        }
        await inTurns(settle(folder));
      });

      return { restored: backup, saved, warnings };
    } finally {
      watch?.close();
      await inTurns(settle(folder));
    }
  } catch (error) {
    throw cannotWrite(folder, error);
  } finally {
    release?.();
  }
}
