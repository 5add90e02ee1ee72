// Edits, restores and undo. Each is one transaction, which is on disk by the time it returns.
import { differences, type ItemEdit } from '../../../shared/curation/edit';
import type { Author } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { Dataset } from '../../store/datasets';
import { type ItemUpdate, itemOf, type StoredItem } from '../../store/items';
import type { Change } from '../../store/reviews';
import type { Store } from '../../store/store';
import { presentItem } from '../items';
import { applyEdit, withSourceKey } from './apply';
import { formatOf } from './formats';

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
    this.put(applyEdit(formatOf(this.dataset), this.current(id), edit));
  }

  put(item: Item): void {
    this.versions.set(item.id, item);
    const format = formatOf(this.dataset);
    if (!format.link) return;
    const { name } = item.media;
    const stored = this.neighbours.get(name) ?? this.store.items.onMedium(this.dataset.id, name).map(itemOf);
    this.neighbours.set(name, stored);
    const peers = stored.map((peer) => this.versions.get(peer.id) ?? peer);
    const reword = (other: Item) => applyEdit(format, other, { question: item.question });
    for (const other of peers.filter(({ id }) => id !== item.id)) {
      const linked = format.link(other, item, reword, peers);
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
    const { items, datasets } = this.store;
    items.save(this.dataset.id, updates, change);
    const edited = new Set(updates.map(({ item }) => item.id));
    const findings = datasets.findings(this.dataset.id);
    const left = findings.filter(({ item, rule }) => item === null || rule === 'missing-media' || !edited.has(item));
    if (left.length < findings.length) datasets.setFindings(this.dataset.id, left);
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

export function editItem(store: Store, dataset: Dataset, id: string, edit: ItemEdit, author: Author): Change | null {
  return store.db.write(() => {
    const revising = new Revising(store, dataset);
    const before = revising.current(id);
    revising.edit(id, edit);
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
    const version = store.items.revisions(dataset.id, id).find((own) => own.revision === revision);
    if (!version) throw new AppError('not-found', `${id} has no version ${revision}.`);
    // A caption's linked question belongs to another item, which is not being restored.
    const old = itemOf(version);
    revising.put(check ? withSourceKey({ ...old, check }, old) : old);
    return revising.commit(author, `Restored version ${revision}`);
  });
}

/** Takes back one gesture: `id`, or else the last. History only grows, so the old versions come back as new ones. */
export function undoChange(
  store: Store,
  dataset: Dataset,
  author: Author,
  id?: number,
): Change & { item: string | null } {
  return store.db.write(() => {
    const change = store.reviews.undoable(dataset.id, id);
    if (!change)
      throw new AppError(
        'input',
        id === undefined ? `There is nothing to undo in "${dataset.name}".` : 'That is already undone.',
      );
    let next = store.items.nextPosition(dataset.id);
    const updates = store.items.writtenBy(change).map((written): ItemUpdate => {
      const before = store.items.find(dataset.id, written.item) as StoredItem;
      if (before.data !== written.data)
        throw new AppError(
          'input',
          `${written.item} has changed since. Undo the later change first, or restore a version from its history.`,
        );
      const old = store.items.revisions(dataset.id, written.item).find(({ revision }) => revision === written.replaces);
      return { before, item: itemOf(old ?? before), position: old ? (before.position ?? next++) : null, anew: true };
    });
    store.items.save(
      dataset.id,
      updates,
      store.reviews.begin(dataset.id, author, `Undid: ${change.summary}`, change.id),
    );
    const reviewed = store.reviews.itemsOf(change);
    store.items.restate(dataset.id, reviewed);
    return { ...change, item: updates.find(({ position }) => position !== null)?.item.id ?? reviewed[0] ?? null };
  });
}
