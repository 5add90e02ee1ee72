// Takes a run that waits for batches to its end: looks at them, and starts the run again when one has ended.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Waiting } from '../../../shared/batches';
import { AppError, fromResult } from '../../../shared/errors';
import { isActive } from '../../../shared/runs';
import type { ModelCatalog } from '../../models/catalog';
import { isOut } from '../../store/batches';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import type { Engine } from '../engine';
import { Collector, type Problem, problemOf } from './collector';

/** A wait looks at the database ever less often. */
const TICK_MS = { first: 10, last: 500 };
/** Between attempts to start a run that could not be started. */
const RESUME_AGAIN_MS = 5000;

export class BatchWatch {
  private readonly closing = new AbortController();
  private readonly collector: Collector;
  private readonly advancing = new Map<number, Promise<void>>();
  /** The runs that nobody in this process waits for any more. */
  private readonly left = new Set<number>();
  private readonly failedResumes = new Map<number, Problem & { at: number }>();

  constructor(
    private readonly store: Store,
    models: ModelCatalog,
    private readonly engine: Engine,
    /** Starts a waiting run again, with the choices that it has. */
    private readonly resume: (run: Run) => Promise<unknown>,
    private readonly onChange: () => void,
  ) {
    this.collector = new Collector(store, models, (id) => engine.isDriven(id), onChange, this.closing.signal);
  }

  private status(runId: number) {
    return this.engine.status(this.store.runs.ofAnyKind(runId));
  }

  private problem(runId: number): Problem | undefined {
    const problems = this.store.batches.awaitedBy(runId).flatMap((batch) => this.collector.problem(batch) ?? []);
    const failed = this.status(runId) === 'waiting' ? this.failedResumes.get(runId) : undefined;
    return failed ?? problems.find(({ isTransient }) => !isTransient) ?? problems[0];
  }

  waiting(runId: number): Waiting | null {
    const { batches, runs } = this.store;
    const awaited = batches.awaitedBy(runId).filter(({ submittedAt }) => submittedAt !== null);
    if (awaited.length === 0) return null;
    return {
      batches: awaited.map((batch) => ({
        ...{ id: batch.remoteId, model: batch.model, requests: batch.requests, finished: batch.finished },
        submittedAt: batch.submittedAt as number,
        hasEnded: !isOut(batch),
        otherRun: batch.runId === runId ? null : runs.nameOf(batch.runId),
      })),
      isCancelling: batches.continuation(runId).isCollectOnly,
      problem: this.problem(runId)?.error.message ?? null,
    };
  }

  private isDue(runId: number): boolean {
    const awaited = this.store.batches.awaitedBy(runId);
    const hasNews = awaited.length === 0 || awaited.some(({ state }) => state === 'ended' || state === 'closed');
    return hasNews && !this.closing.signal.aborted && this.status(runId) === 'waiting';
  }

  private async lookAndResume(runId: number, now: boolean): Promise<void> {
    for (const { id } of this.store.batches.awaitedBy(runId)) await this.collector.look(id, now);
    const failed = this.failedResumes.get(runId);
    if (!this.isDue(runId)) return void this.failedResumes.delete(runId);
    if (failed && !now && Date.now() - failed.at < RESUME_AGAIN_MS) return;
    try {
      await this.resume(this.store.runs.ofAnyKind(runId));
      this.failedResumes.delete(runId);
    } catch (error) {
      // The run keeps waiting, since another process may have the key that this one lacks.
      const problem = problemOf(error);
      if (problem.error.kind !== 'busy') this.failedResumes.set(runId, { ...problem, at: Date.now() });
      this.onChange();
    }
  }

  /** With `now`, the provider is asked however lately it was. */
  private async advance(runId: number, now: boolean): Promise<void> {
    while (now && this.advancing.has(runId)) await this.advancing.get(runId);
    if (!this.advancing.has(runId) && !this.closing.signal.aborted)
      this.advancing.set(
        runId,
        // A fault of the database is reported by whatever reads it next.
        this.lookAndResume(runId, now)
          .catch(() => undefined)
          .finally(() => this.advancing.delete(runId)),
      );
    await this.advancing.get(runId);
  }

  /** For an app that is open. The batches of a paused run are fetched too, before the provider deletes them. */
  advanceAll(): void {
    const { batches, runs } = this.store;
    if (this.store.db.scratch) return;
    const waiting = runs.running().filter((run) => this.engine.status(run) === 'waiting');
    for (const id of new Set([...waiting.map(({ id }) => id), ...batches.out().map(({ runId }) => runId)]))
      void this.advance(id, false);
  }

  /**
   * Until the run is neither going here nor waiting, or is paused here. With `once`, only until all that has ended is
   * collected. Fails with what keeps a batch from being collected, unless that may pass by itself.
   */
  async wait(runId: number, once = false): Promise<void> {
    const { engine, store, closing } = this;
    const isLeft = () => closing.signal.aborted || this.left.has(runId);
    await engine.wait(runId);
    // A batch run may just have been taken up by another process.
    if (isLeft() || (this.status(runId) !== 'waiting' && !store.runs.ofAnyKind(runId).settings.allowed?.batch)) return;
    for (let ticks = 0; !isLeft() && isActive(this.status(runId)); ) {
      const group = store.runs.groupOf(store.runs.ofAnyKind(runId));
      let hasLooked = false;
      void Promise.all(group.map(({ id }) => this.advance(id, ticks === 0 || once))).then(() => {
        hasLooked = true;
      });
      do await sleep(Math.min(TICK_MS.last, TICK_MS.first + ticks++));
      while (!hasLooked && !isLeft());
      await engine.wait(runId);
      if (isLeft()) return;
      if (this.isDue(runId) && !this.failedResumes.has(runId)) continue;
      const problem = this.problem(runId);
      if (problem && !problem.isTransient) fromResult({ ok: false, error: problem.error });
      if (once) return;
    }
  }

  /** Ends `wait` for the run's group. Its batches stay at the provider. */
  leave(run: Run): void {
    for (const { id } of this.store.runs.groupOf(run)) this.left.add(id);
  }

  rejoin(runId: number): void {
    this.left.delete(runId);
  }

  /** Cancels the batches of the run's group at the provider. What they had finished is still collected. */
  async cancel(run: Run, abandon = false): Promise<void> {
    const { store, engine } = this;
    const { batches, runs } = store;
    const waits = (id: number) => batches.awaitedBy(id).length > 0 || this.status(id) === 'waiting';
    const group = runs.groupOf(run).filter(({ id, settings }) => settings.allowed?.batch || waits(id));
    for (const { id } of group) batches.setCollectOnly(id, true);
    engine.control(run.id, 'cancel');
    for (const { id } of group) {
      this.rejoin(id);
      await engine.wait(id);
      if (engine.isDriven(id) || !waits(id)) continue;
      store.db.write(() => {
        batches.clearWaits(id);
        if (abandon) for (const batch of batches.of(id)) batches.close(batch.id);
        runs.setStatus(id, batches.awaitedBy(id).length > 0 ? 'waiting' : 'cancelled');
      });
      await this.advance(id, true);
    }
    this.onChange();
    const problem = group.map(({ id }) => this.problem(id)).find(Boolean);
    if (!problem) return;
    const text = `${problem.error.message} If you give the batch up, the provider may still run and bill it, and its replies are lost.`;
    throw new AppError('model', `${text} To do that, cancel with --abandon.`, {
      title: 'The batch could not be cancelled',
      text,
      answers: [{ label: 'Give it up', input: { abandon: true } }],
    });
  }

  /** A run that is hidden would never collect what it has paid for. */
  checkNoneOut(matches: (run: Run) => boolean): void {
    const { batches, runs } = this.store;
    const run = batches
      .out()
      .map(({ runId }) => runs.ofAnyKind(runId))
      .find(matches);
    if (run)
      throw new AppError(
        'busy',
        `The run "${run.name}" has a batch at the provider. Let it end, or cancel the run first.`,
      );
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.advancing.values());
  }
}
