// Decisions on items, and whether an answer is an item's key.
import { type Author, type Decision, isBy, type Review, standingDecisions } from '../../shared/curation/review';
import { askedOf, type Item, rightAnswer } from '../../shared/items';
import { normalised, words } from '../../shared/reading/words';
import { isTargetKind } from '../../shared/targets';
import { count } from '../../shared/text';
import { benchmarkOf } from '../eval/benchmark';
import type { Dataset } from '../store/datasets';
import { reviewedHash } from '../store/item-hashes';
import { itemOf } from '../store/items';
import type { Change } from '../store/reviews';
import type { Store } from '../store/store';
import { markShown } from './blind';
import { presentItem } from './items';

export const DONE: Record<Decision, string> = { accept: 'Accepted', reject: 'Rejected', flag: 'Flagged' };

/** Two people never write a longer answer in the same words, so comparing those says nothing. */
const COMPARABLE_WORDS = 6;

export interface Ruling {
  item: string;
  decision: Decision;
  note?: string;
}

/** Saves reviews as one gesture. Call it inside a transaction. */
export function saveReviews(store: Store, dataset: Dataset, change: Change, reviews: Review[]): void {
  for (const review of reviews) store.reviews.add(dataset.id, change, review);
  store.items.restate(dataset.id, new Set(reviews.map(({ item }) => item)));
}

/** Null where every item already stood so. In a `blind` pass, the reviewer has not seen the others' decisions. */
export function decide(
  store: Store,
  dataset: Dataset,
  rulings: Ruling[],
  author: Author,
  blind = false,
): Change | null {
  return store.db.write(() => {
    const reviews = rulings.flatMap(({ item, decision, note = '' }): Review[] => {
      const row = presentItem(store, dataset, item);
      const itemHash = reviewedHash(itemOf(row));
      const earlier = store.reviews.of(dataset.id, item);
      const at = store.reviews.nextTime(dataset.id, item);
      const isOwn = (review: Review) =>
        author.kind === 'person'
          ? isBy(review, author.name)
          : review.author.name === author.name && review.author.kind === author.kind;
      const isSame = (review?: Review) =>
        review?.decision === decision && review.itemHash === itemHash && review.note === note;
      if (author.kind !== 'person') {
        // A rule raises each point once: someone may have looked and disagreed.
        const raised = earlier.some((review) => isOwn(review) && isSame(review));
        return raised ? [] : [{ item, author, decision, answer: null, note, settles: false, itemHash, at }];
      }
      if (rulings.length === 1) markShown(store, dataset.id, author.name, itemOf(row));
      const contested = row.state === 'disputed' || row.state === 'flagged';
      const settles = !blind && contested && standingDecisions(earlier, itemHash).some((review) => !isOwn(review));
      const last = earlier.findLast((review) => review.decision);
      if (last && isOwn(last) && isSame(last) && (!settles || last.settles)) return [];
      return [{ item, author, decision, answer: null, note, settles, itemHash, at }];
    });
    if (!reviews[0]?.decision) return null;
    const what = reviews.length === 1 ? reviews[0].item : count(reviews.length, 'item');
    const change = store.reviews.begin(dataset.id, author, `${DONE[reviews[0].decision]} ${what}`);
    saveReviews(store, dataset, change, reviews);
    return change;
  });
}

/** An answer outlives a new key, but not the rewording of the option that it chose. */
function isAnswerable(item: Item, answer: string): boolean {
  const { kind, options } = askedOf(item);
  return kind !== 'choice' || options.some(({ text }) => text === answer);
}

/** Null where the two cannot be compared by rule. A number, spans or a box are as near as the benchmark's scorer asks. */
export function matchesKey(dataset: Dataset, item: Item, answer: string): boolean | null {
  const asked = askedOf(item);
  const key = rightAnswer(asked);
  if (key === null || !isAnswerable(item, answer)) return null;
  if (isTargetKind(asked.kind)) {
    const { outcome } = benchmarkOf(dataset).scorer.score(item, answer, { reader: 'robust' });
    return outcome === 'unread' ? null : outcome === 'correct';
  }
  if (asked.kind !== 'open') return answer === key;
  if ([key, ...(item.alsoRight ?? [])].some((right) => normalised(right) === normalised(answer))) return true;
  return words(key).length > COMPARABLE_WORDS ? null : false;
}
