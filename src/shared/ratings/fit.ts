// The Bradley-Terry likelihood, maximised by Newton's method. Strengths are in log-odds.
import { Matrix } from './matrix';

/** Two models, and in `style` what sets a's answer apart from b's. */
export interface Match {
  a: number;
  b: number;
  style?: readonly number[];
}

/** `score` is a's share: 1, 0.5 or 0. */
export interface Game extends Match {
  score: number;
  /** A small whole number that verdicts on one battle share. Without it, a game is a battle of its own. */
  battle?: number;
}

/** Equal games counted together. `squares` is the sum of their squared scores. */
export interface Cell extends Match {
  games: number;
  score: number;
  squares: number;
  /** Over every two games of one battle: how many there are, the sum of both scores, and the sum of their product. */
  couples: number;
  coupleScore: number;
  coupleProduct: number;
  /** The games that are not the first of their battle. */
  repeats: number;
}

export interface Fit {
  /** The models' strengths, then the style weights. */
  weights: Float64Array;
  /** The inverse of the information, penalty included. */
  covariance: Matrix;
}

const NO_STYLE: readonly number[] = [];
const MAX_STEPS = 100;
/** In log-odds. Far from the maximum a full Newton step can overshoot. */
const LONGEST_STEP = 2;

export const winChance = (lead: number): number => 1 / (1 + Math.exp(-lead));

export function emptyCell(a: number, b: number, style = NO_STYLE): Cell {
  return { a, b, style, games: 0, score: 0, squares: 0, couples: 0, coupleScore: 0, coupleProduct: 0, repeats: 0 };
}

/** How many battle numbers the games may use. */
export function battleCount(games: readonly Game[]): number {
  let count = 0;
  for (const { battle = -1 } of games) if (battle >= count) count = battle + 1;
  return count;
}

/** The same game with the lower-numbered model as a. */
export function inOrder<G extends Game>(game: G): G {
  const { a, b, score, style } = game;
  return a > b ? { ...game, a: b, b: a, score: 1 - score, style: style?.map((value) => -value) } : game;
}

export function toCells(games: readonly Game[], models: number, withStyle = false): Cell[] {
  const cells: Cell[] = [];
  const byPair = new Array<Cell | undefined>(models * models);
  const byStyle = new Map<string, Cell>();
  const battles = battleCount(games);
  const [sizes, sums] = [new Float64Array(battles), new Float64Array(battles)];
  for (const game of games) {
    const flip = game.a > game.b;
    const a = flip ? game.b : game.a;
    const b = flip ? game.a : game.b;
    const score = flip ? 1 - game.score : game.score;
    const style = withStyle && game.style ? game.style.map((value) => (flip ? -value : value)) : NO_STYLE;
    const key = style.length ? `${a} ${b} ${style}` : undefined;
    let cell = key ? byStyle.get(key) : byPair[a * models + b];
    if (!cell) {
      cell = emptyCell(a, b, style);
      cells.push(cell);
      if (key) byStyle.set(key, cell);
      else byPair[a * models + b] = cell;
    }
    cell.games += 1;
    cell.score += score;
    cell.squares += score * score;
    if (game.battle === undefined) continue;
    const earlier = sizes[game.battle] as number;
    const sum = sums[game.battle] as number;
    cell.couples += earlier;
    cell.coupleScore += sum + earlier * score;
    cell.coupleProduct += sum * score;
    if (earlier > 0) cell.repeats += 1;
    sizes[game.battle] = earlier + 1;
    sums[game.battle] = sum + score;
  }
  return cells;
}

/** The chance that a wins. */
export function chanceIn({ a, b, style = NO_STYLE }: Match, weights: Float64Array, models: number): number {
  let lead = (weights[a] as number) - (weights[b] as number);
  for (let k = 0; k < style.length; k++) lead += (style[k] as number) * (weights[models + k] as number);
  return winChance(lead);
}

/** Adds `amount` times the match's features: 1 for a, -1 for b, and its style. */
export function addFeatures(to: Float64Array, { a, b, style = NO_STYLE }: Match, amount: number, models: number): void {
  to[a] = (to[a] as number) + amount;
  to[b] = (to[b] as number) - amount;
  for (let k = 0; k < style.length; k++) to[models + k] = (to[models + k] as number) + amount * (style[k] as number);
}

/** Adds `weight` times the outer product of the match's features. */
export function addProducts(to: Matrix, { a, b, style = NO_STYLE }: Match, weight: number, models: number): void {
  to.addEdge(a, b, weight);
  for (let k = 0; k < style.length; k++) {
    const value = weight * (style[k] as number);
    to.add(a, models + k, value);
    to.add(models + k, a, value);
    to.add(b, models + k, -value);
    to.add(models + k, b, -value);
    for (const [l, other] of style.entries()) to.add(models + k, models + l, value * other);
  }
}

/** Maximises the log-likelihood less half the quadratic form of `penalty`, which must make the maximum unique. */
export function fit(cells: Cell[], models: number, penalty: Matrix, start?: Float64Array, tolerance = 1e-8): Fit {
  const weights = start?.slice() ?? new Float64Array(penalty.size);
  for (let step = 0; ; step++) {
    const information = new Matrix(penalty.size);
    information.cells.set(penalty.cells);
    const slope = penalty.apply(weights).map((value) => -value);
    for (const cell of cells) {
      const chance = chanceIn(cell, weights, models);
      addFeatures(slope, cell, cell.score - cell.games * chance, models);
      addProducts(information, cell, cell.games * chance * (1 - chance), models);
    }
    const covariance = information.inverse();
    const move = covariance.apply(slope);
    const longest = move.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const scale = Math.min(1, LONGEST_STEP / longest);
    for (const [index, value] of move.entries()) weights[index] = (weights[index] as number) + scale * value;
    if (longest < tolerance || step >= MAX_STEPS) return { weights, covariance };
  }
}
