// How an experiment's rows, progress and decisions are put in words.
import { rangeText, signed } from '../compare/measures';
import { count, dollars, duration } from '../text';
import type { AxisValue, CellPlace, Decision, ExperimentSummary } from './types';

/** `maxSide` is `max side`. */
export const settingWords = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function valueText(name: string, value: AxisValue): string {
  const words = settingWords(name);
  if (value === null) return `default ${words}`;
  if (typeof value === 'boolean') return value ? words : `no ${words}`;
  return name === 'frames' && typeof value === 'number' ? count(value, 'frame') : `${words} ${value}`;
}

/** A curve's line is named `without` the setting that it runs along. */
export function rowOf({ title, values }: Omit<CellPlace, 'dataset'>, without?: string): string {
  const parts = Object.entries(values).flatMap(([name, value]) => (name === without ? [] : valueText(name, value)));
  return parts.length ? `${title} (${parts.join(', ')})` : title;
}

export const cellName = (cell: CellPlace): string => `${rowOf(cell)} on ${cell.dataset}`;

export function experimentProgress({ done, total, secondsLeft, spent, budget }: ExperimentSummary): string[] {
  return [
    `${done.toLocaleString('en-US')} of ${count(total, 'result')}`,
    secondsLeft !== null && `${duration(secondsLeft)} left`,
    spent === null
      ? 'cost unknown'
      : (spent > 0 || budget) && `${dollars(spent)}${budget ? ` of ${dollars(budget)}` : ''}`,
  ].filter((part) => typeof part === 'string');
}

export function verdictText({ settled, verdict, equal, margin }: Decision): string {
  if (!settled) return 'not decided yet';
  if (equal) return `equal within ${count(margin, 'point')}`;
  return { better: 'better', worse: 'worse', unclear: 'undecided', 'too-few-videos': 'too few videos' }[verdict];
}

export function decisionText(decision: Decision): string {
  const { dataset, rows, items, total, failed, difference } = decision;
  const figures = items > 0 ? ` (${signed(difference)} points, ${rangeText(decision)})` : '';
  const asked = `${items.toLocaleString('en-US')} of ${count(total, 'item')}${failed ? `, ${failed} of which failed` : ''}`;
  return `${rows[1]} against ${rows[0]} on ${dataset}: ${verdictText(decision)}${figures}, after ${asked}.`;
}
