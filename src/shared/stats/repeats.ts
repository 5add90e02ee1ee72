// A run that asks each item several times. Its figures are means over the repeats, and their spread widens its intervals.
import type { SampleScore } from '../outcomes';
import { percent, some } from '../text';

/** The scores of each repeat. An item whose outcome was set by hand is the same in all. */
export function byRepeat(scores: readonly SampleScore[]): (readonly SampleScore[])[] {
  const length = scores.find(({ repeats }) => repeats)?.repeats?.length;
  if (length === undefined) return [scores];
  return Array.from({ length }, (_, repeat) => scores.map((score) => score.repeats?.[repeat] ?? score));
}

export const repeatsText = (headlines: number[]): string =>
  `Figures and counts are means over ${headlines.length} repeats, which scored ${some(
    headlines.map((figure) => `${percent(figure)}%`),
    10,
  )}.`;

/** The squared standard error of the mean of a figure's repeats. */
export function varianceOfMean(figures: number[]): number {
  if (figures.length < 2) return 0;
  const mean = figures.reduce((sum, figure) => sum + figure) / figures.length;
  return figures.reduce((sum, figure) => sum + (figure - mean) ** 2, 0) / (figures.length - 1) / figures.length;
}

/** The weighted mean of these values in each repeat. Empty for a run without repeats. */
export function meansByRepeat(terms: { value: number; weight: number; repeats?: number[] }[]): number[] {
  const length = terms.find(({ repeats }) => repeats)?.repeats?.length ?? 0;
  const total = length && terms.reduce((sum, { weight }) => sum + weight, 0);
  return Array.from(
    { length },
    (_, repeat) =>
      terms.reduce((sum, { value, weight, repeats }) => sum + weight * (repeats?.[repeat] ?? value), 0) / total,
  );
}
