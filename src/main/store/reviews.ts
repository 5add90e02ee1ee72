// Gestures, and the decisions and blind answers that they record.
import { type Author, type Review, type ReviewState, stateOf } from '../../shared/curation/review';
import { type Item, optionText, type Question } from '../../shared/items';
import { hashOf } from '../formats/hash';
import type { Database } from './database';

export interface Change {
  id: number;
  summary: string;
}

export type StoredReview = Review & { undone: boolean };

type Row = Omit<Review, 'author' | 'settles'> & Author & { settles: number; undone: number };

const SELECT = `SELECT v.item_id AS item, v.author_kind AS kind, v.author AS name, v.decision, v.answer, v.note, v.settles,
  v.basis, v.created_at AS at, c.undone FROM reviews v JOIN changes c ON c.id = v.change_id WHERE v.dataset_id = ?`;
const OLDEST_FIRST = 'ORDER BY v.created_at, v.id';

const toReview = ({ kind, name, settles, undone, ...rest }: Row): StoredReview => ({
  ...rest,
  author: { kind, name },
  settles: settles === 1,
  undone: undone === 1,
});

const substance = (question: Question) => [
  question.question,
  question.options.map(({ text }) => text).sort(),
  optionText(question, question.key) ?? question.key,
];

/** What a reviewer rules on. Tags and the order of options are no part of it, so changing those keeps the review. */
export function reviewBasis(item: Item): string {
  const { media, check, target, alsoRight, alwaysWrong, persona } = item;
  const place = [media.name, media.start, media.end, target];
  return hashOf([substance(item), check && substance(check), place, alsoRight, alwaysWrong, persona]);
}

export class ReviewStore {
  constructor(private readonly db: Database) {}

  /** Opens a gesture. Call it inside the transaction that does the work. */
  begin(datasetId: number, { kind, name }: Author, summary: string, undoes: number | null = null): Change {
    const sql =
      'INSERT INTO changes (dataset_id, author_kind, author, summary, created_at, undoes) VALUES (?, ?, ?, ?, ?, ?)';
    if (undoes !== null) this.db.run('UPDATE changes SET undone = 1 WHERE id = ?', undoes);
    return { id: this.db.run(sql, datasetId, kind, name, summary, Date.now(), undoes), summary };
  }

  /** The gesture with this id, or else the last one, if it can still be undone. */
  undoable(datasetId: number, id?: number): Change | undefined {
    const sql = 'SELECT id, summary FROM changes WHERE dataset_id = ? AND undone = 0 AND undoes IS NULL';
    return id === undefined
      ? this.db.get(`${sql} ORDER BY id DESC LIMIT 1`, datasetId)
      : this.db.get(`${sql} AND id = ?`, datasetId, id);
  }

  add(datasetId: number, change: Change, { item, author, decision, answer, note, settles, basis, at }: Review): void {
    const sql = 'INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    const said = [decision, answer, note, Number(settles), basis, at];
    this.db.run(sql, datasetId, item, change.id, author.kind, author.name, ...said);
  }

  itemsOf(change: Change): string[] {
    const sql = 'SELECT DISTINCT item_id AS id FROM reviews WHERE change_id = ?';
    return this.db.all<{ id: string }>(sql, change.id).map(({ id }) => id);
  }

  decidedBy(datasetId: number, person: string): Set<string> {
    const sql = `${SELECT} AND c.undone = 0 AND v.decision IS NOT NULL AND v.author_kind = 'person' AND v.author = ?`;
    return new Set(this.db.all<Row>(sql, datasetId, person).map(({ item }) => item));
  }

  /** Those that were undone included. */
  history(datasetId: number, item: string): StoredReview[] {
    return this.db.all<Row>(`${SELECT} AND v.item_id = ? ${OLDEST_FIRST}`, datasetId, item).map(toReview);
  }

  of(datasetId: number, item: string): Review[] {
    return this.history(datasetId, item).filter(({ undone }) => !undone);
  }

  /** By item. */
  all(datasetId: number): Map<string, Review[]> {
    const rows = this.db.all<Row>(`${SELECT} AND c.undone = 0 ${OLDEST_FIRST}`, datasetId);
    return Map.groupBy(rows.map(toReview), (review) => review.item);
  }

  stateOf(datasetId: number, item: Item): ReviewState {
    const reviews = this.of(datasetId, item.id);
    return reviews.length ? stateOf(reviews, reviewBasis(item)) : 'unreviewed';
  }
}
