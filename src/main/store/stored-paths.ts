// The database holds whole paths. They say which files a backup needs, and must follow those files in a restore.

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

/** The files in the workspace's media folders that the database refers to, and all of a demo folder that it refers to. */
export async function filesInUse(db: Sqlite.Database, folder: string): Promise<string[]> {
  const paths = new Set<string>();
  await mapPaths(db, (path) => paths.add(path) && path);
  const names = [...paths].flatMap((path) => {
    const parts = path.split(/[\\/]/);
    return parts.flatMap((top, index) => {
      const name = MEDIA_FOLDER.test(top) && !parts.includes('..') && parts.slice(index).join('/');
      const here = name && join(folder, name);
      // The path may lead here through a link, or be from before the workspace was moved.
      if (!here || !statOf(here) || (statOf(path) && realpathSync(path) !== realpathSync(here))) return [];
      if (DEMO_FOLDER.test(name)) return filesUnder(here).map((file) => `${name}/${file}`);
      return isFile(here) ? name : [];
    });
  });
  return [...new Set(names)].sort();
}

/**
 * Points the database at the backup's files, which were in a workspace known as any of `from`. `newNames` gives the name in
 * `to` of each top folder that came along, and of each file that had to take another.
 */
export function relocate(
  db: Sqlite.Database,
  from: string[],
  to: string,
  newNames: Map<string, string>,
): Promise<void> {
  return mapPaths(db, (path) => {
    for (const folder of from) {
      // The backup may come from another system.
      const [gap, top = '', ...rest] = path.slice(folder.length).split(folder.startsWith('/') ? '/' : /[\\/]/);
      const newTop = path.startsWith(folder) && gap === '' && newNames.get(top);
      if (newTop) return join(to, newNames.get([top, ...rest].join('/')) ?? join(newTop, ...rest));
    }
    return path;
  });
}
