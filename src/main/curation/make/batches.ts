// Puts a generator's questions into the dataset, so that running it again neither doubles them nor undoes a person's work.

import type { Made } from '../../../shared/curation/make-api';
import type { Author } from '../../../shared/curation/review';
import type { Item } from '../../../shared/items';
import { count } from '../../../shared/text';
import { hashOf } from '../../formats/hash';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';
import type { FreeId } from '../benchmark';
import { addItems, isIdTaken } from '../items';
import { type MediumRef, readNote, writeNote } from './notes';

export interface Batch {
  /** Names it within its batch, from one generation to the next. */
  key: string;
  /** Equal where the question is. */
  content: unknown;
  build(freeId: FreeId): Item[];
}

/** Entries are never forgotten, as an undo can bring their items back. */
interface Entry {
  key: string;
  digest: string;
  ids: string[];
}

const NOTHING_MADE: Made = { added: 0, changed: 0, dropped: 0, kept: 0 };

export function sumOf(all: Made[]): Made {
  const total = (field: keyof Made) => all.reduce((sum, made) => sum + made[field], 0);
  return { added: total('added'), changed: total('changed'), dropped: total('dropped'), kept: total('kept') };
}

export function freeIds(store: Store, dataset: Dataset): FreeId {
  const next = new Map<string, number>();
  return (pattern) => {
    let index = next.get(pattern(0)) ?? 0;
    // An alert's id is taken by its first test point.
    while (isIdTaken(store, dataset, pattern(index)) || isIdTaken(store, dataset, `${pattern(index)}/0`)) index++;
    next.set(pattern(0), index + 1);
    return { id: pattern(index), index };
  };
}

const entriesOf = (medium: MediumRef, batch: string): Entry[] => readNote<Entry[]>(medium, `batch ${batch}`) ?? [];

/** The entries whose items are still in the dataset, each with those items' rows. */
function standing(medium: MediumRef, batch: string) {
  return entriesOf(medium, batch).flatMap((entry) => {
    const rows = entry.ids
      .flatMap((id) => medium.store.items.find(medium.datasetId, id) ?? [])
      .filter(({ position }) => position !== null);
    return rows.length ? { ...entry, rows } : [];
  });
}

export const hasBatch = (medium: MediumRef, batch: string): boolean => standing(medium, batch).length > 0;

/** A question that was edited or reviewed stays. Any other that the drafts change or no longer hold leaves the dataset. */
export function syncBatches(medium: MediumRef, batches: Map<string, Batch[]>, author: Author): Made {
  const { store } = medium;
  return store.db.write(() => {
    const dataset = store.datasets.byId(medium.datasetId);
    const freeId = freeIds(store, dataset);
    const made = { ...NOTHING_MADE };
    const items: Item[] = [];
    const replaces: string[] = [];
    for (const [batch, drafts] of batches) {
      const digests = new Map(drafts.map(({ key, content }) => [key, hashOf(content)]));
      const settled = new Set<string>();
      const outdated = new Set<string>();
      for (const { key, digest, rows } of standing(medium, batch)) {
        if (digests.get(key) === digest) settled.add(key);
        // A rejected question makes way for a better one, and stays on record.
        else if (rows.every(({ state }) => state === 'rejected')) continue;
        else if (rows.some(({ id, state }) => state !== 'unreviewed' || wasEdited(medium, id))) {
          settled.add(key);
          made.kept++;
        } else {
          replaces.push(...rows.map(({ id }) => id));
          outdated.add(key);
          if (!digests.has(key)) made.dropped++;
        }
      }
      const fresh = drafts
        .filter(({ key }) => !settled.has(key))
        .map(({ key, build }): Entry => {
          const built = build(freeId);
          items.push(...built);
          made[outdated.has(key) ? 'changed' : 'added']++;
          return { key, digest: digests.get(key) as string, ids: built.map(({ id }) => id) };
        });
      if (fresh.length) writeNote(medium, `batch ${batch}`, [...entriesOf(medium, batch), ...fresh]);
    }
    const summary = `Made ${count(made.added + made.changed, 'question')} for ${medium.media}`;
    if (items.length || replaces.length) addItems(store, dataset, { items, author, replaces, summary });
    return made;
  });
}

function wasEdited({ store, datasetId }: MediumRef, id: string): boolean {
  return store.items
    .revisions(datasetId, id)
    .slice(1)
    .some(({ undone, undoes }) => !undone && undoes === null);
}
