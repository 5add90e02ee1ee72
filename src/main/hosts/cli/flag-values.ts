// How the values of flags are read.
import { InvalidArgumentError } from 'commander';
import { parseShard, SHARD_FORM } from '../../../shared/shards';
import { parseTime } from '../../formats/values';

export function dollarSum(value: string): number {
  const dollars = Number(value.replace(/^\$/, ''));
  if (!(dollars > 0 && Number.isFinite(dollars)))
    throw new InvalidArgumentError('Give a sum in dollars, such as 2.50.');
  return dollars;
}

export function decimal(value: string): number {
  if (value.trim() === '' || !Number.isFinite(Number(value))) throw new InvalidArgumentError('Give a number.');
  return Number(value);
}

export function time(value: string): number {
  const seconds = parseTime(value);
  if (seconds === undefined) throw new InvalidArgumentError('Give seconds or MM:SS.');
  return seconds;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The flag that an option's field is given by. */
export const flagOf = (field: string): string =>
  `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function shardValue(value: string): string {
  if (!parseShard(value)) throw new InvalidArgumentError(SHARD_FORM);
  return value;
}
