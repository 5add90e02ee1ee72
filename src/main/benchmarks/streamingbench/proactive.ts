// A proactive question is put once a second, until the model says that its moment has come. Then the output is asked for.
import type { Reply } from '../../../shared/calls';
import type { Item } from '../../../shared/items';
import type { Score } from '../../../shared/outcomes';
import { withoutReasoning } from '../../../shared/reading/clean';
import { byRule, unread } from '../../eval/scorers/scorer';
import { POLL_AFTER_SECONDS } from './items';

const TOLERANCE_SECONDS = 2;
const LINE = /^(Output at|At) ([\d.]+) s: (.*)$/gm;

export interface Turn {
  time: number;
  isOutput: boolean;
  reply: string;
}

export const isProactive = ({ task }: Item): boolean => task === 'proactive';

const said = ({ text }: Reply): string => withoutReasoning(text ?? '');

/** The turn that follows these replies. Undefined where none does. */
export function nextTurn({ media: { start = 0, end = 0 } }: Item, replies: Reply[]): Omit<Turn, 'reply'> | undefined {
  // As the authors do, "yes" counts anywhere in the reply.
  const yes = replies.findIndex((reply) => /yes/i.test(said(reply)));
  if (yes >= 0) return yes === replies.length - 1 ? { time: start + replies.length, isOutput: true } : undefined;
  return start + replies.length < end ? { time: start + replies.length + 1, isOutput: false } : undefined;
}

/** A line for each turn. This is the item's reply, so that a results file holds all that its score rests on. */
export function transcriptOf(item: Item, replies: Reply[]): string {
  const lines = replies.map((reply, index) => {
    const { time, isOutput } = nextTurn(item, replies.slice(0, index)) ?? {};
    return `${isOutput ? 'Output at' : 'At'} ${time} s: ${said(reply).replace(/\s+/g, ' ')}`;
  });
  return lines.join('\n');
}

export const turnsIn = (transcript: string): Turn[] =>
  [...transcript.matchAll(LINE)].map(([, lead, time, reply = '']) => ({
    time: Number(time),
    isOutput: lead !== 'At',
    reply,
  }));

export function scoreProactive({ key, media: { end = 0 } }: Item, transcript: string): Score {
  const turns = turnsIn(transcript);
  if (key === null) return unread('The item has no valid key to grade against.');
  if (turns.every(({ reply }) => reply === '')) return unread('No reply says whether the moment had come.');
  const due = end - POLL_AFTER_SECONDS;
  const wanted = `"${key}" was due at ${due} s, give or take ${TOLERANCE_SECONDS}.`;
  const output = turns.find(({ isOutput }) => isOutput);
  if (!output) return byRule(false, null, `The model never said that the moment had come. ${wanted}`);
  const isRight = Math.abs(output.time - due) <= TOLERANCE_SECONDS && output.reply.includes(key);
  return byRule(isRight, output.reply, `The model gave its output at ${output.time} s. ${wanted}`);
}
