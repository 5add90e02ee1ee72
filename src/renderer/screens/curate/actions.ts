import { create } from 'zustand';
import type { Input, Outputs } from '../../../shared/api';
import type { Saved } from '../../../shared/curation/api';
import { isChanged, type MergeReport, mergeText } from '../../../shared/curation/review';
import { call, Declined } from '../../api/transport';
import { usePerson } from '../../ui/drafts';
import { toast } from '../../ui/toasts';

type Write = `curation.${'edit' | 'restore' | 'decide' | 'answer' | 'undo' | 'redo' | 'fix'}`;

/** `done` is set while a write waits for the person's name. */
export const useNameWanted = create<{ done?(): void }>(() => ({}));

async function personName(): Promise<string> {
  if (!usePerson.getState().name) await new Promise<void>((done) => useNameWanted.setState({ done }));
  useNameWanted.setState({ done: undefined });
  const { name } = usePerson.getState();
  if (!name) throw new Declined();
  return name;
}

let last: Promise<unknown> = Promise.resolve();

/** In the person's name, and in order: an edit that is saved as a button takes the focus comes before that button's decision. */
export function write<M extends Write>(method: M, input: Input<M>): Promise<Outputs[M]> {
  const done = last.then(async () => call(method, { ...input, reviewer: await personName() }));
  last = done.catch(() => undefined);
  return done;
}

/** For a gesture on many items, whose effect may be out of sight. */
export function announce(dataset: string, saved: Saved): void {
  if (saved) toast(`${saved.summary}.`, { undo: () => write('curation.undo', { dataset, change: saved.id }) });
  else toast('Nothing needed changing.');
}

export async function unmerge(dataset: string, change: number): Promise<void> {
  toast(`Undid: ${(await write('curation.undo', { dataset, change })).summary}.`);
}

export async function announceMerge(dataset: string, report: MergeReport): Promise<void> {
  const [made] = isChanged(report) ? await call('merge.list', { dataset }) : [];
  toast(mergeText(report), { undo: made && (() => unmerge(dataset, made.change)) });
}
