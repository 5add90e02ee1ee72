import { curatedDataset } from '../../curation/list';
import { validate } from '../../curation/validate/index';
import type { Changes, Handlers } from './types';

export const curationHandlers: Handlers<'curation.'> = {
  'curation.datasets': (_, open) => {
    const { store } = open();
    return store.datasets.list().map((dataset) => curatedDataset(store, dataset));
  },
  'curation.validate': ({ dataset }, open) => validate(open(), open().store.datasets.named(dataset)),
};

export const curationChanges: Changes = {};
