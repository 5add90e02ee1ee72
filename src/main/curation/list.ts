import type { Input } from '../../shared/api';
import type { CuratedDataset, ReviewFilter, ReviewRow } from '../../shared/curation/api';
import { REVIEW_STATES, type ReviewState } from '../../shared/curation/review';
import { type Page, pageOf } from '../../shared/datasets';
import type { Item } from '../../shared/items';
import { clip } from '../../shared/text';
import { itemFilter } from '../datasets/filter';
import { benchmarkOf } from '../eval/benchmark';
import type { Services } from '../eval/services';
import type { Dataset } from '../store/datasets';
import { itemOf } from '../store/items';
import type { Store } from '../store/store';
import { rulesOf } from './benchmark';
import { faultsOf } from './findings';
import { presentItem } from './items';

const sum = (counts: Map<string, number>): number => [...counts.values()].reduce((all, next) => all + next, 0);

export function curatedDataset(store: Store, dataset: Dataset): CuratedDataset {
  const states = store.items.counts(dataset.id, 'state');
  return {
    name: dataset.name,
    benchmark: dataset.benchmark,
    benchmarkTitle: benchmarkOf(dataset).title,
    items: sum(states),
    states: Object.fromEntries(
      REVIEW_STATES.map((state) => [state, states.get(state) ?? 0]),
    ) as CuratedDataset['states'],
    tasks: [...store.items.counts(dataset.id, 'task').keys()],
    groups: [...store.items.counts(dataset.id, 'group').keys()].sort(),
    lastChange: store.changes.last(dataset.id)?.summary ?? null,
  };
}

/** The items that pass a filter, in order. A blind pass has no filter by state or rule, as those tell of others' reviews. */
export async function matchingItems(services: Services, dataset: Dataset, filter: ReviewFilter): Promise<Item[]> {
  const { store } = services;
  const { undecidedBy } = filter;
  const { state, rule } = undecidedBy ? ({} as ReviewFilter) : filter;
  const faulty = rule && new Set((await faultsOf(services, dataset, rule)).map(({ item }) => item));
  const inState = state && store.items.idsIn(dataset.id, state);
  const decided = undecidedBy ? store.reviews.decidedBy(dataset.id, undecidedBy) : undefined;
  const passes = itemFilter(filter);
  return store.datasets
    .items(dataset.id)
    .list.filter(
      (item) =>
        (!faulty || faulty.has(item.id)) &&
        (!inState || inState.has(item.id)) &&
        !decided?.has(item.id) &&
        passes(item),
    );
}

/** Leaves out a question that is a stock phrase, which would make a list's rows all alike. */
export function shortText(item: Item, dataset: Dataset): string {
  const { question, options, check } = item;
  const byOptions = rulesOf(dataset).asksByOptions?.(item);
  return clip(check?.question ?? (byOptions ? options.map(({ text }) => text).join(' / ') : question), 200);
}

function toRow(dataset: Dataset, item: Item, state: ReviewState): ReviewRow {
  return {
    id: item.id,
    task: item.task,
    question: shortText(item, dataset),
    media: item.media.name,
    groups: item.groups,
    state,
  };
}

/** With no filter but the state, only the page itself is read. */
export async function listForReview(services: Services, input: Input<'curation.items'>): Promise<Page<ReviewRow>> {
  const { items, datasets } = services.store;
  const { dataset: name, offset, limit, state, ...others } = input;
  const dataset = datasets.named(name);
  if (Object.values(others).some(Boolean)) {
    const matching = await matchingItems(services, dataset, input);
    const stateOf = ({ id }: Item) => (input.undecidedBy ? undefined : items.find(dataset.id, id)?.state);
    return pageOf(matching, input, (item) => toRow(dataset, item, stateOf(item) ?? 'unreviewed'));
  }
  const counts = items.counts(dataset.id, 'state');
  return {
    total: state ? (counts.get(state) ?? 0) : sum(counts),
    rows: items.page(dataset.id, state, offset, limit).map((row) => toRow(dataset, itemOf(row), row.state)),
  };
}

/** The item's place in the list, or the place that it would have if it passed the filter. */
export async function indexInList(services: Services, input: Input<'curation.index'>): Promise<number> {
  const { store } = services;
  const { dataset: name, item, state, ...others } = input;
  const dataset = store.datasets.named(name);
  const position = presentItem(store, dataset, item).position as number;
  if (!Object.values(others).some(Boolean)) return store.items.countBefore(dataset.id, state, position);
  const index = store.items.countBefore(dataset.id, undefined, position);
  const matching = new Set(await matchingItems(services, dataset, input));
  return store.datasets.items(dataset.id).list.filter((item, position) => position < index && matching.has(item))
    .length;
}
