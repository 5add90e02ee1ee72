// Gestures, and the decisions and blind answers that they record.

import { type Author, type Review, type ReviewState, stateOf } from '../../shared/curation/review';
import type { Item } from '../../shared/items';
import { knownSpelling, personKey } from '../../shared/people';
import { type Change, currentOwner } from './changes';
import type { Database } from './database';
import { DraftStore } from './drafts';
import { reviewedHash } from './item-hashes';
import { ShownKeyStore } from './shown-keys';

export type { Change };

/** An answer is `late` if its author had been shown the key, or had answered before. It counts nowhere. */
export type StoredReview = Review & { undone: boolean; late: boolean };

type Row = Omit<Review, 'author' | 'settles'> & Author & { settles: number; undone: number; keyShown: number };

const WITHDRAWN = 'FROM withdrawn_reviews w JOIN changes wc ON wc.id = w.change_id AND wc.undone = 0';
/** Here, or in the pack that it came from. */
const UNDONE = `(c.undone OR EXISTS (SELECT 1 ${WITHDRAWN} WHERE w.dataset_id = v.dataset_id AND w.item_id = v.item_id
  AND w.author = v.author AND w.created_at = v.created_at))`;
const FROM = 'FROM reviews v JOIN changes c ON c.id = v.change_id WHERE v.dataset_id = ?';
const SELECT = `SELECT v.item_id AS item, v.author_kind AS kind, v.author AS name, v.decision, v.answer, v.note, v.settles,
  v.item_hash AS itemHash, v.created_at AS at, ${UNDONE} AS undone, v.key_shown AS keyShown ${FROM}`;
const OLDEST_FIRST = 'ORDER BY v.created_at, v.id';

/** Of rows that come oldest first. */
function toReviews(rows: Row[]): StoredReview[] {
  const answered = new Set<string>();
  return rows.map(({ kind, name, settles, undone, keyShown, ...rest }) => {
    const key = rest.answer === null || undone ? undefined : `${rest.item}\0${name}`;
    const late = keyShown === 1 || (key !== undefined && answered.has(key));
    if (key) answered.add(key);
    return { ...rest, author: { kind, name }, settles: settles === 1, undone: undone === 1, late };
  });
}

export class ReviewStore {
  constructor(private readonly db: Database) {}

  /** The dataset's one spelling of a name that may differ in case, Unicode form or spacing. */
  spelling(datasetId: number, name: string): string {
    const sql = 'SELECT name FROM reviewers WHERE dataset_id = ? AND person = ?';
    const known = this.db.get<{ name: string }>(sql, datasetId, personKey(name));
    return known?.name ?? knownSpelling(name, new DraftStore(this.db).people());
  }

  private signature(datasetId: number, { kind, name }: Author): [string, string] {
    if (kind !== 'person') return [kind, name];
    const spelled = this.spelling(datasetId, name);
    this.db.run('INSERT OR IGNORE INTO reviewers VALUES (?, ?, ?)', datasetId, personKey(name), spelled);
    return [kind, spelled];
  }

  /** Opens a gesture, for the person whom `actingAs` names. Call it inside the transaction that does the work. */
  begin(datasetId: number, author: Author, summary: string, undoes: number | null = null): Change {
    const sql = `INSERT INTO changes (dataset_id, author_kind, author, summary, created_at, undoes, owner)
      VALUES (?, ?, ?, ?, ?, ?, ?)`;
    if (undoes !== null) this.db.run('UPDATE changes SET undone = 1 WHERE id = ?', undoes);
    const signature = this.signature(datasetId, author);
    return { id: this.db.run(sql, datasetId, ...signature, summary, Date.now(), undoes, currentOwner()), summary };
  }

  add(
    datasetId: number,
    change: Change,
    { item, author, decision, answer, note, settles, itemHash, at, inPack }: Review,
  ): void {
    const sql = 'INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    const keyShown = answer !== null && new ShownKeyStore(this.db).has(datasetId, author.name, item, at, inPack);
    const said = [decision, answer, note, Number(settles), itemHash, at, Number(keyShown)];
    this.db.run(sql, datasetId, item, change.id, ...this.signature(datasetId, author), ...said);
  }

  /** Whatever the person said on that item at that time no longer counts, even if it is merged later. */
  withdraw(datasetId: number, change: Change, { item, author, at }: Pick<Review, 'item' | 'author' | 'at'>): void {
    const [, name] = this.signature(datasetId, author);
    this.db.run('INSERT OR IGNORE INTO withdrawn_reviews VALUES (?, ?, ?, ?, ?)', datasetId, item, name, at, change.id);
  }

  isWithdrawn(datasetId: number, { item, author, at }: Pick<Review, 'item' | 'author' | 'at'>): boolean {
    const sql = `SELECT 1 ${WITHDRAWN} WHERE w.dataset_id = ? AND item_id = ? AND w.author = ? AND w.created_at = ?`;
    return this.db.get(sql, datasetId, item, author.name, at) !== undefined;
  }

  /** Later than every review that the item has, even one merged in from a machine whose clock runs ahead. */
  nextTime(datasetId: number, item: string): number {
    const sql = `SELECT max(v.created_at) AS at ${FROM} AND v.item_id = ? AND NOT ${UNDONE}`;
    return Math.max(Date.now(), (this.db.get<{ at: number | null }>(sql, datasetId, item)?.at ?? 0) + 1);
  }

  /** The people whose decisions on the item came in after that change. */
  decidersSince(datasetId: number, item: string, change: Pick<Change, 'id'>): string[] {
    const sql = `SELECT DISTINCT v.author AS name ${FROM} AND v.item_id = ? AND c.id > ? AND NOT ${UNDONE}
      AND v.decision IS NOT NULL AND v.author_kind = 'person'`;
    return this.db.all<{ name: string }>(sql, datasetId, item, change.id).map(({ name }) => name);
  }

  itemsOf(change: Change): string[] {
    const sql = `SELECT item_id AS id FROM reviews WHERE change_id = @id
      UNION ALL SELECT item_id FROM withdrawn_reviews WHERE change_id = @id`;
    return [...new Set(this.db.all<{ id: string }>(sql, { id: change.id }).map(({ id }) => id))];
  }

  decidedBy(datasetId: number, person: string): Set<string> {
    const sql = `${SELECT} AND NOT ${UNDONE} AND v.decision IS NOT NULL AND v.author_kind = 'person' AND v.author = ?`;
    return new Set(this.db.all<Row>(sql, datasetId, this.spelling(datasetId, person)).map(({ item }) => item));
  }

  /** Those that were undone included, and late answers. */
  history(datasetId: number, item: string): StoredReview[] {
    return toReviews(this.db.all<Row>(`${SELECT} AND v.item_id = ? ${OLDEST_FIRST}`, datasetId, item));
  }

  /** Those that count. */
  of(datasetId: number, item: string): Review[] {
    return this.history(datasetId, item).filter(({ undone, late }) => !undone && !late);
  }

  /** Those that count, by item. `withLate` is for a merge, which must know all that is here. */
  all(datasetId: number, { withLate = false } = {}): Map<string, Review[]> {
    const reviews = toReviews(this.db.all<Row>(`${SELECT} AND NOT ${UNDONE} ${OLDEST_FIRST}`, datasetId));
    return Map.groupBy(
      reviews.filter(({ late }) => withLate || !late),
      (review) => review.item,
    );
  }

  stateOf(datasetId: number, item: Item): ReviewState {
    const reviews = this.of(datasetId, item.id);
    return reviews.length ? stateOf(reviews, reviewedHash(item)) : 'unreviewed';
  }
}
