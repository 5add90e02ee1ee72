import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { Selection } from '../../shared/requests';
import { fieldName } from '../formats/records';

/** The same choice always in the same words, so that equal requests are one run. */
export function settleSelection(
  items: Item[],
  { tasks = [], available, start, limit, indices }: Selection,
  dataset: string,
): Selection {
  const known = [...new Set(items.map((item) => item.task))];
  const unknown = tasks.find((task) => !known.some((name) => fieldName(name) === fieldName(task)));
  if (unknown !== undefined)
    throw new AppError('input', `"${dataset}" has no task "${unknown}". Its tasks are: ${known.join(', ')}.`);
  const chosen = known.filter((name) => tasks.some((task) => fieldName(task) === fieldName(name)));
  const range = indices
    ? { indices: [...new Set(indices)].sort((a, b) => a - b) }
    : { start: start || undefined, limit };
  return {
    tasks: chosen.length && chosen.length < known.length ? chosen : undefined,
    available: available || undefined,
    ...range,
  };
}

/** Tasks and availability narrow the list first; positions then count within what is left. */
export function selectItems(
  items: Item[],
  { tasks, available, start = 0, limit, indices }: Selection,
  isPresent: (item: Item) => boolean,
): Item[] {
  const pool = items.filter((item) => (!tasks || tasks.includes(item.task)) && (!available || isPresent(item)));
  if (!indices) return pool.slice(start, limit === undefined ? undefined : start + limit);
  const beyond = indices.find((index) => index >= pool.length);
  if (beyond !== undefined)
    throw new AppError('input', `--indices holds ${beyond}, but there are only ${pool.length} items, counted from 0.`);
  return indices.map((index) => pool[index] as Item);
}
