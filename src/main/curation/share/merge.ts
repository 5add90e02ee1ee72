// Merges reviewers' files. Merging one again adds nothing, and nobody's work is overwritten: where two people differ,
// the item is marked as disputed or flagged for someone to settle.
import { basename } from 'node:path';

import { FIELD_TITLES, type FieldName, fieldText, type ItemEdit } from '../../../shared/curation/edit';
import { type Author, type MergeReport, type Review, standingDecisions } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { askedOf, optionText } from '../../../shared/items';
import { some } from '../../../shared/text';
import type { Dataset } from '../../store/datasets';
import { itemOf } from '../../store/items';
import { reviewBasis } from '../../store/reviews';
import type { Store } from '../../store/store';
import { saveReviews } from '../decide';
import { applyEdit } from '../edit/apply';
import { formatOf } from '../edit/formats';
import { Revising } from '../edit/save';
import { type ReviewFile, type ReviewLine, readReviewFile } from './file';
import { locateItems } from './locate';

const person = (name: string): Author => ({ kind: 'person', name });

function clashNote(edit: ItemEdit): string {
  const changes = Object.entries(edit).map(
    ([name, value]) => `${FIELD_TITLES[name as FieldName]}: ${fieldText(value)}`,
  );
  return `Edited it in their own copy, to ${changes.join('; ')}`;
}

class Merge {
  readonly revising: Revising;
  readonly added: Review[] = [];
  private readonly reviews: Map<string, Review[]>;

  constructor(
    private readonly store: Store,
    private readonly dataset: Dataset,
  ) {
    this.revising = new Revising(store, dataset);
    this.reviews = store.reviews.all(dataset.id);
  }

  /** False if the workspace has it already. A table's row has no time, and is new if it differs from the reviewer's last. */
  private add({ item, reviewer, decision, answer, note = '', settles = false, version, at }: ReviewLine): boolean {
    const basis = version ?? reviewBasis(this.revising.current(item));
    const review = {
      item,
      author: person(reviewer),
      decision: decision ?? null,
      answer: answer ?? null,
      note,
      settles,
      basis,
      at: at ?? Date.now(),
    };
    const all = this.reviews.get(item) ?? [];
    const own = all.filter((other) => other.author.name === reviewer && !other.decision === !decision);
    const rivals = at === undefined ? own.slice(-1) : own.filter((other) => other.at === at);
    if (
      rivals.some(
        (other) => other.decision === review.decision && other.answer === review.answer && other.note === note,
      )
    )
      return false;
    this.reviews.set(
      item,
      [...all, review].sort((a, b) => a.at - b.at),
    );
    this.added.push(review);
    return true;
  }

  /** An edit is taken where nobody here has changed the item, or accepted it as it is. False if it clashes. */
  private take(line: ReviewLine, edit: ItemEdit): boolean {
    const item = this.revising.current(line.item);
    const basis = reviewBasis(item);
    const isKnown = () =>
      this.store.items
        .revisions(this.dataset.id, item.id)
        .some((own) => !own.undone && reviewBasis(itemOf(own)) === line.version);
    const keepsBasis = line.from === line.version;
    if (!keepsBasis && (basis === line.version || isKnown())) return true;
    const reviews = this.reviews.get(item.id) ?? [];
    // It clashed in an earlier merge, and what was made of that stands.
    if (reviews.some(({ note }) => note === clashNote(edit))) return true;
    const upheld = standingDecisions(reviews, basis).some(
      ({ author, decision }) => decision === 'accept' && author.name !== line.reviewer,
    );
    const fits = basis === line.from && (keepsBasis || !upheld);
    if (fits) this.revising.put(applyEdit(formatOf(this.dataset), item, edit));
    return fits || keepsBasis;
  }

  /** Takes the edits that fit, and returns those that clash. Edits come first, as one can change other items too. */
  edits(lines: ReviewFile['lines'], warnings: string[]): ReviewLine[] {
    return lines.filter((line) => {
      try {
        return line.edit && !this.take(line, line.edit);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        warnings.push(`${line.place}: the edit was left out. ${error.message}`);
        return false;
      }
    });
  }

  /** One reviewer's lines on one item, oldest first. Wanting another version than the one here counts as a flag. */
  decisions(lines: ReviewLine[], clashing: Set<ReviewLine>): void {
    const { item: id, reviewer } = lines[0] as ReviewLine;
    const item = this.revising.current(id);
    const fresh = lines.filter((line) => {
      // A table names an option by its label.
      const text = line.version ? null : optionText(askedOf(item), line.answer?.toUpperCase() ?? null);
      const answered = line.answer && this.add({ ...line, answer: text ?? line.answer, decision: undefined });
      return (line.decision && this.add({ ...line, answer: undefined })) || answered;
    });
    const last = lines.findLast(({ decision }) => decision);
    const clash = lines.find((line) => clashing.has(line));
    const acceptsAnother =
      last?.decision === 'accept' && fresh.includes(last) && (last.version ?? reviewBasis(item)) !== reviewBasis(item);
    if (!clash && !acceptsAnother) return;
    const note = clash?.edit ? clashNote(clash.edit) : 'Accepted another version of it in their own copy.';
    this.add({ item: id, reviewer, decision: 'flag', note, at: Math.max(clash?.at ?? 0, last?.at ?? 0) || undefined });
  }
}

function mergeFile(
  store: Store,
  dataset: Dataset,
  name: string,
  { lines, faults }: ReviewFile,
  report: MergeReport,
): void {
  const merge = new Merge(store, dataset);
  const ids = locateItems(store, dataset, lines);
  const known = lines.flatMap((line) => (ids.has(line.item) ? { ...line, item: ids.get(line.item) as string } : []));
  const unknown = [...new Set(lines.map(({ item }) => item))].filter((item) => !ids.has(item));
  if (known.length === 0)
    throw new AppError(
      'input',
      `${name} reviews no item of "${dataset.name}" (it names ${some(unknown, 3)}). Merge it into the dataset that it came from.`,
    );
  for (const fault of faults) report.warnings.push(fault);
  if (unknown.length)
    report.warnings.push(
      `${name}: "${dataset.name}" has no item ${some(unknown)}, or has another question there, so those lines were left out.`,
    );
  const clashing = new Set(merge.edits(known, report.warnings));
  for (const own of Map.groupBy(known, ({ item, reviewer }) => `${item}\0${reviewer}`).values())
    merge.decisions(own, clashing);
  const updates = merge.revising.updates();
  if (updates.length + merge.added.length === 0) return;
  const editors = known.filter(({ edit }) => edit);
  const names = new Set((editors.length ? editors : known).map(({ reviewer }) => reviewer));
  const change = store.reviews.begin(dataset.id, person([...names].join(', ')), `Merged ${basename(name)}`);
  merge.revising.save(change, updates);
  saveReviews(store, dataset, change, merge.added);
  report.reviews += merge.added.length;
  report.edits += updates.length;
}

/** All of the files or none. Each is one step of undo. */
export async function mergeReviews(store: Store, dataset: Dataset, paths: string[]): Promise<MergeReport> {
  const files = await Promise.all(paths.map(readReviewFile));
  return store.db.write(() => {
    const report: MergeReport = { reviews: 0, edits: 0, disputed: 0, warnings: [] };
    for (const [index, file] of files.entries()) mergeFile(store, dataset, paths[index] as string, file, report);
    return { ...report, disputed: store.items.counts(dataset.id, 'state').get('disputed') ?? 0 };
  });
}
