import { type FailureType, STARTING_TYPES } from '../../shared/labels';
import type { Label } from '../../shared/labels-api';
import type { Database } from './database';
import { parseColumn } from './json-columns';

type Row = { item: string; label: string };

const labelOf = ({ item, label }: Row): Label => parseColumn('result_labels.label', `item "${item}"`, label);

export class LabelStore {
  constructor(private readonly db: Database) {}

  get(runId: number, item: string): Label {
    const sql = 'SELECT item_id AS item, label FROM result_labels WHERE run_id = ? AND item_id = ?';
    const row = this.db.get<Row>(sql, runId, item);
    return row ? labelOf(row) : {};
  }

  /** By item: all of them, or those that have changed since a version. */
  of(runId: number, since = 0): Map<string, Label> {
    const sql = 'SELECT item_id AS item, label FROM result_labels WHERE run_id = ? AND version > ? ORDER BY rowid';
    return new Map(this.db.all<Row>(sql, runId, since).map((row) => [row.item, labelOf(row)]));
  }

  starred(runId: number): string[] {
    return [...this.of(runId)].flatMap(([item, { starred }]) => (starred ? item : []));
  }

  version(runId: number): number {
    const sql = 'SELECT max(version) AS version FROM result_labels WHERE run_id = ?';
    return this.db.get<{ version: number | null }>(sql, runId)?.version ?? 0;
  }

  /** Other fields stay. One that is given as undefined is cleared. */
  update(runId: number, item: string, fields: Label): void {
    this.db.write(() =>
      this.db.run(
        'INSERT INTO result_labels VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET version = excluded.version, label = excluded.label',
        ...[runId, item, this.version(runId) + 1, JSON.stringify({ ...this.get(runId, item), ...fields })],
      ),
    );
  }

  types(): FailureType[] {
    const types = this.db.all<FailureType>('SELECT name, description FROM failure_types ORDER BY position');
    return types.length ? types : STARTING_TYPES;
  }

  /** Results follow a renamed type, and keep one that is removed. */
  setTypes(types: (FailureType & { was?: string })[]): void {
    const names = new Map(types.flatMap(({ was, name }) => (was && was !== name ? [[was, name]] : [])));
    const renamed = (type: string) => names.get(type) ?? type;
    this.db.write(() => {
      this.db.run('DELETE FROM failure_types');
      for (const { name, description } of types)
        this.db.run('INSERT INTO failure_types (name, description) VALUES (?, ?)', name, description);
      const sql = 'SELECT run_id AS run, item_id AS item, label FROM result_labels';
      for (const row of names.size ? this.db.all<Row & { run: number }>(sql) : []) {
        const { type, proposed } = labelOf(row);
        if (names.has(type ?? '') || names.has(proposed?.type ?? ''))
          this.update(row.run, row.item, {
            type: type && renamed(type),
            proposed: proposed && { ...proposed, type: renamed(proposed.type) },
          });
      }
    });
  }
}
