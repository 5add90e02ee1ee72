import { Z } from '../stats/interval';
import { type Cell, fit, type Game, leadIn, toCells, winChance } from './fit';
import { meetings, type RatingFlag } from './graph';
import { Matrix } from './matrix';

export interface Rating {
  model: string;
  rating: number;
  low: number;
  high: number;
  battles: number;
  flags: RatingFlag[];
  /** The ranks that the intervals allow, among the models that this one can be compared with. */
  ranks: [best: number, worst: number];
}

export const POINTS_PER_LOG_ODDS = 400 / Math.LN10;
const MEAN = 1000;

/** Where one tier never took a point off another, this much of a tie is added between them, and nowhere else. */
const VIRTUAL_TIE = 0.5;
/** On standardised features. It only keeps a weight finite where style alone decides every game. */
const STYLE_RIDGE = 0.1;
/** The scatter of the scores starts as that of this many games with no ties, so that a few ties cannot shrink an interval to nothing. */
const SCATTER_PRIOR = 8;

function virtualTies(cells: Cell[], tier: number[]): Cell[] {
  const crossing = cells.filter(({ a, b }) => tier[a] !== tier[b]);
  return [...Map.groupBy(crossing, ({ a, b }) => String([tier[a], tier[b]].sort())).values()].flatMap((between) => {
    const total = between.reduce((sum, cell) => sum + cell.games, 0);
    return between.map((cell) => {
      const games = (VIRTUAL_TIE * cell.games) / total;
      // Between answers of equal style. Otherwise a tie would count against a wordy model that wins on length alone.
      return { ...cell, games, score: games / 2, squares: games / 4, style: [] };
    });
  });
}

/** A style feature's variance. Its mean is 0, as a game is the same with its sides swapped. 1 for a feature that never differs. */
function meanSquare(cells: Cell[], feature: number): number {
  const sum = cells.reduce((total, { games, style }) => total + games * (style[feature] ?? 0) ** 2, 0);
  return sum ? sum / cells.reduce((total, { games }) => total + games, 0) : 1;
}

/** How much the scores vary, against what wins and losses alone would. Ties bring it under 1, and the intervals in with it. */
function scatter(cells: Cell[], weights: Float64Array, models: number): number {
  let [seen, expected, games] = [0, 0, 0];
  for (const cell of cells) {
    const chance = winChance(leadIn(cell, weights, models));
    seen += cell.squares - 2 * chance * cell.score + cell.games * chance ** 2;
    expected += cell.games * chance * (1 - chance);
    games += cell.games;
  }
  const prior = (SCATTER_PRIOR + models) / 4;
  return games ? (seen + prior) / (expected + prior) : 1;
}

/**
 * Ratings by maximum likelihood (base 10, scale 400, mean 1000, a tie half a win), best first, with 95% intervals from
 * the likelihood's curvature. They depend on neither the names nor the order of the games. With `controlStyle`, they are
 * the ratings that answers of equal length and formatting would get.
 */
export function bradleyTerry(names: readonly string[], allGames: readonly Game[], controlStyle = false): Rating[] {
  // Everything from here on works on counts, whose number does not grow with the games.
  const counted = toCells(allGames, names.length, controlStyle).filter(({ a, b }) => a !== b);
  const playing = [...new Set(counted.flatMap(({ a, b }) => [a, b]))];
  const indexOf = new Map(playing.map((model, index) => [model, index]));
  const models = playing.length;
  const cells = counted.map((cell) => ({
    ...cell,
    a: indexOf.get(cell.a) as number,
    b: indexOf.get(cell.b) as number,
  }));
  const { island, tier, flags } = meetings(cells, models);
  const neighbours = island.map((component) => [...island.keys()].filter((other) => island[other] === component));

  // The likelihood cannot tell where an island's mean lies. This term holds it at 0 and moves nothing else.
  const penalty = new Matrix(models + cells.reduce((most, cell) => Math.max(most, cell.style.length), 0));
  for (const [model, others] of neighbours.entries())
    for (const other of others) penalty.add(model, other, 1 / others.length);
  for (let k = models; k < penalty.size; k++) penalty.add(k, k, STYLE_RIDGE * meanSquare(cells, k - models));
  const { weights, covariance } = fit([...cells, ...virtualTies(cells, tier)], models, penalty);
  const spread = scatter(cells, weights, models);

  const bounds = neighbours.map((others, model) => {
    const rating = MEAN + POINTS_PER_LOG_ODDS * (weights[model] as number);
    const half =
      Z * POINTS_PER_LOG_ODDS * Math.sqrt(spread * Math.max(0, covariance.at(model, model) - 1 / others.length));
    return { rating, low: rating - half, high: rating + half };
  });
  const ratings = bounds.map((bound, model): Rating => {
    const others = (neighbours[model] ?? []).flatMap((other) => bounds[other] ?? []);
    return {
      model: names[playing[model] as number] as string,
      ...bound,
      battles: cells.reduce((sum, { a, b, games }) => sum + (a === model || b === model ? games : 0), 0),
      flags: flags[model] ?? [],
      ranks: [
        1 + others.filter((other) => other.low > bound.high).length,
        others.length - others.filter((other) => other.high < bound.low).length,
      ],
    };
  });
  return ratings.sort((x, y) =>
    Math.abs(x.rating - y.rating) > 1e-6 ? y.rating - x.rating : x.model.localeCompare(y.model),
  );
}
