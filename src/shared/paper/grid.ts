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
  /** The run lacks items of its own, or some that another run has in this column, so the figures do not compare. */
  isPartial: boolean;
  /** Where ties are marked: it is the best of its column, or a paired test cannot tell it from the best. */
  isTied?: boolean;
}

export interface GridColumn extends Heading {
  dataset: string;
  isHeadline: boolean;
  /** The filter on a run's results that gives its items. */
  filter: { task?: string; group?: string };
}

export interface Grid {
  columns: GridColumn[];
  /** `failed` holds the columns in which the row's run failed. */
  rows: { model: string; cells: (GridCell | null)[]; failed?: number[] }[];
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
export const TIES_NOTE =
  'Bold: the best of each column, and those that a paired test (5%, clustered by video) cannot tell from it.';

/** Whether each row is best in a column. Figures that print alike are tied, and a figure with no rival is not best. */
export function bestIn({ rows }: Grid, column: number, decimals: number): boolean[] {
  const printed = rows.map(({ cells }) => {
    const cell = cells[column];
    return cell && !cell.isPartial ? Number(cell.value.toFixed(decimals)) : null;
  });
  const rivals = printed.filter((value) => value !== null);
  const isBest = (value: number | null, row: number) =>
    rows[row]?.cells[column]?.isTied ?? value === Math.max(...rivals);
  return printed.map((value, row) => rivals.length > 1 && isBest(value, row));
}

type Line = [Heading, ...Cell[]];

/** A line for each column. In CSV, intervals and counts get lines of their own. */
function linesOf(grid: Grid, format: TableFormat, { decimals = 1, intervals }: GridStyle): Line[] {
  const number = (value: number) => fixed(value, decimals);
  return grid.columns.flatMap(({ title, group, isHeadline }, column): Line[] => {
    const hasFailed = (row: number) => grid.rows[row]?.failed?.includes(column);
    const gap = (row: number) => (format === 'csv' ? '' : hasFailed(row) ? 'failed' : '–');
    const line = (name: string, cellOf: (cell: GridCell, row: number) => Cell): Line => [
      { title: name, group },
      ...grid.rows.map(({ cells }, row) => (cells[column] ? cellOf(cells[column], row) : gap(row))),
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
    const states = grid.rows.map(({ cells }, row) =>
      hasFailed(row) ? 'failed' : cells[column]?.isPartial ? 'partial' : '',
    );
    const hasTies = grid.rows.some(({ cells }) => cells[column]?.isTied !== undefined);
    return [
      values,
      ...bounds.map((bound) => line(`${title} ${bound}`, (cell) => number(cell[bound]))),
      ...(hasTies ? [line(`${title} best or tied`, (_, row) => Number(best[row]))] : []),
      ...counts.map((name) => line(name, (cell) => cell[name])),
      ...(isHeadline && grid.rows.some(({ cells }) => cells[column]?.byHand)
        ? [line('set by hand', (cell) => cell.byHand)]
        : []),
      ...(isHeadline && states.some(Boolean) ? [[{ title: 'status', group }, ...states] satisfies Line] : []),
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
