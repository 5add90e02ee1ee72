import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { Selection } from '../../shared/requests';
import { fieldName } from '../formats/records';
import { sampleOf } from './sample';

/** The same choice always in the same words, so that equal requests are one run. */
export function settleSelection(
  items: Item[],
  { tasks = [], sample, seed, available, start, limit, indices }: Selection,
  dataset: string,
): Selection {
  const known = [...new Set(items.map((item) => item.task))];
  const unknown = tasks.find((task) => !known.some((name) => fieldName(name) === fieldName(task)));
  if (unknown !== undefined)
    throw new AppError('input', `"${dataset}" has no task "${unknown}". Its tasks are: ${known.join(', ')}.`);
  const chosen = known.filter((name) => tasks.some((task) => fieldName(task) === fieldName(name)));
  if (seed !== undefined && sample === undefined)
    throw new AppError('input', 'A seed chooses a sample. Give --sample N too, or leave out --seed.');
  const inTasks = chosen.length ? items.filter((item) => chosen.includes(item.task)) : items;
  const range = indices
    ? { indices: [...new Set(indices)].sort((a, b) => a - b) }
    : { start: start || undefined, limit };
  return {
    tasks: chosen.length && chosen.length < known.length ? chosen : undefined,
    ...(sample !== undefined && sample < inTasks.length && { sample, seed: seed || undefined }),
    available: available || undefined,
    ...range,
  };
}

/** Tasks, the sample and availability narrow the list, in that order; positions then count within what is left. */
export function selectItems(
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
