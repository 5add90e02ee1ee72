// The words around a place in a reply. Each look is bounded, so that a reply with no full stop costs no more.
import {
  CONCLUDES,
  CONDITION,
  COUNTERFACTUAL,
  FORCED_GUESS,
  NEGATION,
  NOT_OWN_ANSWER,
  OTHER_NEGATION,
} from './phrases';

const REACH = 300;
/** A label's own full stop, as in "B. a cat", ends no sentence unless a capital follows. */
const SENTENCE_END = /\n|[。!?]|\.["'”’)]?(?= [^a-z]|$)/;
const CLAUSE_END =
  /[,;、—–]| - |\b(?:but|however|because|since|while|whereas|although|though|so|sondern|sino|mais)\b|而|但/i;

/** What a sticky pattern matches at `at`. One that starts with a lookbehind tests the text before that place. */
export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

export const lineFrom = (text: string, at: number): string => text.slice(at, at + 2 * REACH).split('\n', 1)[0] ?? '';
export const sentenceFrom = (text: string, at: number): string =>
  text.slice(at, at + REACH).split(SENTENCE_END, 1)[0] ?? '';
export const clauseFrom = (text: string, at: number): string => sentenceFrom(text, at).split(CLAUSE_END, 1)[0] ?? '';
export const sentenceUpTo = (text: string, at: number): string =>
  `${text.slice(Math.max(0, at - REACH), at)}X`.split(SENTENCE_END).at(-1)?.slice(0, -1).trimStart() ?? '';
export const lastClause = (sentence: string): string => sentence.split(CLAUSE_END).at(-1) ?? '';

/**
 * How a sentence holds the claim that runs from `start` to `end`: as its own view (`concluded` where it sums up), on a
 * condition or as a question, as false, or as something else, such as another person's view.
 */
export type Mood = 'asserted' | 'concluded' | 'conditional' | 'denied' | 'other';

export function moodOf(text: string, start: number, end: number): Mood {
  const before = sentenceUpTo(text, start);
  const [lead, after] = [lastClause(before), sentenceFrom(text, end)];
  const tail = clauseFrom(text, end);
  if (NOT_OWN_ANSWER.test(lead) || text[end + after.length] === '?' || /[吗嗎]$/.test(after)) return 'other';
  const sentence = `${before}${text.slice(start, end)}${after}`;
  const isForced = sentence.search(FORCED_GUESS) >= 0;
  if (!isForced && COUNTERFACTUAL.test(sentence)) return 'other';
  if (NEGATION.test(lead) || OTHER_NEGATION.test(lead) || OTHER_NEGATION.test(tail)) return 'denied';
  const condition = before.split(/\b(?:but|however|so)\b/i).at(-1) ?? '';
  if (!isForced && (CONDITION.test(condition) || /^\W{0,3}(?:only )?(?:if|unless)\b/i.test(after)))
    return 'conditional';
  return CONCLUDES.test(before) ? 'concluded' : 'asserted';
}
