// A small sample that stands for a whole dataset. It depends on the items and the seed alone.
import type { Item } from '../../shared/items';
import { hashOf } from '../formats/hash';

/** Items that share a video or a conflicting set, directly or through other items, under the first name among their videos. */
export function unitsOf(items: Item[]): Map<string, Item[]> {
  const parents = new Map<string, string>();
  const rootOf = (name: string): string => {
    let root = name;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== name) parents.set(name, root);
    return root;
  };
  const videoOfSet = new Map<string, string>();
  for (const { media, conflict } of items) {
    if (!conflict) continue;
    const [first, second] = [rootOf(videoOfSet.get(conflict.set) ?? media.name), rootOf(media.name)].sort() as [
      string,
      string,
    ];
    if (first !== second) parents.set(second, first);
    videoOfSet.set(conflict.set, first);
  }
  return Map.groupBy(items, ({ media }) => rootOf(media.name));
}

/**
 * At least `size` items, in the dataset's order. The task that has the least of its share gets its next video, until there
 * are enough. So a larger sample holds every smaller one of the same seed.
 */
export function sampleOf(items: Item[], size: number, seed = 0): Item[] {
  const inSeededOrder = <T>(groups: Map<string, T>): [string, T][] =>
    [...groups]
      .map((entry) => ({ entry, rank: hashOf([seed, entry[0]]) }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .map(({ entry }) => entry);
  const tasks = new Map(
    inSeededOrder(Map.groupBy(items, ({ task }) => task)).map(([task, { length }]) => [
      task,
      { total: length, taken: 0, units: [] as Item[][] },
    ]),
  );
  for (const [, unit] of inSeededOrder(unitsOf(items)))
    for (const task of new Set(unit.map((item) => item.task))) tasks.get(task)?.units.push(unit);
  const chosen = new Set<Item>();
  while (chosen.size < Math.min(size, items.length)) {
    const neediest = [...tasks.values()].reduce((a, b) => (b.taken / b.total < a.taken / a.total ? b : a));
    for (const item of neediest.units.pop() ?? []) {
      const task = tasks.get(item.task);
      if (task && !chosen.has(item)) task.taken++;
      chosen.add(item);
    }
  }
  return items.filter((item) => chosen.has(item));
}
