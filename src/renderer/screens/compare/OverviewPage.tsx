import { ArrowDown, GitCompareArrows } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import { overviewPlot } from '../../../shared/compare/plots';
import { overviewFigure, overviewTable } from '../../../shared/compare/tables';
import type { Overview, OverviewCell, OverviewColumn } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import type { Palette } from '../../../shared/plot-style';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { IconButton } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';

function Cell({ cell, column, reader }: { cell: OverviewCell; column: OverviewColumn; reader?: ReaderName }) {
  const [value, low, high] = [cell.value, cell.low, cell.high].map((figure) => overviewFigure(figure, column.measure));
  const notes = [cell.caveat, cell.unread && `${cell.unread} unread`, cell.failed && `${cell.failed} failed`].filter(
    Boolean,
  );
  return (
    <>
      <a href={cell.run === null ? href('leaderboard', column.name) : href('runs', cell.run, { reader })}>
        <b>{value}</b>
      </a>{' '}
      <small>{`${low} to ${high}`}</small>
      {cell.settings && <small className="under">{cell.settings}</small>}
      {notes.length > 0 && <small className="caveat">{notes.join(', ')}</small>}
    </>
  );
}

/** The order is kept in the address, since the plot and the saved table follow it too. */
function Heading({
  column: { name, benchmark, measure },
  reader,
  isSorted,
}: {
  column: OverviewColumn;
  reader?: ReaderName;
  isSorted: boolean;
}) {
  return (
    <>
      <div className="row">
        <a
          className="wrapped-name"
          href={measure === 'rating' ? href('leaderboard', name) : href('compare', name, { reader })}
        >
          {name}
        </a>
        <IconButton
          icon={ArrowDown}
          label={`Sort by ${name}`}
          aria-pressed={isSorted}
          onClick={() => setParams({ sort: isSorted ? undefined : name })}
        />
      </div>
      {benchmark} · {measure}
    </>
  );
}

function Tables({ overview, reader }: { overview: Overview; reader?: ReaderName }) {
  const sort = useRoute((route) => route.params.sort);
  const { columns } = overview;
  const sorted = useMemo(() => {
    const at = overview.columns.findIndex(({ name }) => name === sort);
    const value = ({ cells }: Overview['rows'][number]) => cells[at]?.value ?? -Number.MAX_SAFE_INTEGER;
    return { ...overview, rows: overview.rows.toSorted((a, b) => value(b) - value(a)) };
  }, [overview, sort]);
  const draw = useCallback((width: number, palette: Palette) => overviewPlot(sorted, { width, palette }), [sorted]);
  const hasScores = columns.some(({ measure }) => measure !== 'rating');
  return (
    <div className="page" ref={scrolls}>
      <Card
        title="Overview"
        about="Each model’s fullest run at each setting. Choose a dataset to see whether a difference is real"
        saves={{
          file: 'overview',
          table: (format) => overviewTable(sorted, format),
          plot: hasScores ? (canvas) => overviewPlot(sorted, canvas) : undefined,
        }}
      >
        <div className="wide-table packed overview" ref={scrolls}>
          <Table
            label="Overview"
            rows={sorted.rows}
            rowId={({ model }) => model}
            columns={[
              { title: 'Model', is: 'name', cell: ({ model }) => <span className="wrapped-name">{model}</span> },
              ...columns.map(
                (column, index): Column<Overview['rows'][number]> => ({
                  title: <Heading column={column} reader={reader} isSorted={sort === column.name} />,
                  cell: ({ cells }) =>
                    cells[index] ? (
                      <Cell cell={cells[index]} column={column} reader={reader} />
                    ) : (
                      <span className="muted">–</span>
                    ),
                }),
              ),
            ]}
          />
        </div>
      </Card>
      {hasScores && (
        <section className="card overview-plot">
          <Figure draw={draw} />
        </section>
      )}
    </div>
  );
}

export function OverviewPage({ reader }: { reader?: ReaderName }) {
  return (
    <Loaded query={useApi('compare.overview', { reader }, { keep: true })}>
      {(overview) =>
        overview.rows.length ? (
          <Tables overview={overview} reader={reader} />
        ) : (
          <Empty icon={GitCompareArrows} title="Nothing to compare yet">
            <a href={href('runs')}>Run a model</a>, or drop results on this window: a benchmark’s own files, lmms-eval
            logs or VLMEvalKit tables.
          </Empty>
        )
      }
    </Loaded>
  );
}
