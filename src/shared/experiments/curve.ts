// An experiment's scores against a setting that it varies, or against their cost.
import { measureTitle } from '../compare/headline';
import { COST_MEASURES, COST_TITLES, type CostMeasure } from '../compare/measures';
import type { Curve } from '../compare-api';
import { AppError } from '../errors';
import { fixed, type Table } from '../tables';
import { rowOf, settingWords } from './text';
import type { CellScore } from './types';

export type { Curve };

export const isCost = (against: string): against is CostMeasure => COST_MEASURES.some((name) => name === against);

export const axisTitle = (against: string): string =>
  isCost(against) ? COST_TITLES[against] : measureTitle(settingWords(against));

const variedNumbers = (scores: CellScore[]): string[] => [
  ...new Set(scores.flatMap(({ values }) => Object.keys(values).filter((name) => typeof values[name] === 'number'))),
];

/** What the scores can be drawn against, the usual choice first. */
export function curveAxes(scores: CellScore[]): string[] {
  const numbers = variedNumbers(scores).sort((a, b) => Number(b === 'frames') - Number(a === 'frames'));
  return [...numbers, ...COST_MEASURES.filter((measure) => scores.some(({ cost }) => cost[measure]))];
}

/** Null if there is nothing to draw against. Against cost, a line joins the cells that differ only in a number. */
export function curveOf(scores: CellScore[], wanted?: string): Curve | null {
  const axes = curveAxes(scores);
  const against = wanted ?? axes[0];
  if (against === undefined || scores.length === 0) return null;
  if (!axes.includes(against))
    throw new AppError(
      'input',
      `The scores cannot be drawn against "${against}". ${axes.length ? `Choose one of: ${axes.join(', ')}.` : 'No number varies, and no cost is known.'}`,
    );
  const along = isCost(against) ? axes[0] : against;
  const all = scores.flatMap((score) => {
    const x = isCost(against) ? score.cost[against] : score.values[against];
    return typeof x === 'number' ? { ...score, line: rowOf(score, along), x } : [];
  });
  const lines = Map.groupBy(all, ({ dataset, line }) => JSON.stringify([dataset, line]));
  const [measure = 'score', other] = new Set(all.map((point) => point.measure));
  return {
    against,
    title: axisTitle(against),
    measure: measureTitle(other ? 'score' : measure),
    points: [...lines.values()].flatMap((points) => points.toSorted((a, b) => a.x - b.x)),
  };
}

/** Several datasets' curves as one. Undefined if there are none. */
export function joinedCurve([first, ...others]: Curve[]): Curve | undefined {
  if (!first) return undefined;
  const measure = others.every((other) => other.measure === first.measure) ? first.measure : 'Score';
  return { ...first, measure, points: [first, ...others].flatMap(({ points }) => points) };
}

export function curveTable({ title, measure, points }: Curve): Table {
  return [
    ['Dataset', 'Model', title, measure, 'Low', 'High', 'Items', 'Partial', 'Run'],
    ...points.map(({ dataset, line, x, value, low, high, items, isPartial, run }) => [
      ...[dataset, line, x],
      ...[value, low, high].map((figure) => fixed(figure)),
      ...[items, isPartial ? 'yes' : 'no', run],
    ]),
  ];
}
