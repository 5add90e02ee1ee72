// Reads another workspace, or a backup of one, through a private copy. SQLite writes beside any file that it opens.
import { chmodSync, constants, existsSync, realpathSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AppError, messageOf } from '../../../shared/errors';
import { faultOf } from '../../formats/faults';
import { isFile, statOf } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { makeFolder } from '../../formats/write';
import { entriesOf } from '../../store/files';
import { DATABASE_FILE, databasePath, isWorkspace } from '../../store/location';
import { migrateCopy } from '../../store/replace';
import { isSound } from '../../store/snapshot';
import { Store } from '../../store/store';
import { hasDatabase, isArchive } from '../../store/workspace';
import { damagedBackup, describeArchive, readArchive } from './archive';

const TRIES = 3;

export interface WorkspaceSource {
  /** As the user knows it. */
  path: string;
  /** Where the workspace was when its paths were stored. */
  folders: string[];
  /** The folder that now has the files that it kept for itself, such as pictures from a table. */
  files: string;
  /** Keeps it open only meanwhile, as there may be hundreds. */
  read<T>(work: (store: Store) => T): T;
}

export const ownSource = (store: Store): WorkspaceSource => ({
  ...{ path: store.folder, folders: [], files: store.folder },
  read: (work) => work(store),
});

const isSource = (path: string): boolean => isWorkspace(path) || isArchive(path);

/** The workspace or the backup at `path`, or else those directly in that folder. */
export function sourcesAt(path: string): string[] {
  if (!statOf(path)) throw new AppError('not-found', `There is nothing at ${path}. Give a workspace, or its backup.`);
  if (basename(path) === DATABASE_FILE) return [dirname(path)];
  const found = isSource(path)
    ? [path]
    : entriesOf(path)
        .map(({ name }) => join(path, name))
        .filter(isSource);
  if (found.length) return found;
  throw new AppError(
    'input',
    `${path} is no workspace and no backup, and holds none. Give those that the shards ran in.`,
  );
}

async function copyDatabase(folder: string, into: string): Promise<void> {
  hasDatabase(folder);
  const suffixes = ['', '-wal'];
  const stamp = () =>
    suffixes
      .map((suffix) => statOf(databasePath(folder) + suffix))
      .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
      .join();
  for (let tries = 0; tries < TRIES; tries++) {
    const before = stamp();
    for (const suffix of suffixes) {
      const [from, to] = [databasePath(folder) + suffix, databasePath(into) + suffix];
      rmSync(to, { force: true });
      if (existsSync(from)) await copyFile(from, to, constants.COPYFILE_FICLONE).then(() => chmodSync(to, 0o600));
    }
    if (stamp() === before) return;
  }
  throw new AppError(
    'busy',
    `${folder} is being written to, so a shard may still be running. Try again when it has ended.`,
  );
}

/** `scratch` is a new folder, which the caller removes afterwards. */
export async function openSource(path: string, scratch: string): Promise<WorkspaceSource> {
  const { signal } = currentTask();
  makeFolder(scratch);
  const archive = isFile(path) ? await describeArchive(path) : undefined;
  if (archive?.backup.reason === 'damaged') throw damagedBackup(path, 'it was made from a damaged database');
  await (archive ? readArchive(path, scratch, signal) : copyDatabase(path, scratch));
  if (!isFile(databasePath(scratch)) || !(await isSound(databasePath(scratch), signal)))
    throw new AppError('input', `The database of ${path} is damaged. Copy it again, or use a backup of it.`);
  const read: WorkspaceSource['read'] = (work) => {
    const store = new Store(scratch);
    try {
      return work(store);
    } finally {
      store.db.close();
    }
  };
  try {
    migrateCopy(
      databasePath(scratch),
      () => new AppError('input', `${path} was made by a newer FrameJudge. Update this one.`),
    );
    read(() => undefined);
  } catch (error) {
    if (faultOf(error) === 'full') throw error;
    throw new AppError('input', messageOf(error).replaceAll(scratch, path));
  }
  return { path, folders: archive?.folders ?? [path, realpathSync(path)], files: archive ? scratch : path, read };
}
