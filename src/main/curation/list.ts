import type { CuratedDataset } from '../../shared/curation/api';
import { REVIEW_STATES } from '../../shared/curation/review';
import { benchmarkOf } from '../benchmarks/registry';
import type { Dataset } from '../store/datasets';
import type { Store } from '../store/store';

export function curatedDataset(store: Store, dataset: Dataset): CuratedDataset {
  const states = store.items.counts(dataset.id, 'state');
  return {
    name: dataset.name,
    benchmark: dataset.benchmark,
    benchmarkTitle: benchmarkOf(dataset).title,
    items: [...states.values()].reduce((sum, items) => sum + items, 0),
    states: Object.fromEntries(
      REVIEW_STATES.map((state) => [state, states.get(state) ?? 0]),
    ) as CuratedDataset['states'],
    tasks: [...store.items.counts(dataset.id, 'task').keys()],
    groups: [...store.items.counts(dataset.id, 'group').keys()].sort(),
    lastChange: store.reviews.undoable(dataset.id)?.summary ?? null,
  };
}
