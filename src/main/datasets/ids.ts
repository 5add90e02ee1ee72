// An id that is only a position means nothing at the next import. Such items are matched to the stored ones by content.
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { Pairing } from '../../shared/pairing';
import { freeName } from '../store/database';
import type { Dataset } from '../store/datasets';
import { itemOf } from '../store/items';
import { lastFromSource } from '../store/reimport';
import type { Store } from '../store/store';
import { askedKey, contentKey } from './align';
import { isCorrection, subjectOf } from './corrections';
import type { ParsedDataset } from './format';
import { baseName } from './writing';

/** Past this many comparisons, a stretch of rows has been rewritten rather than corrected. */
const MOST_COMPARISONS = 2500;
const POSITION = /^(.*\/|)(\d+)$/s;

interface Stored {
  id: string;
  /** As the source last gave it. For an item that was added here, as it is now. */
  source: Item;
  /** As it is now, which the source may have caught up with. */
  current: Item;
  present: boolean;
}

/** In the dataset's order, and then those that have left it. */
function storedItems(store: Store, datasetId: number): Stored[] {
  const rows = store.items.all(datasetId);
  const positionOf = ({ position }: (typeof rows)[number]) => position ?? rows.length;
  return rows
    .sort((a, b) => positionOf(a) - positionOf(b))
    .map((row) => {
      const current = itemOf(row);
      const source = lastFromSource(store.items, datasetId, row) ?? row;
      return {
        id: row.id,
        source: source.data === row.data ? current : itemOf(source),
        current,
        present: row.position !== null,
      };
    });
}

/** The members that have no id in `idOf`, by their subject and by the id of the nearest member before them that has one. */
function stretches<T>(list: T[], idOf: (entry: T) => string | undefined, itemIn: (entry: T) => Item): Map<string, T[]> {
  let anchor = '';
  const groups = Map.groupBy(list, (entry) => {
    const id = idOf(entry);
    anchor = id ?? anchor;
    return id === undefined ? `${anchor}\n${subjectOf(itemIn(entry))}` : '';
  });
  groups.delete('');
  return groups;
}

/** A corrected row is still next to a row that it was next to, and is like only one of the rows that are gone from there. */
function pairCorrections(pairing: Pairing<Item, Stored>, items: Item[], stored: Stored[]): void {
  const paired = new Set(pairing.pairs.values());
  const before = stretches(
    stored,
    (stored) => (paired.has(stored) ? stored.id : undefined),
    ({ source }) => source,
  );
  for (const [stretch, fresh] of stretches(
    items,
    (item) => pairing.pairs.get(item)?.id,
    (item) => item,
  )) {
    const gone = before.get(stretch) ?? [];
    if (fresh.length * gone.length > MOST_COMPARISONS) continue;
    const likes = fresh.map((item) => gone.filter(({ source }) => isCorrection(source, item)));
    for (const [index, [only, other]] of likes.entries())
      if (only && !other && likes.filter((like) => like.includes(only)).length === 1)
        pairing.add(fresh[index] as Item, only);
  }
}

/** Ids in a column may be row numbers too. Obeying them after they have shifted would move people's work to other questions. */
function refuseShiftedIds(store: Store, dataset: Dataset, pairs: Map<Item, Stored>, items: Item[]): void {
  const changed = [...pairs].filter(([item, { source }]) => askedKey(item) !== askedKey(source));
  if (changed.length === 0) return;
  const kept = new Set(
    [...pairs].filter(([item, { source }]) => askedKey(item) === askedKey(source)).map(([item]) => item),
  );
  const now = new Set(items.filter((item) => !kept.has(item)).map(askedKey));
  const before = new Set(changed.map(([, { source }]) => askedKey(source)));
  const hasWork = ({ id, source, current }: Stored) =>
    source !== current || store.reviews.of(dataset.id, id).length > 0;
  const shifted = changed.find(
    ([item, stored]) => (now.has(askedKey(stored.source)) || before.has(askedKey(item))) && hasWork(stored),
  );
  if (shifted)
    throw new AppError(
      'input',
      `${dataset.source}: the ids have shifted. "${shifted[0].id}" was reviewed or edited in "${dataset.name}", and now names another question. Give each question its earlier id, remove the id column, or import the file as a new dataset with --name.`,
    );
}

/**
 * Gives ids that no item has had. The numbers that end an id are nested positions, such as StreamGaze's entry, question
 * and test point, so an item stays under the same parent as its siblings in the file.
 */
class NewIds {
  private readonly taken = new Set<string>();
  private readonly parents = new Map<string, string>();
  private readonly next = new Map<string, number>();

  reserve(id: string): void {
    this.taken.add(id);
    const [, parent, number] = POSITION.exec(id) ?? [];
    if (parent === undefined) return;
    if (Number.isSafeInteger(Number(number) + 1))
      this.next.set(parent, Math.max(this.next.get(parent) ?? 0, Number(number) + 1));
    this.reserve(parent.slice(0, -1));
  }

  /** The item at `position` in the file is the stored item `id`. */
  link(position: string, id: string): void {
    const [from, to] = [position, id].map((text) => POSITION.exec(text)?.[1]?.slice(0, -1));
    if (!from || !to || !POSITION.test(from) || this.parents.has(from)) return;
    this.parents.set(from, to);
    this.link(from, to);
  }

  for(position: string): string {
    const [, prefix, number] = POSITION.exec(position) ?? [];
    let id = position;
    if (prefix === undefined) id = freeName(position, (name) => this.taken.has(name));
    else {
      const parent = prefix.slice(0, -1);
      const under = POSITION.test(parent) ? `${this.parents.get(parent) ?? this.for(parent)}/` : prefix;
      id = under + number;
      if (this.taken.has(id)) id = freeName(under + (this.next.get(under) ?? 0), (name) => this.taken.has(name));
    }
    this.reserve(id);
    this.link(position, id);
    return id;
  }
}

function storedIds(store: Store, dataset: Dataset, { items, isGiven }: ParsedDataset): Map<string, string> {
  const stored = storedItems(store, dataset.id);
  if (stored.length === 0) return new Map();
  const given = new Set(items.filter(({ id }) => isGiven?.(id)));
  const pairing = new Pairing(items, stored).byKey(
    (item) => (given.has(item) ? item.id : undefined),
    ({ id }) => id,
  );
  refuseShiftedIds(store, dataset, pairing.pairs, items);
  if (given.size === items.length) return new Map();

  const numbered = (key: (item: Item) => string) => (item: Item) => (given.has(item) ? undefined : key(item));
  for (const present of [true, false]) {
    const among = (key: (stored: Stored) => string) => (stored: Stored) =>
      stored.present === present ? key(stored) : undefined;
    for (const key of [contentKey, askedKey])
      for (const version of ['source', 'current'] as const)
        pairing.byKey(
          numbered(key),
          among((stored) => key(stored[version])),
        );
  }
  const rows = items.filter((item) => !given.has(item) || pairing.pairs.has(item));
  const present = stored.filter((stored) => stored.present);
  pairCorrections(pairing, rows, present);
  pairCorrections(pairing, rows.toReversed(), present.toReversed());

  const fresh = new NewIds();
  for (const { id } of [...stored, ...given]) fresh.reserve(id);
  for (const [item, { id }] of pairing.pairs) fresh.link(item.id, id);
  return new Map(
    items.map((item) => [item.id, given.has(item) ? item.id : (pairing.pairs.get(item)?.id ?? fresh.for(item.id))]),
  );
}

/** The draft with each item under the id that the dataset knows it by. On a first import, that is the one that it has. */
export function withStoredIds(store: Store, dataset: Dataset, draft: ParsedDataset): ParsedDataset {
  const ids = storedIds(store, dataset, draft);
  const items = draft.items.map((item) => {
    const id = ids.get(item.id) ?? item.id;
    // Items that share a reply name it by the end of their ids.
    return id === item.id ? item : { ...item, id, ...(item.sharedReply && { sharedReply: baseName(id) }) };
  });
  const findings = draft.findings.map((finding) => ({
    ...finding,
    item: finding.item && (ids.get(finding.item) ?? finding.item),
  }));
  return { ...draft, items, findings };
}
