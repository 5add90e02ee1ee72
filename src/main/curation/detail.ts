// One item as its reviewer sees it. The cost does not depend on the size of the dataset.

import type { Input } from '../../shared/api';
import { runLabel } from '../../shared/compare/measures';
import type { ItemReview, RunAnswer } from '../../shared/curation/api';
import { type HistoryEntry, isBy, type Review, standingDecisions, stateOf } from '../../shared/curation/review';
import { furtherMedia, type Item, type Question } from '../../shared/items';
import { mediaIdsOf } from '../datasets/media-ids';
import { benchmarkOf } from '../eval/benchmark';
import { answerText } from '../eval/dataset-views';
import type { Services } from '../eval/services';
import type { Dataset } from '../store/datasets';
import { reviewedHash } from '../store/item-hashes';
import { itemOf, type StoredItem } from '../store/items';

import type { Store } from '../store/store';
import { knowsKey } from './blind';
import { DONE, matchesKey } from './decide';
import { editableFields } from './edit/apply';
import { presentItem } from './items';
import { canRenew, staleStep } from './stale';

/** Newest first. */
function historyOf(
  store: Store,
  dataset: Dataset,
  row: StoredItem,
  shows: (review: Review) => boolean,
): HistoryEntry[] {
  const versions = store.items.revisions(dataset.id, row.id).map(
    (revision): HistoryEntry => ({
      at: revision.at,
      author: revision.kind
        ? { kind: revision.kind, name: revision.name as string }
        : { kind: 'source', name: dataset.source },
      summary: revision.summary ?? (revision.revision === 1 ? 'Imported' : 'Changed in the source'),
      note: '',
      undone: revision.undone === 1,
      version: { revision: revision.revision, item: itemOf(revision), current: revision.data === row.data },
    }),
  );
  const reviews = store.reviews
    .history(dataset.id, row.id)
    .filter(shows)
    .map(({ at, author, decision, answer, note, settles, undone, late }): HistoryEntry => {
      const answered = `Answered ${late ? 'when the key was known' : 'blind'}: ${answer}`;
      const summary = decision ? `${DONE[decision]}${settles ? ', to settle it' : ''}` : answered;
      return { at, author, summary, note, undone };
    });
  return [...versions, ...reviews].sort((a, b) => a.at - b.at).reverse();
}

function answersTo({ store, gradebook }: Services, dataset: Dataset, item: Item): RunAnswer[] {
  return store.runs.list(dataset.id).flatMap((run) => {
    const examined = gradebook.detail(run, item, run.reader);
    const stale = staleStep(store, run, item, examined);
    if (!examined && !stale) return [];
    const text = examined ? answerText(item, examined.score, examined.answer.reply?.text ?? examined.score.why) : '';
    const canAskAgain = stale !== null && canRenew(run, stale);
    const label = runLabel(run.name, dataset.name, undefined, run.settings.label);
    return { run: run.id, label, outcome: examined?.score.outcome ?? null, text, stale, canAskAgain };
  });
}

/** Built from what may be shown, so that no field added later can leak the key. */
function withoutKey({ id, task, media, groups, persona, check, ...item }: Item): Item {
  const { kind, question, options }: Question = check ?? item;
  return {
    id,
    task,
    media,
    moreMedia: furtherMedia(item),
    groups,
    persona,
    kind,
    question,
    options,
    key: null,
    source: { question, answer: '' },
    extra: {},
  };
}

/** The note of the person's last decision, if they have undone that. */
function undoneNote(store: Store, dataset: Dataset, id: string, name: string): string {
  const last = store.reviews.history(dataset.id, id).findLast((review) => review.decision && isBy(review, name));
  return last?.undone ? last.note : '';
}

/** In a blind pass, the key stays in the core until the reviewer has answered, and others' reviews always do. */
export function itemForReview(
  services: Services,
  dataset: Dataset,
  { item: id, blindFor: blind, reviewer = blind }: Input<'curation.item'>,
): ItemReview {
  const { store } = services;
  const row = presentItem(store, dataset, id);
  const item = itemOf(row);
  const shows = (review: Review) => blind === undefined || isBy(review, blind);
  const reviews = store.reviews.of(dataset.id, id).filter(shows);
  const itemHash = reviewedHash(item);
  const note = reviewer ? undoneNote(store, dataset, id, reviewer) : '';
  const always = {
    ...mediaIdsOf(store, dataset.id, item),
    revision: row.revision,
    state: stateOf(reviews, itemHash),
    note,
  };
  if (blind !== undefined && !knowsKey(store, dataset, blind, id))
    return { ...always, item: withoutKey(item), hidden: true, fields: [], opinions: [], answers: [], history: [] };
  const lastDecision = reviews.findLastIndex(({ decision, author }) => decision && author.kind === 'person');
  const standing = new Set(standingDecisions(reviews, itemHash));
  const opinions = reviews
    .filter(
      (review, at) =>
        standing.has(review) || review.answer !== null || (review.author.kind !== 'person' && at > lastDecision),
    )
    .map(({ author, decision, answer, note }) => ({
      author,
      decision,
      answer,
      note,
      matches: answer === null ? null : matchesKey(dataset, item, answer),
    }));
  return {
    ...{ item, ...always, hidden: false, opinions },
    fields: editableFields(benchmarkOf(dataset).edit, item),
    answers: answersTo(services, dataset, item),
    history: historyOf(store, dataset, row, shows),
  };
}
