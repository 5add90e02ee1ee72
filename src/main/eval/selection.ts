import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { Selection } from '../../shared/requests';
import { parseShard } from '../../shared/shards';
import { count } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { fieldName } from '../formats/records';
import { sampleOf, unitsOf } from './sample';

/** The same choice always in the same words, so that equal requests are one run. */
export function settleSelection(
  items: Item[],
  { tasks = [], sample, seed, available, start, limit, indices, shard }: Selection,
  dataset: string,
): Selection {
  const known = [...new Set(items.map((item) => item.task))];
  const unknown = tasks.find((task) => !known.some((name) => fieldName(name) === fieldName(task)));
  if (unknown !== undefined)
    throw new AppError('input', `"${dataset}" has no task "${unknown}". Its tasks are: ${known.join(', ')}.`);
  const chosen = known.filter((name) => tasks.some((task) => fieldName(task) === fieldName(name)));
  const inTasks = chosen.length ? items.filter((item) => chosen.includes(item.task)) : items;
  const range = indices
    ? { indices: [...new Set(indices)].sort((a, b) => a - b) }
    : { start: start || undefined, limit };
  return {
    tasks: chosen.length && chosen.length < known.length ? chosen : undefined,
    ...(sample !== undefined && sample < inTasks.length && { sample, seed: seed || undefined }),
    available: available || undefined,
    ...range,
    shard,
  };
}

/** Tasks, the sample and availability narrow the list, in that order; positions then count within what is left. */
function narrowed(
  items: Item[],
  { tasks, sample, seed, available, start = 0, limit, indices }: Selection,
  isPresent: (item: Item) => boolean,
): Item[] {
  const inTasks = items.filter((item) => !tasks || tasks.includes(item.task));
  const pool = (sample ? sampleOf(inTasks, sample, seed) : inTasks).filter((item) => !available || isPresent(item));
  if (!indices) return pool.slice(start, limit === undefined ? undefined : start + limit);
  const beyond = indices.find((index) => index >= pool.length);
  if (beyond !== undefined)
    throw new AppError('input', `--indices holds ${beyond}, but there are only ${pool.length} items, counted from 0.`);
  return indices.map((index) => pool[index] as Item);
}

/** Each video, the largest first, goes to the shard with the fewest items. The items' order and their files play no part. */
export function shardsOf(items: Item[], shards: number): Item[][] {
  const units = [...unitsOf(items)].map(([name, unit]) => ({ unit, rank: hashOf(name) }));
  if (units.length > 0 && units.length < shards)
    throw new AppError(
      'input',
      `These items can be split into at most ${count(units.length, 'shard')}, as a shard holds whole videos and whole sets. Give fewer than ${shards}.`,
    );
  const parts = Array.from({ length: shards }, (): Item[] => []);
  for (const { unit } of units.sort((a, b) => b.unit.length - a.unit.length || (a.rank < b.rank ? -1 : 1))) {
    const smallest = parts.reduce((a, b) => (b.length < a.length ? b : a));
    for (const item of unit) smallest.push(item);
  }
  return parts;
}

/** What is split into shards. Machines have different files at hand, and must still agree on each video's shard. */
export function splitItems(items: Item[], selection: Selection): Item[] {
  const { tasks, sample, seed, available } = selection;
  return narrowed(items, available ? { tasks, sample, seed } : selection, () => true);
}

/** A shard is a part of what the rest of the selection gives. */
export function selectItems(items: Item[], selection: Selection, isPresent: (item: Item) => boolean): Item[] {
  const chosen = narrowed(items, selection, isPresent);
  const shard = parseShard(selection.shard);
  if (!shard) return chosen;
  const own = new Set(shardsOf(splitItems(items, selection), shard.count)[shard.index - 1]);
  return chosen.filter((item) => own.has(item));
}
