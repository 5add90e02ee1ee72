import { clusteredCovariance, margins } from './errors';
import { type Cell, type Fit, fit, type Game, toCells } from './fit';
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
  const sum = cells.reduce((total, { games, style }) => total + games * (style?.[feature] ?? 0) ** 2, 0);
  return sum ? sum / cells.reduce((total, { games }) => total + games, 0) : 1;
}

/** Models are numbered by their place in `playing`. */
export interface Strengths {
  /** The models that have a game, by their numbers in the games. */
  playing: number[];
  /** In log-odds, with a mean of 0 on each island. */
  strengths: Float64Array;
  covariance: Matrix;
  fitted: Fit;
  /** For each model, those that it is linked to, and itself. */
  neighbours: number[][];
  flags: RatingFlag[][];
  games: number[];
}

/** By maximum likelihood, a tie being half a win. With `controlStyle`, as if all answers had equal length and formatting. */
export function fitStrengths(allGames: readonly Game[], allModels: number, controlStyle = false): Strengths {
  // Everything from here on works on counts, whose number does not grow with the games.
  const counted = toCells(allGames, allModels, controlStyle).filter(({ a, b }) => a !== b);
  const playing = [...new Set(counted.flatMap(({ a, b }) => [a, b]))];
  const indexOf = new Map(playing.map((model, index) => [model, index]));
  const models = playing.length;
  const games = playing.map(() => 0);
  const cells = counted.map((cell) => ({
    ...cell,
    a: indexOf.get(cell.a) as number,
    b: indexOf.get(cell.b) as number,
  }));
  for (const cell of cells) for (const model of [cell.a, cell.b]) games[model] = (games[model] as number) + cell.games;
  const { island, tier, flags } = meetings(cells, models);
  const neighbours = island.map((component) => [...island.keys()].filter((other) => island[other] === component));

  // The likelihood cannot tell where an island's mean lies. This term holds it at 0 and moves nothing else.
  const penalty = new Matrix(models + cells.reduce((most, cell) => Math.max(most, cell.style?.length ?? 0), 0));
  for (const [model, others] of neighbours.entries())
    for (const other of others) penalty.add(model, other, 1 / others.length);
  for (let k = models; k < penalty.size; k++) penalty.add(k, k, STYLE_RIDGE * meanSquare(cells, k - models));
  const fitted = fit([...cells, ...virtualTies(cells, tier)], models, penalty);
  const covariance = clusteredCovariance(cells, fitted, neighbours);
  return { playing, strengths: fitted.weights.slice(0, models), covariance, fitted, neighbours, flags, games };
}

/** Base 10, scale 400 and mean 1000, best first, with 95% intervals. */
export function toRatings(
  names: readonly string[],
  { playing, strengths, covariance, neighbours, flags, games }: Strengths,
): Rating[] {
  const bounds = margins(strengths, covariance).map(({ below, above }, model) => {
    const rating = MEAN + POINTS_PER_LOG_ODDS * (strengths[model] as number);
    return { rating, low: rating - POINTS_PER_LOG_ODDS * below, high: rating + POINTS_PER_LOG_ODDS * above };
  });
  const ratings = bounds.map((bound, model): Rating => {
    const others = (neighbours[model] ?? []).flatMap((other) => bounds[other] ?? []);
    return {
      model: names[playing[model] as number] as string,
      ...bound,
      battles: games[model] as number,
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

/** The ratings depend on neither the names nor the order of the games. */
export const bradleyTerry = (names: readonly string[], games: readonly Game[], controlStyle = false): Rating[] =>
  toRatings(names, fitStrengths(games, names.length, controlStyle));
