import { seededRandom } from '../../../shared/stats/random';
import { hashOf } from '../../formats/hash';

export type Random = () => number;

/** Each question draws from its own numbers, so that a change to one leaves the others as they were. */
export const randomFor = (...about: unknown[]): Random => seededRandom(Number.parseInt(hashOf(about).slice(0, 8), 16));

/** Every order is as likely as any other, so a key that comes first can end up anywhere. */
export function inRandomOrder<T>(values: readonly T[], random: Random): T[] {
  return values
    .map((value) => ({ value, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ value }) => value);
}
