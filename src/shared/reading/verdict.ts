// Reads what a judge model says.
import type { Question } from '../items';
import { readChoice } from './choice';
import { markedAnswer, plainText, withoutReasoning } from './clean';
import { findMentions } from './labels';
import { sentences } from './words';

function verdictText(reply: string): { text: string; stated: string | undefined } {
  const spoken = withoutReasoning(reply);
  const text = plainText(spoken);
  const marked = markedAnswer(spoken);
  const stated = marked
    ? plainText(marked)
    : [...text.matchAll(/\b(?:verdict|answer|judge?ment|rating) ?:\s*(.+)/gi)].at(-1)?.[1];
  return { text, stated };
}

function verdictsIn(text: string): Set<boolean> {
  // "The correct answer is B" and "whether it is correct" speak of the key and of the task, and rule on nothing.
  const claims = text
    .replace(
      /\b(?:the|a) (?:in)?correct (?:answer|option|choice|one|caption|label)s?\b|\b(?:whether|if)\b[^.,;\n]*/gi,
      '',
    )
    .replace(/\bcorrect ?(?:or|\/) ?incorrect\b/gi, '');
  const found = [...claims.matchAll(/(\bnot |n['’]t )?(?:(?:entirely|quite|fully) )?\b(correct|incorrect|wrong)\b/gi)];
  return new Set(found.map(([, negation, word]) => (word?.toLowerCase() === 'correct') !== Boolean(negation)));
}

/** Whether the judge ruled the reply correct; null where it gave no verdict, or both. */
export function readVerdict(reply: string): boolean | null {
  const { text, stated } = verdictText(reply);
  const all = sentences(text);
  const alone = all.findLast((sentence) => /^(?:in)?correct\W*$/i.test(sentence));
  for (const part of [sentences(stated ?? '')[0], alone, all.at(-1), text]) {
    const [only, other] = verdictsIn(part ?? '');
    if (only !== undefined && other === undefined) return only;
  }
  return null;
}

/** The labels that the judge picked: one, several, or none when it says that none fits. Null where it gave no verdict. */
export function readPicks(reply: string, question: Question): string[] | null {
  const { text, stated } = verdictText(reply);
  const line = stated ?? text;
  if (/^(?:none|neither|no option)\b|\bnone of the\b/i.test(line)) return [];
  const offered = (label: string) => question.options.some((option) => option.label === label);
  const named = [...new Set(findMentions(line, question.options).map((mention) => mention.label))].filter(offered);
  if (stated !== undefined && named.length > 1) return named;
  const { read } = readChoice(line, question);
  return read === null ? null : [read];
}
