// Takes in the lines of one review file. Merging them again adds nothing, and nobody's work is overwritten: where two people differ,
// the item is marked as disputed or flagged for someone to settle.

import { FIELD_TITLES, type FieldName, fieldText, type ItemEdit } from '../../../shared/curation/edit';
import { type Author, type Review, standingDecisions } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { askedOf, optionText } from '../../../shared/items';
import { benchmarkOf } from '../../eval/benchmark';
import type { Dataset } from '../../store/datasets';
import { reviewedHash } from '../../store/item-hashes';
import { itemOf } from '../../store/items';
import type { Store } from '../../store/store';
import { applyEdit } from '../edit/apply';
import { Revising } from '../edit/save';
import type { ReviewFile, ReviewLine } from './file';

export const person = (name: string): Author => ({ kind: 'person', name });

function clashNote(edit: ItemEdit): string {
  const changes = Object.entries(edit).map(
    ([name, value]) => `${FIELD_TITLES[name as FieldName]}: ${fieldText(value)}`,
  );
  return `Edited it in their own copy, to ${changes.join('; ')}`;
}

export class Merge {
  readonly revising: Revising;
  readonly added: Review[] = [];
  private readonly reviews: Map<string, Review[]>;

  constructor(
    private readonly store: Store,
    private readonly dataset: Dataset,
  ) {
    this.revising = new Revising(store, dataset);
    this.reviews = store.reviews.all(dataset.id, { withLate: true });
  }

  /** False if the workspace has it already. A table's row has no time, and is new if it differs from the reviewer's last. */
  private add({
    item,
    reviewer,
    decision,
    answer,
    note = '',
    settles = false,
    version,
    at,
    inPack,
  }: ReviewLine): boolean {
    const itemHash = version ?? reviewedHash(this.revising.current(item));
    const review = {
      item,
      author: person(reviewer),
      decision: decision ?? null,
      answer: answer ?? null,
      note,
      settles,
      itemHash,
      at: at ?? Date.now(),
      inPack,
    };
    const all = this.reviews.get(item) ?? [];
    const reviews = all.filter((other) => other.author.name === reviewer && !other.decision === !decision);
    const rivals = at === undefined ? reviews.slice(-1) : reviews.filter((other) => other.at === at);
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
    const itemHash = reviewedHash(item);
    const isKnown = () =>
      this.store.items
        .revisions(this.dataset.id, item.id)
        .some((revision) => !revision.undone && reviewedHash(itemOf(revision)) === line.version);
    const keepsHash = line.from === line.version;
    if (!keepsHash && (itemHash === line.version || isKnown())) return true;
    const reviews = this.reviews.get(item.id) ?? [];
    // It clashed in an earlier merge, and what was made of that stands.
    if (reviews.some(({ note }) => note === clashNote(edit))) return true;
    const upheld = standingDecisions(reviews, itemHash).some(
      ({ author, decision }) => decision === 'accept' && author.name !== line.reviewer,
    );
    const fits = itemHash === line.from && (keepsHash || !upheld);
    if (fits) this.revising.put(applyEdit(benchmarkOf(this.dataset).edit, item, edit));
    return fits || keepsHash;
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
      last?.decision === 'accept' &&
      fresh.includes(last) &&
      (last.version ?? reviewedHash(item)) !== reviewedHash(item);
    if (!clash && !acceptsAnother) return;
    const note = clash?.edit ? clashNote(clash.edit) : 'Accepted another version of it in their own copy.';
    this.add({ item: id, reviewer, decision: 'flag', note, at: Math.max(clash?.at ?? 0, last?.at ?? 0) || undefined });
  }
}
