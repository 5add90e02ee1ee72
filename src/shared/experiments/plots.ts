// An experiment's table and curve as pictures.
import * as Plot from '@observablehq/plot';
import { costText } from '../compare/measures';
import { overviewPlot } from '../compare/plots';
import { type Canvas, LETTER_WIDTH, PAPER_WIDTH, plotFrame, roomFor, shortName } from '../plot-style';
import { intervalText, percent } from '../text';
import { type Curve, isCost } from './curve';
import { rowOf } from './text';
import type { CellScore } from './types';

/** They stay apart in both themes. Each line also has a shape of its own. */
const COLOURS = ['#4269d0', '#d9730d', '#2a9d6f', '#d1495b', '#9467d8', '#1c9bb5', '#a6832b', '#7f8796'];
const SHAPES = ['circle', 'square', 'triangle', 'diamond', 'star', 'cross', 'wye'] as const;
const PANEL = { width: 300, height: 250, gap: 46 };
const LEGEND_LINE = 18;
const LOG_SPAN = 8;

export function tablePlot(scores: CellScore[], canvas: Canvas) {
  const datasets = [...Map.groupBy(scores, ({ dataset }) => dataset)];
  const rows = [...Map.groupBy(scores, (score) => rowOf(score))].map(([model, own]) => ({
    model,
    cells: datasets.map(([name]) => {
      const cell = own.find(({ dataset }) => dataset === name);
      return cell ? { ...cell, caveat: cell.isPartial ? 'partial' : null } : null;
    }),
  }));
  return overviewPlot(
    { columns: datasets.map(([name, [first]]) => ({ name, measure: first?.measure ?? '' })), rows },
    canvas,
  );
}

/** A panel for each dataset, in as many rows as they need, under one legend. `linkTo` gives a run's address. */
export function curvePlot(
  { against, title, measure, points }: Curve,
  canvas: Canvas,
  linkTo?: (run: number) => string,
) {
  const datasets = [...new Set(points.map(({ dataset }) => dataset))];
  const lines = [...new Set(points.map(({ line }) => line))];
  const margins = { marginLeft: 52, marginRight: 20, marginBottom: 44 };
  const width = Math.min(canvas.width, PAPER_WIDTH * datasets.length);
  const room = width - margins.marginLeft - margins.marginRight;
  const across = Math.max(1, Math.min(datasets.length, Math.floor(room / PANEL.width)));
  const down = Math.ceil(datasets.length / across);
  const panel = {
    fx: ({ dataset }: { dataset: string }) => datasets.indexOf(dataset) % across,
    fy: ({ dataset }: { dataset: string }) => Math.floor(datasets.indexOf(dataset) / across),
  };
  const keyWidth = roomFor(lines) + 8;
  const keysAcross = Math.max(1, Math.floor(room / keyWidth));
  const marginTop = 38 + LEGEND_LINE * Math.ceil(lines.length / keysAcross);
  const look = (line: string) => ({
    colour: COLOURS[lines.indexOf(line) % COLOURS.length] as string,
    shape: SHAPES[lines.indexOf(line) % SHAPES.length] as (typeof SHAPES)[number],
  });
  const legend = lines.flatMap((line, index) => {
    const place = { fx: () => 0, fy: () => 0, frameAnchor: 'top-left' } as const;
    const [dx, dy] = [keyWidth * (index % keysAcross), 14 - marginTop + LEGEND_LINE * Math.floor(index / keysAcross)];
    return [
      Plot.dot([line], { ...place, dx, dy, r: 4, fill: look(line).colour, symbol: look(line).shape }),
      Plot.text([shortName(line)], { ...place, dx: dx + 10, dy, lineAnchor: 'middle' }),
    ];
  });
  const xs = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  const [least = 0, most = 0] = [xs[0], xs.at(-1)];
  const isStep = against === 'step';
  const isLog = !isStep && least > 0 && most >= LOG_SPAN * least;
  const hasPartial = points.some(({ isPartial }) => isPartial);
  const drawn = lines.flatMap((line, index) => {
    const { colour, shape } = look(line);
    const own = points.filter((point) => point.line === line);
    // Lines that share their settings' values are set a little apart, or their intervals would hide each other.
    const at = {
      ...panel,
      x: 'x',
      dx: isCost(against) ? 0 : Math.min(6, 24 / lines.length) * (index - (lines.length - 1) / 2),
    };
    return [
      Plot.ruleX(own, { ...at, y1: 'low', y2: 'high', stroke: colour, strokeWidth: 4, strokeOpacity: 0.25 }),
      Plot.line(own, { ...at, y: 'value', stroke: colour, strokeWidth: 1.5 }),
      Plot.dot(own, {
        ...at,
        y: 'value',
        r: 4,
        symbol: shape,
        stroke: colour,
        fill: ({ isPartial }) => (isPartial ? 'none' : colour),
        ...(linkTo && {
          href: ({ run }) => linkTo(run),
          title: (point) =>
            `${line}, ${Number(point.x.toPrecision(12))}: ${percent(point.value)} ${intervalText(point)}`,
          pointerEvents: 'all',
        }),
      }),
    ];
  });
  return Plot.plot({
    ...plotFrame({ ...canvas, width }, `${measure} against ${title.toLowerCase()}, with 95% intervals`),
    ...{
      ...margins,
      marginTop,
      height: marginTop + margins.marginBottom + down * PANEL.height + (down - 1) * PANEL.gap,
    },
    fx: { axis: null, padding: 0.08, paddingOuter: 0 },
    fy: { axis: null, padding: down > 1 ? PANEL.gap / (PANEL.height + PANEL.gap) : 0, paddingOuter: 0 },
    color: { type: 'identity' },
    x: {
      type: isLog ? 'log' : 'linear',
      inset: 28,
      ...(isCost(against)
        ? { ticks: 4, ...(!isLog && { zero: true }), tickFormat: (value: number) => costText(value, against) }
        : isStep && xs.length > 2
          ? { ticks: Math.min(5, most - least), tickFormat: ',d' }
          : { ticks: xs, tickFormat: String }),
      label: `${title}${isLog ? ' (log scale)' : ''}${hasPartial ? '; hollow marks are partial runs' : ''}`,
      labelAnchor: 'center',
      labelArrow: false,
    },
    y: {
      nice: true,
      ticks: 5,
      grid: true,
      label: `${measure} (%), with 95% intervals`,
      labelAnchor: 'center',
      labelArrow: false,
    },
    marks: [
      ...drawn,
      ...legend,
      Plot.text(
        datasets.map((dataset) => ({ dataset })),
        {
          ...panel,
          text: ({ dataset }) => shortName(dataset, Math.floor(room / across / LETTER_WIDTH)),
          frameAnchor: 'top-left',
          dy: -20,
          fontWeight: 700,
        },
      ),
    ],
  });
}
