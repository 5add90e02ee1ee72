// The one policy for waiting. Providers only say what kind of failure they met.
import { setTimeout as sleep } from 'node:timers/promises';
import { CallError, type Model, type ModelRequest, type RateLimiter } from './model';

export const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_ASKED_MS = 300_000;

export function waitBefore(retry: number, askedMs: number | undefined, firstMs = FIRST_WAIT_MS): number {
  if (askedMs !== undefined) return Math.min(askedMs, LONGEST_ASKED_MS);
  // Jitter keeps calls that failed together from coming back together.
  return Math.min(LONGEST_BACKOFF_MS, firstMs * 2 ** retry) * (0.75 + Math.random() / 2);
}

/** `retry-after-ms`, else `retry-after` as seconds or as a date. */
export function askedWait(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** Tries at most `maxRetries` more times. `halt` ends a wait, but not an attempt that is in flight. */
export async function withRetries<T>(
  attempt: (failures: number) => Promise<T>,
  maxRetries: number,
  halt: AbortSignal,
  rateLimiter?: RateLimiter,
): Promise<T> {
  for (let retry = 0; ; retry++) {
    try {
      return await attempt(retry);
    } catch (error) {
      const worthRetry =
        error instanceof CallError && (error.failure === 'transient' || error.failure === 'unreachable');
      if (!worthRetry || retry >= (rateLimiter?.retries(error) ?? maxRetries)) throw error;
      await sleep(waitBefore(retry, error.waitMs, rateLimiter?.firstWaitMs), undefined, { signal: halt });
    }
  }
}

/** One call to a model: each attempt waits for its turn, and a transient failure is tried again. */
export function callWithRetries<T>(
  { maxRetries, rateLimiter }: Model,
  request: ModelRequest,
  attempt: () => Promise<T>,
  halt: AbortSignal,
): Promise<T> {
  const inTurn = (failures: number) => (rateLimiter ? rateLimiter.admit(request, failures, attempt, halt) : attempt());
  return withRetries(inTurn, maxRetries, halt, rateLimiter);
}
