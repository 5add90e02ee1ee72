// Takes videos and pictures out of a dataset, in a form that can be put back whole.

import type { Database } from './database';
import type { RemovedMedium } from './json-columns';

type Row = Record<string, unknown>;

/** Each table, with the column that holds the medium's name. */
const TABLES = { media: 'name', making_notes: 'media' };

export function takeOutMedium(db: Database, datasetId: number, name: string): RemovedMedium {
  const rows = Object.entries(TABLES).map(([table, column]) => [
    table,
    db.all<Row>(`DELETE FROM ${table} WHERE dataset_id = ? AND ${column} = ? RETURNING *`, datasetId, name),
  ]);
  return { name, rows: Object.fromEntries(rows) };
}

export function putBackMedium(db: Database, { rows }: RemovedMedium): void {
  for (const table of Object.keys(TABLES)) {
    const known = db.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
    for (const row of rows[table] ?? []) {
      const columns = known.filter((name) => name in row);
      db.run(`INSERT OR REPLACE INTO ${table} (${columns}) VALUES (${columns.map((name) => `@${name}`)})`, row);
    }
  }
}
