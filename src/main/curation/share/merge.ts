// Merges reviewers' files. A preview is the same merge, rolled back.
import { basename } from 'node:path';
import { differences } from '../../../shared/curation/edit';
import type { FilePreview, ItemChange, MergePreview } from '../../../shared/curation/merge-api';
import { lastOfEach, type MergeReport, type Review, STATE_AFTER } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { personKey } from '../../../shared/people';
import { some } from '../../../shared/text';
import { readReturned } from '../../datasets/packs/returned';
import type { Dataset } from '../../store/datasets';
import { itemOf, type StoredItem } from '../../store/items';
import { MergeStore } from '../../store/merges';
import type { Store } from '../../store/store';
import { saveReviews } from '../decide';
import { shortText } from '../list';
import { tallied } from '../release/facts';
import { type ReviewFile, type ReviewLine, readReviewFile } from './file';
import { type Located, locateItems } from './locate';
import { Merge, person } from './merge-lines';
import { readReturnedReviews } from './pack';

/** Why each of the file's items that is not merged is not. */
function leftOutText(name: string, dataset: Dataset, named: string[], { ids, ambiguous }: Located): string[] {
  const doubtful = new Set(ambiguous);
  const unknown = named.filter((item) => !ids.has(item) && !doubtful.has(item));
  return [
    unknown.length > 0 &&
      `${name}: "${dataset.name}" has no item ${some(unknown)}, or has another question there, so those lines are left out.`,
    ambiguous.length > 0 &&
      `${name}: a release of "${dataset.name}" numbers ${some(ambiguous)} differently, so those lines are left out. Add the columns question and media, to say which items are meant.`,
  ].filter((text) => text !== false);
}

function saidOf(reviews: Review[]): string[] {
  const decisions = lastOfEach(reviews.filter(({ decision }) => decision));
  const answers = lastOfEach(reviews.filter(({ answer }) => answer !== null));
  return [
    ...answers.map(({ author }) => `${author.name} answered blind`),
    ...decisions.map(({ author, decision }) => `${author.name} ${decision && STATE_AFTER[decision]}`),
  ];
}

/** `before` are the rows of the items that the merge touched, as they were. */
function changesOf(store: Store, dataset: Dataset, before: StoredItem[], added: Review[], { ids }: Located) {
  const reviews = Map.groupBy(added, ({ item }) => item);
  const theirs = new Map([...ids].flatMap(([theirId, ours]) => (theirId === ours ? [] : [[ours, theirId] as const])));
  return before.map((was): ItemChange => {
    const now = store.items.find(dataset.id, was.id) as StoredItem;
    return {
      item: was.id,
      theirs: theirs.get(was.id),
      question: shortText(itemOf(was), dataset),
      said: saidOf(reviews.get(was.id) ?? []),
      edited: now.data === was.data ? [] : differences(itemOf(was), itemOf(now)).map(([title]) => title),
      before: was.state,
      after: now.state,
    };
  });
}

function mergeFile(store: Store, dataset: Dataset, path: string, file: ReviewFile, report: MergeReport): FilePreview {
  const spellings = new Map<string, string>();
  const lines = file.lines.map((line) => {
    const key = personKey(line.reviewer);
    if (!spellings.has(key)) spellings.set(key, store.reviews.spelling(dataset.id, line.reviewer));
    return { ...line, reviewer: spellings.get(key) as string };
  });
  const merge = new Merge(store, dataset);
  const located = locateItems(store, dataset, lines);
  const { ids, byIdAlone, ambiguous } = located;
  const known = lines.flatMap((line) => (ids.has(line.item) ? { ...line, item: ids.get(line.item) as string } : []));
  const named = [...new Set(lines.map(({ item }) => item))];
  const leftOut = leftOutText(path, dataset, named, located);
  if (known.length === 0)
    throw new AppError(
      'input',
      ambiguous.length
        ? leftOut.join(' ')
        : `${path} reviews no item of "${dataset.name}": the questions that it names (${some(named, 3)}) are not here. Merge it into the dataset that it came from.`,
    );
  for (const warning of [...file.faults, ...leftOut]) report.warnings.push(warning);
  const placeOf = ({ item, reviewer, at = 0 }: ReviewLine) => ({ item, author: person(reviewer), at });
  const { standing = [], undone = [] } = Object.groupBy(
    known.filter((line) => !store.reviews.isWithdrawn(dataset.id, placeOf(line))),
    (line) => (line.undone ? 'undone' : 'standing'),
  );
  const clashing = new Set(merge.edits(standing, report.warnings));
  for (const group of Map.groupBy(standing, ({ item, reviewer }) => `${item}\0${reviewer}`).values())
    merge.decisions(group, clashing);
  const updates = merge.revising.updates();
  const touched = new Set([
    ...[...merge.added, ...undone].map(({ item }) => item),
    ...updates.map(({ item }) => item.id),
  ]);
  const before = [...touched].map((id) => store.items.find(dataset.id, id) as StoredItem);
  const namesIn = (group: ReviewFile['lines']) => [...new Set(group.map(({ reviewer }) => reviewer))];
  if (touched.size) {
    const editors = known.filter(({ edit }) => edit);
    const author = person(namesIn(editors.length ? editors : known).join(', '));
    const change = store.reviews.begin(dataset.id, author, `Merged ${basename(path)}`);
    new MergeStore(store.db).add(change.id, basename(path));
    merge.revising.save(change, updates);
    saveReviews(store, dataset, change, merge.added);
    for (const line of undone) store.reviews.withdraw(dataset.id, change, placeOf(line));
    store.items.restate(dataset.id, new Set(undone.map(({ item }) => item)));
    if (undone.length) report.undone = (report.undone ?? 0) + undone.length;
    report.reviews += merge.added.length;
    report.edits += updates.length;
  }
  const { restated = [], others = [] } = Object.groupBy(
    changesOf(store, dataset, before, merge.added, located),
    (change) => (change.before === change.after ? 'others' : 'restated'),
  );
  return {
    path,
    reviewers: namesIn(lines),
    byContent: ids.size - byIdAlone.size,
    moved: [...ids].filter(([theirs, ours]) => theirs !== ours).length,
    byId: byIdAlone.size,
    leftOut: named.length - ids.size,
    changed: touched.size,
    changes: [...restated, ...others],
    become: tallied(restated.map(({ after }) => after)),
  };
}

/** Call it inside a transaction. */
function mergeAll(store: Store, dataset: Dataset, paths: string[], read: ReviewFile[]): MergePreview {
  const report: MergeReport = { reviews: 0, edits: 0, disputed: 0, warnings: [] };
  const files = read.map((file, index) => mergeFile(store, dataset, paths[index] as string, file, report));
  return { ...report, disputed: store.items.counts(dataset.id, 'state').get('disputed') ?? 0, files };
}

async function readFor(store: Store, dataset: Dataset, path: string): Promise<ReviewFile> {
  const returned = readReturned(store, path);
  return returned ? readReturnedReviews(store, dataset, returned) : readReviewFile(path);
}

/** All of the files or none. Each is one step of undo. */
export async function mergeReviews(store: Store, dataset: Dataset, paths: string[]): Promise<MergeReport> {
  const read = await Promise.all(paths.map((path) => readFor(store, dataset, path)));
  const { files, ...report } = store.db.write(() => mergeAll(store, dataset, paths, read));
  return report;
}

class RolledBack extends Error {
  constructor(readonly preview: MergePreview) {
    super('A preview keeps nothing.');
  }
}

export async function previewMerge(
  store: Store,
  dataset: Dataset,
  paths: string[],
  limit?: number,
): Promise<MergePreview> {
  const read = await Promise.all(paths.map((path) => readFor(store, dataset, path)));
  try {
    return store.db.write(() => {
      throw new RolledBack(mergeAll(store, dataset, paths, read));
    });
  } catch (error) {
    if (!(error instanceof RolledBack)) throw error;
    const files = error.preview.files.map((file) => ({ ...file, changes: file.changes.slice(0, limit) }));
    return { ...error.preview, files };
  }
}
