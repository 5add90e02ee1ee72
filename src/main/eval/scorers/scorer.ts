import type { Item } from '../../../shared/items';
import type { ReaderName, Score } from '../../../shared/outcomes';

/** A score by rule alone. `forJudge` is the text to put before a judge, where one could settle it. */
export interface RuleScore extends Score {
  forJudge?: string;
}

export interface ScoringContext {
  reader: ReaderName;
  /** The reply ended at its token limit, so that only a stated answer counts. */
  isCutOff?: boolean;
  /** An open question's option letter counts as an answer. */
  letters?: boolean;
}

/** How a model settles what no rule does. */
export interface Judge {
  prompts: string[];
  /** Which prompt it gets, and what goes into that. */
  question(item: Item, reply: string): { prompt: string; values: Record<string, string> };
  /** The item's picture, or frames of its video even in a text-only run. Left out, the judge gets text alone. */
  sees?: 'picture' | { frames: number; maxSide: number };
  /** Null where its reply holds no verdict. */
  score(item: Item, rule: Score, verdict: string): Score | null;
  /** No rule can score any reply, so the verdicts that a results file records serve every reader. */
  decidesAll?: boolean;
}

/** From a reply's text to a score. It calls no model and stores nothing, so scores are always derived from raw replies. */
export interface Scorer {
  score(item: Item, reply: string, context: ScoringContext): RuleScore;
  /** The named values that metrics average. It is also asked about an item with no reply, so that those count as 0. */
  values?(item: Item, reply: string): Record<string, number> | undefined;
  judge: Judge;
  /** An item whose video was missing is left out of the totals. */
  omitsAbsent?: boolean;
  /** So is one whose reply it cannot read. */
  omitsUnread?: boolean;
  /** It is asked about an empty reply too. */
  readsEmpty?: boolean;
}

export const outcomeOf = (correct: boolean): Score['outcome'] => (correct ? 'correct' : 'wrong');

export const unread = (why: string, read: string | null = null): Score => ({
  outcome: 'unread',
  read,
  chosen: null,
  matched: false,
  why,
});

export const byRule = (correct: boolean, read: string | null, why: string): Score => ({
  outcome: outcomeOf(correct),
  read,
  chosen: read,
  matched: true,
  why,
});
