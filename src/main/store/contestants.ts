// The runs whose replies an arena holds, and the name under which each is rated.
import type { Database } from './database';

export function contestantsOf(db: Database, arenaId: number): Map<number, string> {
  const rows = db.all<{ run: number; name: string }>(
    'SELECT run_id AS run, name FROM contestants WHERE arena_id = ?',
    arenaId,
  );
  return new Map(rows.map(({ run, name }) => [run, name]));
}

export function addContestant(db: Database, arenaId: number, runId: number, name: string): void {
  db.run('INSERT OR IGNORE INTO contestants VALUES (?, ?, ?)', arenaId, runId, name);
}
