import { AppError } from '../../shared/errors';
import { dollars } from '../../shared/text';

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
        ? 'The server reports no token counts, so the budget cannot be kept. Resume without one.'
        : `It has spent ${dollars(this.spent)}, and another call could pass its budget of ${dollars(this.limit)}. Raise the budget to go on.`,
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
