import type { Fault, Validation } from '../../../shared/curation/findings';
import type { Review } from '../../../shared/curation/review';
import type { Item } from '../../../shared/items';
import type { Services } from '../../eval/services';
import type { Dataset } from '../../store/datasets';
import { itemOf } from '../../store/items';
import type { Store } from '../../store/store';
import { type ReviewRules, rulesOf } from '../benchmark';
import { matchesKey } from '../decide';
import { balanceFaults } from './balance';
import { warning } from './fault';
import { itemFaults } from './item-rules';
import { mediaFaults } from './media-rules';
import { pairFaults } from './pair-rules';

export interface ValidateOptions {
  /** These, among themselves. Left out: every item that has not been rejected. */
  items?: Item[];
  /** For before a run: no file is opened but the headers of videos that an item gives a time in. */
  quick?: boolean;
}

/** Import findings that are worked out afresh from the items as they are now. */
const RECHECKED = new Set(['answer-not-in-options', 'missing-answer', 'missing-check']);

export function keptItems(store: Store, dataset: Dataset): Item[] {
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  return store.datasets.items(dataset.id).list.filter((item) => !rejected.has(item.id));
}

/** What the last import found that no item can show, such as a row that could not be read. */
function sourceFaults(store: Store, dataset: Dataset, isChecked: (id: string) => boolean): Fault[] {
  const accepted = store.items.idsIn(dataset.id, 'accepted');
  return store.datasets.findings(dataset.id).filter(({ item, rule }) => {
    if (item === null) return true;
    return isChecked(item) && !RECHECKED.has(rule) && !(rule === 'source-changed' && accepted.has(item));
  });
}

export function textFaults(items: Item[], rules: ReviewRules): Fault[] {
  return [...items.flatMap((item) => itemFaults(item, rules)), ...pairFaults(items), ...balanceFaults(items)];
}

/** By a dataset's list of items, which is a new list after each edit. */
const checked = new WeakMap<Item[], { kept: Item[]; faults: Fault[] }>();

/** Screens ask again after every decision, and most decisions change nothing here. */
function keptTextFaults(list: Item[], kept: Item[], rules: ReviewRules): Fault[] {
  const known = checked.get(list);
  if (known?.kept.length === kept.length && known.kept.every((item, index) => item === kept[index]))
    return known.faults;
  const faults = textFaults(kept, rules);
  checked.set(list, { kept, faults });
  return faults;
}

/** A miss that nobody has ruled on since: a decision made with the key in view answers it. */
function blindFaults(dataset: Dataset, item: Item, reviews: Review[]): Fault[] {
  const unanswered = reviews.slice(reviews.findLastIndex((review) => review.decision === 'accept') + 1);
  return unanswered
    .filter(({ answer }) => answer !== null && matchesKey(dataset, item, answer) === false)
    .map(({ author, answer }) =>
      warning(item, 'blind-answer-differs', `Without the key, ${author.name} answered "${answer}". Check the key.`),
    );
}

/** One item's faults, and those that it causes in others. Only its medium and its conflicting set are read. */
export async function checkItem(services: Services, dataset: Dataset, item: Item): Promise<Fault[]> {
  const { store } = services;
  const rules = rulesOf(dataset);
  const rows = store.items.around(dataset.id, item);
  const rejected = new Set(rows.filter(({ state }) => state === 'rejected').map(({ id }) => id));
  const peers = rows.flatMap((row) => (row.id === item.id ? item : row.state === 'rejected' ? [] : itemOf(row)));
  return [
    ...store.datasets
      .findings(dataset.id)
      .filter((finding) => finding.item === item.id && !RECHECKED.has(finding.rule)),
    ...(await mediaFaults(services, dataset.id, [item], false)),
    ...itemFaults(item, rules),
    ...(rules.faults?.([item], rows.map(itemOf), (id) => rejected.has(id)) ?? []),
    ...pairFaults(peers).filter((fault) => fault.item === item.id || fault.other === item.id),
  ];
}

/** Findings about the whole set come first, then each item's, in the items' order. */
export async function validate(
  services: Services,
  dataset: Dataset,
  options: ValidateOptions = {},
): Promise<Validation> {
  const { store } = services;
  const items = options.items ?? keptItems(store, dataset);
  const { list } = store.datasets.items(dataset.id);
  const rules = rulesOf(dataset);
  const reviews = store.reviews.all(dataset.id);
  const ids = new Set(items.map(({ id }) => id));
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  const findings = [
    ...sourceFaults(store, dataset, (id) => ids.has(id)),
    ...items
      .filter(({ id }) => rejected.has(id))
      .map((item) => warning(item, 'rejected-item', 'It was rejected in review.')),
    ...(await mediaFaults(services, dataset.id, items, options.quick ?? false)),
    ...(options.items ? textFaults(items, rules) : keptTextFaults(list, items, rules)),
    ...(rules.faults?.(items, list, (id) => rejected.has(id)) ?? []),
    ...items.flatMap((item) => blindFaults(dataset, item, reviews.get(item.id) ?? [])),
  ];
  const byItem = Map.groupBy(findings, (finding) => finding.item);
  return { items: items.length, findings: [null, ...ids].flatMap((id) => byItem.get(id) ?? []) };
}
