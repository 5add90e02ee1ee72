// What a provider's loopback batch service is made of. Its rules are written from the provider's documentation and SDK types.
import type { Incoming, Outgoing } from '../providers/dialect';

export type Ending = 'completed' | 'expired' | 'cancelled' | 'queue-full';

export interface Entry {
  id: string;
  /** Where the same request would go as a plain call. */
  path: string;
  body: object;
  /** Absent if it was not run. */
  outcome?: Outgoing;
}

export interface Batch {
  id: string;
  /** The key that made it. No other sees it. */
  owner: string;
  createdAt: number;
  entries: Entry[];
  /** What the submit said besides. */
  // biome-ignore lint/suspicious/noExplicitAny: each provider's own JSON.
  given: any;
  isCancelling?: boolean;
  ending?: Ending;
}

/** What one key can see and do. */
export interface Account {
  files: Map<string, Buffer>;
  /** Oldest first. */
  batches: Batch[];
  limits: { requests: number; bytes: number };
  create(entries: Entry[], given?: object): Batch;
  look(id: string): Batch | undefined;
}

export type Served = Outgoing | { lines: object[] };

export interface Service {
  limits: Account['limits'];
  keyOf(incoming: Incoming): string | undefined;
  /** The request that carries a batch's lines. */
  isUpload(path: string): boolean;
  /** Undefined for a path that is no part of the service. A broken rule is thrown. */
  serve(incoming: Incoming, account: Account): Promise<Served | undefined> | Served | undefined;
}

/** Less than any client asks for, so that it has to turn the page. */
const PAGE = 2;

/** Newest first, from the one after `after`. */
export function pageOf(batches: Batch[], after: string | null): { page: Batch[]; hasMore: boolean } {
  const newest = batches.toReversed();
  const start = newest.findIndex(({ id }) => id === after) + 1;
  return { page: newest.slice(start, start + PAGE), hasMore: start + PAGE < newest.length };
}

export const linesIn = (file: Buffer): unknown[] =>
  file
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const hasSucceeded = ({ outcome }: Entry): boolean => outcome !== undefined && (outcome.status ?? 200) === 200;
export const areDistinct = (ids: string[]): boolean => new Set(ids).size === ids.length;
