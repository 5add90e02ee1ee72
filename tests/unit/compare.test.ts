import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SampleScore } from '../../src/shared/outcomes';
import { overallScore, pairedOverall } from '../../src/shared/stats/compare';
import { tQuantile, tTail } from '../../src/shared/stats/interval';
import { meanOfTasks } from '../../src/shared/stats/metrics';
import { seededRandom } from '../../src/shared/stats/random';

const mark = (id: string, cluster: string, right: boolean, task = 't'): SampleScore => ({
  ...{ id, task, cluster, groups: [], matched: true },
  outcome: right ? 'correct' : 'wrong',
});

/** Each video has a difficulty that both models share, and each model has its own luck with it, which its questions share. */
function trial(random: () => number, sizes: number[], edge: number): [SampleScore[], SampleScore[]] {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const runs: [SampleScore[], SampleScore[]] = [[], []];
  for (const [video, size] of sizes.entries()) {
    const difficulty = normal();
    for (const [side, marks] of runs.entries()) {
      const chance = 1 / (1 + Math.exp(difficulty + 1.5 * normal() - side * edge));
      for (let item = 0; item < size; item++) marks.push(mark(`${video}/${item}`, String(video), random() < chance));
    }
  }
  return runs;
}

function calledDifferent(sizes: number[], { trials = 2000, edge = 0, clustered = true } = {}): number {
  const random = seededRandom(sizes.length);
  const verdicts = Array.from({ length: trials }, () => {
    const [a, b] = trial(random, sizes, edge);
    return pairedOverall(clustered ? a : a.map((own) => ({ ...own, cluster: own.id })), b)?.verdict;
  });
  return (100 * verdicts.filter((verdict) => verdict === 'better' || verdict === 'worse').length) / trials;
}

const videos = (count: number, size: (video: number) => number) =>
  Array.from({ length: count }, (_, video) => size(video));

describe('two equal models, with questions correlated within videos', () => {
  test.each([
    ['8 videos of 10 questions', videos(8, () => 10)],
    ['30 videos of 2 to 12', videos(30, (video) => 2 + (video % 11))],
    ['20 videos, two of 60 and the rest of 3', videos(20, (video) => (video < 2 ? 60 : 3))],
    ['100 videos of 4', videos(100, () => 4)],
  ])('are called different in 3 to 7% of trials: %s', (_, sizes) => {
    const rate = calledDifferent(sizes);
    expect(rate).toBeGreaterThanOrEqual(3);
    expect(rate).toBeLessThanOrEqual(7);
  });

  test('would be called different far more often without the clusters, and a better model is still found', () => {
    const sizes = videos(30, (video) => 2 + (video % 11));
    expect(calledDifferent(sizes, { trials: 500, clustered: false })).toBeGreaterThan(15);
    expect(calledDifferent(sizes, { trials: 200, edge: 1.5 })).toBeGreaterThan(70);
  });
});

test('fewer than six videos give no verdict, however one-sided the answers', () => {
  const sweep = (count: number) => {
    const side = (right: boolean) =>
      videos(20 * count, (item) => item).map((item) => mark(`${item}`, `${item % count}`, right));
    return pairedOverall(side(false), side(true));
  };
  expect(sweep(1)).toMatchObject({ difference: 100, low: -100, high: 100, p: null });
  expect(sweep(5)).toMatchObject({ verdict: 'too-few-videos', gained: 100, lost: 0 });
  expect(sweep(6)).toMatchObject({ verdict: 'better', p: 0 });
});

test('with one question a video it is the paired t-test', () => {
  // scipy.stats.ttest_rel on these gives p = 0.1039, and a 95% interval of -0.0805 to 0.7472.
  const side = (answers: string) => [...answers].map((right, item) => mark(`${item}`, `${item}`, right === '1'));
  expect(pairedOverall(side('000001111100'), side('111110111100'))).toMatchObject({
    low: expect.closeTo(-8.05),
    high: expect.closeTo(74.72),
    p: 0.1039,
  });
});

test('the tail of t is 5% at its 95% bound', () => {
  for (const freedom of [1, 2, 3, 4, 5, 6, 7, 30, 409, 100_000])
    expect(tTail(tQuantile(freedom), freedom)).toBeCloseTo(0.05, 3);
});

test('a mean of tasks weighs a small task as much as a large one', () => {
  const marks = [mark('0', '0', true, 'small'), ...['1', '2', '3'].map((id) => mark(id, id, false, 'large'))];
  const metrics = [meanOfTasks(['small', 'large'])];
  expect([overallScore(marks, []).accuracy, overallScore(marks, metrics).accuracy]).toEqual([25, 50]);
  const none = marks.map((own) => ({ ...own, outcome: 'wrong' as const }));
  expect(pairedOverall(none, marks, metrics)).toMatchObject({ a: 0, b: 50, difference: 50 });
});

test('swapping the runs mirrors a comparison, and their order of items does not matter', () => {
  const rows = fc.array(fc.tuple(fc.nat(9), fc.boolean(), fc.boolean()), { minLength: 1, maxLength: 60 });
  const property = fc.property(rows, (own) => {
    const side = (at: 1 | 2) => own.map((row, item) => mark(`${item}`, `${row[0]}`, row[at]));
    const [forth, back] = [pairedOverall(side(1), side(2)), pairedOverall(side(2).toReversed(), side(1))];
    expect(back?.low).toBeCloseTo(-(forth?.high ?? 0), 1);
    expect(back).toMatchObject({ gained: forth?.lost, a: forth?.b, p: forth?.p });
  });
  fc.assert(property, { seed: 1 });
});
