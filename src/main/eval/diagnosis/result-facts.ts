// What a result shows besides its score.
import type { Reply } from '../../../shared/calls';
import type { Item } from '../../../shared/items';
import type { Score } from '../../../shared/outcomes';
import { withoutReasoning } from '../../../shared/reading/clean';
import { parseSpans } from '../../../shared/targets';

export interface ResultFacts {
  /** Why the reply may hold no answer. */
  ending?: 'cut-off' | 'refused' | 'empty';
  /** Whether a frame that was sent lies in the evidence. Absent where either is not known. */
  sawEvidence?: boolean;
}

const REFUSAL =
  /^\W*(?:(?:i['’]m|i am) (?:sorry|unable|not able)|sorry\b|i apologi[sz]e|i (?:can(?:['’]t|not)|won['’]t) (?:help|assist|answer|provide|comply))/i;

function endingOf(
  { text, refusal, finishReason }: Reply,
  { outcome, machineOutcome = outcome }: Score,
): ResultFacts['ending'] {
  if (finishReason === 'length') return 'cut-off';
  if (refusal || finishReason === 'content_filter') return 'refused';
  if (machineOutcome === 'correct') return undefined;
  const answer = withoutReasoning(text ?? '');
  if (answer === '') return 'empty';
  return machineOutcome === 'unread' && REFUSAL.test(answer) ? 'refused' : undefined;
}

/** `times` are those of the first video's frames. */
export function resultFacts(item: Item, score: Score, reply: Reply | null, times: number[]): ResultFacts {
  const spans = item.evidence?.spans ?? (item.kind === 'spans' ? parseSpans(item.key ?? '') : undefined);
  const isKnown = reply && spans?.length && times.length > 0;
  return {
    ending: reply ? endingOf(reply, score) : undefined,
    sawEvidence: isKnown ? times.some((time) => spans.some(([start, end]) => start <= time && time <= end)) : undefined,
  };
}
