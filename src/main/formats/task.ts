// Progress and cancelling for a long call. They hold for all that the call goes on to do, so nothing passes them along.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';

export interface Progress {
  signal: AbortSignal;
  /** From 0 to 1. */
  report(share: number): void;
}

const NONE: Progress = { signal: new AbortController().signal, report: () => undefined };
const current = new AsyncLocalStorage<Progress>();

export const currentTask = (): Progress => current.getStore() ?? NONE;
export const withTask = <T>(task: Progress, work: () => T): T => current.run(task, work);

/** Reports progress, lets a cancel be heard, and throws if there was one. */
export async function checkpoint(share: number): Promise<void> {
  const { signal, report } = currentTask();
  report(share);
  await nextTurn();
  signal.throwIfAborted();
}
