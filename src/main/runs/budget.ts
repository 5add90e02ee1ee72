import { AppError } from '../../shared/errors';
import { BUDGET_FIXES } from '../../shared/runs';
import { dollars } from '../../shared/text';
import type { ModelCatalog } from '../models/catalog';
import type { CallStore } from '../store/calls';
import type { Run } from '../store/runs';
import type { Job } from './job';

/**
 * Stops a run before it passes a sum. A call's price is known only afterwards, so each is counted in advance as dear as
 * the dearest so far, and the first goes alone.
 */
export class Budget {
  private dearest: number | undefined;
  private underWay = 0;
  private settled = Promise.withResolvers<void>();
  private uncounted = false;

  constructor(
    private readonly limit: number,
    private spent: number,
    /** The mean cost of the run's earlier calls, if it has any. */
    usual?: number,
  ) {
    this.dearest = usual;
  }

  private hasRoom(): boolean {
    if (this.uncounted) return false;
    if (this.dearest === undefined) return this.underWay === 0 && this.spent < this.limit;
    return this.spent + (this.underWay + 1) * this.dearest <= this.limit + 1e-9;
  }

  private refusal(): AppError {
    return new AppError(
      'model',
      this.uncounted
        ? `The server reports no token counts, so the budget cannot be kept. ${BUDGET_FIXES.drop}`
        : `It has spent ${dollars(this.spent)}, and another call could pass its budget of ${dollars(this.limit)}. ${BUDGET_FIXES.raise}`,
    );
  }

  async spend<T extends { cost: number | null; reply: unknown }>(call: () => Promise<T>): Promise<T> {
    while (!this.hasRoom()) {
      if (this.underWay === 0) throw this.refusal();
      await this.settled.promise;
    }
    this.underWay += 1;
    try {
      const result = await call();
      this.uncounted ||= result.reply !== null && result.cost === null;
      this.spent += result.cost ?? 0;
      if (result.cost) this.dearest = Math.max(this.dearest ?? 0, result.cost);
      return result;
    } finally {
      this.underWay -= 1;
      this.settled.resolve();
      this.settled = Promise.withResolvers();
    }
  }
}

export function checkBudget(models: ModelCatalog, budget: number | undefined, names: (string | undefined)[]): void {
  const unpriced =
    budget === undefined ? undefined : names.find((name) => name !== undefined && !models.terms(name).price);
  if (unpriced !== undefined)
    throw new AppError(
      'config',
      `A budget needs prices, and "${unpriced}" has none. Give them on the Models screen or in ${models.config.path}.`,
    );
}

/** The same jobs, kept within the run's budget if it has one. */
export function withinBudget(jobs: Job[], calls: CallStore, run: Run): Job[] {
  const limit = run.settings.allowed?.budget;
  if (limit === undefined) return jobs;
  const { cost, calls: made } = calls.spent(run.id);
  if (cost === null)
    throw new AppError(
      'input',
      `The cost of some calls of "${run.name}" is unknown, so no budget can be kept. Go on without one.`,
    );
  const budget = new Budget(limit, cost, cost ? cost / made : undefined);
  return jobs.map((job) => ({ ...job, work: (ask) => job.work((step) => ask({ ...step, budget })) }));
}
