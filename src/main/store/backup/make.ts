// Making, listing and pruning backups.
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { some } from '../../../shared/text';
import type { Backup } from '../../../shared/workspace-api';
import { cannotWrite, DiskError, explained, faultOf } from '../../formats/faults';
import { renamePatiently } from '../../formats/rename';
import { isFile, statOf } from '../../formats/source';
import { stagingFor, syncFolder } from '../../formats/write';
import { freeName } from '../database';
import { CONFIG_FILE, DATABASE_FILE, databasePath } from '../location';
import { readable } from '../read-only';
import { type Content, describeArchive, LAYOUT, MEDIA_FOLDERS, PROMPTS, readArchive, writeArchive } from './archive';
import { withoutKeys } from './secrets';
import { type Steps, slowSql } from './steps';

const UPGRADES_KEPT = 3;
const UPGRADE_NAME = /^before-upgrade-[\d_-]+\.tar$/;
const STEMS = { manual: 'backup', upgrade: 'before-upgrade', restore: 'before-restore', damaged: 'damaged' };

export const backupsIn = (folder: string): string => join(folder, 'backups');

/** In UTC, and fit for a file's name. */
export const timeName = (at: number): string =>
  new Date(at).toISOString().slice(0, 19).replace('T', '_').replaceAll(':', '-');

/** The files under `folder/top`, named from `folder`. A link to a folder is not followed, as it may lead anywhere. */
export function filesUnder(folder: string, top: string): string[] {
  if (!statOf(join(folder, top))?.isDirectory()) return [];
  return readdirSync(join(folder, top), { withFileTypes: true })
    .filter(({ name }) => !name.endsWith('.partial'))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(folder, `${top}/${entry.name}`) : `${top}/${entry.name}`));
}

function configOf(folder: string, warnings: string[]): Content[] {
  const path = join(folder, CONFIG_FILE);
  if (!isFile(path)) return [];
  try {
    const { text, places } = withoutKeys(path);
    if (places.length)
      warnings.push(`The backup holds no key. These are left out of its ${CONFIG_FILE}: ${some(places)}.`);
    return [{ name: CONFIG_FILE, bytes: Buffer.from(text) }];
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    warnings.push(`${CONFIG_FILE} is left out of the backup: it cannot be read, so keys in it cannot be found.`);
    return [];
  }
}

export function* isSound(database: string): Steps<boolean> {
  try {
    return (yield* slowSql(database, 'PRAGMA integrity_check(1)')) === 'ok';
  } catch (error) {
    if (faultOf(error) === 'damaged') return false;
    throw error;
  }
}

/** Copies one moment's state, whatever is written meanwhile, and gives its format. */
function* snapshot(database: string, copy: string): Steps<number> {
  try {
    yield* slowSql(readable(database, dirname(copy)), 'VACUUM INTO ?', copy);
  } catch (error) {
    // Rows that break their own table's rules can only come from damage.
    const damaged =
      faultOf(error) === 'damaged' || String((error as { code?: string }).code).startsWith('SQLITE_CONSTRAINT');
    throw damaged ? new DiskError('damaged', database) : error;
  }
  if (!(yield* isSound(copy))) throw new DiskError('damaged', database);
  return Number(yield* slowSql(copy, 'PRAGMA user_version'));
}

function targetOf(folder: string, reason: Backup['reason'], at: number, out?: string): string {
  if (out !== undefined && !statOf(out)?.isDirectory()) return resolve(out);
  const home = resolve(out ?? backupsIn(folder));
  return join(
    home,
    `${freeName(`${STEMS[reason]}-${timeName(at)}`, (name) => existsSync(join(home, `${name}.tar`)))}.tar`,
  );
}

/** The file gets its name only once it has been read back whole. */
export function* makeBackup(folder: string, reason: Backup['reason'], out?: string): Steps<Backup> {
  const database = databasePath(folder);
  if (!isFile(database)) throw new AppError('not-found', `${folder} holds no workspace. Name one with --workspace.`);
  const at = Date.now();
  const freeTarget = () => {
    const path = targetOf(folder, reason, at, out);
    if (existsSync(path))
      throw new AppError('input', `${path} already exists, and nothing is overwritten. Name a new file.`);
    return path;
  };
  let path = freeTarget();
  let staging: string | undefined;
  try {
    staging = stagingFor(path);
    const [copy, archive] = [join(staging, DATABASE_FILE), join(staging, 'backup.tar')];
    const own = (name: string) => ({ name, path: join(folder, name) });
    const format = reason === 'damaged' ? 0 : yield* snapshot(database, copy);
    const warnings: string[] = [];
    const contents: Content[] = [
      ...(reason === 'damaged'
        ? [DATABASE_FILE, `${DATABASE_FILE}-wal`].map(own)
        : [{ name: DATABASE_FILE, path: copy }]),
      ...configOf(folder, warnings),
    ];
    // Listed after the snapshot, so that every file that it names is there. An upgrade touches none of the media.
    for (const top of [PROMPTS, ...(reason === 'upgrade' ? [] : MEDIA_FOLDERS)])
      for (const name of filesUnder(folder, top)) contents.push(own(name));
    const folders = [...new Set([folder, realpathSync(folder)])];
    yield* writeArchive(archive, { layout: LAYOUT, at, format, reason, warnings, folders }, contents);
    yield* readArchive(archive);
    path = freeTarget();
    renamePatiently(archive, path);
    syncFolder(dirname(path));
    return describeArchive(path).backup;
  } catch (error) {
    const isSource = (error as NodeJS.ErrnoException).path?.includes('.partial') === false && staging;
    throw isSource ? explained(error) : cannotWrite(path, error);
  } finally {
    if (staging && existsSync(staging)) rmSync(staging, { recursive: true, force: true });
  }
}

/** Newest first. */
export function listBackups(folder: string): Backup[] {
  const home = backupsIn(folder);
  return (statOf(home)?.isDirectory() ? readdirSync(home) : [])
    .flatMap((name) => {
      try {
        return describeArchive(join(home, name)).backup;
      } catch {
        return [];
      }
    })
    .sort((a, b) => b.at - a.at);
}

/**
 * Drops the older backups from before upgrades, unless the user has renamed them. Those from before restores all stay:
 * after trying several backups in a row, the oldest of them is the only copy of the newest work.
 */
export function pruneUpgrades(folder: string, newest: Backup): void {
  const older = listBackups(folder).filter(({ path }) => path !== newest.path && UPGRADE_NAME.test(basename(path)));
  for (const { path, reason } of older.slice(UPGRADES_KEPT - 1))
    if (reason === 'upgrade') rmSync(path, { force: true });
}
