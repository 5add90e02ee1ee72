import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agreement, krippendorffAlpha } from '../../src/shared/ratings/agreement';
import { type BoardFilter, leaderboard, onlineElo, type VerdictRow } from '../../src/shared/ratings/board';
import { bradleyTerry } from '../../src/shared/ratings/bradley-terry';
import { type Game, toCells, winChance } from '../../src/shared/ratings/fit';
import { pairWorth } from '../../src/shared/ratings/next-pair';
import { seededRandom } from '../../src/shared/stats/random';

const NAMES = ['A', 'B', 'C', 'D', 'E', 'F'];
const series = (a: number, b: number, wins: number, losses: number, ties = 0): Game[] =>
  [...Array(wins).fill(1), ...Array(losses).fill(0), ...Array(ties).fill(0.5)].map((score) => ({ a, b, score }));
const rate = (games: Game[], style = false) =>
  Object.fromEntries(bradleyTerry(NAMES, games, style).map((rating) => [rating.model, rating]));
const anyGames = fc.array(fc.record({ a: fc.nat(5), b: fc.nat(5), score: fc.constantFrom(0, 0.5, 1) }), {
  maxLength: 60,
});

describe('Bradley-Terry', () => {
  test('3 to 1 is a gap of 190.85 around 1000, and two ties count as a win and a loss', () => {
    for (const games of [series(0, 1, 3, 1), series(0, 1, 2, 0, 2)]) {
      const { A, B } = rate(games);
      expect([A?.rating.toFixed(2), B?.rating.toFixed(2), A?.flags]).toEqual(['1095.42', '904.58', []]);
    }
  });

  test('3 to 0 is finite and flagged', () => {
    const { A, B } = rate(series(0, 1, 3, 0));
    expect([A?.flags, B?.flags]).toEqual([['undefeated'], ['winless']]);
    expect((A?.rating ?? 0) - (B?.rating ?? 0)).toBeCloseTo(400 * Math.log10(3.25 / 0.25));
  });

  test('a winless newcomer is flagged alone, and leaves the gap between the others as it was', () => {
    const { A, B, C } = rate([...series(0, 1, 3, 1), ...series(0, 2, 4, 0)]);
    expect([A?.flags, B?.flags, C?.flags]).toEqual([[], [], ['winless']]);
    expect((A?.rating ?? 0) - (B?.rating ?? 0)).toBeCloseTo(190.85);
  });

  test('only ties are equal, with room for doubt', () => {
    const { A, B } = rate(series(0, 1, 0, 0, 3));
    expect([A?.rating, B?.rating, A?.flags, A?.ranks]).toEqual([1000, 1000, [], [1, 2]]);
    expect(A?.high).toBeGreaterThan(1100);
  });

  test('two groups that never meet are flagged, and ranked apart', () => {
    const ratings = bradleyTerry(NAMES, [...series(0, 1, 90, 10), ...series(2, 3, 70, 30)]);
    expect(ratings.map(({ model, flags, ranks }) => `${model} ${flags} ${ranks}`)).toEqual([
      'A disconnected 1,1',
      'C disconnected 1,1',
      'D disconnected 2,2',
      'B disconnected 2,2',
    ]);
  });

  test('any battles give finite ratings with a mean of 1000, the same when renamed, shuffled and turned round', () => {
    fc.assert(
      fc.property(anyGames, fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }), (games, order) => {
        const ratings = bradleyTerry(NAMES, games);
        const moved = games
          .toReversed()
          .map(({ a, b, score }) => ({ a: order[b] as number, b: order[a] as number, score: 1 - score }));
        const others = rate(moved);
        for (const { model, rating, low, high, flags } of ratings) {
          const twin = others[NAMES[order[NAMES.indexOf(model)] as number] as string];
          expect(low < rating && rating < high && Number.isFinite(high - low)).toBe(true);
          expect(twin).toMatchObject({ rating: expect.closeTo(rating, 4), high: expect.closeTo(high, 3), flags });
        }
        expect(ratings.reduce((sum, { rating }) => sum + rating - 1000, 0)).toBeCloseTo(0, 4);
      }),
    );
  });

  test('style control takes back what length alone has won', () => {
    const random = seededRandom(3);
    const games = Array.from({ length: 4000 }, (): Game => {
      const longer = Math.round(100 * (random() - 0.2)) / 100;
      return { a: 0, b: 1, score: Number(random() < winChance(3 * longer)), style: [longer, 0] };
    });
    expect(rate(games).A?.low).toBeGreaterThan(1050);
    const { low = 0, high = 0 } = rate(games, true).A ?? {};
    expect(low < 1000 && 1000 < high).toBe(true);
  });
});

test('the next vote goes to the pair in doubt, or to a newcomer', () => {
  const best = (games: Game[], models: number) => {
    const { worth } = pairWorth(toCells(games, models), models);
    const pairs = [
      [0, 1],
      [0, 2],
      [1, 2],
      [0, 3],
      [1, 3],
      [2, 3],
    ].filter(([, b = 0]) => b < models) as [number, number][];
    return pairs.sort((x, y) => worth(...y) - worth(...x))[0];
  };
  const known = [...series(0, 1, 28, 2), ...series(0, 2, 28, 2), ...series(1, 2, 16, 14)];
  expect(best(known, 3)).toEqual([1, 2]);
  expect(best(known, 4)).toContain(3);
});

test('online Elo moves by K times the surprise', () => {
  expect(
    onlineElo(NAMES, series(0, 1, 2, 0), 4)
      .filter(({ model }) => model === 'A')
      .map(({ rating }) => rating.toFixed(3)),
  ).toEqual(['1000.000', '1002.000', '1003.977']);
});

test('boards and filters choose their rows', () => {
  const row = (score: number | null, more: Partial<VerdictRow>): VerdictRow => ({
    a: 0,
    b: 1,
    score,
    kind: 'person',
    judge: 'p',
    battle: 0,
    inconsistent: false,
    replaced: false,
    blind: true,
    length: 60,
    topic: 'x',
    round: 0,
    ...more,
  });
  const rows = [
    row(1, {}),
    row(0.5, { length: 600, blind: false }),
    row(0, { topic: 'y', round: 1 }),
    row(0, { kind: 'model', replaced: true }),
    row(1, { kind: 'model' }),
    row(null, { kind: 'model' }),
  ].map((one, battle) => ({ ...one, battle }));
  const board = (filter: Partial<BoardFilter>) =>
    leaderboard({ verdicts: { models: NAMES, rows }, filter: { board: 'people', ...filter } });
  const filters: Partial<BoardFilter>[] = [
    {},
    { board: 'model' },
    { board: 'combined' },
    { length: 600 },
    { topic: 'x' },
    { round: 0 },
    { blindOnly: true },
    { judge: 'q' },
  ];
  expect(filters.map((filter) => board(filter).battles)).toEqual([3, 2, 4, 1, 2, 2, 2, 0]);
  expect(board({ board: 'model' }).unread).toBe(1);
  expect(board({}).pairs[0]).toMatchObject({ a: 'A', b: 'B', battles: 3, wins: 1, ties: 1, losses: 1 });
});

test('alpha and kappa, worked by hand', () => {
  // Six values, three of each; one unit of three disagrees: 1 - 5 * 2 / 18.
  expect(krippendorffAlpha([['x', 'x'], ['y', 'y'], ['x', 'y'], ['x']])).toBeCloseTo(4 / 9);
  expect(krippendorffAlpha([['x', 'x']])).toBeNull();
  // Observed 0.7; by chance 0.5 * 0.6 + 0.5 * 0.4.
  const pairs = [...Array(4).fill([1, 1]), [1, 0], ...Array(2).fill([0, 1]), ...Array(3).fill([0, 0])];
  expect(agreement(pairs, [1, 0])).toEqual({
    battles: 10,
    percent: 70,
    kappa: expect.closeTo(0.4),
    confusion: [
      [4, 1],
      [2, 3],
    ],
  });
});
