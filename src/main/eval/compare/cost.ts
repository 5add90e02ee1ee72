// What a model's answers cost when they were bought. A run that found them in the cache did not get a cheaper model.
import type { ComparedRun } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { STEPS } from '../../datasets/replies';
import { costAt, type Price } from '../../models/model';
import type { PaidCall } from '../../store/calls';
import type { Run } from '../../store/runs';
import type { Services } from '../services';
import { jobOf } from '../steps';

/** Null if the config no longer has the model, or its name now stands for another. */
function priceToday({ models }: Services, { model, settings }: Run): Price | null {
  try {
    return models.identity(model).model === settings.model.model ? models.capabilities(model).price : null;
  } catch (error) {
    if (error instanceof AppError) return null;
    throw error;
  }
}

export function costOfAnswers(services: Services, run: Run, items: Item[]): ComparedRun['cost'] {
  if (run.imported) return { dollars: null, tokens: null, seconds: null };
  const jobs = new Set(items.map((item) => jobOf(item, run)));
  const calls = services.store.calls.paidFor(run.id, STEPS.answer).filter(({ job }) => jobs.has(job));
  const answered = new Set(calls.map(({ job }) => job)).size * (run.settings.repeats ?? 1);
  const perThousand = (measure: (call: PaidCall) => number | null) => {
    const values = calls.map(measure).filter((value) => value !== null);
    if (answered === 0 || values.length < calls.length) return null;
    return Number(((1000 * values.reduce((sum, value) => sum + value)) / answered).toPrecision(6));
  };
  const price = priceToday(services, run);
  const usageOf = ({ input, output }: PaidCall) => (input === null || output === null ? null : { input, output });
  return {
    dollars: perThousand((call) => {
      const usage = usageOf(call);
      return call.dollars ?? (price && usage && costAt(price, usage));
    }),
    tokens: perThousand((call) => {
      const usage = usageOf(call);
      return usage && usage.input + usage.output;
    }),
    seconds: perThousand((call) => call.seconds),
  };
}
