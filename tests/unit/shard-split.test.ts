import { describe, expect, test } from 'vitest';
import { selectItems } from '../../src/main/eval/selection';
import type { Item } from '../../src/shared/items';
import { parseShard } from '../../src/shared/shards';

const items = Array.from({ length: 300 }, (_, n) => {
  const video = (n * n) % 41;
  const conflict = video < 6 ? { set: `pair ${video % 3}`, match: '' } : undefined;
  return { id: `q${n}`, task: n % 3 ? 'a' : 'b', media: { name: `v${video}` }, conflict } as Item;
});
const everywhere = () => true;
const idsOf = (list: Item[]) => list.map(({ id }) => id).sort();

describe('a shard', () => {
  test.each([{}, { tasks: ['b'] }, { sample: 150, seed: 3 }, { limit: 100 }])('is one part of %j', (selection) => {
    const parts = [1, 2, 3, 4].map((k) => selectItems(items, { ...selection, shard: `${k}/4` }, everywhere));
    expect(idsOf(parts.flat())).toEqual(idsOf(selectItems(items, selection, everywhere)));
    const units = parts.flatMap((part) => [...new Set(part.map(({ media, conflict }) => conflict?.set ?? media.name))]);
    expect(new Set(units).size).toBe(units.length);
    const sizes = parts.map(({ length }) => length);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThan(16);
  });

  test('depends neither on the order of the items nor on the files at hand', () => {
    const part = selectItems(items, { shard: '2/3' }, everywhere);
    expect(idsOf(selectItems(items.toReversed(), { shard: '2/3' }, everywhere))).toEqual(idsOf(part));
    const isHere = ({ media }: Item) => media.name.length > 2;
    expect(selectItems(items, { shard: '2/3', available: true }, isHere)).toEqual(part.filter(isHere));
  });

  test('is refused where there are fewer videos than shards', () => {
    expect(() => selectItems(items, { shard: '1/50' }, everywhere)).toThrow(/at most \d+ shards/);
  });

  test.each(['0/4', '5/4', '1/0', '2', '1.5/4', '01/4', ''])('is not "%s"', (text) => {
    expect(parseShard(text)).toBeUndefined();
  });
});
