// Records each row that a merge into an arena adds, changes or deletes, and puts them back on undo.

import type { Merge, MergeChanges } from '../../shared/arena/merge';
import type { Database } from './database';
import { parseColumn } from './json-columns';

interface Tracked {
  /** The columns that later work can change. A row in which they have changed is left as it is by an undo. */
  state?: string[];
  /** A condition on `own`: the row holds work that was done since the merge, and is left as it is. */
  inUse?: string;
}

/** Each table comes after those that it refers to. */
const TABLES: Record<string, Tracked> = {
  media: {
    state: ['fingerprint'],
    inUse:
      'old_row IS NULL AND EXISTS (SELECT 1 FROM questions WHERE video_id = own.name AND +arena_id = own.dataset_id)',
  },
  questions: { inUse: 'EXISTS (SELECT 1 FROM battles WHERE question_id = own.id)' },
  battles: {
    state: ['style_a', 'style_b', 'evolution'],
    inUse: 'EXISTS (SELECT 1 FROM votes WHERE battle_id = own.id AND id > @lastVote AND NOT skipped AND NOT undone)',
  },
  shown_authors: { state: ['shown_here'] },
  votes: { state: ['undone'] },
  studies: { state: ['study'] },
  attention_checks: { state: ['undone'] },
  vote_tables: {},
  vote_rows: {},
};

const EVENTS = ['INSERT', 'UPDATE', 'DELETE'] as const;
const list = (columns: string[], row: string) => `json_array(${columns.map((name) => `${row}.${name}`).join(', ')})`;

export class ArenaMergeStore {
  constructor(private readonly db: Database) {}

  private columnsOf(table: string): { all: string[]; key: string[] } {
    const columns = this.db.all<{ name: string; pk: number }>('SELECT name, pk FROM pragma_table_info(?)', table);
    return { all: columns.map(({ name }) => name), key: columns.flatMap(({ name, pk }) => (pk ? name : [])) };
  }

  private startRecording(table: string, { state = [] }: Tracked): void {
    const { all, key } = this.columnsOf(table);
    const oldRow = `json_object(${all.map((name) => `'${name}', old.${name}`).join(', ')})`;
    const values = {
      INSERT: [list(key, 'new'), 'NULL', list(state, 'new')],
      UPDATE: [list(key, 'new'), oldRow, list(state, 'new')],
      DELETE: [list(key, 'old'), oldRow, 'NULL'],
    };
    for (const event of EVENTS)
      this.db.run(`CREATE TEMP TRIGGER merge_${table}_${event} AFTER ${event} ON main.${table}
        ${event === 'UPDATE' ? `WHEN ${all.map((name) => `old.${name} IS NOT new.${name}`).join(' OR ')}` : ''}
        BEGIN INSERT INTO arena_merge_rows VALUES ((SELECT max(id) FROM arena_merges), '${table}', ${values[event].join(', ')})
          ON CONFLICT DO UPDATE SET new_state = excluded.new_state; END`);
  }

  /** Runs `work` in a transaction. `merge` is null if it changed no row. */
  record<T extends { changes: MergeChanges }>(
    arenaId: number,
    path: string,
    work: () => T,
  ): T & { merge: number | null } {
    return this.db.write(() => {
      const id = this.db.run("INSERT INTO arena_merges VALUES (NULL, ?, ?, ?, '{}', 0)", arenaId, path, Date.now());
      for (const [table, tracked] of Object.entries(TABLES)) this.startRecording(table, tracked);
      const result = work();
      for (const table of Object.keys(TABLES))
        for (const event of EVENTS) this.db.run(`DROP TRIGGER temp.merge_${table}_${event}`);
      if (!this.db.get('SELECT 1 FROM arena_merge_rows WHERE merge_id = ?', id)) {
        this.db.run('DELETE FROM arena_merges WHERE id = ?', id);
        return { ...result, merge: null };
      }
      const sql =
        'UPDATE arena_merges SET changes = ?, last_vote = (SELECT ifnull(max(id), 0) FROM votes) WHERE id = ?';
      this.db.run(sql, JSON.stringify(result.changes), id);
      return { ...result, merge: id };
    });
  }

  /** Newest first. */
  of(arenaId: number): Merge[] {
    const sql = 'SELECT id, path, time, changes FROM arena_merges WHERE arena_id = ? ORDER BY id DESC';
    return this.db
      .all<Omit<Merge, 'changes'> & { changes: string }>(sql, arenaId)
      .map((row) => ({ ...row, changes: parseColumn('arena_merges.changes', row.id, row.changes) }));
  }

  /** The SQL that undoes one table's changes. */
  private undoSql(table: string) {
    const { state = [], inUse = 'false' } = TABLES[table] as Tracked;
    const { all, key } = this.columnsOf(table);
    const recorded = `merge_id = @id AND table_name = '${table}'`;
    const isRow = `${recorded} AND ${key.map((name, index) => `own.${name} = row_key ->> ${index}`).join(' AND ')}`;
    const isUntouched = `new_state = ${list(state, 'own')} AND NOT (${inUse})`;
    const oldValues = all.map((name) => `old_row ->> '$.${name}'`).join(', ');
    const rows = `FROM arena_merge_rows CROSS JOIN ${table} own WHERE ${isRow}`;
    const added = `SELECT ${key.map((name) => `own.${name}`).join(', ')} ${rows} AND old_row IS NULL AND ${isUntouched}`;
    return {
      countTouched: `SELECT count(*) AS count ${rows} AND NOT (${isUntouched})`,
      restoreDeleted: `INSERT OR IGNORE INTO ${table} SELECT ${oldValues} FROM arena_merge_rows
        WHERE ${recorded} AND old_row IS NOT NULL AND new_state IS NULL`,
      restoreChanged: `UPDATE ${table} AS own SET (${all.join(', ')}) = (${oldValues}) FROM arena_merge_rows
        WHERE ${isRow} AND old_row IS NOT NULL AND ${isUntouched}`,
      selectAdded: added,
      deleteAdded: `DELETE FROM ${table} WHERE (${key.join(', ')}) IN (${added})`,
    };
  }

  /** For an arena's newest merge. Returns how many battles stay as they are, because they have been worked on since. */
  undo(id: number): number {
    const tables = Object.keys(TABLES).map((table) => this.undoSql(table));
    const battles = this.undoSql('battles');
    return this.db.write(() => {
      const values = this.db.get('SELECT id, last_vote AS lastVote FROM arena_merges WHERE id = ?', id);
      const kept = this.db.get<{ count: number }>(battles.countTouched, values);
      for (const { restoreDeleted, restoreChanged } of tables) {
        this.db.run(restoreDeleted, values);
        this.db.run(restoreChanged, values);
      }
      this.db.run(`DELETE FROM votes WHERE (skipped OR undone) AND battle_id IN (${battles.selectAdded})`, values);
      for (const { deleteAdded } of tables.toReversed()) this.db.run(deleteAdded, values);
      this.db.run('DELETE FROM arena_merge_rows WHERE merge_id = ?', id);
      this.db.run('DELETE FROM arena_merges WHERE id = ?', id);
      return kept?.count ?? 0;
    });
  }
}
