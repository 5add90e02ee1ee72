// The authors' matching rules. Their quirks are kept on purpose, so that figures compare with the paper's.
import type { Item } from '../../../shared/items';

type Match = { read: string | null; correct: boolean } | null;

export const trimmed = (reply: string): string => reply.replaceAll('</s>', '').trim();

function multiChoice(reply: string, { source: { answer }, key }: Item): Match {
  if (reply === answer) return { read: key, correct: true };
  const read = /^([A-D])(?:$|[.)])/.exec(reply)?.[1];
  return read ? { read, correct: read === answer[0] } : null;
}

/** By prefix alone: "Not sure" reads as no. */
function yesNo(reply: string, { source: { answer } }: Item): Match {
  const read = /^(?:yes|no)/.exec(reply.toLowerCase())?.[0];
  return read ? { read, correct: read === answer } : null;
}

function pieces(line: string) {
  const [label = '', sentence] = line.split(': ');
  return { line, label, sentence, short: label.split(' ')[1] };
}

function captionMatching(reply: string, { source }: Item): Match {
  const answer = Object.values(pieces(source.answer));
  const withoutStops = reply.replaceAll('.', '');
  let match: Match = null;
  for (const { line, label, sentence, short } of source.question.split('\n').slice(1).map(pieces)) {
    if (sentence === undefined) continue;
    const forms = [
      reply === line && line,
      (reply === sentence || reply.split(') ')[1] === sentence) && sentence,
      (reply === label || withoutStops === label) && label,
      (reply === short || withoutStops === short) && short,
    ];
    const matched = forms.findLast((form) => typeof form === 'string');
    if (matched !== undefined) match = { read: short ?? label, correct: answer.includes(matched) };
  }
  return match;
}

const RULES: Record<string, (reply: string, item: Item) => Match> = {
  'multi-choice': multiChoice,
  yes_no: yesNo,
  caption_matching: captionMatching,
};

export function readOfficially(item: Item, reply: string): Match {
  return RULES[item.task]?.(trimmed(reply), item) ?? null;
}
