// Faults between items. Each rule looks things up by a signature, so the work grows linearly even on one long video.

import type { Fault } from '../../../shared/curation/findings';
import { allMedia, clipName, type Item, rightAnswer } from '../../../shared/items';
import { meaning, terms } from '../../../shared/reading/words';
import { error, plain, quoted, warning } from './fault';

/** Shorter questions are changed too much by one word, and longer ones would cost too many look-ups. */
const NEAR_WORDS = { fewest: 4, most: 60 };
const NEGATIONS = new Set(['not', 'no', 'never', 'without']);

const optionSet = ({ options }: Item, reduce: (text: string) => string): string =>
  options
    .map(({ text }) => reduce(text))
    .sort()
    .join('\n');

/** The groups of two or more items that have the same signature. */
const sharing = (items: Item[], signature: (item: Item) => string): Item[][] =>
  [...Map.groupBy(items, signature).values()].filter((group) => group.length > 1);

function repeat(item: Item, first: Item): Fault {
  const [answer, other] = [rightAnswer(item), rightAnswer(first)];
  if (answer !== null && other !== null && plain(answer) !== plain(other)) {
    const message = `${first.id} asks the same of the same media, but its key is "${quoted(other)}" and this one's is "${quoted(answer)}". Correct one.`;
    return error(item, 'conflicting-answers', message, { other: first.id });
  }
  const message = `It repeats ${first.id}: the same question of the same media. Reject or reword one.`;
  // Rejecting the one that has the key would lose it.
  return error(item, 'duplicate-item', message, {
    other: first.id,
    fix: answer && !other ? undefined : 'reject-duplicates',
  });
}

/** The same options and key, and a question that differs only in word forms, filler, or one added word. */
function nearDuplicates(items: Item[]): Fault[] {
  // Reducing words is the slow part, so the key narrows the field before any option is read.
  const sameKey = sharing(items, (item) => meaning(rightAnswer(item) ?? ''));
  return sameKey
    .flatMap((items) => sharing(items, (item) => optionSet(item, meaning)))
    .flatMap((group) => {
      const worded = group.map((item) => ({ item, words: terms(item.question) }));
      const firstWith = new Map(worded.toReversed().map(({ item, words }) => [words.join(' '), item]));
      return worded.flatMap(({ item, words }) => {
        const comparable = words.length > NEAR_WORDS.fewest && words.length <= NEAR_WORDS.most;
        const shorter = comparable
          ? words.flatMap((word, at) => (NEGATIONS.has(word) ? [] : words.toSpliced(at, 1).join(' ')))
          : [];
        const other = [words.join(' '), ...shorter]
          .map((text) => firstWith.get(text))
          .find((found) => found && found !== item);
        if (!other) return [];
        const message = `It is nearly the same as ${other.id}, "${quoted(other.question)}". Keep both only if they test different things.`;
        return warning(item, 'near-duplicate', message, { other: other.id });
      });
    });
}

function repeats(items: Item[]): Fault[] {
  const scene = (item: Item) => [item.task, ...allMedia(item).map(clipName), item.persona].join('\0');
  return sharing(items, scene).flatMap((peers) => {
    const same = [...Map.groupBy(peers, (item) => `${plain(item.question)}\0${optionSet(item, plain)}`).values()];
    const exact = same.flatMap(([first, ...rest]) => rest.map((item) => repeat(item, first as Item)));
    return [...exact, ...nearDuplicates(same.map(([first]) => first as Item))];
  });
}

/** Shared by a conflicting set's matching questions. A table's `group` column leaves it to the wording to say which. */
export const matchOf = ({ task, conflict, question }: Item): string =>
  [task, conflict?.set, conflict?.match || plain(question)].join('\0');

/** Matching questions whose keys are all the same, so that the set's videos do not conflict on them. */
function sharedKeys(items: Item[]): Fault[] {
  const inSets = items.filter((item) => item.conflict && item.check === undefined && item.key !== null);
  return sharing(inSets, matchOf).flatMap(([first, ...rest]) => {
    const siblings = rest.filter((item) => first && clipName(item.media) !== clipName(first.media));
    if (!first || siblings.length === 0) return [];
    const key = rightAnswer(first) as string;
    if (rest.some((item) => meaning(rightAnswer(item) as string) !== meaning(key))) return [];
    const message = `${first.id}, on a conflicting video, has the same key, "${quoted(key)}". A model can get both right without telling them apart.`;
    return siblings.map((item) => warning(item, 'shared-key', message, { other: first.id }));
  });
}

export function pairFaults(items: Item[]): Fault[] {
  return [...repeats(items), ...sharedKeys(items)];
}
