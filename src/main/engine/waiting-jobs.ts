// Holds back the jobs whose media are still being downloaded, so that a run works on whichever arrive first.
import type { Job } from './job';

export class WaitingJobs {
  private left = 0;
  private change = Promise.withResolvers<void>();
  private readonly outcomes: Promise<PromiseSettledResult<void>[]>;

  /** Takes them out of `stack`, and puts each back at its bottom when it is ready. */
  constructor(stack: Job[], halt: AbortSignal) {
    const { waiting = [], ready = [] } = Object.groupBy(stack.splice(0), (job) => (job.ready ? 'waiting' : 'ready'));
    for (const job of ready) stack.push(job);
    this.left = waiting.length;
    const wait = async (job: Job) => {
      try {
        await job.ready?.(halt);
        stack.unshift(job);
      } finally {
        this.left -= 1;
        this.change.resolve();
        this.change = Promise.withResolvers();
      }
    };
    this.outcomes = Promise.allSettled(waiting.reverse().map(wait));
  }

  /** False at once if no job is waiting. Otherwise true, when one has stopped waiting. */
  async next(): Promise<boolean> {
    return this.left > 0 && this.change.promise.then(() => true);
  }

  /** Why some job never became ready, if any did not. */
  async failure(): Promise<unknown> {
    return (await this.outcomes).find((outcome) => outcome.status === 'rejected')?.reason;
  }
}
