import type { Handlers } from './types';

export const draftHandlers: Handlers<'drafts.' | 'people.'> = {
  'drafts.list': ({ person }, open) => open().store.drafts.of(person),
  'drafts.set': ({ person, key, dataset, value }, open) => {
    const { drafts, datasets } = open().store;
    drafts.set(person, key, dataset === undefined ? null : datasets.idOf(dataset), value);
  },
  'people.list': (_, open) => open().store.drafts.people(),
};
