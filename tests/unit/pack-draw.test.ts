import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Draw, drawPacks } from '../../src/main/datasets/packs/draw';

const ids = (count: number) => Array.from({ length: count }, (_, n) => `b${n}`);
const draw = (more: Partial<Draw>) =>
  drawPacks({ subjects: ids(100), people: ['ann'], seed: 1, given: new Map(), done: new Map(), ...more });
const asGiven = (packs: Map<string, string[]>) => new Map([...packs].map(([name, held]) => [name, new Set(held)]));
const inAll = (packs: string[][]) => packs.reduce((common, pack) => common.filter((id) => pack.includes(id)));

test('packs share exactly the overlap, whether they are made together or one by one', () => {
  const people = ['ann', 'bob', 'cy'];
  const together = draw({ people, count: 20, overlap: 25 });
  expect(inAll([...together.values()])).toHaveLength(5);
  expect(new Set([...together.values()].flat()).size).toBe(5 + 3 * 15);
  const apart = new Map<string, string[]>();
  for (const person of people)
    apart.set(person, draw({ people: [person], count: 20, overlap: 25, given: asGiven(apart) }).get(person) ?? []);
  expect(apart).toEqual(together);
});

test('an even share covers everything, and the same request again gives the same packs', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 5 }), fc.nat(100), (size, team, overlap) => {
      const request = { subjects: ids(size), people: ids(team), overlap };
      const packs = draw(request);
      const sizes = [...packs.values()].map((pack) => new Set(pack).size);
      expect(new Set([...packs.values()].flat()).size).toBe(size);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(draw({ ...request, given: asGiven(packs) })).toEqual(packs);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a later pack keeps what is not done, and each battle is as likely as any other', () => {
  const first = draw({ count: 10 });
  const [held, done] = [first.get('ann') as string[], new Map([['ann', new Set(first.get('ann')?.slice(0, 4))]])];
  const second = draw({ count: 10, seed: 2, given: asGiven(first), done }).get('ann') as string[];
  expect(inAll([held, second])).toEqual(held.slice(4));
  const drawn = ids(300).flatMap((_, seed) => draw({ subjects: ids(10), count: 3, seed }).get('ann') as string[]);
  for (const times of Map.groupBy(drawn, (id) => id).values()) expect(Math.abs(times.length - 90)).toBeLessThan(25);
});
