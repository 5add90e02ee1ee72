// Faults of a whole task: ways to beat chance without reading the question.
import type { Fault } from '../../../shared/curation/findings';
import type { Item } from '../../../shared/items';
import { count, percent } from '../../../shared/text';
import { warning } from './fault';

/** A guess is reported when it beats chance by this many standard errors and by this share of the items. */
const STANDARD_ERRORS = 3;
const MARGIN = 0.05;
/** With fewer, the standard error overstates how rare a streak is. */
const FEWEST = 10;

export const keyPlace = ({ options, key }: Item): number => options.findIndex(({ label }) => label === key);

/** How often a guess is right, in words; null if luck explains it. `isRight` is null where it cannot be made. */
function beatsChance(items: Item[], isRight: (item: Item) => boolean | null): string | null {
  let [tried, right, expected, variance] = [0, 0, 0, 0];
  for (const item of items) {
    const outcome = isRight(item);
    if (outcome === null) continue;
    const chance = 1 / (item.kind === 'yes-no' ? 2 : item.options.length);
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
  for (let place = 0; place < widest; place++) {
    const often = beatsChance(choices, (item) => (place < item.options.length ? keyPlace(item) === place : null));
    if (often) return `option ${place + 1} is the key ${often}`;
  }
  return null;
}

export const keyedChoices = (items: Item[]): Item[] =>
  items.filter((item) => item.options.length > 1 && keyPlace(item) >= 0);

export function balanceFaults(items: Item[]): Fault[] {
  return [...Map.groupBy(items, (item) => item.task)].flatMap(([task, own]) => {
    const faults: Fault[] = [];
    const choices = keyedChoices(own);
    const place = favouredPlace(choices);
    if (place) faults.push(warning(null, 'position-imbalance', `In ${task}, ${place}.`, { fix: 'reshuffle' }));
    // An alert is rarely due, by design, and is scored by precision and recall.
    const polar = own.filter((item) => item.kind === 'yes-no' && item.key !== null && !item.testPoint);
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
