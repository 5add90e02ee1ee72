// Reads from the core, cached and refreshed when it announces a change.
import { keepPreviousData, type Query, QueryClient, useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import type { Input, Method } from '../../shared/api';
import { call, onEvent } from './transport';

export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always', gcTime: 60_000 } },
});

export function apiQuery<M extends Method>(method: M, input: Input<M>) {
  return { queryKey: [method, input], queryFn: () => call(method, input) };
}

/** With `keep`, the last answer stays on screen while the next one loads. */
export function useApi<M extends Method>(method: M, input: Input<M>, { keep = false, enabled = true } = {}) {
  return useQuery({ ...apiQuery(method, input), enabled, placeholderData: keep ? keepPreviousData : undefined });
}

/** How far along each piece of work outside a run is, from 0 to 1. */
export const useProgress = create<Record<string, number>>(() => ({}));

const REFRESH_GAP_MS = 250;

export function followChanges(): void {
  const waiting = new Set<unknown>();
  let everything = false;
  let refreshing = false;
  // One refresh at a time, so that a fast run can never queue up more reads than the core can answer.
  const refresh = async () => {
    refreshing = true;
    while (waiting.size) {
      const stale = new Set(waiting);
      const isRestored = everything;
      waiting.clear();
      everything = false;
      const predicate = ({ queryKey }: Query) => isRestored || stale.has(queryKey[0]);
      // Opening a video can take long, so that is neither cancelled nor waited for.
      if (stale.delete('media.video'))
        void queryClient.invalidateQueries({ queryKey: ['media.video'] }, { cancelRefetch: false });
      await queryClient.cancelQueries({ predicate });
      await queryClient.invalidateQueries({ predicate });
      await new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
    }
    refreshing = false;
  };
  onEvent((event) => {
    if (event.type === 'progress') return useProgress.setState({ [event.work]: event.share });
    for (const method of event.stale ?? []) waiting.add(method);
    everything ||= event.topics.includes('workspace');
    if (!refreshing) void refresh();
  });
}
