// A workspace's folder may be copied or moved by hand. The database then still names its media where they were.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { isFile } from '../formats/source';
import { writeWhole } from '../formats/write';
import type { Database } from './database';
import { entriesOf } from './files';
import { statePath } from './location';
import { foldersLost, MEDIA_FOLDER, relocate } from './stored-paths';

/** Lists the paths by which the folder has been opened where it last was, a line each. There are several if links lead to it. */
const placeFile = (folder: string): string => statePath(folder, 'place');
const recorded = (folder: string): string[] =>
  isFile(placeFile(folder)) ? readFileSync(placeFile(folder), 'utf8').split('\n').filter(Boolean) : [];
const presentPaths = (folder: string): string[] => [...new Set([folder, realpathSync.native(folder)])];
const hasMoved = (folder: string): boolean => !recorded(folder).includes(realpathSync.native(folder));

/** The paths by which the database may know the folder. */
export const knownPaths = (folder: string): string[] => [...new Set([...recorded(folder), ...presentPaths(folder)])];

/** The folder's paths before a move that its database has not followed. Version 0.1.0 kept no record, so there the media tell. */
export function movedFrom(folder: string, db: Pick<Database, 'column'>): string[] {
  if (!hasMoved(folder)) return [];
  return recorded(folder).length ? recorded(folder) : foldersLost(db.column('SELECT path FROM media'), folder);
}

export function recordPlace(folder: string): void {
  const paths = (hasMoved(folder) ? presentPaths : knownPaths)(folder).join('\n');
  if (paths !== recorded(folder).join('\n')) writeWhole(placeFile(folder), paths);
}

/** If this is cut short, the next opening does it again. */
export async function followMove(folder: string, db: Sqlite.Database): Promise<void> {
  const from = movedFrom(folder, { column: <T>(sql: string) => db.prepare<[], T>(sql).pluck().all() });
  if (from.length === 0) return;
  const here = entriesOf(folder).filter(({ name }) => MEDIA_FOLDER.test(name));
  await relocate(db, from, folder, new Map(here.map(({ name }) => [name, name])), existsSync);
  recordPlace(folder);
}
