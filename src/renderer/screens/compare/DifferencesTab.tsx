import { useCallback } from 'react';
import { measureTitle } from '../../../shared/compare/headline';
import { pText, rangeText, signed, VERDICTS } from '../../../shared/compare/measures';
import { differencesPlot } from '../../../shared/compare/plots';
import { type DifferenceRow, differenceRows, differencesTable, pairsTable } from '../../../shared/compare/tables';
import type { ComparedRun, RunsComparison } from '../../../shared/compare-api';
import type { Palette } from '../../../shared/plot-style';
import type { PairedTask } from '../../../shared/stats/compare';
import { count, percent, some } from '../../../shared/text';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { Name } from '../../ui/Name';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { Tip } from '../../ui/Tip';
import { whereParam } from '../runs/where';
import { useBreakdown, useLink, VerdictTag } from './parts';

const BREAKDOWN_NAMES: Record<string, string> = {
  group: 'aspect or tag',
  subgroup: 'fine type',
  options: 'number of options',
};
const OPPOSITE = { better: 'worse', worse: 'better' } as const;

const evidence = (row: PairedTask): string =>
  `${count(row.items, 'item')} on ${count(row.videos, 'video')}${row.p === null ? '' : `, p ${pText(row.p)}`}`;

function Differences({ rows, by, baseline }: { rows: DifferenceRow[]; by: string; baseline: number }) {
  const link = useLink();
  const reader = useRoute((route) => route.params.reader);
  const where = ({ part }: DifferenceRow) => (part === undefined ? undefined : whereParam({ [by]: part }));
  const results = (row: DifferenceRow, run: number, value: number) => (
    <a href={href('runs', run, { tab: 'results', reader, where: where(row) })}>{percent(value)}</a>
  );
  const flipped = (row: DifferenceRow, direction?: 'gained' | 'lost') =>
    link({ tab: 'flipped', b: String(row.run.id), direction, where: where(row) });
  const flips = (direction: 'gained' | 'lost') => (row: DifferenceRow) => (
    <a href={flipped(row, direction)} aria-label={`${row[direction]} ${direction}`}>
      {row[direction]}
    </a>
  );
  return (
    <Table
      label="Differences"
      besidePlot
      rows={rows}
      rowId={({ key }) => key}
      rowClass={({ part }) => (part === undefined ? 'overall' : 'subgroup')}
      columns={[
        { title: 'Run', is: 'name', className: 'truncate', cell: ({ part, run }) => <Name>{part ?? run.label}</Name> },
        { title: 'Baseline', is: 'number', cell: (row) => results(row, baseline, row.a) },
        { title: 'This run', is: 'number', cell: (row) => results(row, row.run.id, row.b) },
        { title: 'Difference', is: 'number', cell: ({ difference }) => <b>{signed(difference)}</b> },
        { title: 'Interval', is: 'number', className: 'muted', cell: rangeText },
        { title: 'Gained', is: 'number', cell: flips('gained') },
        { title: 'Lost', is: 'number', cell: flips('lost') },
        {
          title: 'Verdict',
          cell: (row) => (
            <Tip text={evidence(row)}>
              <a href={flipped(row)}>
                <VerdictTag verdict={row.verdict} />
              </a>
            </Tip>
          ),
        },
      ]}
    />
  );
}

function AllPairs({ comparison }: { comparison: RunsComparison }) {
  const { runs, all_pairs: pairs, dataset } = comparison;
  const link = useLink();
  const cell = (row: ComparedRun, column: ComparedRun) => {
    const forward = pairs.find(({ first, second }) => first === column.name && second === row.name);
    const pair = forward ?? pairs.find(({ first, second }) => first === row.name && second === column.name);
    if (!pair) return <span className="muted">–</span>;
    const { difference, low, high, verdict } = pair;
    const clear = verdict === 'better' || verdict === 'worse';
    const seen = forward ?? {
      ...pair,
      difference: -difference,
      low: -high,
      high: -low,
      verdict: clear ? OPPOSITE[verdict] : verdict,
    };
    return (
      <Tip text={`${VERDICTS[seen.verdict]}: ${rangeText(seen)}; ${evidence(seen)}`}>
        <a href={link({ tab: 'flipped', a: String(column.id), b: String(row.id) })}>
          <VerdictTag verdict={seen.verdict}>{signed(seen.difference)}</VerdictTag>
        </a>
      </Tip>
    );
  };
  return (
    <Card
      title="Every pair"
      about={`Row minus column. Each of these ${pairs.length} tests has its own 5% chance of calling equal runs different`}
      saves={{ file: `${dataset}-pairs`, table: () => pairsTable(comparison) }}
    >
      <div className="wide-table packed" ref={scrolls}>
        <Table
          label="Every pair"
          rows={runs}
          rowId={({ id }) => id}
          columns={[
            { is: 'name', cell: ({ label }) => <span className="wrapped-name">{label}</span> },
            ...runs.map(
              (column): Column<ComparedRun> => ({
                title: <span className="wrapped-name">{column.label}</span>,
                is: 'number',
                cell: (row) => cell(row, column),
              }),
            ),
          ]}
        />
      </div>
    </Card>
  );
}

export function DifferencesTab({ comparison }: { comparison: RunsComparison }) {
  const { dataset, runs, warnings, differing, measure } = comparison;
  const { by, dimensions } = useBreakdown(dataset);
  const link = useLink();
  const baseline = runs[0] as ComparedRun;
  const draw = useCallback(
    (width: number, palette: Palette) => differencesPlot(comparison, by, { width, palette }),
    [comparison, by],
  );
  const rows = differenceRows(comparison, by);
  const hasLongNames = rows.some((row) => (row.part ?? row.run.label).length > 26);
  const besides = differing.map(({ setting }) => setting).filter((setting) => !setting.startsWith('model.'));
  return (
    <div className="page" ref={scrolls}>
      {(warnings.length > 0 || besides.length > 0) && (
        <Notice tone="warning">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
          {besides.length > 0 && (
            <p>
              The runs’ <a href={link({ tab: 'settings' })}>settings differ</a> in: {some(besides)}.
            </p>
          )}
        </Notice>
      )}
      {rows.length > 0 && (
        <Card
          title={`Against ${baseline.label}`}
          about={`${measureTitle(measure)}, paired item by item, with 95% intervals clustered by video`}
          controls={
            dimensions.length > 1 && (
              <Select
                aria-label="Breakdown"
                value={by}
                choices={dimensions.map((value) => ({ value, label: `By ${BREAKDOWN_NAMES[value] ?? value}` }))}
                onChange={(value) => setParams({ by: value })}
              />
            )
          }
          saves={{
            file: `${dataset}-differences`,
            table: () => differencesTable(comparison, by),
            plot: (canvas) => differencesPlot(comparison, by, canvas),
          }}
        >
          <div className={`breakdown differences ${hasLongNames ? 'long-names' : ''}`}>
            <Differences rows={rows} by={by} baseline={baseline.id} />
            <Figure draw={draw} />
          </div>
        </Card>
      )}
      {runs.length > 2 && <AllPairs comparison={comparison} />}
    </div>
  );
}
