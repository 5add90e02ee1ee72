// The Bradley-Terry likelihood, maximised by Newton's method. Strengths are in log-odds.
import { Matrix } from './matrix';

/** `score` is a's share: 1, 0.5 or 0. `style` holds what sets a's answer apart from b's. */
export interface Game {
  a: number;
  b: number;
  score: number;
  style?: readonly number[];
}

/** Equal games counted together. `squares` is the sum of their squared scores. */
export interface Cell {
  a: number;
  b: number;
  games: number;
  score: number;
  squares: number;
  style: readonly number[];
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

export function toCells(games: Iterable<Game>, models: number, withStyle = false): Cell[] {
  const cells = new Map<number | string, Cell>();
  for (const game of games) {
    const flip = game.a > game.b;
    const a = flip ? game.b : game.a;
    const b = flip ? game.a : game.b;
    const score = flip ? 1 - game.score : game.score;
    const style = withStyle && game.style ? game.style.map((value) => (flip ? -value : value)) : NO_STYLE;
    const key = withStyle ? `${a} ${b} ${style}` : a * models + b;
    let cell = cells.get(key);
    if (!cell) {
      cell = { a, b, games: 0, score: 0, squares: 0, style };
      cells.set(key, cell);
    }
    cell.games += 1;
    cell.score += score;
    cell.squares += score ** 2;
  }
  return [...cells.values()];
}

export function leadIn(cell: Cell, weights: Float64Array, models: number): number {
  return cell.style.reduce(
    (lead, value, k) => lead + value * (weights[models + k] as number),
    (weights[cell.a] as number) - (weights[cell.b] as number),
  );
}

/** Maximises the log-likelihood less half the quadratic form of `penalty`, which must make the maximum unique. */
export function fit(cells: Cell[], models: number, penalty: Matrix, start?: Float64Array): Fit {
  const weights = Float64Array.from(start ?? new Float64Array(penalty.size));
  for (let step = 0; ; step++) {
    const information = new Matrix(penalty.size);
    information.cells.set(penalty.cells);
    const slope = penalty.apply(weights).map((value) => -value);
    const push = (index: number, value: number) => {
      slope[index] = (slope[index] as number) + value;
    };
    for (const cell of cells) {
      const chance = winChance(leadIn(cell, weights, models));
      const surprise = cell.score - cell.games * chance;
      const weight = cell.games * chance * (1 - chance);
      push(cell.a, surprise);
      push(cell.b, -surprise);
      information.addEdge(cell.a, cell.b, weight);
      cell.style.forEach((value, k) => {
        push(models + k, surprise * value);
        for (const [model, sign] of [
          [cell.a, 1],
          [cell.b, -1],
        ] as const) {
          information.add(model, models + k, sign * weight * value);
          information.add(models + k, model, sign * weight * value);
        }
        for (const [l, other] of cell.style.entries()) information.add(models + k, models + l, weight * value * other);
      });
    }
    const covariance = information.inverse();
    const move = covariance.apply(slope);
    const longest = move.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const scale = Math.min(1, LONGEST_STEP / longest);
    for (const [index, value] of move.entries()) weights[index] = (weights[index] as number) + scale * value;
    if (longest < 1e-8 || step >= MAX_STEPS) return { weights, covariance };
  }
}
