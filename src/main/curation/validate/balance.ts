// Faults of a whole task: ways to beat chance without reading the question.

import type { Fault } from '../../../shared/curation/findings';
import { type Item, isTestPoint, rightAnswer } from '../../../shared/items';
import { count, percent } from '../../../shared/text';
import { plain, quoted, warning } from './fault';

/** A guess is reported when it beats chance by this many standard errors and by this share of the items. */
const STANDARD_ERRORS = 3;
const MARGIN = 0.05;
/** With fewer, the standard error overstates how rare a streak is. */
const FEWEST = 10;
/** Among a large task's many answers, some that are right fewer times than this stand out by luck. */
const MANY = 30;

export const keyPlace = ({ options, key }: Item): number => options.findIndex(({ label }) => label === key);

const guessChance = ({ kind, options }: Item): number => 1 / (kind === 'yes-no' ? 2 : options.length);

/** How often a guess is right, in words; null if luck explains it. `isRight` is null where it cannot be made. */
function beatsChance(items: Item[], isRight: (item: Item) => boolean | null, chanceOf = guessChance): string | null {
  let [tried, right, expected, variance] = [0, 0, 0, 0];
  for (const item of items) {
    const outcome = isRight(item);
    if (outcome === null) continue;
    const chance = chanceOf(item);
    tried += 1;
    right += Number(outcome);
    expected += chance;
    variance += chance * (1 - chance);
  }
  if (tried < FEWEST || right - expected <= Math.max(STANDARD_ERRORS * Math.sqrt(variance), MARGIN * tried))
    return null;
  return `in ${right.toLocaleString('en-US')} of ${count(tried, 'item')} (${percent((100 * right) / tried)}%, where chance is ${percent((100 * expected) / tried)}%)`;
}

export function longestIsKey(item: Item): boolean | null {
  const lengths = item.options.map(({ text }) => text.length);
  const longest = lengths.indexOf(Math.max(...lengths));
  return longest === lengths.lastIndexOf(lengths[longest] as number) ? longest === keyPlace(item) : null;
}

/** The first position that holds the key too often, in words. */
export function favouredPlace(choices: Item[]): string | null {
  const widest = choices.reduce((most, { options }) => Math.max(most, options.length), 0);
  for (let index = 0; index < widest; index++) {
    const often = beatsChance(choices, (item) => (index < item.options.length ? keyPlace(item) === index : null));
    if (often) return `option ${index + 1} is the key ${often}`;
  }
  return null;
}

export const keyedChoices = (items: Item[]): Item[] =>
  items.filter((item) => item.options.length > 1 && keyPlace(item) >= 0);

/** The answers that are the key too often, wherever they stand, each with how often in words. */
function favouredAnswers(items: Item[]): [answer: string, often: string][] {
  const keyOf = (item: Item) => plain(rightAnswer(item) ?? '');
  const frequent = (items: Item[]) => [...Map.groupBy(items, keyOf)].filter(([, same]) => same.length >= FEWEST);
  const choices = keyedChoices(items);
  const offers = Map.groupBy(
    choices.flatMap((item) =>
      [...new Set(item.options.map(({ text }) => plain(text)))].map((text) => ({ text, item })),
    ),
    ({ text }) => text,
  );
  const open = items.filter(({ kind, key, check }) => kind === 'open' && key !== null && check === undefined);
  // An open question has no options, so chance is an even share of the keys that occur.
  const share = 1 / Math.max(2, new Set(open.map(keyOf)).size);
  const shares = [
    ...frequent(choices)
      .filter(([, same]) => same.length >= MANY || same.length > choices.length / 2)
      .map(([key, same]) => {
        const offering = (offers.get(key) ?? []).map(({ item }) => item);
        return { same, often: beatsChance(offering, (item) => keyOf(item) === key)?.replace(' (', ' that offer it (') };
      }),
    ...frequent(open)
      .filter(([, same]) => same.length > MARGIN * open.length)
      .map(([key, same]) => ({
        same,
        often: beatsChance(
          open,
          (item) => keyOf(item) === key,
          () => share,
        ),
      })),
  ];
  return shares.flatMap(({ same: [first], often }) => (first && often ? [[rightAnswer(first) as string, often]] : []));
}

export function balanceFaults(items: Item[]): Fault[] {
  return [...Map.groupBy(items, (item) => item.task)].flatMap(([task, items]) => {
    const faults: Fault[] = [];
    const choices = keyedChoices(items);
    const favoured = favouredPlace(choices);
    if (favoured) faults.push(warning(null, 'position-imbalance', `In ${task}, ${favoured}.`, { fix: 'reshuffle' }));
    // An alert is rarely due, by design, and is scored by precision and recall.
    const polar = items.filter((item) => item.kind === 'yes-no' && item.key !== null && !isTestPoint(item));
    for (const word of ['yes', 'no']) {
      const often = beatsChance(polar, (item) => item.key === word);
      if (often)
        faults.push(
          warning(
            null,
            'position-imbalance',
            `In ${task}, "${word}" is the key ${often}. Add questions with the other key.`,
          ),
        );
    }
    for (const [answer, often] of favouredAnswers(items)) {
      const message = `In ${task}, "${quoted(answer)}" is the key ${often}. Add questions with other answers.`;
      faults.push(warning(null, 'same-answer', message));
    }
    const longest = beatsChance(choices, longestIsKey);
    if (longest)
      faults.push(
        warning(
          null,
          'longest-option',
          `In ${task}, the longest option is the key ${longest}. Even out their lengths.`,
        ),
      );
    return faults;
  });
}
