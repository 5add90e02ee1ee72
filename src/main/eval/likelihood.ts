// A run that answers by the likelihood of each option. It never generates, so it leaves out the questions with no options.
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import type { RunSettings } from '../../shared/runs';
import { labelsOf } from '../../shared/stats/calibration';
import { count } from '../../shared/text';
import type { ModelCapabilities } from '../models/capabilities';

type Setting = Pick<RunSettings, 'likelihood'>;

export function likelihoodSetting(
  { likelihood }: RunRequest,
  model: string,
  capabilities: ModelCapabilities,
): true | undefined {
  if (!likelihood) return undefined;
  if (capabilities.givesLikelihoods) return true;
  throw new AppError(
    'input',
    `"${model}" gives no likelihoods. They are for a model on this computer, such as hf:OWNER/NAME. Choose one, or generate the answers.`,
  );
}

/** The items that the run can answer, and what to say of the others. */
export function answerable(items: Item[], { likelihood }: Setting): { items: Item[]; warnings: string[] } {
  const kept = likelihood ? items.filter(labelsOf) : items;
  if (kept.length === items.length) return { items, warnings: [] };
  if (kept.length === 0)
    throw new AppError(
      'input',
      'None of the chosen questions has options to weigh. Choose other tasks, or generate the answers.',
    );
  return {
    items: kept,
    warnings: [
      `${count(items.length - kept.length, 'item')} with no options will be left out, as this run answers by likelihood.`,
    ],
  };
}

export function labelsFor(item: Item, { likelihood }: Setting): string[] | undefined {
  const labels = likelihood && labelsOf(item);
  if (likelihood && !labels)
    throw new AppError('input', 'The question no longer has options, and this run answers only by their likelihood.');
  return labels;
}
