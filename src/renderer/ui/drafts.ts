// Keeps what is typed into any form in the workspace, under the person's name, until it is saved or discarded.
import { useCallback } from 'react';
import { create } from 'zustand';
import type { StoredDraft } from '../../shared/drafts';
import { call } from '../api/transport';

/** Preferences belong to the workspace, and so to no person. */
const SHARED = '';
const NAME = 'name';

type DraftAddress = Omit<StoredDraft, 'value'> & { person: string };
const idOf = ({ person, dataset, key }: DraftAddress): string => JSON.stringify([person, dataset, key]);

/** `name` is the one that votes, edits and reviews are saved under. It is empty until it has been given. */
export const usePerson = create(() => ({ name: '' }));
const useValues = create<Record<string, unknown>>(() => ({}));

const unsent = new Map<string, DraftAddress>();
let isSending = false;

function send(id: string, address: DraftAddress): Promise<unknown> {
  unsent.delete(id);
  // In a read-only or damaged workspace, a draft lasts as long as the page.
  return call('drafts.set', { ...address, value: useValues.getState()[id] }).catch(() => undefined);
}

function store(address: DraftAddress, value: unknown): void {
  useValues.setState({ [idOf(address)]: value });
  unsent.set(idOf(address), address);
  if (isSending) return;
  isSending = true;
  // One write at a time, so that fast typing queues none, and the last one wins.
  void (async () => {
    for (const [id, address] of unsent) await send(id, address);
    isSending = false;
  })();
}

addEventListener('pagehide', () => {
  for (const [id, address] of unsent) void send(id, address);
});

async function load(person: string): Promise<void> {
  const drafts = await call('drafts.list', { person }).catch(() => []);
  useValues.setState(Object.fromEntries(drafts.map(({ value, ...place }) => [idOf({ ...place, person }), value])));
}

export const preference = <T>(key: string): T | undefined =>
  useValues.getState()[idOf({ person: SHARED, key })] as T | undefined;
export const setPreference = (key: string, value: unknown): void => store({ person: SHARED, key }, value);

/** Before the first screen, and again after a restore. A tab keeps its own person, so that two can share a browser. */
export async function loadDrafts(): Promise<void> {
  useValues.setState({}, true);
  await load(SHARED);
  const name = sessionStorage.getItem(NAME) ?? preference<string>(NAME) ?? '';
  if (name) await load(name);
  usePerson.setState({ name });
}

/** For a pack, which is one person's. */
export async function loadDraftsOf(name: string): Promise<void> {
  await load(name);
  usePerson.setState({ name });
}

export async function setPerson(name: string): Promise<void> {
  await loadDraftsOf(name);
  sessionStorage.setItem(NAME, name);
  setPreference(NAME, name);
}

type SetDraft<T> = (value: T | ((now: T) => T)) => void;

/**
 * Like `useState`, but the value outlasts a reload, another selection and a restart, until `discard` is called: do that once
 * it has been saved. `key` names the form and what it is about, as in `review/${item.id}`. The value must be plain JSON, and
 * never a secret. `current` gives it as it is now, for an action that may run before the next render.
 */
export function useDraft<T>(
  key: string,
  initial: T,
  dataset?: string,
): [value: T, set: SetDraft<T>, discard: () => void, current: () => T] {
  const { name: person } = usePerson();
  const address = { person, key: `draft/${key}`, dataset };
  const id = idOf(address);
  const stored = useValues((values) => values[id]) as T | undefined;
  const current = () => (useValues.getState()[id] as T | undefined) ?? initial;
  const set: SetDraft<T> = (value) =>
    store(address, typeof value === 'function' ? (value as (now: T) => T)(current()) : value);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `id` stands for the whole place.
  const discard = useCallback(() => useValues.getState()[id] !== undefined && store(address, undefined), [id]);
  return [stored ?? initial, set, discard, current];
}
