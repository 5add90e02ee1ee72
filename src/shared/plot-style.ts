// What all plots share. It is here, and not in the page, as the command line draws them too.

import * as Plot from '@observablehq/plot';

export interface Palette {
  text: string;
  muted: string;
  accent: string;
  background: string;
  font: string;
}

/** An exported picture cannot follow the theme. */
export const ON_PAPER: Palette = {
  text: '#1b1f27',
  muted: '#5d6675',
  accent: '#3563e9',
  background: '#ffffff',
  font: 'sans-serif',
};

export const PAPER_WIDTH = 760;

/** `document` stands in for the page's where there is none. */
export interface Canvas {
  width: number;
  palette: Palette;
  document?: Plot.PlotOptions['document'];
}

/** A plot beside a table has these too, so that their rows line up. */
export const ROW_HEIGHT = 27;
export const HEAD_HEIGHT = 30;

export function plotStyle({ text, background, font }: Palette, ariaLabel: string) {
  return { ariaLabel, style: { fontFamily: font, fontSize: '11px', color: text, background } };
}

const NAME_LENGTH = 44;
export const LETTER_WIDTH = 6.6;

/** Cut in the middle, since checkpoints of one model differ only at the end. */
export function shortName(name: string, length = NAME_LENGTH): string {
  const tail = Math.floor(length / 3);
  return name.length > length ? `${name.slice(0, length - tail - 1)}…${name.slice(-tail)}` : name;
}

/** The margin that these names take. */
export const roomFor = (names: string[]): number =>
  20 + LETTER_WIDTH * Math.max(0, ...names.map((name) => shortName(name).length));

export function plotFrame({ width, palette, document }: Canvas, title: string) {
  return { ...plotStyle(palette, title), ...(document && { document }), width };
}

export interface PlotRow {
  /** Where names repeat. */
  key?: string;
  name: string;
  value: number;
  low: number;
  high: number;
  /** Drawn in grey. */
  faint?: boolean;
  bold?: boolean;
}

export const PERCENT_AXIS = {
  domain: [0, 100],
  ticks: [0, 25, 50, 75, 100],
  tickFormat: (value: number) => `${value}%`,
} satisfies Plot.ScaleOptions;

interface RowPlotOptions {
  title: string;
  x?: Plot.ScaleOptions;
  /** For differences: a line at 0. */
  zero?: boolean;
  /** On paper the rows always have their names. On screen, a table beside them usually has those. */
  named?: boolean;
  /** Names to leave room for, so that several plots line up. */
  alignedWith?: string[];
}

/** A value and its interval on each row. On paper it stands alone, with its title, names and figures. */
export function rowPlot(given: PlotRow[], canvas: Canvas, { title, x, zero, named, alignedWith = [] }: RowPlotOptions) {
  const { palette, width } = canvas;
  const onPaper = palette === ON_PAPER;
  const rows = given.map((row) => ({ ...row, key: row.key ?? row.name, name: shortName(row.name) }));
  const marginTop = HEAD_HEIGHT + (onPaper ? 20 : 0);
  const names = [true, false].map((bold) =>
    Plot.text(
      rows.filter((row) => Boolean(row.bold) === bold),
      { y: 'key', text: 'name', frameAnchor: 'left', textAnchor: 'end', dx: -12, fontWeight: bold ? 700 : 400 },
    ),
  );
  const figures = Plot.text(rows, { y: 'key', text: ({ value }) => value.toFixed(1), frameAnchor: 'right', dx: 48 });
  return Plot.plot({
    ...plotFrame(canvas, title),
    height: marginTop + rows.length * ROW_HEIGHT,
    marginTop,
    marginBottom: 0,
    marginLeft: onPaper || named ? roomFor([...alignedWith, ...rows.map(({ name }) => name)]) + 12 : 20,
    marginRight: onPaper ? 60 : 26,
    x: {
      axis: 'top',
      nice: true,
      ticks: Math.min(7, Math.floor(width / 70)),
      tickSize: 0,
      tickPadding: 8,
      grid: true,
      label: onPaper ? title : null,
      labelAnchor: 'center',
      labelArrow: false,
      ...x,
    },
    y: { type: 'band', domain: rows.map(({ key }) => key), axis: null, padding: 0, round: false },
    marks: [
      zero ? Plot.ruleX([0]) : null,
      ...intervalMarks(rows, 'key', 'value', ({ faint }) => (faint ? palette.muted : palette.accent)),
      onPaper || named ? names : null,
      onPaper ? figures : null,
    ],
  });
}

/** For each row, a bar from its `low` to its `high` and a dot at its field `x`. */
export function intervalMarks<Row>(
  rows: Row[],
  y: keyof Row & string,
  x: keyof Row & string,
  colour: (row: Row) => string,
): Plot.Markish[] {
  return [
    Plot.ruleY(rows, {
      y,
      x1: 'low',
      x2: 'high',
      stroke: colour,
      strokeWidth: 5,
      strokeOpacity: 0.3,
      strokeLinecap: 'round',
    }),
    Plot.dot(rows, { y, x, fill: colour, r: 4 }),
  ];
}
