import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join, normalize } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Database } from '../../src/main/store/database';
import { ROOT } from './files';

/**
 * Lays out in `folder` a workspace that a released version wrote, and returns its path. `format-6` also serves other
 * tests as a workspace in use, so it comes upgraded unless that is turned off.
 */
export function releasedWorkspace(name: string, folder: string, upgrade = name === 'format-6'): string {
  const workspace = join(folder, 'workspace');
  cpSync(join(ROOT, 'tests/fixtures', name), folder, { recursive: true });
  mkdirSync(workspace);
  const dump = readFileSync(join(folder, 'workspace.sql'), 'utf8').replaceAll('{folder}', folder.replaceAll('\\', '/'));
  const db = new Sqlite(join(workspace, 'framejudge.db')).exec(dump);
  // On Windows, the release would have stored them with backslashes.
  db.function('native', (path: string) => (path.includes('/') ? normalize(path) : path));
  db.exec(`UPDATE datasets SET source = native(source) WHERE source NOT NULL;
    UPDATE media SET path = native(path) WHERE path NOT NULL;
    UPDATE media SET info = json_set(info, '$.subtitles', native(info ->> 'subtitles')) WHERE info ->> 'subtitles' NOT NULL`).close();
  if (upgrade) new Database(join(workspace, 'framejudge.db')).close();
  return workspace;
}

export function withDatabase<T>(workspace: string, work: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(join(workspace, 'framejudge.db'));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** Every row of every table, but for the time of an upgrade. */
export const rowsOf = (workspace: string): Record<string, unknown[]> =>
  withDatabase(workspace, (db) => {
    const tables = db
      .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
      .pluck()
      .all();
    return Object.fromEntries(
      tables.map((table) => [
        table,
        db.prepare(`SELECT ${table === 'format6_paths' ? 'path' : '*'} FROM ${table}`).all(),
      ]),
    );
  });
