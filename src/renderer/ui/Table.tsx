import {
  type ColumnDef,
  createSortedRowModel,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { HEAD_HEIGHT, ROW_HEIGHT } from '../../shared/plot-style';

type Value = string | number | null | undefined;

export interface Column<Row> {
  /** Left out for a column of buttons or tags. A table with no title at all has no heading row. */
  title?: ReactNode;
  /** Shown when the pointer rests on the title. */
  hint?: string;
  /** `name` is the row's heading. A `number` is aligned to the right, as are buttons. */
  is?: 'name' | 'number';
  /** What the column sorts by, and what it shows unless it has a `cell`. */
  value?(row: Row): Value;
  cell?(row: Row): ReactNode;
  cellHint?(row: Row): string | undefined;
  className?: string | ((row: Row) => string | false);
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  rowId(row: NoInfer<Row>, index: number): string | number;
  columns: NoInfer<Column<Row>>[];
  /** A click on a title sorts by that column's `value`. */
  sortable?: boolean;
  /** Rows have the heights of a plot's, to line up with one beside the table. */
  besidePlot?: boolean;
  className?: string;
  rowClass?(row: NoInfer<Row>): string | undefined;
}

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });
const collator = new Intl.Collator('en', { numeric: true });
const ascending = (a: Value, b: Value): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
const SORTED = { asc: ['ascending', ArrowUp], desc: ['descending', ArrowDown] } as const;

function Cell<Row>({ column: { is, value, cell, cellHint, className }, row }: { column: Column<Row>; row: Row }) {
  const Tag = is === 'name' ? 'th' : 'td';
  const classes = [is === 'number' && is, typeof className === 'function' ? className(row) : className];
  return (
    <Tag
      scope={is === 'name' ? 'row' : undefined}
      className={classes.filter(Boolean).join(' ') || undefined}
      title={cellHint?.(row)}
    >
      {cell ? cell(row) : value?.(row)?.toLocaleString('en-US')}
    </Tag>
  );
}

export function Table<Row>({ label, rows, rowId, columns, sortable, besidePlot, className, rowClass }: Props<Row>) {
  const table = useTable({
    features,
    data: rows.map((row, index) => ({ row, id: String(rowId(row, index)) })),
    getRowId: ({ id }) => id,
    enableMultiSort: false,
    columns: columns.map(
      ({ is, value }, index): ColumnDef<typeof features, { row: Row; id: string }> => ({
        id: String(index),
        accessorFn: ({ row }) => value?.(row) ?? undefined,
        enableSorting: Boolean(sortable && value && rows.length > 1),
        sortDescFirst: is === 'number',
        sortUndefined: 'last',
        sortFn: (a, b, id) => ascending(a.getValue(id), b.getValue(id)),
      }),
    ),
  });
  const heads = table.getAllColumns().map((column) => {
    const { title, hint, is } = columns[Number(column.id)] as Column<Row>;
    if (title === undefined) return <td key={column.id} />;
    const order = column.getIsSorted();
    const [sorted, Arrow] = order ? SORTED[order] : [];
    return (
      <th key={column.id} className={is === 'number' ? is : undefined} title={hint} aria-sort={sorted}>
        {column.getCanSort() ? (
          <button type="button" className="sorter" onClick={column.getToggleSortingHandler()}>
            {title}
            {Arrow && <Arrow size={12} />}
          </button>
        ) : (
          title
        )}
      </th>
    );
  });
  return (
    <table aria-label={label} className={className}>
      {columns.some(({ title }) => title !== undefined) && (
        <thead>
          <tr style={besidePlot ? { height: HEAD_HEIGHT } : undefined}>{heads}</tr>
        </thead>
      )}
      <tbody>
        {table.getRowModel().rows.map(({ id, original: { row } }) => (
          <tr key={id} className={rowClass?.(row)} style={besidePlot ? { height: ROW_HEIGHT } : undefined}>
            {table.getAllColumns().map((column) => (
              <Cell key={column.id} column={columns[Number(column.id)] as Column<Row>} row={row} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
