import * as Plot from '@observablehq/plot';
import { type Canvas, plotStyle, roomFor, rowPlot, shortName } from '../../../shared/plot-style';
import type { Board } from '../../../shared/ratings/board';

/** Beyond this many models a cell or a line is too small to read, so the best are shown. */
export const MOST_IN_GRID = 30;
export const MOST_LINES = 10;
const short = (model: string): string => shortName(model, 22);

export function ratingPlot({ models }: Board, canvas: Canvas): Element {
  const rows = models.map(({ model, rating, low, high }) => ({ name: model, value: rating, low, high }));
  return rowPlot(rows, canvas, { title: 'Ratings with 95% intervals', x: { tickFormat: 'd' } });
}

export function pairGrid({ models, pairs }: Board, measure: 'wins' | 'battles', { width, palette }: Canvas): Element {
  const names = models.slice(0, MOST_IN_GRID).map(({ model }) => model);
  const cells = pairs
    .filter(({ a, b }) => names.includes(a) && names.includes(b))
    .flatMap(({ a, b, wins, ties, losses }) => [
      { row: a, column: b, wins, battles: wins + ties + losses },
      { row: b, column: a, wins: losses, battles: wins + ties + losses },
    ]);
  const most = Math.max(1, ...cells.map(({ battles }) => battles));
  const share = (cell: (typeof cells)[number]) => (measure === 'wins' ? cell.wins / cell.battles : cell.battles / most);
  const label = 6.5 * Math.max(4, ...names.map((name) => short(name).length)) + 14;
  const side = Math.min(Math.max(30, Math.min(width / 8, 420 / names.length)), (width - label - 100) / names.length);
  const marginTop = label * 0.72 + 8;
  return Plot.plot({
    ...plotStyle(
      palette,
      measure === 'wins' ? 'Win fraction of each row over each column' : 'Battles between each pair',
    ),
    width: label + side * names.length + 100,
    height: marginTop + side * names.length + 8,
    marginTop,
    marginLeft: label,
    marginRight: 100,
    marginBottom: 8,
    padding: 0.06,
    x: { domain: names, axis: 'top', tickRotate: -45, tickSize: 0, tickFormat: short, label: null },
    y: { domain: names, tickSize: 0, tickFormat: short, label: null },
    opacity: { type: 'identity' },
    marks: [
      Plot.cell(cells, {
        x: 'column',
        y: 'row',
        fill: () => palette.accent,
        fillOpacity: (cell) => 0.06 + 0.52 * share(cell),
        rx: 3,
        title: (cell) => `${cell.row} won ${cell.wins} of ${cell.battles} against ${cell.column}`,
      }),
      Plot.text(cells, {
        x: 'column',
        y: 'row',
        text: (cell) => (measure === 'wins' ? (100 * share(cell)).toFixed(0) : String(cell.battles)),
        fontSize: Math.min(12, side * 0.5),
        pointerEvents: 'none',
      }),
    ],
  });
}

export function eloPlot({ models, elo }: Board, { width, palette }: Canvas): Element {
  const names = models.slice(0, MOST_LINES).map(({ model }) => model);
  const points = elo.filter(({ model }) => names.includes(model));
  const [height, marginTop, marginBottom] = [Math.min(520, Math.max(320, 0.55 * width)), 14, 36];
  const [low, high] = [
    Math.min(...points.map(({ rating }) => rating)) - 1,
    Math.max(...points.map(({ rating }) => rating)) + 1,
  ];
  // Each line is named at its end. Names that would overlap are pushed down.
  const gap = (13 * (high - low)) / (height - marginTop - marginBottom);
  const ends = points.slice(-names.length).sort((x, y) => y.rating - x.rating);
  const labels = ends.reduce<Board['elo']>(
    (placed, end) =>
      placed.concat({
        ...end,
        rating: Math.min(end.rating, (placed.at(-1)?.rating ?? Number.POSITIVE_INFINITY) - gap),
      }),
    [],
  );
  return Plot.plot({
    ...plotStyle(palette, 'Elo over time'),
    ...{ width, height, marginTop, marginBottom, marginLeft: 48, marginRight: roomFor(names.map(short)) },
    x: {
      label: 'Verdicts',
      labelAnchor: 'center',
      labelArrow: false,
      tickFormat: 'd',
      ticks: Math.min(6, ends[0]?.battle ?? 1),
    },
    y: {
      domain: [Math.min(low, labels.at(-1)?.rating ?? low), high],
      label: null,
      grid: true,
      tickFormat: 'd',
      tickSize: 0,
    },
    color: { domain: names, scheme: 'observable10' },
    marks: [
      Plot.line(points, { x: 'battle', y: 'rating', stroke: 'model', strokeWidth: 1.75 }),
      Plot.dot(labels, { x: 'battle', y: 'rating', fill: 'model', r: 3, dx: 9 }),
      Plot.text(labels, { x: 'battle', y: 'rating', text: ({ model }) => short(model), textAnchor: 'start', dx: 16 }),
    ],
  });
}
