// The ways in which benchmarks' own scripts read a choice, quirks and all. A benchmark file names one.
import type { OfficialRule } from '../../../shared/benchmark-file';
import type { Item } from '../../../shared/items';
import { authorsRule } from './authors-rule';
import type { Scorer } from './scorer';

/** The letter that is read. Undefined where there is none. */
type Reader = (reply: string, item: Item, settings: OfficialRule) => string | undefined;

const labelsOf = ({ options }: Item): string[] => options.map(({ label }) => label);
const only = <T>(found: T[]): T | undefined => (found.length === 1 ? found[0] : undefined);
const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);
const optionsSaid = (reply: string, { options }: Item) =>
  options.filter(({ text }) => reply.toLowerCase().includes(text.toLowerCase()));

function strip(text: string, sign: string): string {
  let [start, end] = [0, text.length];
  while (text[start] === sign) start++;
  while (end > start && text[end - 1] === sign) end--;
  return text.slice(start, end);
}

const lastAnswer: Reader = (reply, item) => {
  const labels = labelsOf(item);
  const stated =
    reply.includes('Answer:') && only(labels.filter((label) => reply.split('Answer:').at(-1)?.includes(label)));
  if (stated) return stated;
  const text = ` ${[...",.!?;:'"].reduce(strip, reply)} `;
  const written = (form: string, sought = form) =>
    labels.flatMap((label) =>
      text.includes(form.replace('X', label)) ? { label, at: text.lastIndexOf(sought.replace('X', label)) } : [],
    );
  const said = (wordsOf(text).length > 5 ? optionsSaid(text, item) : []).map(({ label, text: option }) => ({
    label,
    at: text.toLowerCase().lastIndexOf(option.toLowerCase()),
  }));
  const found = [written('(X)'), written('X ', ' X '), written('X.', ' X '), said].find(({ length }) => length);
  return found?.reduce((last, other) => (other.at > last.at ? other : last)).label;
};

const READERS: Record<OfficialRule['rule'], Reader> = {
  'first-capital': (reply, item, { letters = labelsOf(item).join(''), ignore = [] }) =>
    [...ignore.reduce((text, phrase) => text.replaceAll(phrase, ''), reply)].find((sign) => letters.includes(sign)),
  'first-character': (reply, _, { any_case: anyCase }) => (anyCase ? reply[0]?.toUpperCase() : reply[0]),
  // A word that fits several letters, as "(" or an empty one does, passes for the key.
  'first-word': (reply, item) => {
    const [word = ''] = reply.toLowerCase().split(' ');
    const fits = (bracketed: string) => bracketed.includes(word.replaceAll('.', '')) || word.includes(bracketed);
    return [item.key ?? [], labelsOf(item)].flat().find((label) => fits(`(${label.toLowerCase()})`));
  },
  'before-bracket': (reply, item) => {
    const read = reply.includes(')') ? reply[reply.indexOf(')') - 1] : reply;
    return labelsOf(item).find((label) => label === read);
  },
  'lone-letter': (reply, item) => {
    const words = wordsOf(reply.replace(/[.()[\],:;!*#{}]/g, ' '));
    return only(labelsOf(item).filter((label) => words.includes(label))) ?? only(optionsSaid(reply, item))?.label;
  },
  'last-answer': lastAnswer,
};

export function officialScorer(title: string, settings: OfficialRule): Scorer {
  const { rule, unread = 'counted' } = settings;
  const scorer = authorsRule(title, (item, reply) => {
    const read = READERS[rule](reply, item, settings);
    return read === undefined ? null : { read, correct: read === item.key };
  });
  return {
    ...scorer,
    readsEmpty: rule === 'first-word',
    omitsUnread: unread === 'left-out',
    score(item, reply, context) {
      const { forJudge, ...score } = scorer.score(item, reply, context);
      if (item.key === null) return { ...score, outcome: 'unread', why: 'The item has no valid key to grade against.' };
      return unread === 'judged' ? { ...score, forJudge } : score;
    },
  };
}
