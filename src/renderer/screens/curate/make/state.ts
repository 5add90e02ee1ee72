// What the Make tab remembers between its panels.
import { create } from 'zustand';
import type { MediumDetail } from '../../../../shared/curation/make-api';

import { queryClient } from '../../../api/queries';
import { useDraft } from '../../../ui/drafts';

export interface PanelProps {
  dataset: string;
  medium: MediumDetail;
}

/** The time of the frame on screen. It is a store, so that playing redraws only what shows it. */
export const usePlayhead = create(() => ({ time: 0 }));
export const movePlayhead = (time: number): void => usePlayhead.setState({ time });
export const playhead = (): number => usePlayhead.getState().time;

/** For each field that has been typed in: its value, and what was saved there when the typing began. */
type Typed<T> = { [K in keyof T]?: { value?: T[K]; was?: T[K] } };

/** A form's draft. Only the fields that were typed in are kept, so that what others save in the rest shows through. */
export function useFields<T extends object>(key: string, saved: T, dataset?: string) {
  const [typed, setTyped, discard, current] = useDraft<Typed<T>>(`make/${key}`, {}, dataset);
  const names = Object.keys(typed) as (keyof T)[];
  const valuesOf = (typed: Typed<T>): T => ({
    ...saved,
    ...Object.fromEntries((Object.keys(typed) as (keyof T)[]).map((name) => [name, typed[name]?.value])),
  });
  const draft = valuesOf(typed);
  const change = (changes: Partial<T>) =>
    setTyped((before) => {
      const after = { ...before };
      for (const name of Object.keys(changes) as (keyof T)[])
        after[name] = { was: saved[name], ...before[name], value: changes[name] };
      return after;
    });
  const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
  const changed = names.filter((name) => differs(draft[name], saved[name]));
  return {
    draft,
    change,
    current: () => valuesOf(current()),
    /** The `value` and `onChange` of one field. */
    field: <K extends keyof T>(name: K) => ({
      value: draft[name],
      onChange: (value: T[K]) => change({ [name]: value } as unknown as Partial<T>),
    }),
    isChanged: changed.length > 0,
    /** What someone else has saved in the typed fields since. */
    clashes: changed.filter((name) => differs(typed[name]?.was, saved[name])).map((name) => String(saved[name] ?? '')),
    discard,
  };
}

export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
export const orNothing = (text: string): string | undefined => text.trim() || undefined;

/** Goes on once the write is on disk and on screen, so that a form never flashes what it held before. */
export async function saveThen(write: Promise<unknown>, then: () => void): Promise<void> {
  await write;
  await queryClient.refetchQueries({ queryKey: ['make.medium'], type: 'active' });
  then();
}
