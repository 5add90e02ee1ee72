// What a dataset holds. It is cached, so that listing datasets need not read their items.
import { askedMedia, type Item } from '../../shared/items';
import { setsOf } from '../datasets/sets';
import type { Store } from '../store/store';
import { derived } from '../workspace/derived';

function contentsOf(list: Item[]) {
  return {
    items: list.length,
    tasks: [...Map.groupBy(list, (item) => item.task)].map(([task, items]) => ({ task, items: items.length })),
    groups: [...new Set(list.flatMap((item) => item.groups))].sort(),
    sets: setsOf(list).size,
    mediaNames: [...new Set(list.flatMap(askedMedia).map(({ name }) => name))],
    hasVideo: list.some((item) => askedMedia(item).some(({ kind }) => kind === 'video')),
    hasWindows: list.some(({ media }) => media.end !== undefined),
  };
}

export const datasetContents = (store: Store, id: number, revision: number) =>
  derived(store, `dataset-${id}`, revision, () => contentsOf(store.datasets.items(id).list));
