// The one engine for all model work. It knows jobs and calls, and nothing of benchmarks.

import { AsyncLocalStorage } from 'node:async_hooks';
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { AppError, type ErrorData, toErrorData, toResult } from '../../shared/errors';
import type { RunStatus } from '../../shared/runs';
import { explained } from '../formats/faults';
import type { MediaService } from '../media/service';
import { isLocked, takeLock } from '../store/lock';
import type { Control, Run } from '../store/runs';
import type { Store } from '../store/store';
import { type AskContext, ask } from './ask';
import { tidy } from './batch/files';
import { BatchPass } from './batch/pass';
import { assertCostsKnown } from './budget';
import { CallWriter } from './call-writer';
import { Claims } from './claims';
import { contentWatch } from './content';
import { FailureWatch } from './failures';
import { RunGroup } from './group';
import { Deferred, type Job } from './job';
import { inWorkingOrder, type Member, type Rounds } from './schedule';
import { WaitingJobs } from './waiting-jobs';

export interface Work {
  jobs: Job[];
  concurrency: number;
  /** The names of the models whose calls go in batches. */
  batched: string[];
  /** The name of its model that must be in this computer's memory, if one must. */
  localModel?: string;
  rounds?: Rounds;
  staysPartial?: boolean;
}

interface Driven {
  group: RunGroup;
  halt: AbortController;
  abort: AbortController;
  /** What the run's status will be, once that is settled. */
  ending?: { status: RunStatus; error?: ErrorData };
  /** A job waits for a batch. */
  hasDeferred?: boolean;
  /** It is paused only because FrameJudge is closing. */
  isClosing?: boolean;
  /** Jobs that called a model, and when the first of them began. */
  pace: { jobs: number; since: number };
  finished: Promise<void>;
}

const CONTROL_POLL_MS = 200;
const CLOSING_GRACE_MS = 3000;

export class Engine {
  private readonly driven = new Map<number, Driven>();
  private readonly forming = new AsyncLocalStorage<RunGroup>();
  private readonly writer: CallWriter;
  private readonly claims: Claims;

  constructor(
    private readonly store: Store,
    private readonly media: MediaService,
    private readonly onChange: () => void,
  ) {
    this.writer = new CallWriter(store);
    this.claims = new Claims(join(store.folder, 'locks'), (runId) => this.isDriven(runId));
  }

  private lockFile(runId: number): string {
    return join(this.store.folder, 'locks', `run-${runId}`);
  }

  /** By this process or by another. */
  isDriven(runId: number): boolean {
    return this.driven.has(runId) || isLocked(this.lockFile(runId));
  }

  /** The stored status, corrected for a process that died and for a pause that is under way. */
  status(run: Run): RunStatus {
    if (run.status !== 'running') return run.status;
    if (this.isDriven(run.id)) return run.control ? 'pausing' : 'running';
    // Its process may have finished it since it was read.
    const { status } = this.store.runs.ofAnyKind(run.id);
    if (status !== 'running') return status;
    return this.store.batches.awaitedBy(run.id).length > 0 ? 'waiting' : 'interrupted';
  }

  secondsLeft(runId: number, jobsLeft: number): number | null {
    const pace = this.driven.get(runId)?.pace;
    return pace && pace.jobs >= 3 ? ((performance.now() - pace.since) / 1000 / pace.jobs) * jobsLeft : null;
  }

  /** The runs that `start` starts become one group. None begins before all are taken, nor at all if `start` fails. */
  async together<T>(start: () => Promise<T>): Promise<T> {
    const formed = Promise.withResolvers<void>();
    const group = new RunGroup(this.store, undefined, formed.promise);
    try {
      return await this.forming.run(group, start);
    } catch (error) {
      for (const state of this.driven.values()) if (state.group === group) this.obey(state, 'pause');
      throw error;
    } finally {
      formed.resolve();
    }
  }

  private groupFor({ id, group: groupId }: Run): RunGroup {
    const forming = this.forming.getStore();
    forming?.add(id);
    const going = [...this.driven.values()].find(({ group }) => group.id === groupId)?.group;
    return forming ?? going ?? new RunGroup(this.store, groupId ?? undefined);
  }

  /** Takes the run, lets `prepare` say what there is to do, and returns while the work goes on. */
  start(run: Run, prepare: () => Work): void {
    const release = this.driven.has(run.id) ? undefined : takeLock(this.lockFile(run.id));
    if (!release)
      throw new AppError(
        'busy',
        `The run "${run.name}" is already going, here or in another FrameJudge. Wait for it, or pause it.`,
      );
    try {
      this.writer.saveHeld();
      this.claims.sweep(run.id);
      for (const batch of this.store.batches.of(run.id)) tidy(this.store, batch);
      const work = prepare();
      const prepared = this.store.runs.ofAnyKind(run.id);
      assertCostsKnown(this.store.calls, prepared);
      const group = this.groupFor(prepared);
      this.store.runs.setStatus(run.id, 'running');
      const state: Driven = {
        group,
        halt: new AbortController(),
        abort: new AbortController(),
        pace: { jobs: 0, since: performance.now() },
        finished: Promise.resolve(),
      };
      setMaxListeners(0, state.halt.signal, state.abort.signal);
      this.driven.set(run.id, state);
      state.finished = this.forming
        .exit(() => this.drive(prepared, work, state))
        .finally(() => {
          // Also ends the download of media that a partial run no longer needs.
          state.halt.abort();
          release();
          this.driven.delete(run.id);
          this.onChange();
        });
      // If the database cannot even be read, `wait` gives the reason.
      state.finished.catch(() => undefined);
      this.onChange();
    } catch (error) {
      release();
      throw error;
    }
  }

  private async drive(run: Run, work: Work, state: Driven): Promise<void> {
    const { store, writer } = this;
    const { concurrency, batched, localModel, rounds } = work;
    const { schedule } = state.group;
    const asked = new Set(store.calls.jobsSince(run.id, 0).map(({ job }) => job));
    const member = schedule.join(
      { datasetId: run.datasetId, localModel, halt: state.halt.signal },
      work.jobs.flatMap(({ id, media }) => (asked.has(id) ? [] : media)),
    );
    const { decodeSignal } = schedule;
    await state.group.formed;
    // Taken off the list, so that a finished job's memory is freed.
    const ordered = inWorkingOrder(work.jobs.splice(0), rounds);
    const shared = {
      writer,
      budget: () => state.group.budgetFor(run),
      halt: state.halt.signal,
      abort: state.abort.signal,
    };
    const batches = new BatchPass({ ...shared, store, run, batched });
    const context: AskContext = {
      ...shared,
      batches,
      calls: this.store.calls,
      failures: new FailureWatch((model) => this.store.calls.hasReplies(run.id, model)),
      claims: this.claims,
      runId: run.id,
      fresh: run.fresh,
      retryUpTo: store.batches.continuation(run.id).retryUpTo,
      mediaKey: this.media.keyOf,
      fingerprint: contentWatch(this.store, this.media, run),
      loadMedia: this.media.loaderFor(
        schedule.withOthers(ordered.flatMap(([, jobs]) => jobs.flatMap((job) => job.media))),
        decodeSignal,
      ),
      asFile: (...request) => this.media.asFile(...request),
    };
    const watch = setInterval(() => {
      try {
        this.obey(state, this.store.runs.control(run.id));
      } catch (error) {
        this.stop(state, error);
      }
    }, CONTROL_POLL_MS);
    try {
      for (const [round, jobs] of ordered) {
        await schedule.turn(member, round);
        if (state.ending) break;
        if (rounds?.isWanted(round) === false) state.ending = { status: rounds.isWhole() ? 'done' : 'partial' };
        else await this.runJobs(jobs, { run, concurrency, member }, context, state);
      }
    } catch (error) {
      this.stop(state, error);
    }
    schedule.leave(member);
    const status = state.ending
      ? undefined
      : await batches.finish(state.hasDeferred ?? false).catch((error) => this.stop(state, error));
    clearInterval(watch);
    state.abort.abort();
    const isWaiting = await toResult(async () => {
      await store.db.writable();
      batches.tidy();
      return this.keepsWaiting(run.id, state);
    });
    const ending = isWaiting.ok && isWaiting.value ? 'waiting' : (state.ending?.status ?? status ?? 'done');
    this.store.runs.end(run.id, ending === 'done' && work.staysPartial ? 'partial' : ending, state.ending?.error);
  }

  private async runJobs(
    jobs: Job[],
    { run, concurrency, member }: { run: Run; concurrency: number; member: Member },
    context: AskContext,
    state: Driven,
  ): Promise<void> {
    const { schedule } = state.group;
    const waiting = new WaitingJobs(jobs.reverse(), state.halt.signal);
    const limit = state.group.limitFor(run, concurrency);
    const next = async () => {
      const job = state.ending ? undefined : jobs.pop();
      if (!job) return;
      schedule.begin(member, job);
      await this.runJob(job, context, state);
    };
    const worker = async () => {
      do while (jobs.length && !state.ending) await schedule.keepPace(member).then(() => limit.add(next));
      while (!state.ending && ((await waiting.next()) || jobs.length));
    };
    await Promise.all(Array.from({ length: concurrency }, worker));
    const failure = await waiting.failure();
    if (failure) this.stop(state, failure);
  }

  /** Batches are still collected after FrameJudge was closed, and after they were cancelled at the provider. */
  private keepsWaiting(runId: number, { ending, isClosing }: Driven): boolean {
    const { batches } = this.store;
    if (!ending || ending.status === 'stopped' || batches.awaitedBy(runId).length === 0) return false;
    return isClosing || batches.continuation(runId).isCollectOnly;
  }

  private async runJob(job: Job, context: AskContext, state: Driven): Promise<void> {
    const began = performance.now();
    let called = false;
    try {
      await job.work(async (step) => {
        const { call, isNew } = await ask(context, job.id, step);
        called ||= isNew && call.attempts > 0;
        if (isNew) this.onChange();
        return call;
      });
    } catch (error) {
      if (error instanceof Deferred) state.hasDeferred = true;
      else if (!context.batches.postpones(error)) this.stop(state, error);
    }
    if (called && state.pace.jobs++ === 0) state.pace.since = began;
    // Saved steps return without waiting on anything, and thousands in a row would starve the API.
    await nextTurn();
  }

  /** Calls under way are paid for, so they are left to finish and be saved. */
  private stop(state: Driven, error: unknown): void {
    state.ending ??= { status: 'stopped', error: toErrorData(explained(error)) };
    state.halt.abort();
  }

  private obey(state: Driven, control: Control | null): void {
    if (!control) return;
    if (state.ending?.status !== 'stopped') state.ending = { status: control === 'pause' ? 'paused' : 'cancelled' };
    state.halt.abort();
    if (control === 'cancel') this.drop(state);
  }

  private drop({ abort, group }: Driven): void {
    abort.abort();
    group.schedule.stopDecoding();
  }

  /** A pause lets calls under way finish; a cancel drops them. Either reaches the whole group, also in another process. */
  control(runId: number, control: Control): void {
    const { runs } = this.store;
    for (const { id } of runs.groupOf(runs.ofAnyKind(runId))) this.controlOne(id, control);
    this.onChange();
  }

  private controlOne(runId: number, control: Control): void {
    const state = this.driven.get(runId);
    try {
      this.store.runs.setControl(runId, control);
    } catch (error) {
      // A run of this process stops even if the disk takes no note of it.
      if (!state) throw error;
    }
    if (state) this.obey(state, this.store.runs.control(runId) ?? control);
  }

  /** Until this process has stopped driving the run. */
  async wait(runId: number): Promise<void> {
    await this.driven.get(runId)?.finished;
  }

  /** Pauses every run, giving calls under way a moment to be saved. */
  async close(): Promise<void> {
    const states = [...this.driven.values()];
    for (const state of states) state.isClosing = !state.ending;
    for (const state of states) this.obey(state, 'pause');
    const finished = Promise.allSettled(states.map((state) => state.finished));
    await Promise.race([finished, sleep(CLOSING_GRACE_MS, undefined, { ref: false })]);
    for (const state of states) this.drop(state);
    await finished;
    await toResult(() => this.writer.saveHeld());
  }
}
