import { expect, test } from 'vitest';
import type { SampleScore } from '../../src/shared/outcomes';
import { pairedOverall } from '../../src/shared/stats/compare';
import { ACCURACY, figureOf } from '../../src/shared/stats/metrics';
import { tally } from '../../src/shared/stats/scores';

/** Sixty items, two on each video. */
function runOf(repeats: number, isRight: (item: number, repeat: number) => boolean): SampleScore[] {
  return Array.from({ length: 60 }, (_, item) => {
    const each = Array.from({ length: repeats }, (_, repeat) => ({
      ...{
        id: `${item}`,
        task: 't',
        cluster: `${item >> 1}`,
        groups: [],
        matched: true,
        facets: { pair: `${item >> 1}` },
      },
      outcome: isRight(item, repeat) ? 'correct' : 'wrong',
    })) as SampleScore[];
    return { ...(each[0] as SampleScore), ...(repeats > 1 && { repeats: each }) };
  });
}
const width = ({ low, high }: { low: number; high: number }) => high - low;

test('equal repeats leave the interval as it was, and repeats that differ widen it', () => {
  const once = figureOf(
    ACCURACY,
    runOf(1, (item) => item < 30),
  );
  expect(
    figureOf(
      ACCURACY,
      runOf(5, (item) => item < 30),
    ),
  ).toMatchObject({ low: expect.closeTo(once.low), items: 60 });
  const spread = runOf(3, (item, repeat) => item < 6 + 24 * repeat);
  const figure = figureOf(ACCURACY, spread);
  expect(figure.repeats?.map(Math.round)).toEqual([10, 50, 90]);
  expect(width(figure)).toBeGreaterThan(1.8 * width(once));
  expect(tally(spread)).toMatchObject({
    total: 60,
    correct: 30,
    accuracy: expect.closeTo(50),
    low: expect.closeTo(figure.low),
  });
});

test('a difference that one repeat alone makes is not beyond chance', () => {
  const before = runOf(1, (item) => item < 30);
  expect(
    pairedOverall(
      before,
      runOf(3, (item) => item < 40),
    )?.verdict,
  ).toBe('better');
  expect(
    pairedOverall(
      before,
      runOf(3, (item, repeat) => item < 30 || repeat === 0),
    ),
  ).toMatchObject({
    difference: expect.closeTo(16.67),
    verdict: 'unclear',
  });
});

test('a group must be right within one repeat', () => {
  const metric = { name: 'pairs', kind: 'all-right', per: 'pair', size: 2 } as const;
  expect(
    figureOf(
      metric,
      runOf(2, (item, repeat) => item % 2 === repeat),
    ).value,
  ).toBe(0);
  expect(
    figureOf(
      metric,
      runOf(2, (_, repeat) => repeat === 0),
    ).value,
  ).toBe(50);
});
