import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { ROOT } from './files';

/** Lays out in `folder` a workspace as a released version wrote it, and returns its path. */
export function releasedWorkspace(name: string, folder: string): string {
  const workspace = join(folder, 'workspace');
  cpSync(join(ROOT, 'tests/fixtures', name), folder, { recursive: true });
  mkdirSync(workspace);
  const dump = readFileSync(join(folder, 'workspace.sql'), 'utf8').replaceAll('{folder}', folder.replaceAll('\\', '/'));
  new Sqlite(join(workspace, 'framejudge.db')).exec(dump).close();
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

/** Every row of every table. */
export const rowsOf = (workspace: string): Record<string, unknown[]> =>
  withDatabase(workspace, (db) => {
    const tables = db
      .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
      .pluck()
      .all();
    return Object.fromEntries(tables.map((table) => [table, db.prepare(`SELECT * FROM ${table}`).all()]));
  });
