// Items one at a time: their rows, their revisions, and the counts that lists show. Nothing here reads a whole dataset
// unless it returns one.

import type { Author, ReviewState } from '../../shared/curation/review';
import type { Item } from '../../shared/items';
import type { Database } from './database';
import { parseColumn } from './json-columns';
import { type Change, ReviewStore } from './reviews';

export interface StoredItem {
  id: string;
  /** Null once the item has left the dataset. */
  position: number | null;
  revision: number;
  state: ReviewState;
  /** The gesture that wrote this revision. Null if the source did. */
  change: number | null;
  data: string;
}

export interface ItemUpdate {
  before: StoredItem | undefined;
  item: Item;
  position: number | null;
  /** Writes a revision even if nothing differs. */
  anew?: boolean;
}

export interface Revision {
  item: string;
  revision: number;
  replaces: number | null;
  positionBefore: number | null;
  data: string;
  at: number;
  /** Null where the source wrote it. */
  kind: Author['kind'] | null;
  name: string | null;
  summary: string | null;
  undone: number | null;
  undoes: number | null;
}

export type Facet = 'state' | 'task' | 'group';

/** Of a `StoredItem`, which has an `id`, or a `Revision`, which has an `item`. */
export const itemOf = (row: { data: string; id?: string; item?: string; revision: number }): Item =>
  parseColumn('item_revisions.data', `item "${row.id ?? row.item}", revision ${row.revision}`, row.data);

/** Without those that have left the dataset. */
export function inOrder<T extends Pick<StoredItem, 'position'>>(rows: Iterable<T>): T[] {
  return [...rows]
    .filter((row) => row.position !== null)
    .sort((a, b) => (a.position as number) - (b.position as number));
}

const BATCH = 500;
const COLUMNS = 'SELECT i.id, i.position, i.revision, i.state, r.change_id AS change, r.data';
const CURRENT =
  'CROSS JOIN item_revisions r ON r.dataset_id = i.dataset_id AND r.item_id = i.id AND r.revision = i.revision';
/** With no statistics, SQLite would rather walk the primary key than use a narrower index. */
const through = (index: string) => `${COLUMNS} FROM items i INDEXED BY ${index} ${CURRENT} WHERE i.dataset_id = ?`;
const REVISIONS = `SELECT r.item_id AS item, r.revision, r.replaces, r.data, r.created_at AS at, c.author_kind AS kind,
  c.author AS name, c.summary, c.undone, c.undoes, r.position_before AS positionBefore
  FROM item_revisions r LEFT JOIN changes c ON c.id = r.change_id`;

/** What a write adds to and takes from the counts. */
class Tally {
  private readonly deltas: Record<Facet, Map<string, number>> = { state: new Map(), task: new Map(), group: new Map() };

  add(facet: Facet, value: string, delta: number): void {
    this.deltas[facet].set(value, (this.deltas[facet].get(value) ?? 0) + delta);
  }

  addItem({ task, groups }: Item, state: ReviewState, delta: number): void {
    this.add('state', state, delta);
    this.add('task', task, delta);
    for (const group of groups) this.add('group', group, delta);
  }

  save(db: Database, datasetId: number): void {
    const sql = 'INSERT INTO item_counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET items = items + excluded.items';
    for (const [facet, deltas] of Object.entries(this.deltas))
      for (const [value, delta] of deltas) if (delta !== 0) db.run(sql, datasetId, facet, value, delta);
  }
}

export class ItemStore {
  private readonly reviews: ReviewStore;

  constructor(private readonly db: Database) {
    this.reviews = new ReviewStore(db);
  }

  /** Also finds an item that has left the dataset. */
  find(datasetId: number, id: string): StoredItem | undefined {
    return this.db.get(`${COLUMNS} FROM items i ${CURRENT} WHERE i.dataset_id = ? AND i.id = ?`, datasetId, id);
  }

  /** Those that have left included, in no order. */
  all(datasetId: number): StoredItem[] {
    return this.db.all(through('items_changed'), datasetId);
  }

  /** The same, a few at a time. `since` keeps those written after that revision of the dataset. */
  *inBatches(datasetId: number, since = -1): Generator<Pick<StoredItem, 'id' | 'position' | 'revision' | 'data'>[]> {
    const sql = `SELECT i.id, i.position, i.revision, r.data, i.dataset_revision FROM items i INDEXED BY items_changed ${CURRENT}
      WHERE i.dataset_id = ? AND (i.dataset_revision, i.id) > (?, ?) ORDER BY i.dataset_revision, i.id LIMIT ${BATCH}`;
    for (let after: unknown[] = [since + 1, '']; ; ) {
      const rows = this.db.arrays<[string, number | null, number, string, number]>(sql, datasetId, ...after);
      const last = rows.at(-1);
      if (!last) return;
      yield rows.map(([id, position, revision, data]) => ({ id, position, revision, data }));
      after = [last[4], last[0]];
    }
  }

  /** The ids of those written after that revision of the dataset. */
  changedSince(datasetId: number, since: number): string[] {
    const sql = 'SELECT id FROM items INDEXED BY items_changed WHERE dataset_id = ? AND dataset_revision > ?';
    return this.db.column(sql, datasetId, since);
  }

  page(datasetId: number, state: ReviewState | undefined, offset: number, limit: number): StoredItem[] {
    const [filter, values] = state ? ['INDEXED BY items_state WHERE state = ? AND', [state]] : ['WHERE', []];
    const ids = `SELECT id FROM items ${filter} dataset_id = ? AND position IS NOT NULL ORDER BY position LIMIT ? OFFSET ?`;
    const found = this.db.all<{ id: string }>(ids, ...values, datasetId, limit, offset);
    return found.map(({ id }) => this.find(datasetId, id) as StoredItem);
  }

  onMedium(datasetId: number, name: string): StoredItem[] {
    return inOrder(this.db.all<StoredItem>(`${through('items_media')} AND i.media = ?`, datasetId, name));
  }

  /** The items on the same medium or in the same conflicting set, in order. An item's faults involve no others. */
  around(datasetId: number, { media, conflict }: Item): StoredItem[] {
    const rows = [
      ...this.onMedium(datasetId, media.name),
      ...(conflict
        ? this.db.all<StoredItem>(`${through('items_set')} AND i.conflict_set = ?`, datasetId, conflict.set)
        : []),
    ];
    return inOrder(new Map(rows.map((row) => [row.id, row])).values());
  }

  idsIn(datasetId: number, state: ReviewState): Set<string> {
    const sql =
      'SELECT id FROM items INDEXED BY items_state WHERE dataset_id = ? AND state = ? AND position IS NOT NULL';
    return new Set(this.db.all<{ id: string }>(sql, datasetId, state).map(({ id }) => id));
  }

  /** How many items come before this one, of all or of those in one state. */
  countBefore(datasetId: number, state: ReviewState | undefined, position: number): number {
    const [filter, values] = state ? ['items_state WHERE state = ? AND', [state]] : ['items_position WHERE', []];
    const sql = `SELECT count(*) AS items FROM items INDEXED BY ${filter} dataset_id = ? AND position < ?`;
    return this.db.get<{ items: number }>(sql, ...values, datasetId, position)?.items ?? 0;
  }

  isTaken(datasetId: number, position: number): boolean {
    const sql = 'SELECT 1 FROM items INDEXED BY items_position WHERE dataset_id = ? AND position = ?';
    return this.db.get(sql, datasetId, position) !== undefined;
  }

  nextPosition(datasetId: number): number {
    const sql = 'SELECT max(position) AS last FROM items WHERE dataset_id = ?';
    return (this.db.get<{ last: number | null }>(sql, datasetId)?.last ?? -1) + 1;
  }

  /** In the order in which the values first appeared. */
  counts(datasetId: number, facet: Facet): Map<string, number> {
    const sql = 'SELECT value, items FROM item_counts WHERE dataset_id = ? AND facet = ? AND items > 0 ORDER BY rowid';
    const rows = this.db.all<{ value: string; items: number }>(sql, datasetId, facet);
    return new Map(rows.map(({ value, items }) => [value, items]));
  }

  /** Oldest first. */
  revisions(datasetId: number, id: string): Revision[] {
    return this.db.all(`${REVISIONS} WHERE r.dataset_id = ? AND r.item_id = ? ORDER BY r.revision`, datasetId, id);
  }

  revision(datasetId: number, id: string, revision: number): Revision | undefined {
    return this.db.get(
      `${REVISIONS} WHERE r.dataset_id = ? AND r.item_id = ? AND r.revision = ?`,
      datasetId,
      id,
      revision,
    );
  }

  writtenBy(change: Pick<Change, 'id'>): Revision[] {
    return this.db.all(`${REVISIONS} WHERE r.change_id = ? ORDER BY r.rowid`, change.id);
  }

  /** Every revision that a gesture wrote, oldest first. */
  edits(datasetId: number): Revision[] {
    const sql = `${REVISIONS} WHERE r.change_id IN (SELECT id FROM changes WHERE dataset_id = ?) ORDER BY r.change_id`;
    return this.db.all(sql, datasetId);
  }

  /** Adds to an item's history without making the version current. */
  addRevision(datasetId: number, id: string, data: string, change?: Change, before?: StoredItem): number {
    const last = 'SELECT max(revision) AS last FROM item_revisions WHERE dataset_id = ? AND item_id = ?';
    const revision = before ? (this.db.get<{ last: number }>(last, datasetId, id)?.last ?? 0) + 1 : 1;
    const replaces = before?.position === null ? undefined : before?.revision;
    const sql = 'INSERT INTO item_revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
    const origin = [change?.id ?? null, replaces ?? null, before?.position ?? null];
    this.db.run(sql, datasetId, id, revision, data, Date.now(), ...origin);
    return revision;
  }

  /** The one way in which items are written. Call it inside a transaction. With no `change`, the source wrote them. */
  save(datasetId: number, updates: ItemUpdate[], change?: Change): void {
    if (updates.length === 0) return;
    const bump = 'UPDATE datasets SET revision = revision + 1 WHERE id = ? RETURNING revision';
    const stamp = this.db.get<{ revision: number }>(bump, datasetId)?.revision;
    const tally = new Tally();
    for (const { before, item, position, anew } of updates) {
      const data = JSON.stringify(item);
      const keys = [datasetId, item.id];
      const derived = [item.media.name, item.conflict?.set ?? null, stamp];
      let state = before?.state ?? 'unreviewed';
      if (before) {
        const revised = anew || before.data !== data;
        const revision = revised ? this.addRevision(datasetId, item.id, data, change, before) : before.revision;
        if (revised) state = this.reviews.stateOf(datasetId, item);
        const sql = `UPDATE items SET position = ?, revision = ?, state = ?, media = ?, conflict_set = ?, dataset_revision = ?
          WHERE dataset_id = ? AND id = ?`;
        this.db.run(sql, position, revision, state, ...derived, ...keys);
        if (before.position !== null) tally.addItem(itemOf(before), before.state, -1);
      } else {
        this.db.run('INSERT INTO items VALUES (?, ?, ?, 1, ?, ?, ?, ?)', ...keys, position, state, ...derived);
        this.addRevision(datasetId, item.id, data, change);
      }
      if (position !== null) tally.addItem(item, state, 1);
    }
    tally.save(this.db, datasetId);
  }

  /** Brings these items' states up to date with their reviews. Call it inside a transaction. */
  restate(datasetId: number, ids: Iterable<string>): void {
    const tally = new Tally();
    for (const id of ids) {
      const row = this.find(datasetId, id) as StoredItem;
      const state = this.reviews.stateOf(datasetId, itemOf(row));
      this.db.run('UPDATE items SET state = ? WHERE dataset_id = ? AND id = ?', state, datasetId, id);
      if (row.position === null) continue;
      tally.add('state', row.state, -1);
      tally.add('state', state, 1);
    }
    tally.save(this.db, datasetId);
  }
}
