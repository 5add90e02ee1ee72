import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import type { Backup, Restored } from '../../../shared/workspace-api';
import { cannotWrite, DiskError, faultOf } from '../../formats/faults';
import { renamePatiently } from '../../formats/rename';
import { isFile } from '../../formats/source';
import { makeFolder, syncFolder, writeWhole } from '../../formats/write';
import { checkNotTooOld, emptyDatabase } from '../../store/database';
import { DATABASE_FILE, databasePath, statePath } from '../../store/location';
import { isLocked, takeLock } from '../../store/lock';
import { isReadOnly } from '../../store/read-only';
import { copyOver, generationOf, migrateCopy, newGeneration, runWithBatchLost, watchWrites } from '../../store/replace';
import { isSound, withConnection } from '../../store/snapshot';
import { relocate } from '../../store/stored-paths';
import { hasDatabase, markWorkspace } from '../../store/workspace';
import { damagedBackup, describeArchive, newerBackup, readArchive } from './archive';
import { makeBackup, NO_KEY, promptFiles } from './make';
import { untilSignal } from './partial';
import { avoidClashes, fillConfig, placeFiles } from './place';

type WhileClosed = (work: () => Promise<void>) => Promise<void>;
/** Puts the new state into the staging folder, and gives warnings. */
type Stage = (staging: string, signal: AbortSignal) => Promise<string[]>;

const lockOf = (folder: string): string => join(folder, 'locks', 'restore');
const stagingOf = (folder: string): string => statePath(folder, 'restoring');
/** Version 0.1.0 used this. The name may also be the user's, so it counts only if it holds the database's mark. */
const oldStagingOf = (folder: string): string => join(folder, '.restoring');
/** In the staging folder once it is complete. It is named for the number that the restored database carries. */
const markOf = (staging: string, generation: unknown): string => join(staging, `generation-${generation}`);

function checkNoRun(folder: string): void {
  const locks = dirname(lockOf(folder));
  if (readdirSync(locks).some((name) => name.startsWith('run-') && isLocked(join(locks, name))))
    throw new AppError('busy', `A run is going in ${folder}, here or in another FrameJudge. Pause it, then restore.`);
}

async function savePresent(folder: string): Promise<Backup | null> {
  try {
    return hasDatabase(folder) ? await makeBackup(folder, 'restore') : null;
  } catch (error) {
    if (faultOf(error) !== 'damaged') throw error;
    return makeBackup(folder, 'damaged');
  }
}

/** Completes the restore in the staging folder if its database went in, and otherwise drops it. Gives warnings. */
function settle(folder: string): string[] {
  const stagings = [stagingOf(folder), oldStagingOf(folder)].filter(existsSync);
  if (stagings.length === 0) return [];
  const generation = generationOf(folder);
  const committed = stagings.find((staging) => existsSync(markOf(staging, generation)));
  const warnings = committed ? placeFiles(committed, folder) : [];
  if (committed) rmSync(markOf(committed, generation));
  for (const staging of [committed ?? [], stagingOf(folder)].flat()) rmSync(staging, { recursive: true, force: true });
  return warnings;
}

/** For a restore whose process was killed. One that is still going is left to it. */
export function settleRestore(folder: string): void {
  const isDue = [stagingOf(folder), oldStagingOf(folder)].some(existsSync) && !isReadOnly(databasePath(folder));
  const release = isDue && takeLock(lockOf(folder));
  if (!release) return;
  try {
    settle(folder);
  } finally {
    release();
  }
}

/** The user's own backup, which must not hold half of a restore. */
export async function backUp(folder: string, out?: string): Promise<Backup> {
  settleRestore(folder);
  return makeBackup(folder, 'manual', out);
}

async function stageAndCommit(folder: string, stage: Stage, whileClosed: WhileClosed, signal: AbortSignal) {
  const staging = stagingOf(folder);
  const [database, staged] = [databasePath(folder), join(staging, DATABASE_FILE)];
  let watch: ReturnType<typeof watchWrites>;
  try {
    makeFolder(staging);
    const warnings = await stage(staging, signal);
    const generation = await newGeneration(staged);
    signal.throwIfAborted();
    watch = watchWrites(folder);
    const saved = await savePresent(folder);
    // A damaged database can neither collect nor cancel.
    const waiting = saved?.reason === 'restore' ? await runWithBatchLost(folder, staged) : undefined;
    if (waiting !== undefined)
      throw new AppError(
        'busy',
        `The run "${waiting}" has a batch at the provider that this restore would forget, and then buy again. Let it end, or cancel the run, then restore.`,
      );
    warnings.push(...fillConfig(staging, folder));
    writeWhole(markOf(staging, generation), '');
    syncFolder(staging);
    checkNoRun(folder);
    signal.throwIfAborted();
    await whileClosed(async () => {
      if (watch && saved?.reason === 'restore') await copyOver(staged, database, watch.changed);
      else {
        watch?.close();
        for (const suffix of ['-wal', '-shm']) rmSync(database + suffix, { force: true });
        renamePatiently(staged, database);
        syncFolder(folder);
      }
      warnings.push(...settle(folder));
      markWorkspace(folder);
    });
    return { saved, warnings };
  } finally {
    watch?.close();
    settle(folder);
  }
}

/** `whileClosed` runs its work while this process has the workspace closed. */
async function replaceState(
  folder: string,
  stage: Stage,
  whileClosed: WhileClosed,
): Promise<Omit<Restored, 'restored'>> {
  let release: (() => void) | undefined;
  try {
    if (isReadOnly(databasePath(folder))) throw new DiskError('read-only', folder);
    release = takeLock(lockOf(folder));
    if (!release) throw new AppError('busy', `${folder} is already being restored. Wait for that to end.`);
    checkNoRun(folder);
    settle(folder);
    return await untilSignal('restore', (signal) => stageAndCommit(folder, stage, whileClosed, signal));
  } catch (error) {
    throw cannotWrite(folder, error);
  } finally {
    release?.();
  }
}

export async function restoreBackup(folder: string, given: string, whileClosed: WhileClosed): Promise<Restored> {
  const { backup, folders } = await describeArchive(resolve(given));
  const { path } = backup;
  if (backup.reason === 'damaged') throw damagedBackup(path, 'it was made from a damaged database');
  checkNotTooOld(path, backup.format);
  const unpack: Stage = async (staging, signal) => {
    const file = join(staging, DATABASE_FILE);
    await readArchive(path, staging, signal);
    if (!isFile(file) || !(await isSound(file, signal)))
      throw damagedBackup(path, 'its database fails the integrity check');
    migrateCopy(file, () => newerBackup(path));
    const { places, warnings } = await avoidClashes(staging, folder);
    await withConnection(file, (db) => relocate(db, folders, folder, places));
    return [...backup.warnings.filter((warning) => !warning.startsWith(NO_KEY)), ...warnings];
  };
  return { restored: backup, ...(await replaceState(folder, unpack, whileClosed)) };
}

/** For a damaged workspace that has no backup. The config and the prompts stay. */
export function startEmpty(folder: string, whileClosed: WhileClosed): Promise<Omit<Restored, 'restored'>> {
  const stage: Stage = async (staging) => {
    writeWhole(join(staging, DATABASE_FILE), emptyDatabase());
    for (const name of promptFiles().filter((prompt) => isFile(join(folder, prompt))))
      cpSync(join(folder, name), join(staging, name), { dereference: true });
    return [];
  };
  return replaceState(folder, stage, whileClosed);
}
