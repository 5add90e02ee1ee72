// Runs that were started together share one limit on calls at once, one budget, one schedule and one Pause.
import PQueue from 'p-queue';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { type Budget, budgetOver } from './budget';
import { Schedule } from './schedule';

/** Of the cache. Frames that are decoded before their turn may take as much again. */
const SHARE_BETWEEN_RUNS = 0.25;

export class RunGroup {
  readonly schedule: Schedule;
  private readonly budgets = new Map<number, Budget>();
  private readonly limits = new Map<string, PQueue>();

  /** No run begins before `formed`. */
  constructor(
    private readonly store: Store,
    public id: number | undefined,
    readonly formed: Promise<unknown> = Promise.resolve(),
  ) {
    this.schedule = new Schedule(store.cache.maxBytes * SHARE_BETWEEN_RUNS);
  }

  add(runId: number): void {
    this.id = this.store.runs.setGroup(runId, this.id);
  }

  /** A number that the user gave holds for all of the runs. Otherwise each model keeps to its own. */
  limitFor({ model, concurrency: given }: Run, concurrency: number): PQueue {
    const name = given === null ? `model ${model}` : 'all';
    if (!this.limits.has(name)) this.limits.set(name, new PQueue({ concurrency }));
    return this.limits.get(name) as PQueue;
  }

  budgetFor({ id, settings }: Run): Budget | undefined {
    const limit = settings.allowed?.budget;
    if (limit === undefined) return undefined;
    const { runs } = this.store;
    if (!this.budgets.has(limit))
      this.budgets.set(limit, budgetOver(this.store, runs.groupOf(runs.ofAnyKind(id)), limit));
    return this.budgets.get(limit);
  }
}
