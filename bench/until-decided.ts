// How often --until-decided errs, and how soon it stops, on 1,200 made-up questions: npm run bench -- until-decided
import { isDifferent, shareOf, trials } from '../tests/support/sequential';

const TRIALS = 1000;
const SIZES: Record<string, (random: number) => number> = {
  '1': () => 1,
  '4': () => 4,
  '1 to 7': (random) => 1 + Math.floor(7 * random),
  '6': () => 6,
  '10': () => 10,
  '2, or 40 in one of 50': (random) => (random < 0.02 ? 40 : 2),
};
const CORRELATIONS = [0.3, 0.7].flatMap((correlation) => [true, false].map((isShared) => ({ correlation, isShared })));
const percent = (share: number) => Number((100 * share).toFixed(1));

console.table(
  Object.entries(SIZES).flatMap(([questions, size]) =>
    CORRELATIONS.map((alike) => {
      const equal = trials({ a: () => 0.6, b: () => 0.6, size, ...alike }, TRIALS);
      const apart = trials({ a: () => 0.5, b: () => 0.75, size, ...alike }, TRIALS);
      return {
        'questions a video': questions,
        ...alike,
        'equal called different (%)': percent(shareOf(equal, isDifferent)),
        '50 against 75: found (%)': percent(shareOf(apart, ({ verdict }) => verdict === 'better')),
        'mean calls (%)': percent(apart.reduce((sum, { share }) => sum + share, 0) / TRIALS),
        'within a quarter (%)': percent(shareOf(apart, ({ share }) => share <= 0.25)),
      };
    }),
  ),
);
