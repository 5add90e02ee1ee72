// What a model judge says of the luck of the draw: whether the battles that people got were kinder to a model than its
// other battles with the same rival. Only battles of one pair are compared, so it does not matter how pairs were chosen.
import { sumOf } from '../stats/sum';
import type { Match } from './fit';

/** One battle, with the lower-numbered model as a. */
export interface Battle extends Match {
  /** That a wins, by people's ratings. */
  chance: number;
  /** People's votes that were cast blind. One who had seen the names could also see the judge's verdict, and choose by it. */
  drawn: number;
  /** The sum of people's scores, less what the ratings expect. */
  residual: number;
}

export interface Ruled {
  battle: Battle;
  /** The judge's score for a. */
  score: number;
}

/** A battle's part in the judge's estimate of the luck. Over a random draw, the parts have a mean of 0 whatever the judge's bias. */
export interface Luck {
  battle: Battle;
  value: number;
  /** Products of `value` are too small by this factor, as its group's mean was taken from the same battles. */
  scale: number;
}

/** A group's variance starts as that of all groups, with the weight of this many battles. */
const VARIANCE_PRIOR = 4;
/** In standard errors. A random draw is this uneven on one of a hundred measures less than once in a hundred studies. */
const MOST_UNEVEN = 4;

function centred<T>(values: readonly T[], term: (value: T) => number): number[] {
  const mean = sumOf(values, term) / values.length;
  return values.map((value) => term(value) - mean);
}

const dot = (x: number[], y: number[]): number => x.reduce((sum, value, k) => sum + value * (y[k] as number), 0);

/**
 * Each of `groups` is two or more battles of one pair, among which people's should be a random draw. `isRandom` is false
 * where they had far more or fewer than their share of a model's wins, of ties, or of the judge's unusual verdicts.
 */
export function luckIn(groups: Ruled[][]): { parts: Luck[]; isRandom: boolean } {
  const spreads = groups.map((group) => centred(group, ({ score }) => score));
  const pooled = sumOf(spreads, (scores) => dot(scores, scores)) / sumOf(groups, ({ length }) => length - 1);
  const measures = new Map<number | string, { excess: number; variance: number }>();
  const parts = groups.flatMap((group, index) => {
    const scores = spreads[index] as number[];
    const drawn = centred(group, ({ battle }) => battle.drawn);
    const freedom = group.length - 1;
    const measure = (name: number | string, values: number[], sign = 1) => {
      // The variance starts above 0, as two or three rare verdicts in the draw prove nothing.
      const { excess, variance } = measures.get(name) ?? { excess: 0, variance: 1 };
      measures.set(name, {
        excess: excess + sign * dot(drawn, values),
        variance: variance + (dot(drawn, drawn) * dot(values, values)) / freedom,
      });
    };
    const { a, b } = (group[0] as Ruled).battle;
    measure(a, scores);
    measure(b, scores, -1);
    measure(
      'ties',
      centred(group, ({ score }) => Number(score === 0.5)),
    );
    measure(
      'unusual',
      centred(scores, (score) => 2 * Math.abs(score)),
    );

    const variance = (dot(scores, scores) + VARIANCE_PRIOR * pooled) / (freedom + VARIANCE_PRIOR);
    // The slope of people's scores on the judge's, but for one factor: less where a pair is one-sided, or the judge noisy.
    const slope = variance && sumOf(group, ({ battle: { chance } }) => chance * (1 - chance)) / group.length / variance;
    return group.map(({ battle }, k) => ({
      battle,
      value: slope * (drawn[k] as number) * (scores[k] as number),
      scale: group.length / freedom,
    }));
  });
  const isRandom = [...measures.values()].every(({ excess, variance }) => excess ** 2 < MOST_UNEVEN ** 2 * variance);
  return { parts, isRandom };
}
