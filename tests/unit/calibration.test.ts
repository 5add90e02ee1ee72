import { expect, test } from 'vitest';
import { calibrationOf, forecastOf } from '../../src/shared/stats/calibration';

const answer = (a: number, key: string) => ({
  forecast: forecastOf({ A: a, B: 1 - a }, key),
  outcome: (a > 0.5 ? 'A' : 'B') === key ? ('correct' as const) : ('wrong' as const),
});

test('calibration, worked by hand', () => {
  const scores = [
    answer(1, 'A'),
    answer(0.9, 'B'),
    answer(0.625, 'A'),
    answer(0.375, 'B'),
    { outcome: 'failed' as const },
  ];
  expect(calibrationOf(scores)).toEqual({
    total: 4,
    confidence: 78.75,
    accuracy: 75,
    // Two answers are 37.5 points too modest, and two are 45 points too sure.
    ece: 41.25,
    brier: expect.closeTo((0 + 1.62 + 0.28125 + 0.28125) / 4, 9),
    bins: [
      { from: 60, to: 70, total: 2, confidence: 62.5, accuracy: 100 },
      { from: 90, to: 100, total: 2, confidence: 95, accuracy: 50 },
    ],
  });
});

test('a model that is right as often as it is sure has no calibration error', () => {
  expect(calibrationOf(['A', 'A', 'A', 'B'].map((key) => answer(0.75, key)))?.ece).toBe(0);
});

test('generated answers have no calibration', () => {
  expect(calibrationOf([{ outcome: 'correct' }])).toBeUndefined();
});
