import type { LabelCounts } from '../../../../shared/labels';
import type { Table as SavedTable } from '../../../../shared/tables';
import { CountLink } from '../../../ui/CountLink';
import { type Column, Table } from '../../../ui/Table';
import { resultsWhere } from '../where';

type Named = LabelCounts & { label?: string };

/** A column for each run's own types, and one more where a model has proposed some. */
function layoutOf(runs: Named[]) {
  const sides = runs.flatMap((run) =>
    (run.models.length ? (['person', 'model'] as const) : (['person'] as const)).map((by) => ({
      title: by === 'person' ? (run.label ?? 'Yours') : run.label ? `${run.label}, model-labelled` : 'Model-labelled',
      count: (type: string) => run.types.find((row) => row.type === type)?.[by] ?? 0,
      href: (type: string) =>
        resultsWhere(run.run, undefined, { [by === 'person' ? '@type' : '@proposed type']: type }),
    })),
  );
  return { sides, types: [...new Set(runs.flatMap((run) => run.types.map(({ type }) => type)))] };
}

export function typeTable(runs: Named[]): SavedTable {
  const { sides, types } = layoutOf(runs);
  return [
    ['failure type', ...sides.map(({ title }) => title)],
    ...types.map((type) => [type, ...sides.map(({ count }) => count(type))]),
  ];
}

export function TypeCounts({ runs }: { runs: Named[] }) {
  const { sides, types } = layoutOf(runs);
  const columns = sides.map(
    ({ title, count, href }): Column<string> => ({
      title,
      is: 'number',
      value: count,
      cell: (type) => <CountLink count={count(type)} href={href(type)} />,
    }),
  );
  return (
    <div className="wide-table packed type-counts">
      <Table
        label="Failure types"
        sortable
        rows={types}
        rowId={(type) => type}
        columns={[{ title: 'Type', is: 'name', cell: (type) => type }, ...columns]}
      />
    </div>
  );
}
