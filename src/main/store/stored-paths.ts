// The database holds whole paths. They say which files a backup needs, and must follow those files in a restore or a move.

import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { isFile, statOf } from '../formats/source';
import { filesUnder } from './files';
import { type JsonColumn, parseColumn } from './json-columns';

const DEMO = 'demo(?:-(?:arena|draft|gaze|search))?(?:-\\d+)*';
export const DEMO_FOLDER = new RegExp(`^${DEMO}$`);
/** The folders in which FrameJudge puts files that the database refers to. The user's own may have the same names. */
export const MEDIA_FOLDER = new RegExp(`^(?:media|made|${DEMO})$`);
const HAS_MEDIA_FOLDER = /[\\/](?:media|made|demo)/;

const COLUMNS = [
  { table: 'datasets', column: 'source', json: false },
  { table: 'media', column: 'path', json: false },
  { table: 'media', column: 'info', json: true },
  { table: 'calls', column: 'media', json: true },
  { table: 'batch_requests', column: 'media', json: true },
  { table: 'releases', column: 'media', json: true },
];
const ROWS_AT_ONCE = 500;

/** Gives `change` every stored text that may be a path in one of those folders, and stores what it returns. */
async function mapPaths(db: Sqlite.Database, change: (path: string) => string): Promise<void> {
  const changeWithin = (stored: unknown) =>
    JSON.stringify(stored, (_, value) => (typeof value === 'string' ? change(value) : value));
  // The backup before an upgrade is of an earlier format.
  const tables = db.prepare('SELECT name FROM sqlite_schema').pluck().all();
  for (const { table, column, json } of COLUMNS.filter(({ table }) => tables.includes(table))) {
    const select = db.prepare<[number], { id: number; text: string }>(
      `SELECT id, ${column} AS text FROM ${table} WHERE id > ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`,
    );
    const update = db.prepare(`UPDATE ${table} SET ${column} = ? WHERE id = ?`);
    for (let after: number | undefined = 0; after !== undefined; await nextTurn()) {
      const rows = select.all(after);
      db.transaction(() => {
        for (const { id, text } of rows.filter((row) => HAS_MEDIA_FOLDER.test(row.text))) {
          const changed = json ? changeWithin(parseColumn(`${table}.${column}` as JsonColumn, id, text)) : change(text);
          if (changed !== text) update.run(changed, id);
        }
      })();
      after = rows.at(-1)?.id;
    }
  }
}

/** Each way to read `path` as a workspace's folder, and the name of something in one of its media folders. */
function readingsOf(path: string): { folder: string; name: string }[] {
  const parts = path.split(/[\\/]/);
  if (parts.includes('..')) return [];
  return parts.flatMap((top, index) => {
    const name = parts.slice(index).join('/');
    return MEDIA_FOLDER.test(top) ? { folder: path.slice(0, -name.length - 1), name } : [];
  });
}

/** The folders from which some of these files are missing that the workspace in `to` has. */
export function foldersLost(paths: string[], to: string): string[] {
  const lost = paths.flatMap((path) => readingsOf(path).filter(({ name }) => isFile(join(to, name)) && !statOf(path)));
  return [...new Set(lost.map(({ folder }) => folder))];
}

/**
 * The files in the workspace's media folders that the database refers to, and all of a demo folder that it refers to.
 * The workspace has been known by each of `known`.
 */
export async function filesInUse(db: Sqlite.Database, workspace: string, known: string[]): Promise<string[]> {
  const paths = new Set<string>();
  await mapPaths(db, (path) => paths.add(path) && path);
  const names = [...paths].flatMap((path) =>
    readingsOf(path).flatMap(({ folder, name }) => {
      const here = join(workspace, name);
      // The path may lead here through a link, or be from before the workspace was moved.
      const isOwn = () => known.includes(folder) || !statOf(path) || realpathSync(path) === realpathSync(here);
      if (!statOf(here) || !isOwn()) return [];
      if (DEMO_FOLDER.test(name)) return filesUnder(here).map((file) => `${name}/${file}`);
      return isFile(here) ? name : [];
    }),
  );
  return [...new Set(names)].sort();
}

/**
 * Points the database at files that were in a workspace known as any of `from`. `newNames` gives the name in
 * `to` of each top folder that came along, and of each file that had to take another.
 */
export function relocate(
  db: Sqlite.Database,
  from: string[],
  to: string,
  newNames: Map<string, string>,
  cameAlong = (_path: string) => true,
): Promise<void> {
  return mapPaths(db, (path) => {
    for (const folder of from) {
      // They may come from another system.
      const [gap, top = '', ...rest] = path.slice(folder.length).split(folder.startsWith('/') ? '/' : /[\\/]/);
      const newTop = path.startsWith(folder) && gap === '' && newNames.get(top);
      const moved = newTop && join(to, newNames.get([top, ...rest].join('/')) ?? join(newTop, ...rest));
      if (moved && cameAlong(moved)) return moved;
    }
    return path;
  });
}
