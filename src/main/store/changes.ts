// Each person's undo and redo: which gestures are theirs, and what those took away.

import { AsyncLocalStorage } from 'node:async_hooks';
import { personKey } from '../../shared/people';
import type { Database } from './database';
import { type ColumnValue, parseColumn } from './json-columns';

export interface Change {
  id: number;
  summary: string;
}

/** What a gesture took away besides items. */
export type Removed = ColumnValue<'changes.removed'>;

const acting = new AsyncLocalStorage<string | undefined>();

/** The gestures that `work` makes are this person's to undo, whoever their author is. With no name they are anyone's. */
export const actingAs = <T>(name: string | undefined, work: () => T): T =>
  acting.run(personKey(name ?? '') || undefined, work);
export const currentOwner = (): string | null => acting.getStore() ?? null;

const STANDING = 'FROM changes WHERE dataset_id = ? AND undoes IS NULL AND undone = 0';
const OWNED = 'FROM changes INDEXED BY changes_owner WHERE dataset_id = @datasetId AND undoes IS NULL';

export class ChangeStore {
  constructor(private readonly db: Database) {}

  /** Whoever made it. */
  last(datasetId: number): Change | undefined {
    return this.db.get(`SELECT id, summary ${STANDING} ORDER BY id DESC LIMIT 1`, datasetId);
  }

  /** If it can still be undone. `owner` is null where it is anyone's. */
  undoable(datasetId: number, id: number): (Change & { owner: string | null }) | undefined {
    const owner = '(SELECT name FROM reviewers p WHERE p.dataset_id = changes.dataset_id AND person = owner)';
    const sql = `SELECT id, summary, coalesce(${owner}, owner) AS owner ${STANDING} AND id = ? AND owner IS NOT ''`;
    return this.db.get(sql, datasetId, id);
  }

  /** The last gesture that is this person's or anyone's. */
  nextUndo(datasetId: number, name: string): Change | undefined {
    const last = (owner: string) => `(SELECT max(id) ${OWNED} AND undone = 0 AND owner IS ${owner})`;
    const sql = `SELECT id, summary FROM changes WHERE id IN (${last("nullif(@person, '')")}, ${last('NULL')}) ORDER BY id DESC`;
    return this.db.get(sql, { datasetId, person: personKey(name) });
  }

  /** The gesture that this person undid last, unless they have made another since. `undo` is the change that undid it. */
  nextRedo(datasetId: number, name: string): (Change & { undo: number }) | undefined {
    const last = (undone: number) => `ifnull((SELECT max(id) ${OWNED} AND undone = ${undone} AND owner = @person), 0)`;
    const sql = `SELECT g.id, g.summary, u.id AS undo FROM changes u NOT INDEXED CROSS JOIN changes g ON g.id = u.undoes
      WHERE u.id > max(${last(0)}, ${last(1)}) AND u.dataset_id = @datasetId AND u.owner = nullif(@person, '')
      AND u.undone = 0 AND g.undoes IS NULL ORDER BY u.id DESC LIMIT 1`;
    return this.db.get(sql, { datasetId, person: personKey(name) });
  }

  setUndone(id: number, undone: boolean): void {
    this.db.run('UPDATE changes SET undone = ? WHERE id = ?', Number(undone), id);
  }

  /** Nobody's undo will take it back. */
  makeFinal({ id }: Change): void {
    this.db.run("UPDATE changes SET owner = '' WHERE id = ?", id);
  }

  removedBy({ id }: Change): Removed {
    const row = this.db.get<{ removed: string }>('SELECT removed FROM changes WHERE id = ?', id);
    return parseColumn('changes.removed', id, row?.removed ?? '{}');
  }

  keepRemoved(change: Change, removed: Removed): void {
    const all = JSON.stringify({ ...this.removedBy(change), ...removed });
    this.db.run('UPDATE changes SET removed = ? WHERE id = ?', all, change.id);
  }
}
