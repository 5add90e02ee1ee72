import type { SearchScore } from './search';

export const OUTCOMES = ['correct', 'wrong', 'unread', 'failed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const READERS = ['robust', 'official', 'recorded'] as const;
export type ReaderName = (typeof READERS)[number];

export interface Score {
  outcome: Outcome;
  /** The label read from the reply, or its text for an open question. */
  read: string | null;
  /** The label that the reply amounts to, by rule or by a judge. */
  chosen: string | null;
  /** Read by rule, without a judge. */
  matched: boolean;
  why: string;
  /** Failed because its video was missing, so that the model was never asked. */
  absent?: boolean;
  /** Set for a tie with a reference answer, which is `wrong` but may earn part of a point. */
  tieCredit?: number;
  /** Named numbers from 0 to 1 that metrics average, such as `iou`. */
  values?: Record<string, number>;
  /** For an answer by likelihood: each option's probability. */
  probabilities?: Record<string, number>;
  /** Set where a person has set the outcome: what it was by rule or by a judge. */
  machineOutcome?: Outcome;
  /** Where the item was asked several times: each of those, in the labels of the item's own order. */
  attempts?: AttemptScore[];
}

/** One of the times that an item is asked. Both count from 0. */
export interface Attempt {
  repeat: number;
  rotation: number;
}

export type AttemptScore = Score & Attempt;

/** What one answer's probabilities come to. */
export interface Forecast {
  /** The probability of the likeliest option. */
  confidence: number;
  /** The squared error of all its options' probabilities, from 0 to 2. */
  brier: number;
}

/** One graded item, holding just what the statistics need. */
export interface SampleScore {
  id: string;
  task: string;
  /** Items that share a cluster (a video) are not independent. */
  cluster: string;
  groups: string[];
  subgroup?: string;
  facets?: Record<string, string>;
  values?: Record<string, number>;
  outcome: Outcome;
  matched: boolean;
  tieCredit?: number;
  byHand?: true;
  /** For a yes/no question: whether the key is yes, and whether the answer is. */
  yesNo?: { due: boolean; given: boolean; isTestPoint: boolean };
  conflict?: ConflictScore;
  search?: SearchScore;
  forecast?: Forecast;
  /** In a run with repeats: the item in each. */
  repeats?: SampleScore[];
}

export function creditOf({ outcome, tieCredit = 0, repeats }: SampleScore): number {
  if (repeats) return repeats.reduce((sum, repeat) => sum + creditOf(repeat), 0) / repeats.length;
  return outcome === 'correct' ? 1 : tieCredit;
}

export interface ConflictScore {
  set: string;
  match: string;
  clip: string;
  /** The key's place among the options, so that `A` and `1` are alike; else the key itself. */
  keyPlace: string;
  /** The key and the given answer, each reduced to its meaning so that siblings compare by option text. */
  key: string;
  answer: string | null;
}
