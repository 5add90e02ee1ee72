// How the figures of a comparison are named and written.
import type { Verdict } from '../stats/compare';
import { dollars, percent } from '../text';

export const COST_MEASURES = ['dollars', 'tokens', 'seconds'] as const;
export type CostMeasure = (typeof COST_MEASURES)[number];

export const COST_TITLES: Record<CostMeasure, string> = {
  dollars: 'Dollars for 1,000 questions',
  tokens: 'Tokens for 1,000 questions',
  seconds: 'Seconds of calls for 1,000 questions',
};

export const VERDICTS: Record<Verdict, string> = {
  better: 'better',
  worse: 'worse',
  unclear: 'no clear difference',
  'too-few-videos': 'too few videos',
};

export const signed = (value: number): string => `${value > 0 ? '+' : ''}${percent(value)}`;
export const rangeText = ({ low, high }: { low: number; high: number }): string => `${signed(low)} to ${signed(high)}`;
export const pText = (p: number | null): string => (p === null ? '' : p < 0.001 ? '<0.001' : p.toFixed(3));

export function costText(value: number | null, measure: CostMeasure): string {
  if (value === null) return 'unknown';
  if (measure === 'dollars') return dollars(value);
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

export const settingText = (value: unknown): string =>
  value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);

/** A run's label, or else its name without its dataset's, which all runs of a comparison share. */
export const runLabel = (name: string, dataset: string, variant?: string, label?: string | null): string =>
  `${label ?? (name.startsWith(`${dataset}-`) ? name.slice(dataset.length + 1) : name)}${variant ? ` (${variant})` : ''}`;
