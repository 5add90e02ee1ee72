import { expect, test } from 'vitest';
import { confidenceSequence, look, type PairedVideo, roundEnds } from '../../src/shared/stats/sequential';
import { isDifferent, shareOf, trials } from '../support/sequential';

const TEST = { maxWeight: 1, margin: 0.03, comparisons: 1 };
const videos = (count: number, low: number, high = low): PairedVideo[] => Array(count).fill({ weight: 1, low, high });
const unequal = (random: number) => 1 + Math.floor(7 * random);

test.for([
  ['six questions a video', { a: () => 0.6, b: () => 0.6, size: () => 6, correlation: 0.7 }],
  ['one to seven', { a: () => 0.6, b: () => 0.6, size: unequal, correlation: 0.4 }],
  [
    'each better on its own kind of video',
    {
      a: () => 0.5,
      b: (size: number) => (size === 9 ? 0.7 : 0.3),
      size: (random: number) => (random < 0.25 ? 9 : 3),
      correlation: 0.4,
    },
  ],
] as const)('equal models are called different in at most 5%% of trials: %s', ([, design]) => {
  expect(shareOf(trials(design, 300), isDifferent)).toBeLessThanOrEqual(0.05);
});

test('50% against 75% on 1,200 questions is settled within a quarter of the calls', () => {
  const found = trials({ a: () => 0.5, b: () => 0.75, size: unequal, correlation: 0.3, isShared: true }, 400);
  expect(shareOf(found, ({ verdict }) => verdict === 'better')).toBe(1);
  expect(found.reduce((sum, { share }) => sum + share, 0) / found.length).toBeLessThan(0.2);
  expect(shareOf(found, ({ share }) => share <= 0.25)).toBeGreaterThan(0.85);
});

test('models that are apart by the margin are seldom called equal, and equal ones mostly are', () => {
  const design = { a: () => 0.6, size: () => 2, correlation: 0.3, margin: 0.12 };
  expect(shareOf(trials({ ...design, b: () => 0.72 }, 200), ({ isEqual }) => isEqual)).toBeLessThanOrEqual(0.05);
  expect(shareOf(trials({ ...design, b: () => 0.6 }, 100), ({ isEqual }) => isEqual)).toBeGreaterThan(0.8);
});

test('a failed call is evidence for neither model, nor for their being equal', () => {
  expect(look(videos(30, -1), TEST, false)?.verdict).toBe('worse');
  expect(look(videos(300, 0), TEST, false)?.isEqual).toBe(true);
  for (const unknown of [videos(300, -1, 0), videos(300, 0, 1), videos(300, -1, 1)])
    expect(look(unknown, TEST, true)).toEqual({ verdict: 'unclear', isEqual: false });
});

test('more comparisons need more evidence, and the interval agrees with the verdict', () => {
  for (const comparisons of [1, 4]) {
    const test = { ...TEST, comparisons };
    const needed = [...Array(20).keys()].find((count) => look(videos(count, 1), test, false)) as number;
    expect(needed).toBe(comparisons === 1 ? 7 : 9);
    expect(confidenceSequence(videos(needed, 1), test).low).toBeGreaterThan(0);
    expect(confidenceSequence(videos(needed - 1, 1), test).low).toBeLessThan(0);
  }
});

test('after the last video, a plain difference is found even where one video outweighs the rest', () => {
  const all = [...videos(40, 1), { weight: 12, low: 9, high: 9 }];
  expect(look(all, { ...TEST, maxWeight: 12 }, false)).toBeUndefined();
  expect(look(all, { ...TEST, maxWeight: 12 }, true)?.verdict).toBe('better');
  expect(look(videos(5, 1), TEST, true)?.verdict).toBe('too-few-videos');
});

test('rounds hold whole videos, grow by a tenth, and end with the last video', () => {
  expect(roundEnds([40, 40, 40])).toEqual([3]);
  const ends = roundEnds(Array(300).fill(4));
  expect([ends.slice(0, 3), ends.at(-1), ends.length]).toEqual([[6, 10, 14], 300, 30]);
});
