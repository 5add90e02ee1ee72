// Models by task and aspect: the figures, and their arrangement as a table. `shared/tables.ts` formats that.
import { type Cell, fixed, type Heading, type Table, type TableFormat } from '../tables';

/** `group` is an aspect or a tag, and `crossed` is each group within each task. */
export const GRID_PARTS = ['task', 'group', 'metric', 'crossed'] as const;
export type GridPart = (typeof GRID_PARTS)[number];
export const USUAL_PARTS: GridPart[] = ['task', 'group', 'metric'];

/** From 0 to 100, unrounded, with a 95% interval. */
export interface GridCell {
  value: number;
  low: number;
  high: number;
  items: number;
  unread: number;
  failed: number;
  /** Scores that a person has set. */
  byHand: number;
  run: number;
  /** The run lacks items that another run has in this column, so the two figures do not compare. */
  isPartial: boolean;
}

export interface GridColumn extends Heading {
  dataset: string;
  isHeadline: boolean;
  /** The filter on a run's results that gives its items. */
  filter: { task?: string; group?: string };
}

export interface Grid {
  columns: GridColumn[];
  rows: { model: string; cells: (GridCell | null)[] }[];
  /** What a caption should say. */
  notes: string[];
}

export interface GridStyle {
  decimals?: number;
  intervals?: boolean;
  /** Models are the columns. */
  transpose?: boolean;
}

export const PARTIAL_SIGN = '†';

/** Whether each row is best in a column. Figures that print alike are tied, and a figure with no rival is not best. */
export function bestIn({ rows }: Grid, column: number, decimals: number): boolean[] {
  const printed = rows.map(({ cells }) => {
    const cell = cells[column];
    return cell && !cell.isPartial ? Number(cell.value.toFixed(decimals)) : null;
  });
  const rivals = printed.filter((value) => value !== null);
  return printed.map((value) => rivals.length > 1 && value === Math.max(...rivals));
}

type Line = [Heading, ...Cell[]];

/** A line for each column. In CSV, intervals and counts get lines of their own. */
function linesOf(grid: Grid, format: TableFormat, { decimals = 1, intervals }: GridStyle): Line[] {
  const number = (value: number) => fixed(value, decimals);
  return grid.columns.flatMap(({ title, group, isHeadline }, column): Line[] => {
    const line = (name: string, cellOf: (cell: GridCell, row: number) => Cell): Line => [
      { title: name, group },
      ...grid.rows.map(({ cells }, row) => (cells[column] ? cellOf(cells[column], row) : format === 'csv' ? '' : '–')),
    ];
    const best = bestIn(grid, column, decimals);
    const values = line(title, ({ value, low, high, isPartial }, row) => ({
      ...number(value),
      isBest: best[row],
      after: `${isPartial ? PARTIAL_SIGN : ''}${intervals ? ` (${number(low).text}–${number(high).text})` : ''}`,
    }));
    if (format !== 'csv') return [values];
    const bounds = intervals ? (['low', 'high'] as const) : [];
    const counts = isHeadline ? (['items', 'unread', 'failed'] as const) : [];
    return [
      values,
      ...bounds.map((bound) => line(`${title} ${bound}`, (cell) => number(cell[bound]))),
      ...counts.map((name) => line(name, (cell) => cell[name])),
      ...(isHeadline && grid.rows.some(({ cells }) => cells[column]?.byHand)
        ? [line('set by hand', (cell) => cell.byHand)]
        : []),
    ];
  });
}

export function gridTable(grid: Grid, format: TableFormat, style: GridStyle = {}): Table {
  const lines = linesOf(grid, format, style);
  const models = grid.rows.map(({ model }) => model);
  if (!style.transpose)
    return [
      ['Model', ...lines.map(([heading]) => heading)],
      ...models.map((model, row) => [model, ...lines.map((line) => line[row + 1] as Cell)]),
    ];
  const repeats = (index: number) => format !== 'csv' && lines[index - 1]?.[0].group === lines[index]?.[0].group;
  return [
    ['', '', ...models],
    ...lines.map(([{ group, title }, ...cells], index) =>
      group ? [repeats(index) ? '' : group, title, ...cells] : [title, '', ...cells],
    ),
  ];
}
