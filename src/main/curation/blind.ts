// Answers given before the key is shown, and the record of who has been shown which key.
import type { Input } from '../../shared/api';
import { type Author, isBy } from '../../shared/curation/review';
import { AppError } from '../../shared/errors';
import { askedOf, type Item, optionText } from '../../shared/items';
import { checkedTarget } from '../../shared/targets';
import { faultOf } from '../formats/faults';
import type { Dataset } from '../store/datasets';
import { askedKey, reviewedHash } from '../store/item-hashes';
import { itemOf } from '../store/items';
import type { Change } from '../store/reviews';
import type { Store } from '../store/store';
import { personNamed } from './author';
import { checkUnchanged, presentItem } from './items';

/** The item, and every other that asks the same, if the person has yet to be shown their keys. */
function unshown(store: Store, datasetId: number, name: string, item: Item): string[] {
  const key = askedKey(item);
  return store.items
    .onMedium(datasetId, item.media.name)
    .filter((row) => askedKey(itemOf(row)) === key && !store.shownKeys.has(datasetId, name, row.id))
    .map(({ id }) => id);
}

/** Call it inside a transaction. */
export const markShown = (store: Store, datasetId: number, name: string, item: Item): void =>
  store.shownKeys.add(datasetId, name, unshown(store, datasetId, name, item));

/** For a screen or a command that shows a key, which goes on in a workspace that cannot be written to. */
export function recordShown(store: Store, input: Input<'curation.shown'>): void {
  const { dataset, mediaId = 0, item, reviewer = personNamed().name } = input;
  const id = dataset === undefined ? store.shownKeys.datasetWith(mediaId) : store.datasets.named(dataset).id;
  const row = id === undefined ? undefined : store.items.find(id, item);
  if (id === undefined || !row) return;
  try {
    // Only the app shows keys to someone who has given no name.
    if (dataset === undefined && reviewer) store.shownKeys.adopt(id, reviewer);
    store.shownKeys.add(id, reviewer, unshown(store, id, reviewer, itemOf(row)));
  } catch (error) {
    if (!faultOf(error)) throw error;
  }
}

/** An answer that was merged in says so too. */
export const knowsKey = (store: Store, { id }: Dataset, name: string, item: string): boolean =>
  store.shownKeys.has(id, name, item) ||
  store.reviews.of(id, item).some((review) => review.answer && isBy(review, name));

/** Null for someone who has answered or been shown the key. An answer cannot be undone, as the key is shown after it. */
export function answerBlind(
  store: Store,
  dataset: Dataset,
  { item: id, answer: given, revision }: Input<'curation.answer'>,
  author: Author,
): Change | null {
  return store.db.write(() => {
    const item = itemOf(presentItem(store, dataset, id));
    if (knowsKey(store, dataset, author.name, id)) return null;
    checkUnchanged(store, dataset, id, revision, author);
    const asked = askedOf(item);
    const answer = asked.kind === 'choice' ? optionText(asked, given) : checkedTarget(asked, given.trim());
    if (!answer || (asked.kind === 'yes-no' && answer !== 'yes' && answer !== 'no'))
      throw new AppError('input', `"${given}" is not an answer that ${id} offers.`);
    const change = store.reviews.begin(dataset.id, author, `Answered ${id} blind`);
    store.changes.makeFinal(change);
    const review = { item: id, author, decision: null, answer, note: '', settles: false, itemHash: reviewedHash(item) };
    store.reviews.add(dataset.id, change, { ...review, at: store.reviews.nextTime(dataset.id, id) });
    store.shownKeys.adopt(dataset.id, author.name);
    markShown(store, dataset.id, author.name, item);
    return change;
  });
}
