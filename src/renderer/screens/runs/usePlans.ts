import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { RunRequest } from '../../../shared/requests';
import { call } from '../../api/transport';

/** A plan for each request. The last ones stay while the next load. */
export function usePlans(requests: RunRequest[]) {
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['runs.plan', requests],
    queryFn: () => Promise.all(requests.map((request) => call('runs.plan', request))),
    placeholderData: keepPreviousData,
  });
  return { plans: data, error, isCurrent: !isPlaceholderData };
}
