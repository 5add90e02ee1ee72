// An item's result from those of its repeats and rotations.
import { type AskedItem, attemptsOf, combinedScore } from '../../shared/attempts';
import type { Item } from '../../shared/items';
import type { Score } from '../../shared/outcomes';
import type { RunSettings } from '../../shared/runs';
import type { Trace } from '../../shared/search';
import type { SavedCall } from '../store/calls';

export interface AttemptDetail {
  score: Score;
  /** The last of `turns`. */
  answer: SavedCall;
  turns: SavedCall[];
  trace: Trace | null;
  verdict: SavedCall | null;
  /** The run has a judge, which has yet to see this reply. */
  awaitsJudge: boolean;
}

/** Its calls are those of the first attempt, which has the options in their own order. */
export interface ItemDetail extends AttemptDetail {
  /** Where the item was asked several times. Each score is in the labels that its attempt showed. */
  attempts?: (AttemptDetail & { item: AskedItem })[];
}

/** Undefined until every attempt has been asked to the end. */
export function overAttempts(
  item: Item,
  settings: RunSettings,
  detailOf: (asked: AskedItem) => AttemptDetail | undefined,
): ItemDetail | undefined {
  const asked = attemptsOf(item, settings);
  if (asked.length === 1) return detailOf(item);
  const attempts: NonNullable<ItemDetail['attempts']> = [];
  for (const attempt of asked) {
    const detail = detailOf(attempt);
    if (!detail) return undefined;
    attempts.push({ ...detail, item: attempt });
  }
  const scores = attempts.map(({ score }) => score);
  return {
    ...(attempts[0] as AttemptDetail),
    score: combinedScore(asked, scores),
    awaitsJudge: attempts.some(({ awaitsJudge }) => awaitsJudge),
    attempts,
  };
}

export const eachAttempt = (detail: ItemDetail): AttemptDetail[] => detail.attempts ?? [detail];

/** For a diagnosis: a reply that was cut off or not read, if any was. */
export const worstReply = ({ attempts, answer }: ItemDetail): SavedCall['reply'] =>
  attempts?.find(({ score, answer }) => score.outcome === 'unread' || answer.reply?.finishReason === 'length')?.answer
    .reply ?? answer.reply;
