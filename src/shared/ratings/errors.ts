// How far fitted strengths may be from the truth.
import { tQuantile, Z } from '../stats/interval';
import { addProducts, type Cell, chanceIn, type Fit } from './fit';
import { Matrix } from './matrix';

/** The scatter of the scores starts as that of this many games with no ties, so that a few ties cannot shrink an interval to nothing. */
const SCATTER_PRIOR = 8;
/** With fewer battles than this beyond one a model, the votes on a battle count as one. */
const FEWEST_FREE_BATTLES = 6;

/**
 * `scatter` is how much the scores vary, against what wins and losses alone would: ties bring it under 1. `alike` is the
 * part of that which two votes on one battle share.
 */
function variation(cells: Cell[], weights: Float64Array, models: number): { scatter: number; alike: number } {
  let [seen, expected, seenTogether, expectedTogether, games, battles] = [0, 0, 0, 0, 0, 0];
  for (const cell of cells) {
    const chance = chanceIn(cell, weights, models);
    seen += cell.squares - 2 * chance * cell.score + cell.games * chance ** 2;
    expected += cell.games * chance * (1 - chance);
    seenTogether += cell.coupleProduct - chance * cell.coupleScore + cell.couples * chance ** 2;
    expectedTogether += cell.couples * chance * (1 - chance);
    games += cell.games;
    battles += cell.games - cell.repeats;
  }
  const prior = ((games / battles || 1) * (SCATTER_PRIOR + models)) / 4;
  const scatter = (seen + prior) / (expected + prior);
  if (battles === games) return { scatter, alike: 0 };
  const freedom = battles - models + 1;
  if (freedom < FEWEST_FREE_BATTLES) return { scatter, alike: scatter };
  // The battles' summed residuals, scaled up for what the fit took from them and for how few they are.
  const byBattle = (seen + 2 * seenTogether) * (battles / freedom) * (tQuantile(freedom) / Z) ** 2;
  const alike = (byBattle - seen) / (2 * expectedTogether);
  return { scatter, alike: Math.min(scatter, Math.max(0, alike)) };
}

/**
 * The covariance of the strengths, clustered by battle. It is a sandwich estimate with one correlation for all battles,
 * as each battle's own residual makes intervals too narrow where a model has few. `neighbours` lists each model's island.
 */
export function clusteredCovariance(cells: Cell[], { weights, covariance }: Fit, neighbours: number[][]): Matrix {
  const models = neighbours.length;
  const { scatter, alike } = variation(cells, weights, models);
  const shared = new Matrix(covariance.size);
  for (const cell of alike ? cells : []) {
    const chance = chanceIn(cell, weights, models);
    addProducts(shared, cell, 2 * alike * cell.couples * chance * (1 - chance), models);
  }
  const extra = alike ? covariance.around(shared) : shared;
  // The term that holds an island's mean at 0 is no part of the error.
  const held = (a: number, b: number) =>
    neighbours[a]?.[0] === neighbours[b]?.[0] ? 1 / (neighbours[a]?.length ?? 1) : 0;
  return Matrix.of(models, (a, b) => scatter * (covariance.at(a, b) - held(a, b)) + extra.at(a, b));
}

/** Each true strength's mean and variance, given a normal prior with the variance `spread`. */
function posterior(strengths: Float64Array, covariance: Matrix, spread: number) {
  const shrink = Matrix.of(covariance.size, (a, b) => covariance.at(a, b) / spread + Number(a === b)).inverse();
  return { means: shrink.apply(strengths), variances: shrink.diagonal().map((kept) => spread * (1 - kept)) };
}

/** Enough for 94% coverage on boards of very close models. More only widens the intervals. */
const SPREAD_ROUNDS = 5;

/** The variance of the true strengths, by expectation-maximisation from that of the fitted ones. */
function trueSpread(strengths: Float64Array, covariance: Matrix): number {
  const perModel = (values: Float64Array) => values.reduce((sum, value) => sum + value, 1e-6) / (covariance.size - 1);
  let spread = perModel(strengths.map((value) => value ** 2));
  for (let round = 0; round < SPREAD_ROUNDS; round++) {
    const { means, variances } = posterior(strengths, covariance, spread);
    spread = perModel(means.map((mean, model) => mean ** 2 + (variances[model] as number)));
  }
  return spread;
}

/**
 * How far each strength's 95% interval reaches. Where models mostly meet close rivals, as in the judging queue, chance
 * stretches the whole scale by more than the covariance shows. A posterior is right however the pairs were chosen. So on
 * the side of the posterior mean, the variance grows by as much as the posterior puts the truth further off than it
 * would if the errors were independent, as they nearly are for random pairs.
 */
export function margins(strengths: Float64Array, covariance: Matrix): { below: number; above: number }[] {
  const { size } = covariance;
  const spread = trueSpread(strengths, covariance);
  const { means, variances } = posterior(strengths, covariance, spread);
  return [...covariance.diagonal()].map((variance, model) => {
    const strength = strengths[model] as number;
    const offset = (means[model] as number) - strength;
    const pull = variance / (variance + (spread * (size - 1)) / size);
    const excess = (variances[model] as number) + offset ** 2 - (1 - pull) * variance - (pull * strength) ** 2;
    const reach = (isWidened: boolean) => Z * Math.sqrt(variance + (isWidened ? Math.max(0, excess) : 0));
    return { below: reach(offset < -1e-6), above: reach(offset > 1e-6) };
  });
}
