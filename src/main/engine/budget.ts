import { AppError } from '../../shared/errors';
import { dollars } from '../../shared/text';
import type { ModelCatalog } from '../models/catalog';
import { costAt, type Model } from '../models/model';
import type { CallStore } from '../store/calls';
import type { Run } from '../store/runs';

/** This many calls in flight are taken to cost no more than earlier ones. They are the most by which a budget is passed. */
const TRUSTED_CALLS = 3;
const CALLS_PER_RAISE = 4;
/** A large request and a long reply, for the calls beyond those. */
const LARGE_CALL = { input: 128_000, output: 32_000 };

const worstCost = ({ price, maxOutput }: Model): number =>
  price ? costAt(price, { input: LARGE_CALL.input, output: maxOutput ?? LARGE_CALL.output }) : 0;

/**
 * Stops a run before it passes a sum. A call's cost is known only afterwards, so the first goes alone, and each later one
 * reserves the highest cost seen so far. More than a few are let in only gradually, and only while the rest of the budget
 * could pay for them if they were very large.
 */
export class Budget {
  private readonly inFlight = new Set<{ worstCost: number }>();
  private finished = 0;
  private changed = Promise.withResolvers<void>();
  private isUncounted = false;

  constructor(
    private readonly limit: number,
    private spent: number,
    private maxCost?: number,
  ) {}

  private hasRoom(worst: number): boolean {
    const { maxCost, inFlight } = this;
    if (this.isUncounted) return false;
    if (maxCost === undefined) return inFlight.size === 0 && this.spent < this.limit;
    if (inFlight.size >= TRUSTED_CALLS + this.finished / CALLS_PER_RAISE) return false;
    const reserved = [...inFlight, { worstCost: worst }].map((call, index) =>
      index < TRUSTED_CALLS ? maxCost : Math.max(maxCost, call.worstCost),
    );
    return reserved.reduce((sum, cost) => sum + cost, this.spent) <= this.limit + 1e-9;
  }

  private refusal(): AppError {
    if (this.isUncounted)
      return new AppError(
        'model',
        'The server reports no token counts, so the budget cannot be kept. Resume without one.',
      ).coded('cost-unknown');
    const text = `${dollars(this.spent)} has been spent, and another call could pass the budget of ${dollars(this.limit)}. Raise the budget to go on.`;
    return new AppError('model', text).coded('budget-reached');
  }

  /** Waits until one more attempt fits. Call the result with what the attempt cost: null if unknown, nothing if unbilled. */
  async reserve(model: Model): Promise<(cost?: number | null) => void> {
    const call = { worstCost: worstCost(model) };
    if (call.worstCost === 0) return () => undefined;
    while (!this.hasRoom(call.worstCost)) {
      if (this.inFlight.size === 0) throw this.refusal();
      await this.changed.promise;
    }
    this.inFlight.add(call);
    return (cost) => {
      this.inFlight.delete(call);
      if (cost === null && this.maxCost === undefined) this.isUncounted = true;
      this.spent += cost === null ? (this.maxCost ?? 0) : (cost ?? 0);
      if (cost) [this.maxCost, this.finished] = [Math.max(this.maxCost ?? 0, cost), this.finished + 1];
      this.changed.resolve();
      this.changed = Promise.withResolvers();
    };
  }
}

export function checkBudget(models: ModelCatalog, budget: number | undefined, names: (string | undefined)[]): void {
  const unpriced =
    budget === undefined ? undefined : names.find((name) => name !== undefined && !models.capabilities(name).price);
  if (unpriced !== undefined)
    throw new AppError(
      'config',
      `A budget needs prices, and "${unpriced}" has none. Give them on the Models screen or in ${models.config.path}.`,
    );
}

export function assertCostsKnown(calls: CallStore, run: Run): void {
  if (run.settings.allowed?.budget !== undefined && calls.costsByModel(run.id).some(({ max }) => max === null))
    throw new AppError(
      'input',
      `The cost of some calls of "${run.name}" is unknown, so no budget can be kept. Go on without one.`,
    );
}

/** One budget over all that `runs` have spent. A call of unknown cost counts as its model's costliest. */
export function budgetOver(calls: CallStore, runs: Run[], limit: number): Budget {
  const costs = runs.flatMap(({ id }) => calls.costsByModel(id));
  const spent = costs.reduce((sum, { total, unknown, max }) => sum + total + unknown * (max ?? 0), 0);
  const earlier = runs.reduce((sum, { settings }) => sum + (settings.allowed?.spentBefore ?? 0), 0);
  return new Budget(limit, spent - earlier, Math.max(0, ...costs.map(({ max }) => max ?? 0)) || undefined);
}
