import { previewMerge } from '../../curation/share/merge';
import { MergeStore } from '../../store/merges';
import type { Handlers } from './types';

export const mergeHandlers: Handlers<'merge.'> = {
  'merge.preview': ({ dataset, paths, limit }, open) =>
    previewMerge(open().store, open().store.datasets.named(dataset), paths, limit),
  'merge.list': ({ dataset }, open) => new MergeStore(open().store.db).list(open().store.datasets.named(dataset).id),
};
