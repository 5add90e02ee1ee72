// What the Make tab remembers between its panels.
import { create } from 'zustand';
import type { MediumDetail } from '../../../../shared/curation/make-api';

import { queryClient } from '../../../api/queries';

export interface PanelProps {
  dataset: string;
  medium: MediumDetail;
}

/** The time of the frame on screen. It is a store, so that playing redraws only what shows it. */
export const usePlayhead = create(() => ({ time: 0 }));
export const movePlayhead = (time: number): void => usePlayhead.setState({ time });
export const playhead = (): number => usePlayhead.getState().time;

const useDrafts = create<Record<string, object | undefined>>(() => ({}));

/** What is typed into a form and not yet saved. It outlasts a look at another video or screen. */
export function useDraft<T extends object>(key: string, saved: T) {
  const typed = useDrafts((drafts) => drafts[key]) as T | undefined;
  const draft = typed ?? saved;
  const change = (changes: Partial<T>) =>
    useDrafts.setState((drafts) => ({ [key]: { ...(drafts[key] ?? saved), ...changes } }));
  return {
    draft,
    change,
    /** The `value` and `onChange` of one field. */
    field: <K extends keyof T>(name: K) => ({
      value: draft[name],
      onChange: (value: T[K]) => change({ [name]: value } as unknown as Partial<T>),
    }),
    isChanged: typed !== undefined,
    discard: () => useDrafts.setState({ [key]: undefined }),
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
