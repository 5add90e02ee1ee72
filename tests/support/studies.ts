// Seeded studies with known true ratings, for the tests and benchmarks of intervals.
import type { Verdict } from '../../src/shared/ratings/assisted';
import { POINTS_PER_LOG_ODDS, type Rating } from '../../src/shared/ratings/bradley-terry';
import { winChance } from '../../src/shared/ratings/fit';

export type Random = () => number;

/** Evenly spaced over `spread` points, weakest first. A model's name is its number. */
export const evenRatings = (models: number, spread: number): number[] =>
  Array.from({ length: models }, (_, model) => 1000 + spread * (model / (models - 1) - 0.5));

export const namesOf = (truth: number[]): string[] => truth.map((_, model) => String(model));

export function anyPair(models: number, random: Random): { a: number; b: number } {
  const a = Math.floor(random() * models);
  return { a, b: (a + 1 + Math.floor(random() * (models - 1))) % models };
}

/** `ties` is the chance of a tie between equal models. It falls with the gap, and leaves the expected score as Bradley-Terry has it. */
export function play(truth: number[], { a, b }: { a: number; b: number }, random: Random, ties = 0.2): number {
  const chance = winChance(((truth[a] as number) - (truth[b] as number)) / POINTS_PER_LOG_ODDS);
  const tie = 4 * ties * chance * (1 - chance);
  const roll = random();
  return roll < tie ? 0.5 : Number(roll < chance + tie / 2);
}

export const verdict = (a: number, b: number, score: number, battle: number, judge: string): Verdict => ({
  a,
  b,
  score,
  battle,
  judge,
  blind: true,
  inconsistent: false,
  round: 0,
});

/** Each of `judges` people gives a battle's own outcome with the chance `alike`, and else judges it afresh. */
export function panel(truth: number[], battles: number, judges: number, alike: number, random: Random): Verdict[] {
  return Array.from({ length: battles }, (_, battle) => {
    const pair = anyPair(truth.length, random);
    const usual = play(truth, pair, random);
    return Array.from({ length: judges }, (_, judge) =>
      verdict(pair.a, pair.b, random() < alike ? usual : play(truth, pair, random), battle, `person ${judge}`),
    );
  }).flat();
}

/** A model judge's score for a battle that a person would score as `score`. */
export type Judge = (battle: Verdict, random: Random) => number;

/** Gives 30% of the weakest model's battles to it, and errs on 7% of the rest. In all it agrees with people on 88%. */
export const biasedJudge: Judge = ({ a, b, score }, random) => {
  if ((a === 0 || b === 0) && random() < 0.3) return Number(a === 0);
  if (random() >= 0.07) return score;
  return score === 0.5 ? Math.round(random()) : 1 - score;
};

export const randomJudge: Judge = (_, random) => Math.round(random());

export interface Design {
  truth: number[];
  battles: number;
  votes: number;
  judges: Judge[];
  /** Whether people are given a battle, until they have `votes`. `ruled` is the first judge's score. */
  gets?(battle: Verdict, ruled: number, random: Random): boolean;
}

/** The judges rule on every battle, and people vote on some. */
export function study({ truth, battles, votes: wanted, judges, gets }: Design, random: Random) {
  const votes: Verdict[] = [];
  const rulings: Verdict[] = [];
  for (let battle = 0; battle < battles; battle++) {
    const pair = anyPair(truth.length, random);
    const vote = verdict(pair.a, pair.b, play(truth, pair, random), battle, 'person');
    const scores = judges.map((judge) => judge(vote, random));
    for (const [judge, score] of scores.entries())
      rulings.push(verdict(pair.a, pair.b, score, battle, `judge ${judge}`));
    if (votes.length < wanted && (gets?.(vote, scores[0] as number, random) ?? true)) votes.push(vote);
  }
  return { votes, rulings };
}

/** The share of intervals that hold the true rating, and their mean width. */
export function measured(boards: Rating[][], truthOf: (model: string) => number): { coverage: number; width: number } {
  const all = boards.flat();
  return {
    coverage: all.filter(({ model, low, high }) => low <= truthOf(model) && truthOf(model) <= high).length / all.length,
    width: all.reduce((sum, { low, high }) => sum + high - low, 0) / all.length,
  };
}
