// Votes are drawn from planted ratings and a taste for length, and the fit must give the ratings back.
import { expect, test } from 'vitest';
import { type JudgedBattle, toVerdicts } from '../../src/shared/arena/verdicts';
import { bradleyTerry, POINTS_PER_LOG_ODDS } from '../../src/shared/ratings/bradley-terry';
import { winChance } from '../../src/shared/ratings/fit';
import { seededRandom } from '../../src/shared/stats/random';

interface World {
  votes: number;
  /** Log-odds for each unit of length gap. */
  taste: number;
  /** The least and the most characters in an answer: the wordy model's, then the other two's. */
  lengths: [wordy: [number, number], others: [number, number]];
  /** How far the wordy model truly is above the other two. */
  lead: number;
}

const TRIALS = 40;
const OVERLAPPING: World['lengths'] = [
  [400, 1200],
  [200, 800],
];

function trial({ votes, taste, lengths, lead }: World, seed: number, controlStyle: boolean) {
  const random = seededRandom(seed);
  const lengthOf = (model: number) => {
    const [least, most] = lengths[model === 0 ? 0 : 1];
    return least + random() * (most - least);
  };
  const battles = Array.from({ length: votes }, (): JudgedBattle => {
    const a = Math.floor(random() * 3);
    const b = (a + 1 + Math.floor(random() * 2)) % 3;
    const [x, y] = [lengthOf(a), lengthOf(b)];
    const merit = ((Number(a === 0) - Number(b === 0)) * lead) / POINTS_PER_LOG_ODDS;
    const winner = random() < winChance(merit + (taste * (x - y)) / (x + y)) ? 'a' : 'b';
    return {
      models: { a: `m${a}`, b: `m${b}` },
      styles: { a: [x, 0, 0, 0], b: [y, 0, 0, 0] },
      round: 0,
      votes: [{ judge: 'j', kind: 'person', winner, swapped: false, blind: true, undone: false, time: 0 }],
    };
  });
  const { models, rows } = toVerdicts(battles);
  const games = rows.map((row) => ({ ...row, score: row.score ?? 0 }));
  const {
    rating = 0,
    low = 0,
    high = 0,
  } = bradleyTerry(models, games, controlStyle).find(({ model }) => model === 'm0') ?? {};
  const planted = 1000 + (2 * lead) / 3;
  return { error: 1.5 * (rating - planted), covered: Number(low <= planted && planted <= high) };
}

function average(world: World, controlStyle: boolean) {
  const trials = Array.from({ length: TRIALS }, (_, seed) => trial(world, seed + 1, controlStyle));
  const mean = (field: 'error' | 'covered') => trials.reduce((sum, own) => sum + own[field], 0) / TRIALS;
  return { error: mean('error'), covered: mean('covered') };
}

test.each<[string, Partial<World>, within: number]>([
  ['three equal models', {}, 20],
  [
    'answers that differ little in length',
    {
      taste: 25,
      lengths: [
        [520, 680],
        [450, 600],
      ],
    },
    20,
  ],
  ['a wordy model that is truly worse', { lead: -150 }, 25],
  ['a wordy model that is truly better', { lead: 150 }, 25],
  ['votes that follow length perfectly', { taste: Infinity }, 40],
  [
    'a model that is always longer and always wins',
    {
      taste: Infinity,
      lengths: [
        [1500, 2500],
        [200, 800],
      ],
    },
    40,
  ],
  ['30 votes', { votes: 30 }, 50],
])('style control recovers the planted ratings of %s', (_, given, within) => {
  const world = { votes: 300, taste: 6, lengths: OVERLAPPING, lead: 0, ...given };
  expect(average(world, false).error).toBeGreaterThan(120);
  const { error, covered } = average(world, true);
  expect(Math.abs(error)).toBeLessThan(within);
  expect(covered).toBeGreaterThanOrEqual(0.85);
});
