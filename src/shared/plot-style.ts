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

/** A plot beside a table has these too, so that their rows line up. */
export const ROW_HEIGHT = 27;
export const HEAD_HEIGHT = 30;

export function plotStyle({ text, background, font }: Palette, ariaLabel: string) {
  return { ariaLabel, style: { fontFamily: font, fontSize: '11px', color: text, background } };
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
