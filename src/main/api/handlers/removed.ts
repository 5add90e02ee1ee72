import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import type { Removed } from '../../../shared/workspace-api';
import { purge, removedThings } from '../../store/removed';
import type { Store } from '../../store/store';
import { forgetRemoved } from '../../workspace/derived';
import type { Handlers } from './types';

function removedThing({ db }: Store, { kind, id }: Pick<Removed, 'kind' | 'id'>): Removed {
  const found = removedThings(db).find((removed) => removed.kind === kind && removed.id === id);
  if (!found) throw new AppError('not-found', `There is no removed ${kind} ${id}. It has been restored or deleted.`);
  return found;
}

export const removedHandlers: Handlers<'removed.'> = {
  'removed.list': (_, open) => removedThings(open().store.db),
  'removed.restore': (input, open) => {
    const { store } = open();
    const { kind, id } = removedThing(store, input);
    return kind === 'run' ? store.runs.setRemoved(id, false) : store.datasets.restore(id);
  },
  'removed.purge': (input, open) => {
    const { store } = open();
    const thing = removedThing(store, input);
    const replies = thing.replies ? `, with ${count(thing.replies, 'saved reply', 'saved replies')},` : '';
    const text = `“${thing.name}” and all that belongs to it${replies} would be erased. This cannot be undone. Your own files and earlier backups stay as they are.`;
    if (!input.confirmed)
      throw new AppError('input', text, {
        title: `Delete this ${thing.kind} for good?`,
        text,
        answers: [{ label: 'Delete for good', input: { confirmed: true } }],
      });
    purge(store.db, thing);
    forgetRemoved(store);
  },
};
