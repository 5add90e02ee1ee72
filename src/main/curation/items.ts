// Adds items to a dataset, and says where each came from and how far its review has got.
import { resolve } from 'node:path';
import { type Author, type ItemStatus, standingDecisions, stateOf } from '../../shared/curation/review';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { personKey } from '../../shared/people';
import { count } from '../../shared/text';
import type { Dataset, MediaInfo } from '../store/datasets';
import { reviewedHash } from '../store/item-hashes';
import { type ItemUpdate, itemOf, type StoredItem } from '../store/items';
import type { Store } from '../store/store';

export interface NewItems {
  items: Item[];
  author: Author;
  /** The file for each media name that the dataset does not know yet. */
  media?: Map<string, string>;
  mediaInfo?: Map<string, MediaInfo>;
  /** The ids of items made earlier that leave the dataset as these come in. */
  replaces?: string[];
  /** For the history and for undo. */
  summary?: string;
}

export function presentItem(store: Store, dataset: Dataset, id: string): StoredItem {
  const row = store.items.find(dataset.id, id);
  if (!row || row.position === null) throw new AppError('not-found', `"${dataset.name}" has no item ${id}.`);
  return row;
}

/** Refuses to act on a version that someone else has replaced since it was `shown`. */
export function checkUnchanged(
  store: Store,
  dataset: Dataset,
  id: string,
  shown: number | undefined,
  { name }: Author,
): void {
  const { revision } = presentItem(store, dataset, id);
  if (shown === undefined || shown === revision) return;
  const other = store.items
    .revisions(dataset.id, id)
    .find(
      (later) =>
        later.revision > shown && later.revision <= revision && personKey(later.name ?? '') !== personKey(name),
    );
  if (other) throw new AppError('input', `${other.name ?? 'The source'} has just changed ${id}. Look at it again.`);
}

/** An id is never used twice, as replies and reviews may still refer to an item that has left. */
export function isIdTaken(store: Store, dataset: Dataset, id: string): boolean {
  return store.items.find(dataset.id, id) !== undefined;
}

/** Appends unreviewed items as one gesture, all or none. They outlast a new import of the dataset's source. */
export function addItems(
  store: Store,
  dataset: Dataset,
  { items, author, media, mediaInfo, replaces = [], summary }: NewItems,
): { change: number } {
  return store.db.write(() => {
    store.datasets.linkMedia(dataset.id, new Map([...(media ?? [])].map(([name, path]) => [name, resolve(path)])));
    for (const [name, info] of mediaInfo ?? []) store.datasets.describeMedia(dataset.id, name, info);
    const first = store.items.nextPosition(dataset.id);
    const seen = new Set<string>();
    const updates = items.map((item, index): ItemUpdate => {
      if (seen.has(item.id) || isIdTaken(store, dataset, item.id))
        throw new AppError('input', `"${dataset.name}" already has an item ${item.id}. Give the new one another id.`);
      if (!store.datasets.mediaNamed(dataset.id, item.media.name))
        throw new AppError('input', `"${dataset.name}" has no media named ${item.media.name}. Add the file first.`);
      seen.add(item.id);
      return { before: undefined, item, position: first + index };
    });
    for (const before of replaces.map((id) => presentItem(store, dataset, id)))
      updates.push({ before, item: itemOf(before), position: null, anew: true });
    const change = store.reviews.begin(dataset.id, author, summary ?? `Added ${count(items.length, 'item')}`);
    store.items.save(dataset.id, updates, change);
    return { change: change.id };
  });
}

/** For every item of the dataset, by id. */
export function itemStatuses(store: Store, dataset: Dataset): Map<string, ItemStatus> {
  const reviews = store.reviews.all(dataset.id);
  const edits = Map.groupBy(store.items.edits(dataset.id), (revision) => revision.item);
  return new Map(
    store.datasets.items(dataset.id).list.map((item) => {
      const itemReviews = reviews.get(item.id) ?? [];
      const itemHash = itemReviews.length ? reviewedHash(item) : '';
      const written = (edits.get(item.id) ?? []).filter(({ undone, undoes }) => !undone && undoes === null);
      const authors = written.map(({ kind, name }) => ({ kind, name }) as Author);
      const maker = written[0]?.revision === 1 ? authors.shift() : undefined;
      const status: ItemStatus = {
        state: stateOf(itemReviews, itemHash),
        origin: maker ?? { kind: 'source', name: dataset.source },
        editors: [...new Map(authors.map((author) => [`${author.kind} ${author.name}`, author])).values()],
        reviewers: standingDecisions(itemReviews, itemHash).map(({ author }) => author.name),
      };
      return [item.id, status];
    }),
  );
}
