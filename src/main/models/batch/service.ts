// What each provider's batch service is made of.
import type { BatchResult } from '../../../shared/batches';
import type { JsonObject } from '../../formats/json';
import type { BatchHttp } from './http';
import type { BatchFile, Intent, RemoteBatch } from './types';

/** One line of a result file: what a plain call would have answered, or why the request was not run. */
export type ResultLine = { id: string } & ({ status: number; body: unknown } | { skipped: BatchResult });

export interface BatchService {
  limits: { requests: number; bytes: number };
  root(server: string): string;
  headers(key: string): Record<string, string>;
  endpoint(body: JsonObject): string;
  line(id: string, body: JsonObject, endpoint: string): object;
  /** Buys nothing. Gives the name of the uploaded requests, if they are uploaded, which `submit` takes as `input`. */
  prepare(http: BatchHttp, batch: BatchFile): Promise<string | undefined>;
  submit(http: BatchHttp, batch: BatchFile, input: string | undefined, commit: () => void): Promise<string>;
  find(http: BatchHttp, intent: Intent): Promise<{ id: string } | 'absent' | 'unsure'>;
  poll(http: BatchHttp, id: string): Promise<RemoteBatch>;
  result(line: JsonObject): ResultLine;
  cancelPath(id: string): string;
}

export const notRun = (why: string): BatchResult => ({ error: why, failure: 'transient' });

export const EXPIRED = notRun('The batch expired before the provider ran this request.');
export const CANCELLED = notRun('The batch was cancelled before the provider ran this request.');
export const NOT_RETURNED = notRun('The provider returned no result for this request of the batch.');

/** Room for a clock that drifts, and for a submit that was slow. */
const LIST_MARGIN_MS = 600_000;

/** By the server's clock, a time before which the batch cannot have been made. */
export function earliestCreation({ submittedAt }: Intent, headers: Headers): number {
  const ahead = Date.parse(headers.get('date') ?? '') - Date.now();
  return Number.isFinite(ahead) ? submittedAt + ahead - LIST_MARGIN_MS : 0;
}
