// Undo and redo, each person's own. History only grows, so old versions come back as new ones.
import type { Undone } from '../../../shared/curation/api';
import { editBetween, fieldsOf, labelAt } from '../../../shared/curation/edit';
import { mergeFields } from '../../../shared/curation/merge-edit';
import type { Author } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { personKey } from '../../../shared/people';
import { some } from '../../../shared/text';
import type { Dataset } from '../../store/datasets';
import { reviewedHash } from '../../store/item-hashes';
import { type ItemUpdate, itemOf, type Revision, type StoredItem } from '../../store/items';
import { putBackMedium, takeOutMedium } from '../../store/removed-media';
import type { Change } from '../../store/reviews';
import type { Store } from '../../store/store';
import { withSourceKey } from './apply';
import { Revising } from './save';

/** Puts back the items that one change wrote, and lists the later work that would go with it. */
class Reversal {
  readonly objections: string[] = [];
  private readonly revising: Revising;
  private readonly moves: ItemUpdate[] = [];
  private readonly mergers: (() => void)[] = [];
  private next: number;

  constructor(
    private readonly store: Store,
    private readonly dataset: Dataset,
    private readonly change: Pick<Change, 'id'>,
    private readonly name: string,
  ) {
    this.revising = new Revising(store, dataset);
    this.next = store.items.nextPosition(dataset.id);
  }

  private noteChanged({ id, revision }: StoredItem): void {
    const name = this.store.items.revision(this.dataset.id, id, revision)?.name ?? 'the source';
    this.objections.push(`${id} has changed since, by ${name}`);
  }

  private bringBack(before: StoredItem, { positionBefore: wanted }: Revision): void {
    const isFree = wanted !== null && !this.store.items.isTaken(this.dataset.id, wanted);
    const position = isFree ? wanted : this.next;
    this.next = Math.max(this.next, position + 1);
    this.moves.push({ before, item: itemOf(before), position, anew: true });
  }

  /** Only the fields that the change touched go back. */
  private revert(now: Item, written: Item, old: Item, row: StoredItem): void {
    const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
    if (old.check && same(now.check, written.check))
      this.revising.set(withSourceKey({ ...now, check: old.check }, now));
    const { fields, clashes } = mergeFields(fieldsOf(written), fieldsOf(old), fieldsOf(now), labelAt.bind(null, now));
    if (clashes.length) this.noteChanged(row);
    this.mergers.push(() => this.revising.edit(now.id, editBetween(fieldsOf(now), fields)));
  }

  private reverse(written: Revision): void {
    const { items } = this.store;
    const row = items.find(this.dataset.id, written.item) as StoredItem;
    const old = written.replaces === null ? undefined : items.revision(this.dataset.id, row.id, written.replaces);
    if (row.position === null) {
      // A revision that changes nothing is one that took its item out.
      if (old?.data === written.data) this.bringBack(row, written);
    } else if (!old) {
      if (row.data !== written.data) this.noteChanged(row);
      this.moves.push({ before: row, item: itemOf(row), position: null, anew: true });
    } else if (row.data === written.data) this.revising.set(itemOf(old));
    else this.revert(itemOf(row), itemOf(written), itemOf(old), row);
  }

  updates(): ItemUpdate[] {
    for (const written of this.store.items.writtenBy(this.change)) this.reverse(written);
    // Last, as these also bring linked items into line.
    for (const merge of this.mergers) merge();
    const updates = [...this.revising.updates(), ...this.moves];
    for (const { before, item, position } of updates) {
      if (before?.position === null) continue;
      const others = this.store.reviews
        .decidersSince(this.dataset.id, item.id, this.change)
        .filter((name) => personKey(name) !== personKey(this.name));
      if (others.length && (position === null || reviewedHash(item) !== reviewedHash(itemOf(before as StoredItem))))
        this.objections.push(`${item.id} has been reviewed since, by ${some(others)}`);
    }
    return updates;
  }
}

function object(verb: 'Undo' | 'Redo', { summary }: Change, objections: string[]): never {
  const why = `${some(objections, 3)}.`;
  const [skip, skipFlag] =
    verb === 'Undo' ? [[{ label: 'Pass over it', input: { skip: true } }], ', or --skip to pass over it'] : [[], ''];
  throw new AppError('input', `“${summary}” was left as it is: ${why} Give --force to go ahead${skipFlag}.`, {
    title: `${verb} “${summary}”?`,
    text: `That would take back other work too: ${why}`,
    answers: [{ label: `${verb} anyway`, input: { force: true } }, ...skip],
  });
}

/** Saves a reversal, with all else that `gesture` took away or recorded. Returns the first item that it touched. */
function save(store: Store, dataset: Dataset, gesture: Change, updates: ItemUpdate[], by: Change, undoes: boolean) {
  const { db, datasets, items, changes } = store;
  const { findings = [], media = [] } = changes.removedBy(gesture);
  items.save(dataset.id, updates, by);
  // One that has been added again meanwhile is left as it is.
  const absent = media.filter(({ name }) => !datasets.mediaNamed(dataset.id, name));
  for (const { name, rows } of undoes ? media : []) {
    const path = datasets.mediaNamed(dataset.id, name)?.path;
    if (path !== undefined && path !== rows.media?.[0]?.path)
      throw new AppError('input', `"${dataset.name}" now has another file named ${name}. Remove that one first.`);
  }
  if (undoes) for (const medium of absent) putBackMedium(db, medium);
  else if (media.length) {
    const used = media.find(({ name }) => items.onMedium(dataset.id, name).length > 0);
    if (used) throw new AppError('input', `${used.name} has been given questions since. Remove it on the Make tab.`);
    changes.keepRemoved(gesture, { media: media.map(({ name }) => takeOutMedium(db, dataset.id, name)) });
  }
  const present = updates.filter(({ position }) => position !== null);
  const lost = present.find(({ item }) => !datasets.mediaNamed(dataset.id, item.media.name))?.item;
  if (lost)
    throw new AppError('input', `${lost.media.name} has been removed, so ${lost.id} cannot return. Add it first.`);
  if (findings.length) {
    const texts = new Set(findings.map((finding) => JSON.stringify(finding)));
    const others = datasets.findings(dataset.id).filter((finding) => !texts.has(JSON.stringify(finding)));
    datasets.setFindings(dataset.id, undoes ? [...others, ...findings] : others);
  }
  const reviewed = store.reviews.itemsOf(gesture);
  items.restate(dataset.id, reviewed);
  return present[0]?.item.id ?? reviewed[0] ?? null;
}

interface UndoOptions {
  /** Left out: the person's last gesture. */
  change?: number;
  /** Takes back other people's work too. */
  force?: boolean;
  /** Undoes nothing, and lets the next undo go to the gesture before. */
  skip?: boolean;
}

export function undoChange(store: Store, dataset: Dataset, author: Author, options: UndoOptions = {}): Undone {
  return store.db.write(() => {
    const id = options.change ?? store.changes.nextUndo(dataset.id, author.name)?.id;
    if (id === undefined) throw new AppError('input', `${author.name} has nothing to undo in "${dataset.name}".`);
    const found = store.changes.undoable(dataset.id, id);
    if (!found) throw new AppError('input', 'That is already undone, or cannot be.');
    const { owner, ...gesture } = found;
    if (options.skip) {
      store.changes.makeFinal(gesture);
      return { ...gesture, item: null, skipped: true };
    }
    const reversal = new Reversal(store, dataset, gesture, author.name);
    if (owner !== null && personKey(owner) !== personKey(author.name))
      reversal.objections.push(`it was made by ${owner}`);
    const updates = reversal.updates();
    if (reversal.objections.length && !options.force) object('Undo', gesture, reversal.objections);
    const undo = store.reviews.begin(dataset.id, author, `Undid: ${gesture.summary}`, gesture.id);
    return { ...gesture, item: save(store, dataset, gesture, updates, undo, true) };
  });
}

export function redoChange(store: Store, dataset: Dataset, author: Author, force = false): Undone {
  return store.db.write(() => {
    const found = store.changes.nextRedo(dataset.id, author.name);
    if (!found) throw new AppError('input', `${author.name} has nothing to redo in "${dataset.name}".`);
    const { undo, ...gesture } = found;
    const reversal = new Reversal(store, dataset, { id: undo }, author.name);
    const updates = reversal.updates();
    if (reversal.objections.length && !force) object('Redo', gesture, reversal.objections);
    const redo = store.reviews.begin(dataset.id, author, `Redid: ${gesture.summary}`, undo);
    store.changes.setUndone(gesture.id, false);
    return { ...gesture, item: save(store, dataset, gesture, updates, redo, false) };
  });
}
