// Lowers a model's concurrency after a 429 and raises it after successes. Allows more retries on a flaky server.
import { setTimeout as sleep } from 'node:timers/promises';
import { Memo } from '../formats/memo';
import { type CallError, type ModelRequest, type RateLimiter, sharedPrefix } from './model';
import { RateLimited } from './refusals';

export const USUAL_RETRIES = 3;
/** With the usual waits, these outlast a limit that is counted by the minute. */
const RATE_LIMIT_RETRIES = 8;
const MOST_RETRIES = 12;
/** The share of calls that may fail every attempt by chance. */
const ACCEPTED_LOSS = 1e-6;
const REPLIES_REMEMBERED = 100;
const REPLIES_PER_RAISE = 4;
/** So many rate limits among the latest attempts mean that far too much is being sent. One alone may be chance. */
const BURST = { limited: 3, among: 10 };
const CACHE_WARMUP_TIMEOUT_MS = 30_000;

export interface RateLimits {
  /** The user's own bound, which always holds. */
  maxRetries: number | undefined;
  firstWaitMs: number;
  /** A provider's cache holds a video only once a request with it has been answered, so the first goes alone. */
  warmsCache: boolean;
}

export class AdaptiveRateLimiter implements RateLimiter {
  readonly firstWaitMs: number;
  private limit = Number.POSITIVE_INFINITY;
  private active = 0;
  private halvings = 0;
  private readonly waiting = new Set<() => void>();
  /** For each recent reply, the attempts that failed before it. */
  private readonly failedAttempts: number[] = [];
  /** Whether each of the latest attempts met a rate limit. */
  private latest: boolean[] = [];
  private readonly warmed = new Memo<string, Promise<void>>(256);

  constructor(private readonly options: RateLimits) {
    this.firstWaitMs = options.firstWaitMs;
  }

  /** Only failures that a retry resolved count as flakiness, so an item that always fails gets no extra retries. */
  retries(failure: CallError): number {
    if (this.options.maxRetries !== undefined) return this.options.maxRetries;
    if (failure.failure === 'unreachable') return USUAL_RETRIES;
    const failed = this.failedAttempts.reduce((sum, count) => sum + count, 0);
    const needed = failed && Math.log(ACCEPTED_LOSS) / Math.log(failed / (failed + this.failedAttempts.length));
    const least = failure instanceof RateLimited ? RATE_LIMIT_RETRIES : USUAL_RETRIES;
    return Math.min(MOST_RETRIES, Math.max(least, Math.ceil(needed)));
  }

  async admit<T>(request: ModelRequest, failures: number, attempt: () => Promise<T>, halt: AbortSignal): Promise<T> {
    const prefix = this.options.warmsCache ? sharedPrefix(request) : undefined;
    const answered = Promise.withResolvers<void>();
    const first = prefix === undefined ? answered.promise : this.warmed.get(prefix, () => answered.promise);
    try {
      if (first !== answered.promise)
        await Promise.race([first, sleep(CACHE_WARMUP_TIMEOUT_MS, undefined, { ref: false, signal: halt })]);
      await this.turn(halt);
      return await this.observe(failures, attempt);
    } finally {
      answered.resolve();
    }
  }

  private turn(halt: AbortSignal): Promise<void> {
    halt.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.waiting.delete(enter);
        reject(halt.reason);
      };
      const enter = () => {
        halt.removeEventListener('abort', leave);
        resolve();
      };
      halt.addEventListener('abort', leave, { once: true });
      this.waiting.add(enter);
      this.letIn();
    });
  }

  private letIn(): void {
    for (const enter of this.waiting) {
      if (this.active + 1 > this.limit) return;
      this.waiting.delete(enter);
      this.active += 1;
      enter();
    }
  }

  private note(limited: boolean): void {
    if (this.latest.push(limited) > BURST.among) this.latest.shift();
  }

  private lowerLimit(): void {
    this.note(true);
    const current = Math.min(this.limit, this.active);
    const isBurst = this.latest.filter(Boolean).length >= BURST.limited;
    this.limit = Math.max(1, isBurst ? current / 2 : current - 1);
    if (!isBurst) return;
    this.halvings += 1;
    this.latest = [];
  }

  private async observe<T>(failures: number, attempt: () => Promise<T>): Promise<T> {
    const halvingsBefore = this.halvings;
    try {
      const reply = await attempt();
      this.note(false);
      this.limit += 1 / REPLIES_PER_RAISE;
      if (this.failedAttempts.push(failures) > REPLIES_REMEMBERED) this.failedAttempts.shift();
      return reply;
    } catch (error) {
      // Calls that were already in flight when the limit was halved say nothing about the new one.
      if (error instanceof RateLimited && halvingsBefore === this.halvings) this.lowerLimit();
      throw error;
    } finally {
      this.active -= 1;
      this.letIn();
    }
  }
}
