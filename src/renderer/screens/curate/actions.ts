import type { Input, Outputs } from '../../../shared/api';
import type { Saved } from '../../../shared/curation/api';
import { call } from '../../api/transport';
import { usePerson } from '../../ui/drafts';
import { toast } from '../../ui/toasts';

type Write = `curation.${'edit' | 'restore' | 'decide' | 'answer' | 'undo' | 'fix'}`;

let last: Promise<unknown> = Promise.resolve();

/** In the person's name, and in order: an edit that is saved as a button takes the focus comes before that button's decision. */
export function write<M extends Write>(method: M, input: Input<M>): Promise<Outputs[M]> {
  const done = last.then(() => call(method, { ...input, reviewer: usePerson.getState().name }));
  last = done.catch(() => undefined);
  return done;
}

/** For a gesture on many items, whose effect may be out of sight. */
export function announce(dataset: string, saved: Saved): void {
  if (saved) toast(`${saved.summary}.`, { undo: () => write('curation.undo', { dataset, change: saved.id }) });
  else toast('Nothing needed changing.');
}
