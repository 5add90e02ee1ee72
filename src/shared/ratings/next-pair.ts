// Which pair of models one more vote would tell most about.
import { type Cell, fit, winChance } from './fit';
import { Matrix } from './matrix';

// These steer the queue and never touch a rating. They were tuned with the simulation in bench/queue.ts.
/** A belief, in log-odds, that models are close. It keeps a lucky start from sending a model to the wrong rivals. */
const PRIOR_SPREAD = 0.45;
/** Every pair gets this share of the average doubt. Without it only close rivals meet, and the scale is poorly known. */
const COMMON_DOUBT = 0.03;
/** In log-odds. The choice of a pair needs no exact fit. */
const TOLERANCE = 0.01;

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
  const { weights, covariance } = fit(cells, models, prior, start, TOLERANCE);
  const gap = (a: number, b: number) => (weights[a] as number) - (weights[b] as number);
  const doubt = new Matrix(models);
  for (let a = 0; a < models; a++) {
    for (let b = 0; b < a; b++) {
      const variance = covariance.across(a, b);
      const lead = gap(a, b);
      // Falls twice as fast as the normal curve, so that votes go to the orders that they can still change.
      doubt.addEdge(a, b, Math.exp(-(lead * lead) / variance) / variance);
    }
  }
  const total = doubt.diagonal().reduce((sum, value) => sum + value, 0);
  for (let a = 0; a < models; a++)
    for (let b = 0; b < a; b++) doubt.addEdge(a, b, (COMMON_DOUBT * total) / (models * (models - 1)));
  const gain = covariance.around(doubt);
  const worth = (a: number, b: number) => {
    const chance = winChance(gap(a, b));
    const information = chance * (1 - chance);
    return (gain.across(a, b) * information) / (1 + information * covariance.across(a, b));
  };
  return { worth, strengths: weights };
}
