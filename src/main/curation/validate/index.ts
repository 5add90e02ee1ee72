import type { Fault, Validation } from '../../../shared/curation/findings';
import type { Item } from '../../../shared/items';
import type { Services } from '../../benchmarks/services';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';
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

/** Findings about the whole set come first, then each item's, in the items' order. */
export async function validate(
  services: Services,
  dataset: Dataset,
  options: ValidateOptions = {},
): Promise<Validation> {
  const { store } = services;
  const items = options.items ?? keptItems(store, dataset);
  const places = new Map(items.map((item, place) => [item.id, place]));
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  const findings = [
    ...sourceFaults(store, dataset, (id) => places.has(id)),
    ...items
      .filter(({ id }) => rejected.has(id))
      .map((item) => warning(item, 'rejected-item', 'It was rejected in review.')),
    ...(await mediaFaults(services, dataset.id, items, options.quick ?? false)),
    ...items.flatMap(itemFaults),
    ...pairFaults(items),
    ...balanceFaults(items),
  ];
  const byItem = Map.groupBy(findings, (finding) => finding.item);
  return { items: items.length, findings: [null, ...places.keys()].flatMap((id) => byItem.get(id) ?? []) };
}
