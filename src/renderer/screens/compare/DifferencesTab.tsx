import { useCallback } from 'react';
import { measureTitle } from '../../../shared/compare/headline';
import { pText, rangeText, signed, VERDICTS } from '../../../shared/compare/measures';
import { differencesPlot } from '../../../shared/compare/plots';
import { type DifferenceRow, differenceRows, differencesTable, pairsTable } from '../../../shared/compare/tables';
import type { ComparedRun, RunsComparison } from '../../../shared/compare-api';
import { HEAD_HEIGHT, type Palette, ROW_HEIGHT } from '../../../shared/plot-style';
import type { PairedTask } from '../../../shared/stats/compare';
import { count, percent, some } from '../../../shared/text';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { Name } from '../../ui/Name';
import { NumberHeads } from '../../ui/NumberHeads';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { useLink, VerdictTag } from './parts';

const BREAKDOWNS = [
  { value: 'task', label: 'By task' },
  { value: 'group', label: 'By aspect or tag' },
];
const OPPOSITE = { better: 'worse', worse: 'better' } as const;

const evidence = (row: PairedTask): string =>
  `${count(row.items, 'item')} on ${count(row.videos, 'video')}${row.p === null ? '' : `, p ${pText(row.p)}`}`;

function Row({ row, by, baseline }: { row: DifferenceRow; by: string; baseline: number }) {
  const link = useLink();
  const part = { [by]: row.part };
  const reader = useRoute((route) => route.params.reader);
  const results = (run: number, value: number) => (
    <a href={href('runs', run, { tab: 'results', reader, ...part })}>{percent(value)}</a>
  );
  const flips = (direction: 'gained' | 'lost') => (
    <a
      href={link({ tab: 'flipped', b: String(row.run.id), direction, ...part })}
      aria-label={`${row[direction]} ${direction}`}
    >
      {row[direction]}
    </a>
  );
  return (
    <tr className={row.part === undefined ? 'overall' : 'subgroup'} style={{ height: ROW_HEIGHT }}>
      <th scope="row" className="truncate">
        <Name>{row.part ?? row.run.label}</Name>
      </th>
      <td className="number">{results(baseline, row.a)}</td>
      <td className="number">{results(row.run.id, row.b)}</td>
      <td className="number">
        <b>{signed(row.difference)}</b>
      </td>
      <td className="number muted">{rangeText(row)}</td>
      <td className="number">{flips('gained')}</td>
      <td className="number">{flips('lost')}</td>
      <td>
        <a href={link({ tab: 'flipped', b: String(row.run.id), ...part })}>
          <VerdictTag verdict={row.verdict} title={evidence(row)} />
        </a>
      </td>
    </tr>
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
      <a href={link({ tab: 'flipped', a: String(column.id), b: String(row.id) })}>
        <VerdictTag verdict={seen.verdict} title={`${VERDICTS[seen.verdict]}: ${rangeText(seen)}; ${evidence(seen)}`}>
          {signed(seen.difference)}
        </VerdictTag>
      </a>
    );
  };
  return (
    <Card
      title="Every pair"
      about={`Row minus column. Each of these ${pairs.length} tests has its own 5% chance of calling equal runs different`}
      saves={{ file: `${dataset}-pairs`, table: () => pairsTable(comparison) }}
    >
      <div className="wide-table packed" ref={scrolls}>
        <table aria-label="Every pair">
          <thead>
            <tr>
              <td />
              {runs.map(({ id, label }) => (
                <th key={id} className="number">
                  <span className="wrapped-name">{label}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map((row) => (
              <tr key={row.id}>
                <th scope="row">
                  <span className="wrapped-name">{row.label}</span>
                </th>
                {runs.map((column) => (
                  <td key={column.id} className="number">
                    {cell(row, column)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

export function DifferencesTab({ comparison }: { comparison: RunsComparison }) {
  const { dataset, runs, pairs, warnings, differing, measure } = comparison;
  const hasGroups = pairs.some(({ groups }) => Object.keys(groups).length > 0);
  const by = useRoute((route) => route.params.by) === 'group' && hasGroups ? 'group' : 'task';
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
            hasGroups && (
              <Select
                aria-label="Breakdown"
                value={by}
                choices={BREAKDOWNS}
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
            <table aria-label="Differences">
              <thead>
                <tr style={{ height: HEAD_HEIGHT }}>
                  <th>Run</th>
                  <NumberHeads titles={['Baseline', 'This run', 'Difference', 'Interval', 'Gained', 'Lost']} />
                  <th>Verdict</th>
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <Row key={row.key} row={row} by={by} baseline={baseline.id} />
                ))}
              </tbody>
            </table>
            <Figure draw={draw} />
          </div>
        </Card>
      )}
      {runs.length > 2 && <AllPairs comparison={comparison} />}
    </div>
  );
}
