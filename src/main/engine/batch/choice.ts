import type { BatchOffer } from '../../../shared/batches';
import { AppError } from '../../../shared/errors';
import { type Estimate, withCostTimes } from '../../../shared/runs';
import type { ModelCatalog } from '../../models/catalog';
import { batchPrice, costAt } from '../../models/model';

/**
 * Those of a run's models whose calls `--batch` sends in batches. A server of unknown make is tried only when none is known
 * to have the service, so that a judge on one's own machine can serve a hosted model's run.
 */
export function batchedModels(models: ModelCatalog, names: (string | null | undefined)[]): string[] {
  const given = [...new Set(names)].filter((name): name is string => typeof name === 'string' && models.has(name));
  const { known, possible = [] } = Object.groupBy(given, (name) => models.batchSupport(name) ?? 'none');
  return known ?? possible;
}

export function checkBatchable(models: ModelCatalog, names: (string | null | undefined)[]): void {
  if (batchedModels(models, names).length > 0) return;
  const named = [...new Set(names.filter(Boolean))].map((name) => `"${name}"`).join(' or ');
  throw new AppError(
    'input',
    `There is no batch service for ${named}. OpenAI, Anthropic and Gemini have one, at their own APIs. Leave out --batch.`,
  );
}

/** The share of an estimate at plain prices that a batch would take off. */
function discount(models: ModelCatalog, name: string, { requests, inputTokens, outputTokens }: Estimate): number {
  const { price } = models.capabilities(name);
  const usual = { input: inputTokens / requests, output: outputTokens / requests };
  return (price && 1 - costAt(batchPrice(price), usual) / costAt(price, usual)) || 0;
}

/** What batches would save of `whole`, whose `parts` are by model and at plain prices. If `isOn`, that is taken off. */
export function withBatchOffer(
  models: ModelCatalog,
  whole: Estimate,
  parts: [name: string, estimate: Estimate][],
  isOn: boolean | undefined,
): { estimate: Estimate; batch: BatchOffer | null } {
  const names = parts.map(([name]) => name);
  const batched = batchedModels(models, names);
  if (batched.length === 0) return { estimate: whole, batch: null };
  const sum = (share: (name: string, part: Estimate) => number) =>
    parts.reduce((total, [name, part]) => total + (part.cost ?? 0) * share(name, part), 0);
  const saved = sum((name, part) => (batched.includes(name) ? discount(models, name, part) : 0)) / sum(() => 1) || 0;
  const isKnown = batched.some((name) => models.batchSupport(name) === 'known');
  return {
    estimate: isOn ? withCostTimes(whole, 1 - saved) : whole,
    batch: {
      isKnown,
      plain: names.filter((name) => !batched.includes(name)),
      saving: whole.cost && whole.cost * saved,
    },
  };
}
