// Decides who gets which battles or items. It goes by their ids and the seed alone, so each pack is a random sample.
import type { PackRequest } from '../../../shared/packs/api';
import { DEFAULT_OVERLAP } from '../../../shared/packs/content';
import { hashOf } from '../../formats/hash';

/** Subjects by person. */
export type Holdings = Map<string, Set<string>>;

export interface Draw extends Pick<PackRequest, 'people' | 'count' | 'overlap' | 'seed'> {
  subjects: string[];
  /** What each person has been given before. */
  given: Holdings;
  /** What each person cannot be given, having done it. */
  done: Holdings;
}

/** In an order that only `salt` decides, and that another value joins without moving the rest. */
export function inDrawnOrder(values: string[], ...salt: unknown[]): string[] {
  const lots = new Map(values.map((value) => [value, hashOf([...salt, value])]));
  return values.toSorted((x, y) => ((lots.get(x) as string) < (lots.get(y) as string) ? -1 : 1));
}

/** Sizes that share out `free` subjects among `people`, and how many of each pack are in other packs too. */
function evenSplit(free: number, people: number, share: number, othersHold: boolean) {
  const size = free / (people * (1 - share) + (othersHold ? 0 : share));
  const shared = Math.round(size * share);
  const own = free - (othersHold ? 0 : shared);
  return { shared, sizeOf: (index: number) => shared + Math.floor(own / people) + Number(index < own % people) };
}

/**
 * A pack starts with what its person was given before and has not done. Its shared part comes from what the most people
 * have, so that all judge the same ones, and the rest from what nobody has.
 */
export function drawPacks({ subjects, people, count, overlap, seed, given, done }: Draw): Map<string, string[]> {
  const order = inDrawnOrder(subjects, seed);
  const holders = new Map(order.map((subject) => [subject, new Set<string>()]));
  for (const [person, held] of given) for (const subject of held) holders.get(subject)?.add(person);
  const holdersOf = (subject: string) => holders.get(subject) as Set<string>;
  const isOthers = (subject: string) => [...holdersOf(subject)].some((person) => !people.includes(person));
  const isFree = (subject: string) => !isOthers(subject) && !people.some((person) => done.get(person)?.has(subject));
  const share = (overlap ?? (count === undefined ? 100 : DEFAULT_OVERLAP)) / 100;
  const { shared, sizeOf } =
    count === undefined && share < 1
      ? evenSplit(order.filter(isFree).length, people.length, share, order.some(isOthers))
      : { shared: Math.round((count ?? order.length) * share), sizeOf: () => count ?? order.length };

  return new Map(
    people.map((person, index) => {
      const open = order.filter((subject) => !done.get(person)?.has(subject));
      const kindOf = (held: Set<string>) => (held.has(person) ? 'kept' : held.size ? 'held' : 'fresh');
      const { kept = [], held = [], fresh = [] } = Object.groupBy(open, (subject) => kindOf(holdersOf(subject)));
      held.sort((x, y) => holdersOf(y).size - holdersOf(x).size);
      const wanted = Math.max(0, shared - kept.filter((subject) => holdersOf(subject).size > 1).length);
      const leastHeld = held.slice(wanted).sort((x, y) => holdersOf(x).size - holdersOf(y).size);
      const chosen = [...kept, ...held.slice(0, wanted), ...fresh, ...leastHeld].slice(0, sizeOf(index));
      for (const subject of chosen) holdersOf(subject).add(person);
      return [person, inDrawnOrder(chosen, seed, person)];
    }),
  );
}
