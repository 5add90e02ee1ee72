// Making, listing and pruning backups.

import { readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { some } from '../../../shared/text';
import type { Backup } from '../../../shared/workspace-api';
import { bundledPath } from '../../formats/bundled';
import { cannotWrite, explained } from '../../formats/faults';
import { renamePatiently } from '../../formats/rename';
import { isFile, statOf } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { syncFolder } from '../../formats/write';
import { withDigests } from '../../models/secrets';
import { freeName } from '../../store/database';
import { entriesOf, isTaken } from '../../store/files';
import { backupsIn, CONFIG_FILE, DATABASE_FILE } from '../../store/location';
import { knownPaths } from '../../store/moves';
import { snapshot } from '../../store/snapshot';
import { hasDatabase } from '../../store/workspace';
import { type Content, describeArchive, LAYOUT, PROMPTS, readArchive, writeArchive } from './archive';
import { configForBackup } from './config';
import { removePartialBackups, untilSignal, withStaging } from './partial';

const UPGRADES_KEPT = 3;
const UPGRADE_NAME = /^before-upgrade-[\d_-]+\.tar$/;
const STEMS = { manual: 'backup', upgrade: 'before-upgrade', restore: 'before-restore', damaged: 'damaged' };
/** Begins the warning about values that were left out, in every version's backups. */
export const NO_KEY = 'The backup holds no key';

/** In UTC, and fit for a file's name. */
export const timeName = (at: number): string =>
  new Date(at).toISOString().slice(0, 19).replace('T', '_').replaceAll(':', '-');

/** The files of `prompts/` that FrameJudge reads. Any others there are the user's own business. */
export const promptFiles = (): string[] =>
  readdirSync(bundledPath('configs/prompts')).map((name) => `${PROMPTS}/${name}`);

function configOf(folder: string): { contents: Content[]; warnings: string[]; secrets: string[] } {
  const path = join(folder, CONFIG_FILE);
  if (!isFile(path)) return { contents: [], warnings: [], secrets: [] };
  try {
    const { text, places, values } = configForBackup(path);
    const warning = `${NO_KEY}, nor any value that might be one. These are left out of its ${CONFIG_FILE}: ${some(places)}.`;
    const contents = [{ name: CONFIG_FILE, bytes: Buffer.from(text) }];
    return { contents, warnings: places.length ? [warning] : [], secrets: values };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { contents: [], warnings: [`${CONFIG_FILE} is left out of the backup: it cannot be read.`], secrets: [] };
  }
}

function freeTarget(folder: string, reason: Backup['reason'], at: number, out?: string): string {
  if (out === undefined || statOf(out)?.isDirectory()) {
    const stem = resolve(out ?? backupsIn(folder), `${STEMS[reason]}-${timeName(at)}`);
    return `${freeName(stem, (name) => isTaken(`${name}.tar`))}.tar`;
  }
  if (isTaken(out))
    throw new AppError('input', `${resolve(out)} already exists, and nothing is overwritten. Name a new file.`);
  return resolve(out);
}

async function writeBackup(folder: string, reason: Backup['reason'], at: number, archive: string, signal: AbortSignal) {
  const inWorkspace = (name: string) => ({ name, path: join(folder, name) });
  const { contents: config, warnings, secrets } = configOf(folder);
  const copy = join(dirname(archive), DATABASE_FILE);
  const { format, files } =
    reason === 'damaged'
      ? { format: 0, files: [] }
      : await snapshot(folder, copy, { values: secrets, withDigests }, signal);
  const contents: Content[] = [
    ...(reason === 'damaged'
      ? [DATABASE_FILE, `${DATABASE_FILE}-wal`].map(inWorkspace)
      : [{ name: DATABASE_FILE, path: copy }]),
    ...config,
    // An upgrade touches none of the media.
    ...[...promptFiles(), ...(reason === 'upgrade' ? [] : files)].map(inWorkspace),
  ];
  const { report } = currentTask();
  const about = { layout: LAYOUT, at, format, reason, warnings, folders: knownPaths(folder) };
  await writeArchive(archive, about, contents, signal, (share) => report(0.3 + 0.5 * share));
  await readArchive(archive, undefined, signal);
}

/** The file gets its name only once it has been read back whole. */
export async function makeBackup(folder: string, reason: Backup['reason'], out?: string): Promise<Backup> {
  removePartialBackups(folder);
  if (reason !== 'damaged' && !hasDatabase(folder))
    throw new AppError('not-found', `${folder} holds no workspace. Name one with --workspace.`);
  const at = Date.now();
  let path = freeTarget(folder, reason, at, out);
  let isStaged = false;
  try {
    await untilSignal('backup', (signal) =>
      withStaging(folder, path, async (staging) => {
        isStaged = true;
        const archive = join(staging, 'backup.tar');
        await writeBackup(folder, reason, at, archive, AbortSignal.any([signal, currentTask().signal]));
        path = freeTarget(folder, reason, at, out);
        renamePatiently(archive, path);
        syncFolder(dirname(path));
      }),
    );
    return (await describeArchive(path)).backup;
  } catch (error) {
    const isSource = isStaged && (error as NodeJS.ErrnoException).path?.includes('.partial') === false;
    throw isSource ? explained(error) : cannotWrite(path, error);
  }
}

/** Newest first. */
async function describeBackups(folder: string): Promise<{ backup: Backup; folders: string[] }[]> {
  const found = [];
  for (const { name } of entriesOf(backupsIn(folder)))
    found.push(await describeArchive(join(backupsIn(folder), name)).catch(() => []));
  return found.flat().sort((a, b) => b.backup.at - a.backup.at);
}

export async function listBackups(folder: string): Promise<Backup[]> {
  removePartialBackups(folder);
  return (await describeBackups(folder)).map(({ backup }) => backup);
}

/**
 * Drops this workspace's older backups from before upgrades, unless the user has renamed them. Those from before restores
 * all stay: after trying several backups in a row, the oldest of them is the only copy of the newest work.
 */
export async function pruneUpgrades(folder: string, newest: Backup): Promise<void> {
  const older = (await describeBackups(folder)).filter(
    ({ backup: { path, reason }, folders }) =>
      reason === 'upgrade' &&
      path !== newest.path &&
      UPGRADE_NAME.test(basename(path)) &&
      folders.includes(realpathSync.native(folder)),
  );
  for (const { backup } of older.slice(UPGRADES_KEPT - 1)) rmSync(backup.path, { force: true });
}
