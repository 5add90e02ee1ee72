// Calls that go through a provider's batch service.
import type { Reply, Usage } from './calls';
import { count, duration, some } from './text';

/** What became of one request. `transient` is sent again, `item` fails its item, and `fatal` stops the run. */
export type BatchResult =
  | { reply: Reply }
  | {
      error: string;
      failure: 'transient' | 'item' | 'fatal';
      /** What the failed request was billed. */
      usage?: Usage;
    };

/** What `--batch` would do for a run. */
export interface BatchOffer {
  /** The provider is known to have the service. Otherwise the server may only be tried. */
  isKnown: boolean;
  /** The run's models that would still get plain calls. */
  plain: string[];
  /** In dollars; null where a price is unknown. */
  saving: number | null;
}

export interface BatchInfo {
  /** The provider's id. Null until it has confirmed the submit. */
  id: string | null;
  model: string;
  requests: number;
  /** Of those requests, where the provider says. */
  finished: number | null;
  submittedAt: number;
  /** Its results have been fetched, and become calls when the run next goes on. */
  hasEnded: boolean;
  /** The run that submitted it, if that is another. */
  otherRun: string | null;
}

/** The batches that a run waits for. */
export interface Waiting {
  batches: BatchInfo[];
  isCancelling: boolean;
  /** Why the last look at them failed. */
  problem: string | null;
}

export const requestsOut = (runs: { waiting: Waiting | null }[]): number =>
  runs
    .flatMap(({ waiting }) => waiting?.batches ?? [])
    .reduce((sum, { hasEnded, requests }) => sum + (hasEnded ? 0 : requests), 0);

const timeText = (time: number): string =>
  new Date(time).toLocaleString('en-US', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

export function waitingText({ batches, isCancelling }: Waiting, now = Date.now()): string {
  const out = batches.filter(({ hasEnded }) => !hasEnded);
  const sum = (of: BatchInfo[], field: 'requests' | 'finished') =>
    of.reduce((total, batch) => total + (batch[field] ?? 0), 0);
  if (out.length === 0)
    return `The results of ${count(sum(batches, 'requests'), 'request')} have come back from the provider.`;
  const since = Math.min(...out.map(({ submittedAt }) => submittedAt));
  const models = [...new Set(out.map(({ model }) => `"${model}"`))].join(' and ');
  const others = [...new Set(out.flatMap(({ otherRun }) => (otherRun === null ? [] : `"${otherRun}"`)))];
  const [requests, finished] = [sum(out, 'requests'), sum(out, 'finished')];
  return [
    `${count(requests, 'request')} to ${models} ${requests === 1 ? 'is' : 'are'} ${isCancelling ? 'being cancelled' : 'waiting'} at the provider, in ${count(out.length, 'batch', 'batches')}, since ${timeText(since)} (${duration((now - since) / 1000)}).`,
    finished > 0 && `It has finished ${finished.toLocaleString('en-US')}.`,
    out.some(({ id }) => id === null) &&
      'It has yet to confirm a submit, which is sent again only if it never arrived.',
    others.length > 0 && `This run shares requests or a budget with ${some(others, 3)}, and waits for its batches.`,
  ]
    .filter(Boolean)
    .join(' ');
}
