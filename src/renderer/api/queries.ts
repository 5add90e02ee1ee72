// Reads from the core, cached and refreshed when it announces a change.
import { keepPreviousData, type Query, QueryClient, useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import type { Input, Method, Topic } from '../../shared/api';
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

/** The methods whose answers each topic can change. */
const READERS: Record<Topic, RegExp> = {
  workspace: /./,
  backups: /^workspace\.(?:backups|info)$/,
  datasets: /^(?:datasets|runs|arena|gaze|quiz|compare|curation|make|merge|release|removed)\./,
  curation: /^(?:curation|make|merge|release)\./,
  arena: /^arena\./,
  runs: /^(?:runs|arena|quiz|compare|make|removed)\.|^gaze\.video$|^datasets\.(?:item|set|sets)$|^curation\.(?:item|stale|audit|findings)$/,
  models: /^models\.|^runs\.plan$|^curation\.planAudit$/,
};
const REFRESH_GAP_MS = 250;

export function followChanges(): void {
  const waiting = new Set<Topic>();
  let refreshing = false;
  // One refresh at a time, so that a fast run can never queue up more reads than the core can answer.
  const refresh = async () => {
    refreshing = true;
    while (waiting.size) {
      const topics = [...waiting];
      waiting.clear();
      const predicate = ({ queryKey }: Query) => topics.some((topic) => READERS[topic].test(String(queryKey[0])));
      if (topics.includes('datasets'))
        void queryClient.invalidateQueries({ queryKey: ['media.video'] }, { cancelRefetch: false });
      await queryClient.cancelQueries({ predicate });
      await queryClient.invalidateQueries({ predicate });
      await new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
    }
    refreshing = false;
  };
  onEvent((event) => {
    if (event.type === 'progress') return useProgress.setState({ [event.work]: event.share });
    for (const topic of event.topics) waiting.add(topic);
    if (!refreshing) void refresh();
  });
}
