// The one reader of replies, for every benchmark. It is deterministic, needs no model and never sees the key.
import type { Question } from '../items';
import { readChoice } from './choice';
import { markedAnswer, plainText, type Reading, unread, withoutReasoning } from './clean';
import { readYesNo } from './yes-no';

export function readReply(reply: string, question: Question): Reading {
  const spoken = withoutReasoning(reply);
  if (spoken === '')
    return unread(reply.trim() === '' ? 'The reply is empty.' : 'The reply holds reasoning but no answer.');
  const text = plainText(markedAnswer(spoken) ?? spoken);
  if (question.kind === 'choice') return readChoice(text, question);
  if (question.kind === 'yes-no') return readYesNo(text);
  const stated = [...text.matchAll(/^(?:final )?answer ?: ?(.+)$/gim)].at(-1)?.[1];
  return { read: stated ?? text, why: stated ? 'The reply states its answer.' : 'The whole reply is the answer.' };
}
