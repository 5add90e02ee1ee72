// Brings a dataset up to date with its source, without losing what was edited or added here.
import type { Item } from '../../shared/items';
import { reviewedHash } from './item-hashes';
import { type ItemStore, type ItemUpdate, inOrder, itemOf, type StoredItem } from './items';

/** Edited items that the source has since changed in another way, or dropped. Each keeps its edit. */
export interface KeptEdits {
  changed: string[];
  dropped: string[];
}

export function lastFromSource(
  store: ItemStore,
  datasetId: number,
  row: StoredItem,
): { revision: number; data: string } | undefined {
  return row.change === null ? row : store.revisions(datasetId, row.id).findLast(({ kind }) => kind === null);
}

/** Call it inside a transaction. */
export function takeFromSource(store: ItemStore, datasetId: number, items: Item[]): KeptEdits {
  const stored = new Map(store.all(datasetId).map((row) => [row.id, row]));
  const updates: ItemUpdate[] = [];
  const kept: KeptEdits = { changed: [], dropped: [] };
  const move = (row: StoredItem, position: number | null) => {
    if (row.position !== position) updates.push({ before: row, item: itemOf(row), position });
  };

  const take = (item: Item, position: number, before: StoredItem) => {
    const data = JSON.stringify(item);
    const earlier = lastFromSource(store, datasetId, before);
    if (earlier?.data === data) {
      if (earlier.revision > before.revision) kept.changed.push(item.id);
      return move(before, position);
    }
    const edited = before.position !== null && before.data !== earlier?.data;
    // The same fix may have been made in both places.
    if (edited && reviewedHash(item) !== reviewedHash(itemOf(before))) {
      store.addRevision(datasetId, item.id, data, undefined, before);
      kept.changed.push(item.id);
      move(before, position);
    } else updates.push({ before, item, position, anew: true });
  };

  for (const [position, item] of items.entries()) {
    const before = stored.get(item.id);
    stored.delete(item.id);
    if (before) take(item, position, before);
    else updates.push({ before, item, position });
  }
  let next = items.length;
  for (const row of inOrder(stored.values())) {
    const earlier = lastFromSource(store, datasetId, row);
    const isChanged = row.data !== earlier?.data;
    if (isChanged && earlier) kept.dropped.push(row.id);
    move(row, isChanged ? next++ : null);
  }
  store.save(datasetId, updates);
  return kept;
}

/** The dataset's items as its source last gave them. */
export function sourceItems(store: ItemStore, datasetId: number): Item[] {
  return inOrder(store.all(datasetId))
    .flatMap((row) => lastFromSource(store, datasetId, row) ?? [])
    .map(itemOf);
}
