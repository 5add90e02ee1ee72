// The diagnosis on simulated models, whose questions rise and fall with their video.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dimensionsOf } from '../../src/main/eval/diagnosis/dimensions';
import { diagnose } from '../../src/main/eval/diagnosis/index';
import { toSampleScore } from '../../src/main/eval/grade';
import { finish } from '../../src/main/formats/slices';
import { type Item, letter } from '../../src/shared/items';
import { seededRandom } from '../../src/shared/stats/random';
import { holm } from '../../src/shared/stats/slices';

interface World {
  accuracy: number;
  /** Taken off in one of six scenes. */
  drop?: number;
  /** The share of keys that are A. */
  firstKeys?: number;
  /** The share of answers that are A whatever the key. */
  habit?: number;
  /** Whether one task is far harder, and holds most of one scene. */
  hardTask?: boolean;
}

const itemWith = (id: string, video: string, fields: Partial<Item>): Item => ({
  ...{ id, task: 'quiz', kind: 'choice', question: id, key: 'A', groups: [], extra: {} },
  options: [...'ABCD'].map((label) => ({ label, text: label })),
  media: { name: video, kind: 'video' },
  source: { question: id, answer: '' },
  ...fields,
});

function simulate(seed: number, { accuracy, drop = 0, firstKeys = 0.25, habit = 0, hardTask }: World) {
  const random = seededRandom(seed);
  const pick = (among: number) => Math.floor(random() * among);
  const rows = Array.from({ length: 120 }, (_, video) => {
    const [scene, camera, frames, ease] = [pick(6), pick(12), pick(900), random() < 0.5 ? -1 : 1];
    const task = hardTask && random() < (scene === 0 ? 0.9 : 0.3) ? 'hard' : 'quiz';
    const base = accuracy - (scene === 0 ? drop : 0) - (task === 'hard' ? 0.4 : 0);
    return Array.from({ length: 2 + pick(7) }, (_, question) => {
      const key = random() < firstKeys ? 0 : 1 + pick(3);
      const isRight = random() < base + 0.6 * ease * Math.min(base, 1 - base);
      const chosen = letter(random() < habit ? 0 : isRight ? key : (key + 1 + pick(3)) % 4);
      const extra = { scene: `s${scene}`, camera, frames, skill: `k${pick(8)}` };
      const item = itemWith(`${video}/${question}`, `v${video}`, { task, key: letter(key), extra });
      const outcome = chosen === item.key ? ('correct' as const) : ('wrong' as const);
      const score = { outcome, read: chosen, chosen, matched: true, why: '' };
      return { item, score, sampleScore: toSampleScore(item, score) };
    });
  }).flat();
  return finish(diagnose(rows, dimensionsOf(rows.map(({ item }) => item)))).findings;
}

const shareOf = (trials: number, holds: (seed: number) => boolean) =>
  Array.from({ length: trials }, (_, seed) => holds(seed)).filter(Boolean).length / trials;

test.each([{ accuracy: 0.6 }, { accuracy: 0.1 }, { accuracy: 0.93 }, { accuracy: 0.5, firstKeys: 0.7 }])(
  'a model with no weakness seldom gets a finding: %o',
  (world) => expect(shareOf(50, (seed) => simulate(seed, world).length > 0)).toBeLessThanOrEqual(0.1),
);

test('a planted weak slice is found', () => {
  const finds = (seed: number) =>
    simulate(seed, { accuracy: 0.7, drop: 0.5 }).some(({ where }) => where.scene === 's0');
  expect(shareOf(30, finds)).toBeGreaterThanOrEqual(0.8);
});

test('a slice is not blamed for lying in a hard task', () => {
  const all = Array.from({ length: 20 }, (_, seed) => simulate(seed, { accuracy: 0.8, hardTask: true })).flat();
  expect(all.filter(({ where }) => where.task === 'hard').length).toBeGreaterThanOrEqual(18);
  expect(all.filter(({ where }) => where.scene === 's0').length).toBeLessThanOrEqual(1);
});

test('a habit of answering A is found, even where most keys are A', () => {
  for (const firstKeys of [0.25, 0.6])
    expect(simulate(1, { accuracy: 0.6, habit: 0.5, firstKeys })).toMatchObject([
      { kind: 'answer-bias', where: { '@answer': 'A' } },
    ]);
});

test("Holm's correction keeps the order, and lies between none and Bonferroni's", () => {
  expect(holm([0.04, 0.01, 0.03])).toEqual([0.06, 0.03, 0.06]);
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 20 }), (ps) =>
      holm(ps).every(
        (p, index, all) =>
          p >= ps[index] && p <= ps[index] * ps.length && all.every((other, at) => ps[at] <= ps[index] || other >= p),
      ),
    ),
  );
});

test('columns of many numbers are cut at their quartiles, and ids and constants are no dimension', () => {
  const items = Array.from({ length: 100 }, (_, n) =>
    itemWith(`q${n}`, 'v', {
      media: { name: 'v', kind: 'video', start: n < 50 ? 0 : 100 },
      extra: { size: String(n), url: `u${n}`, split: 'test', tags: n ? ['a', 'b'] : [], task: n % 2 },
    }),
  );
  const dimensions = dimensionsOf(items, new Map([['v', 120]]));
  const valuesAt = (n: number) =>
    Object.fromEntries([...dimensions].map(([name, valuesOf]) => [name, valuesOf(items[n])]));
  expect(valuesAt(0)).toEqual({ window: ['1 min to 3 min'], size: ['under 25'], tags: [], task: ['0'] });
  expect(valuesAt(75)).toEqual({ window: ['10 s to 30 s'], size: ['75 or more'], tags: ['a', 'b'], task: ['1'] });
});
