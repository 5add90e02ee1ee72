// A comparison's plots. On paper they carry their own names and title; on screen the page has those.
import * as Plot from '@observablehq/plot';
import type { ComparedRun, OverviewCell, OverviewColumn, RunsComparison } from '../compare-api';
import {
  type Canvas,
  intervalMarks,
  LETTER_WIDTH,
  plotFrame,
  ROW_HEIGHT,
  roomFor,
  rowPlot,
  shortName,
} from '../plot-style';
import { measureTitle } from './headline';
import { COST_TITLES, type CostMeasure, costText } from './measures';
import { type Breakdown, differenceRows, frontier } from './tables';

const LOG_SPAN = 30;
const LINE_HEIGHT = 13;

export function differencesPlot(comparison: RunsComparison, by: Breakdown, canvas: Canvas) {
  const rows = differenceRows(comparison, by).map((row) => ({
    ...row,
    name: row.part ?? row.run.label,
    value: row.difference,
    bold: row.part === undefined,
    faint: row.verdict !== 'better' && row.verdict !== 'worse',
  }));
  const title = `Points of ${comparison.measure} against ${comparison.runs[0]?.label}, with 95% intervals`;
  return rowPlot(rows, canvas, { title, zero: true });
}

/** Each name's place, as near to its dot as the names already placed allow. Both axes run from 0 to 1 here. */
function placeNames(dots: { name: string; x: number; y: number }[], width: number, height: number) {
  const placed: { name: string; x: number; y: number; from: number; to: number; leftward: boolean }[] = [];
  for (const { name, x, y: wanted } of dots.toSorted((a, b) => b.y - a.y)) {
    const length = roomFor([name]) / width;
    const leftward = x + length > 1;
    const [from, to] = leftward ? [x - length, x] : [x, x + length];
    const y = placed
      .filter((other) => other.from < to && from < other.to)
      .reduce((lowest, other) => Math.min(lowest, other.y - LINE_HEIGHT / height), wanted);
    placed.push({ name, x, y, from, to, leftward });
  }
  return placed;
}

function logTicks(from: number, to: number): number[] {
  const first = Math.floor(Math.log10(from));
  const powers = Array.from({ length: Math.ceil(Math.log10(to)) - first + 1 }, (_, step) => 10 ** (first + step));
  return powers
    .flatMap((power) => (powers.length > 6 ? power : [power, 3 * power]))
    .filter((tick) => tick >= from && tick <= to);
}

/** A run whose cost is unknown has no place on it. */
export function costPlot({ runs, measure: headline }: RunsComparison, measure: CostMeasure, canvas: Canvas) {
  const { palette, width } = canvas;
  const priced = runs.filter((run) => run.cost[measure] !== null);
  const best = frontier(runs, measure);
  const x = (run: ComparedRun) => run.cost[measure] ?? 0;
  const colour = (run: ComparedRun) => (best.includes(run) ? palette.accent : palette.muted);
  const [least, most] = [Math.min(...priced.map(x)), Math.max(...priced.map(x), 0)];
  // Prices differ by orders of magnitude, and on an even scale the cheap models would sit on one spot.
  const scaled =
    least > 0 && most > LOG_SPAN * least
      ? ({ type: 'log', domain: [least / 1.5, most * 1.5] } as const)
      : ({ type: 'linear', domain: [0, most * 1.08 || 1] } as const);
  const along = Plot.scale({ x: { ...scaled, range: [0, 1] } });
  const bottom = Math.max(0, 10 * Math.floor(Math.min(100, ...priced.map(({ low }) => low)) / 10 - 0.2));
  const top = Math.min(100, 10 * Math.ceil(Math.max(10, ...priced.map(({ high }) => high)) / 10));
  const dots = priced.map((run) => ({
    name: shortName(run.label),
    x: along.apply(x(run)),
    y: (run.accuracy - bottom) / (top - bottom),
  }));
  const size = { height: 320, marginTop: 32, marginBottom: 44, marginLeft: 48, marginRight: 28 };
  const names = placeNames(
    dots,
    width - size.marginLeft - size.marginRight,
    size.height - size.marginTop - size.marginBottom,
  );
  return Plot.plot({
    ...plotFrame(canvas, `${measureTitle(headline)} against cost, with 95% intervals`),
    ...size,
    x: {
      ...scaled,
      insetLeft: 14,
      ticks: scaled.type === 'log' ? logTicks(...scaled.domain) : 6,
      tickFormat: (value: number) => costText(value, measure),
      label: COST_TITLES[measure] + (scaled.type === 'log' ? ' (log scale)' : ''),
      labelAnchor: 'center',
      labelArrow: false,
    },
    y: {
      domain: [bottom, top],
      ticks: 5,
      grid: true,
      label: `${measureTitle(headline)} (%), with 95% intervals`,
      labelArrow: false,
    },
    marks: [
      Plot.line(best, {
        x,
        y: 'accuracy',
        curve: 'step-after',
        stroke: palette.accent,
        strokeWidth: 1,
        strokeDasharray: '3,4',
      }),
      Plot.ruleX(priced, {
        x,
        y1: 'low',
        y2: 'high',
        stroke: colour,
        strokeWidth: 5,
        strokeOpacity: 0.3,
        strokeLinecap: 'round',
      }),
      Plot.dot(priced, { x, y: 'accuracy', fill: colour, r: 4.5 }),
      [true, false].map((leftward) =>
        Plot.text(
          names.filter((name) => name.leftward === leftward),
          {
            x: (point) => along.invert?.(point.x),
            y: (point) => bottom + point.y * (top - bottom),
            text: 'name',
            textAnchor: leftward ? 'end' : 'start',
            dx: leftward ? -10 : 10,
            dy: -7,
          },
        ),
      ),
    ],
  });
}

interface ScoresByDataset {
  columns: Pick<OverviewColumn, 'name' | 'measure'>[];
  rows: { model: string; cells: (Pick<OverviewCell, 'value' | 'low' | 'high' | 'caveat'> | null)[] }[];
}

/** A panel for each dataset. Ratings are on a scale of their own, and are left to the table. */
export function overviewPlot({ columns, rows }: ScoresByDataset, canvas: Canvas) {
  const datasets = columns.filter(({ measure }) => measure !== 'rating').map(({ name }) => name);
  const dots = rows.flatMap(({ model, cells }) =>
    columns.flatMap(({ name }, index) => {
      const cell = cells[index];
      return cell && datasets.includes(name) ? { model, dataset: name, ...cell } : [];
    }),
  );
  const [headline = 'accuracy', other] = new Set(
    columns.flatMap(({ measure }) => (measure === 'rating' ? [] : measure)),
  );
  const models = [...new Set(dots.map(({ model }) => model))];
  const marginLeft = roomFor(models);
  const width = Math.max(canvas.width, marginLeft + 140 * datasets.length);
  const letters = Math.floor((width - marginLeft) / datasets.length / LETTER_WIDTH) - 2;
  return Plot.plot({
    ...plotFrame({ ...canvas, width }, 'All models on all datasets, with 95% intervals'),
    height: 76 + models.length * ROW_HEIGHT,
    marginTop: 30,
    marginBottom: 46,
    marginLeft,
    marginRight: 20,
    facet: { data: dots, x: 'dataset' },
    fx: { domain: datasets, label: null, padding: 0.2, tickFormat: (name: string) => shortName(name, letters) },
    x: {
      domain: [0, 100],
      ticks: [0, 50, 100],
      grid: true,
      label: `${other ? 'Each dataset’s headline' : measureTitle(headline)} (%), with 95% intervals${dots.some(({ caveat }) => caveat) ? '; grey where on part of the dataset' : ''}`,
      labelAnchor: 'center',
      labelArrow: false,
    },
    y: {
      type: 'band',
      domain: models,
      grid: true,
      label: null,
      tickSize: 0,
      tickFormat: (name: string) => shortName(name),
    },
    marks: intervalMarks(dots, 'model', 'value', ({ caveat }) =>
      caveat ? canvas.palette.muted : canvas.palette.accent,
    ),
  });
}
