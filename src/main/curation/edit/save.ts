// Edits and restores. Each is one transaction, which is on disk by the time it returns.

import {
  differences,
  editBetween,
  fieldsOf,
  type ItemEdit,
  type ItemFields,
  labelAt,
} from '../../../shared/curation/edit';
import { clashText, mergeFields } from '../../../shared/curation/merge-edit';
import type { Author } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import type { Finding, Item } from '../../../shared/items';
import { benchmarkOf } from '../../eval/benchmark';
import type { Dataset } from '../../store/datasets';
import { type ItemUpdate, itemOf } from '../../store/items';
import type { Change } from '../../store/reviews';
import type { Store } from '../../store/store';
import { markShown } from '../blind';
import { presentItem } from '../items';
import { applyEdit, withSourceKey } from './apply';

/** New versions of items, gathered so that they are saved together with the items that depend on them. */
export class Revising {
  private readonly versions = new Map<string, Item>();
  private readonly neighbours = new Map<string, Item[]>();

  constructor(
    private readonly store: Store,
    private readonly dataset: Dataset,
  ) {}

  current(id: string): Item {
    return this.versions.get(id) ?? itemOf(presentItem(this.store, this.dataset, id));
  }

  edit(id: string, edit: ItemEdit): void {
    this.put(applyEdit(benchmarkOf(this.dataset).edit, this.current(id), edit));
  }

  /** Leaves the items that depend on it as they are. */
  set(item: Item): void {
    this.versions.set(item.id, item);
  }

  put(item: Item): void {
    this.set(item);
    const format = benchmarkOf(this.dataset).edit;
    if (!format.link) return;
    const { name } = item.media;
    const stored = this.neighbours.get(name) ?? this.store.items.onMedium(this.dataset.id, name).map(itemOf);
    this.neighbours.set(name, stored);
    const peers = stored.map((peer) => this.versions.get(peer.id) ?? peer);
    const kept = peers.filter(({ id }) => this.store.items.find(this.dataset.id, id)?.state !== 'rejected');
    const reword = (other: Item) => applyEdit(format, other, { question: item.question });
    for (const other of peers.filter(({ id }) => id !== item.id)) {
      const linked = format.link(other, item, reword, kept);
      if (linked !== other) this.versions.set(other.id, withSourceKey(linked, other));
    }
  }

  /** Those that really differ from what is stored. */
  updates(): ItemUpdate[] {
    return [...this.versions.values()].flatMap((item) => {
      const before = presentItem(this.store, this.dataset, item.id);
      return before.data === JSON.stringify(item) ? [] : { before, item, position: before.position };
    });
  }

  /** What the import said about an item no longer holds once it has been edited. */
  save(change: Change, updates = this.updates()): void {
    const { items, datasets, changes } = this.store;
    items.save(this.dataset.id, updates, change);
    const edited = new Set(updates.map(({ item }) => item.id));
    const findings = datasets.findings(this.dataset.id);
    const isKept = ({ item, rule }: Finding) => item === null || rule === 'missing-media' || !edited.has(item);
    if (findings.every(isKept)) return;
    datasets.setFindings(this.dataset.id, findings.filter(isKept));
    changes.keepRemoved(change, { findings: findings.filter((finding) => !isKept(finding)) });
  }

  /** As a gesture of its own. Null if nothing differs. */
  commit(author: Author, summary: string): Change | null {
    const updates = this.updates();
    if (updates.length === 0) return null;
    const change = this.store.reviews.begin(this.dataset.id, author, summary);
    this.save(change, updates);
    return change;
  }
}

/** The edit as it applies to the item now, though it was made on `base`. */
function carriedOver(item: Item, edit: ItemEdit, base: ItemFields): ItemEdit {
  const now = fieldsOf(item);
  const { fields, clashes } = mergeFields(base, { ...base, ...edit }, now, labelAt.bind(null, item));
  if (clashes.length) throw new AppError('input', `${item.id}: ${clashes.map(clashText).join(' ')}`);
  return editBetween(now, fields);
}

/** `base` is the item as the person saw it. What others have changed since is kept, and a clash with that is refused. */
export function editItem(
  store: Store,
  dataset: Dataset,
  id: string,
  edit: ItemEdit,
  author: Author,
  base?: ItemFields,
): Change | null {
  return store.db.write(() => {
    const revising = new Revising(store, dataset);
    const before = revising.current(id);
    markShown(store, dataset.id, author.name, before);
    revising.edit(id, base ? carriedOver(before, edit, base) : edit);
    const changed = differences(before, revising.current(id)).map(([title]) => title);
    return revising.commit(author, `Changed the ${new Intl.ListFormat('en-GB').format(changed)}`);
  });
}

export function restoreVersion(
  store: Store,
  dataset: Dataset,
  id: string,
  revision: number,
  author: Author,
): Change | null {
  return store.db.write(() => {
    const revising = new Revising(store, dataset);
    const { check } = revising.current(id);
    const version = store.items.revision(dataset.id, id, revision);
    if (!version) throw new AppError('not-found', `${id} has no version ${revision}.`);
    // A caption's linked question belongs to another item, which is not being restored.
    const old = itemOf(version);
    revising.put(check ? withSourceKey({ ...old, check }, old) : old);
    return revising.commit(author, `Restored version ${revision}`);
  });
}
