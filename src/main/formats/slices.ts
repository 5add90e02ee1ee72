// Long work that can be done all at once, or a slice at a time so that the core goes on answering other calls.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** It yields wherever it may be put off. Whoever needs its result may take it further. */
export type Steps<T = void> = Generator<void, T, void>;

const SLICE_MS = 10;
const PAUSE_MS = 5;

/** What `finish` may still spend before it gives up. Finite only during the synchronous part of an `interruptible`. */
let allowedMs = Number.POSITIVE_INFINITY;

class Interrupted extends Error {
  constructor(readonly wait: () => Promise<unknown>) {
    super('Long work was put off.');
    // A second throw could leave the promise that holds the first with nobody to await it.
    allowedMs = Number.POSITIVE_INFINITY;
  }
}

/** Undefined if `deadline`, by `performance.now()`, came before their end. */
export function inSlices<T>(steps: Steps<T>): Promise<T>;
export function inSlices<T>(steps: Steps<T>, deadline?: number): Promise<T | undefined>;
export async function inSlices<T>(steps: Steps<T>, deadline = Number.POSITIVE_INFINITY): Promise<T | undefined> {
  for (let until = performance.now() + SLICE_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await nextTurn();
    if (performance.now() > deadline) return undefined;
    until = performance.now() + SLICE_MS;
  }
}

/** For steps that keep what they work out, so that they end at once when they are begun again. */
export function finish<T>(steps: Steps<T>): T {
  for (let last = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    const now = performance.now();
    allowedMs -= now - last;
    last = now;
    if (allowedMs < 0) throw new Interrupted(() => inSlices(steps));
  }
}

/** Within an `interruptible`, and if it `isBlocked`, has it start again after `wait`. Anywhere else it does nothing. */
export function putOff(isBlocked: () => boolean, wait: () => Promise<unknown>): void {
  if (Number.isFinite(allowedMs) && isBlocked()) throw new Interrupted(wait);
}

let lastPause: Promise<unknown> = Promise.resolve();

/**
 * For either side of long work that is done in one piece. A call takes several turns of the event loop to arrive, so one turn
 * is too short. Callers go on one by one, so that others are answered between them.
 */
export function letOthersIn(): Promise<unknown> {
  lastPause = lastPause.then(() => nextTurn()).then(() => sleep(PAUSE_MS));
  return lastPause;
}

/**
 * For `work` that may be done twice. If it needs long steps finished before its first `await`, it is dropped, they are done in
 * slices, and it starts again. Each start is allowed longer, so it ends even if it needs more than can be kept.
 */
export async function interruptible<T>(work: () => T | Promise<T>): Promise<T> {
  const begin = (ms: number) => {
    allowedMs = ms;
    try {
      return work();
    } finally {
      allowedMs = Number.POSITIVE_INFINITY;
    }
  };
  for (let ms = SLICE_MS; ; ms += SLICE_MS) {
    try {
      return await begin(ms);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      await error.wait();
      await letOthersIn();
    }
  }
}

/** Lets several callers share one piece of work that brings something up to date. */
export class SharedSteps {
  private underWay: Steps | undefined;

  /** Work that is under way began before this call, and may miss a change since. So it is finished first. */
  *run(begin: () => Steps): Steps {
    while (this.underWay) yield* this.drain(this.underWay);
    this.underWay = begin();
    yield* this.drain(this.underWay);
  }

  private *drain(steps: Steps): Steps {
    try {
      while (!steps.next().done) yield;
    } finally {
      if (this.underWay === steps) this.underWay = undefined;
    }
  }
}
