// Which pair of models one more vote would tell most about.
import { seededRandom } from '../stats/random';
import { type Cell, fit, winChance } from './fit';
import { Matrix } from './matrix';

/** A weak belief, in log-odds, that keeps early estimates sane. It steers the queue and never touches a rating. */
const PRIOR_SPREAD = 1.2;
/**
 * Matching only close rivals lets chance stretch the whole scale, and the 95% intervals then cover about 85% of the
 * time (see bench/queue.ts). Two things hold the scale: every pair gets this share of the average doubt, and one vote
 * in so many goes to a pair drawn by lot.
 */
const COMMON_DOUBT = 0.2;
const BY_LOT_EVERY = 3;

/**
 * The worth of one more vote on a pair: how much it would shrink the variance of every rating difference, each weighted
 * by how much the order of that pair hangs on it. `start` takes an earlier call's strengths, to converge sooner.
 */
export function pairWorth(
  cells: Cell[],
  models: number,
  start?: Float64Array,
): { worth(a: number, b: number): number; strengths: Float64Array } {
  const prior = new Matrix(models);
  for (let model = 0; model < models; model++) prior.add(model, model, PRIOR_SPREAD ** -2);
  const { weights, covariance } = fit(cells, models, prior, start);
  const votes = Math.round(cells.reduce((sum, cell) => sum + cell.games, 0));
  if ((votes + 1) % BY_LOT_EVERY === 0) {
    const lots = Array.from({ length: models ** 2 }, seededRandom(votes));
    return {
      worth: (a, b) => (a === b ? 0 : (lots[Math.min(a, b) * models + Math.max(a, b)] as number)),
      strengths: weights,
    };
  }

  const gap = (a: number, b: number) => (weights[a] as number) - (weights[b] as number);
  const doubt = new Matrix(models);
  for (let a = 0; a < models; a++) {
    for (let b = 0; b < a; b++) {
      const variance = covariance.across(a, b);
      doubt.addEdge(a, b, Math.exp(-(gap(a, b) ** 2) / (2 * variance)) / variance);
    }
  }
  const total = Array.from({ length: models }, (_, model) => doubt.at(model, model)).reduce(
    (sum, value) => sum + value,
    0,
  );
  for (let a = 0; a < models; a++)
    for (let b = 0; b < a; b++) doubt.addEdge(a, b, (COMMON_DOUBT * total) / (models * (models - 1)));
  const gain = covariance.times(doubt).times(covariance);
  const worth = (a: number, b: number) => {
    const information = winChance(gap(a, b)) * winChance(-gap(a, b));
    return (gain.across(a, b) * information) / (1 + information * covariance.across(a, b));
  };
  return { worth, strengths: weights };
}
