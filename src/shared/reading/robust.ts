// The one reader of replies, for every benchmark. It is deterministic, needs no model and never sees the key.
import type { Question } from '../items';
import { readChoice } from './choice';
import { ANSWER_TAG, BOXED, plainText, type Reading, unread, withoutReasoning } from './clean';
import { BOX } from './commitment';
import { readYesNo } from './yes-no';

const BOX_TOKENS = /<\|begin_of_box\|>([^<]{0,500})<\|end_of_box\|>/g;
const TAGS = /<(?:final_)?answer>|<conclusion>|<\|?(?:begin_of_answer|answer_start)\|?>/gi;
const END_TAGS = /<\/(?:(?:final_)?answer|conclusion)>/gi;
const jsonField = (names: string) =>
  new RegExp(
    String.raw`["'](?:(?:final|best|correct|selected)[_ ]?)?(?:${names})["']\s{0,9}:\s{0,9}(\[[^\]]{0,200}\]|"[^"\n]{1,500}"|'[^'\n]{1,500}'|[\w.-]{1,40})`,
    'gi',
  );
const [ANSWER_FIELD, OPTION_FIELD] = [jsonField('answer'), jsonField('option|choice')];
/** A base model answers, and then makes up the next question of an exam. */
const NEXT_QUESTION = /^([^\n]{1,120})\n(?:question|q|user|human) ?:/i;

/** The reply's text, with each way of setting an answer apart made into an "Answer:" line or a box. */
export function withPlainAnswers(spoken: string): string {
  const value = (json: string) =>
    json.replace(/^["']|["']$/g, '').replace(/^\[(.*)\]$/s, (_, list) => list.replace(/["']/g, ''));
  const options = [...spoken.matchAll(OPTION_FIELD)];
  const field = [...spoken.matchAll(ANSWER_FIELD)].at(-1) ?? (options.length === 1 ? options[0] : undefined);
  // The other fields of a JSON reply are its reasoning, wherever they stand.
  const isJson = field && /[}`]$/.test(spoken) && !/\\boxed|\n(?:final )?answer/i.test(spoken.slice(field.index));
  const text = isJson ? `Answer: ${value(field[1] ?? '')}` : spoken;
  return plainText(
    text
      .replace(/[⟦⟧]/g, '')
      .replace(ANSWER_FIELD, (_, json) => `\nAnswer: ${value(json)}\n`)
      .replace(/<((?:final_)?answer)>\s{0,9}<\/\1>/gi, '')
      .replace(TAGS, '\nAnswer: ')
      .replace(END_TAGS, '\n')
      .replace(BOXED, (_, inside) => `${BOX.open}${plainText(inside)}${BOX.close}`)
      .replace(/(?<=\d)\*(?=\d)/g, '×')
      .replace(/(?<![\w\\])_([A-Z]|(?:final )?answer:?[^_\n]{0,80})_(?!\w)/gi, '$1')
      .replace(/[\u200b-\u200f\u2060\ufeff]|\\[,;! ]|\\quad/g, ' '),
  );
}

/** The last answer that is set apart. A tag is what prompts ask for, so it comes before a box or a line. */
function readOpen(spoken: string): Reading {
  const tagged = [...spoken.matchAll(ANSWER_TAG)].at(-1)?.[1]?.trim();
  const text = withPlainAnswers(tagged || spoken);
  const [, line, box] = [...text.matchAll(/^(?:final )?answer ?: ?([^\n⟦]+)$|⟦([^⟦⟧]+)⟧/gim)].at(-1) ?? [];
  const stated = line ?? box;
  return { read: stated ?? text, why: stated ? 'The reply states its answer.' : 'The whole reply is the answer.' };
}

/** `isCutOff` says that the reply ended at its token limit, so that only a stated answer counts. */
export function readReply(reply: string, question: Question, isCutOff = false): Reading {
  const spoken = withoutReasoning(
    reply.replace(BOX_TOKENS, (_, inside) => (inside.includes('\\boxed') ? inside : ` \\boxed{${inside}}`)),
  );
  if (spoken === '')
    return unread(reply.trim() === '' ? 'The reply is empty.' : 'The reply holds reasoning but no answer.');
  if (question.kind !== 'choice' && question.kind !== 'yes-no') return readOpen(spoken);
  const read = (text: string, cut = false) =>
    question.kind === 'choice' ? readChoice(text, question, cut) : readYesNo(text, cut);
  const text = withPlainAnswers(spoken);
  const firstLine = NEXT_QUESTION.exec(text)?.[1];
  const first = firstLine === undefined ? undefined : read(firstLine);
  return first?.read ? first : read(text, isCutOff);
}
