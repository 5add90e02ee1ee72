import { AppError } from '../../shared/errors';
import { dollars } from '../../shared/text';
import type { ModelCatalog } from '../models/catalog';
import { batchPrice, costAt, type Model } from '../models/model';
import type { CallStore } from '../store/calls';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { Deferred } from './job';

/** This many calls in flight are taken to cost no more than earlier ones. They are the most by which a budget is passed. */
const TRUSTED_CALLS = 3;
const CALLS_PER_RAISE = 4;
/** A large request and a long reply, for the calls beyond those. */
const LARGE_CALL = { input: 128_000, output: 32_000 };

/** For each paid reply of a model, this many of its requests in batches are taken to cost no more than the costliest. */
const TRUSTED_IN_BATCHES = 10;

/** One model's paid replies, and its requests that are in batches. */
interface ModelCosts {
  paid: number;
  max: number;
  out: number;
}

const worstCost = ({ price, maxOutput }: Pick<Model, 'price' | 'maxOutput'>): number =>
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
    private readonly byModel = new Map<string, ModelCosts>(),
    /** For the requests that are in batches. */
    private reserved = 0,
  ) {}

  private get hasBatchesOut(): boolean {
    return [...this.byModel.values()].some(({ out }) => out > 0);
  }

  private hasRoom(worst: number): boolean {
    const { maxCost, inFlight } = this;
    if (this.isUncounted) return false;
    if (maxCost === undefined) return inFlight.size === 0 && this.spent + this.reserved < this.limit;
    if (inFlight.size >= TRUSTED_CALLS + this.finished / CALLS_PER_RAISE) return false;
    const reserved = [...inFlight, { worstCost: worst }].map((call, index) =>
      index < TRUSTED_CALLS ? maxCost : Math.max(maxCost, call.worstCost),
    );
    return reserved.reduce((sum, cost) => sum + cost, this.spent + this.reserved) <= this.limit + 1e-9;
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
      if (this.inFlight.size === 0) throw this.hasBatchesOut && !this.isUncounted ? new Deferred() : this.refusal();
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

  /** Counts a request as spent from now on. One that does not fit is deferred, if the batches that are out may free room. */
  reserveInBatch({ name, price, maxOutput }: Model): { cost: number; release(): void } {
    const costs = this.byModel.get(name) ?? { paid: 0, max: 0, out: 0 };
    const isTrusted = costs.out < TRUSTED_IN_BATCHES * costs.paid;
    const cost = Math.max(costs.max, isTrusted ? 0 : worstCost({ price: price && batchPrice(price), maxOutput }));
    const taken = this.spent + this.reserved + this.inFlight.size * (this.maxCost ?? 0);
    const isFirst = costs.paid + costs.out === 0 && taken < this.limit;
    if (!isFirst && taken + cost > this.limit + 1e-9)
      throw this.hasBatchesOut || this.inFlight.size > 0 ? new Deferred() : this.refusal();
    const count = (requests: number) => {
      costs.out += requests;
      this.reserved += requests * cost;
    };
    this.byModel.set(name, costs);
    count(1);
    return { cost, release: () => count(-1) };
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

/** One budget over all that `runs` have spent or have in batches. A call of unknown cost counts as its model's costliest. */
export function budgetOver({ calls, batchRequests }: Store, runs: Run[], limit: number): Budget {
  const costs = runs.flatMap(({ id }) => calls.costsByModel(id));
  const spent = costs.reduce((sum, { total, unknown, max }) => sum + total + unknown * (max ?? 0), 0);
  const earlier = runs.reduce((sum, { settings }) => sum + (settings.allowed?.spentBefore ?? 0), 0);
  const batched = runs.flatMap(({ id }) => batchRequests.costsByModel(id));
  const sumOf = (field: 'total' | 'reserved') => batched.reduce((sum, costs) => sum + costs[field], 0);
  const byModel = new Map<string, ModelCosts>();
  for (const { model, paid, max, out } of [...costs.map((own) => ({ ...own, out: 0 })), ...batched]) {
    const known = byModel.get(model) ?? { paid: 0, max: 0, out: 0 };
    byModel.set(model, { paid: known.paid + paid, max: Math.max(known.max, max ?? 0), out: known.out + out });
  }
  const maxCost = Math.max(0, ...[...byModel.values()].map(({ max }) => max)) || undefined;
  return new Budget(limit, spent + sumOf('total') - earlier, maxCost, byModel, sumOf('reserved'));
}
