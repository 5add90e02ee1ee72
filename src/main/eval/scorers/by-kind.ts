// The usual scorer. It reads a reply as its item's kind calls for: a choice, yes or no, text, a number, spans or a box.
import { type Item, keyText } from '../../../shared/items';
import { cutToCaption } from '../../../shared/reading/caption';
import { withoutReasoning } from '../../../shared/reading/clean';
import { readReply } from '../../../shared/reading/robust';
import { matchAnswer } from '../../../shared/reading/short-answer';
import { readNumber } from '../../../shared/reading/targets';
import { keyJudge } from './judge';
import { overlapValues, scoreOverlap } from './overlap';
import { byRule, type Judge, type RuleScore, type Scorer, type ScoringContext, unread } from './scorer';

export interface ScorerChoices {
  /** A number may differ from its key by this share of the key. */
  tolerance?: number;
  /** The overlap from which a span or a box is right. */
  threshold?: number;
  judge?: Judge;
  /** The judge gets the answer that was read, and not the whole reply. */
  judgesAnswerOnly?: boolean;
  /** The letter of the right option, for an open question that lists options. */
  keyLetter?(item: Item): string | undefined;
}

const NO_KEY = 'The item has no valid key to grade against.';

function scoreCaption({ check }: Item, reply: string): RuleScore {
  const caption = cutToCaption(reply);
  if (check?.key) return { ...unread('A caption can only be graded by a judge.', caption), forJudge: caption };
  return unread('A caption is graded on its multi-choice question, which this source lacks.', caption);
}

function scoreNumber({ key }: Item, reply: string, tolerance: number): RuleScore {
  const given = readNumber(reply);
  if (key === null) return unread(NO_KEY, given?.toString());
  if (given === undefined)
    return { ...unread('The reply does not commit to one number.'), forJudge: withoutReasoning(reply) };
  const correct = Math.abs(given - Number(key)) <= (tolerance + 1e-12) * Math.abs(Number(key));
  return byRule(
    correct,
    String(given),
    `The reply gives ${given}. The key is ${key}${tolerance ? `, give or take ${100 * tolerance}%` : ''}.`,
  );
}

function scoreWords(
  item: Item,
  reply: string,
  { reader, isCutOff, letters }: ScoringContext,
  choices: ScorerChoices,
): RuleScore {
  const spoken = withoutReasoning(reply);
  const { read, why } = readReply(reply, item, isCutOff);
  if (item.key === null) return unread(NO_KEY, read);
  if (read === null) return { ...unread(why), forJudge: spoken };
  const match =
    item.kind === 'open'
      ? matchAnswer(read, item, { letters, byValue: reader !== 'official', keyLetter: choices.keyLetter?.(item) })
      : { correct: read === item.key, why };
  if (match) return byRule(match.correct, read, `${match.why} The key is ${keyText(item).replace(/\.$/, '')}.`);
  return {
    ...unread(`The reply differs from the key, "${item.key}". Only a judge can say whether it means the same.`, read),
    forJudge: choices.judgesAnswerOnly ? read : spoken,
  };
}

const hasOverlap = ({ kind }: Item): boolean => kind === 'spans' || kind === 'box';

export function byKind(choices: ScorerChoices = {}): Scorer {
  const { tolerance = 0, threshold = 0.5, judge = keyJudge() } = choices;
  return {
    score(item, reply, context) {
      if (item.check !== undefined) return scoreCaption(item, reply);
      if (hasOverlap(item)) return scoreOverlap(item, reply, threshold);
      return item.kind === 'number' ? scoreNumber(item, reply, tolerance) : scoreWords(item, reply, context, choices);
    },
    values: (item, reply) => (hasOverlap(item) ? overlapValues(item, reply) : undefined),
    judge,
  };
}
