// Reads what a judge model says.
import type { Question } from '../items';
import { readChoice } from './choice';
import { markedAnswer, plainText, withoutReasoning } from './clean';
import { clauseFrom, lastClause, sentenceUpTo } from './context';
import { labelsAt } from './labels';
import { pattern, RETRACTION } from './phrases';
import { sentences } from './words';

function verdictText(spoken: string): { text: string; stated: string | undefined } {
  const text = plainText(spoken);
  const line = [...text.matchAll(/\b(?:verdict|answer|judge?ment|rating) ?:\s?(.+)/gi)].at(-1);
  const marked = markedAnswer(spoken);
  // A box or a tag earlier in the reply is a quotation of what is being judged.
  const isLastLine = line !== undefined && line.index + line[0].length === text.length && !/<\/|[}]$/.test(line[0]);
  return { text, stated: marked && !isLastLine ? plainText(marked) : line?.[1] };
}

const RULING = /\b(?:(correct)|incorrect|wrong)\b/gi;
/** "The correct answer is B", "whether it is correct" and "correct or incorrect" rule on nothing. */
const NO_RULING =
  /\b(?:the|a|an) (?:in)?correct (?=\w)|\b(?:whether|if)\b[^.,;\n]*|\b(?:in)?correct ?(?:or|\/) ?(?:in)?correct\b/gi;
const DENIES = pattern(String.raw`\b(?:not|never|neither|nor|cannot|far from|hardly)\b|n['’]t\b`);
const IN_PART = /\b(?:partial(?:ly)?|partly|in part|half|semi|almost|nearly|somewhat|incomplete(?:ly)?)\b/i;
const HEDGES = /\b(?:mostly|largely|mainly|roughly|possibly|perhaps|maybe|may|might|could|unclear|unsure|arguably)\b/i;

/** Null stands for a hedged ruling. An answer that is correct in part is not correct. */
function rulingsIn(part: string): Set<boolean | null> {
  const text = part.replace(NO_RULING, '');
  const rulings = [...text.matchAll(RULING)].map(({ 0: word, 1: correct, index }) => {
    const before = lastClause(sentenceUpTo(text, index));
    const around = `${before} ${clauseFrom(text, index + word.length).slice(0, 20)}`;
    if (IN_PART.test(around)) return false;
    if (HEDGES.test(around)) return null;
    return DENIES.test(before.split(/\b(?:and|which|therefore|thus)\b|:/i).at(-1) ?? '') ? !correct : Boolean(correct);
  });
  return new Set(rulings);
}

/** Whether the judge ruled the reply correct; null where it gave no verdict, or both. */
export function readVerdict(reply: string): boolean | null {
  const spoken = withoutReasoning(reply);
  const { text, stated } = verdictText(spoken.slice([...spoken.matchAll(RETRACTION)].at(-1)?.index ?? 0));
  const all = sentences(text);
  const alone = all.findLast((sentence) => /^(?:in)?correct\W{0,9}$/i.test(sentence));
  const verdict = stated === undefined ? undefined : sentences(stated)[0];
  if (verdict && /^partial(?:ly)?\W{0,9}$/i.test(verdict)) return false;
  for (const part of [verdict, alone, all.at(-1), all.join('\n')]) {
    const [only, other] = rulingsIn(part ?? '');
    if (only !== undefined && other === undefined) return only;
  }
  return null;
}

/** The labels that the judge picked: one, several, or none when it says that none fits. Null where it gave no verdict. */
export function readPicks(reply: string, question: Question): string[] | null {
  const { text, stated } = verdictText(withoutReasoning(reply));
  const line = stated ?? text;
  if (/^(?:none|neither|no option)\b|\bnone of the\b/i.test(line)) return [];
  const listed = labelsAt(line.replace(/^both /i, ''), 0, question.options).map(({ label }) => label);
  const entries = line.match(/\b[A-Z](?=[.)] )/g) ?? [];
  const named = [...new Set([...listed, ...entries])].filter((label) =>
    question.options.some((option) => option.label === label),
  );
  if (stated !== undefined && named.length > 1) return named;
  const { read } = readChoice(line, question);
  return read === null ? null : [read];
}
