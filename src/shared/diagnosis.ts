// The patterns in a run's errors.
import type { Share } from './stats/scores';

/**
 * Picks results by a value for each of some dimensions: a property of the item, such as `task` or a source's column,
 * or one of the result, whose name begins with `@`.
 */
export type Where = Record<string, string>;

const NAMES = new Map([
  ['group', 'category'],
  ['subgroup', 'fine type'],
]);

export const whereText = (where: Where): string =>
  Object.entries(where)
    .map(([name, value]) => `${NAMES.get(name) ?? name.replace(/^@/, '')}: ${value}`)
    .join(', ');

export interface Pattern {
  kind:
    | 'answer-bias'
    | 'cut-off'
    | 'refused'
    | 'empty'
    | 'unread'
    | 'failed'
    | 'one-answer'
    | 'missed-evidence'
    | 'slice';
  /** Null where it spans several. */
  task: string | null;
  message: string;
  count: number;
  total: number;
  where: Where;
  /** What its plot shows, and each of its rows, from 0 to 100 with a 95% interval. */
  measure: string;
  bars: { name: string; value: number; low: number; high: number; faint?: boolean }[];
}

export interface Confusion {
  task: string;
  keys: string[];
  answers: string[];
  /** A row for each key, and in it a count for each answer. */
  counts: number[][];
}

export interface WeakSlice extends Share {
  where: Where;
  /** The accuracy of the other items of the same tasks. */
  others: number;
  /** Corrected for the number of slices tried. */
  p: number;
  /** Whether it is beyond chance, and so among the findings. */
  clear: boolean;
}

export interface Diagnosis {
  findings: Pattern[];
  confusion: Confusion[];
  /** The weakest first. */
  slices: WeakSlice[];
  slices_tried: number;
}
