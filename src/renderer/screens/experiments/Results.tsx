// What an experiment ends in: its decisions, its table and its curve.
import { useCallback, useMemo } from 'react';
import { costText, rangeText, signed } from '../../../shared/compare/measures';
import { axisTitle, type Curve, curveAxes, curveOf, curveTable, isCost } from '../../../shared/experiments/curve';
import { curvePlot, tablePlot } from '../../../shared/experiments/plots';
import { decisionText, verdictText } from '../../../shared/experiments/text';
import type { CellScore, Decision, ExperimentResults } from '../../../shared/experiments/types';
import { gridTable } from '../../../shared/paper/grid';
import type { Palette } from '../../../shared/plot-style';
import { count, intervalText, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Fold } from '../../ui/Fold';
import { Select } from '../../ui/fields';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { GridView } from '../paper/TableDialog';

const STYLE = { intervals: true };
const VERDICT_TONES: Partial<Record<Decision['verdict'], string>> = { better: 'good', worse: 'bad' };

function Decisions({ decisions }: { decisions: Decision[] }) {
  const compared = ({ dataset, runs }: Decision) =>
    href('compare', dataset, { base: String(runs[0]), runs: runs.join() });
  return (
    <Card title="Decisions" about="By a test over videos that stays valid when it stops early">
      <Table
        label="Decisions"
        rows={decisions}
        rowId={({ runs }) => runs.join()}
        columns={[
          { title: 'Model', is: 'name', cell: ({ rows, runs }) => <a href={href('runs', runs[1])}>{rows[1]}</a> },
          { title: 'Against', cell: ({ rows, runs }) => <a href={href('runs', runs[0])}>{rows[0]}</a> },
          { title: 'Dataset', value: ({ dataset }) => dataset },
          {
            title: 'Verdict',
            cell: (own) => <span className={`tag ${VERDICT_TONES[own.verdict] ?? ''}`}>{verdictText(own)}</span>,
          },
          {
            title: 'Difference',
            is: 'number',
            cell: (own) =>
              own.items > 0 && (
                <a href={compared(own)}>
                  <b>{signed(own.difference)}</b> <small>{rangeText(own)}</small>
                </a>
              ),
          },
          {
            title: 'After',
            is: 'number',
            cell: ({ items, total, failed }) =>
              `${items.toLocaleString('en-US')} of ${count(total, 'item')}${failed ? `, ${failed} failed` : ''}`,
          },
        ]}
      />
    </Card>
  );
}

function CurveCard({ name, scores, curve }: { name: string; scores: CellScore[]; curve: Curve }) {
  const { against, title, measure, points } = curve;
  const draw = useCallback((width: number, palette: Palette) => curvePlot(curve, { width, palette }), [curve]);
  return (
    <Card
      title="Curve"
      about={isCost(against) && 'Stored replies count at what they first cost; judges do not count'}
      controls={
        <Select
          aria-label="Against"
          value={against}
          choices={curveAxes(scores).map((value) => ({ value, label: axisTitle(value) }))}
          onChange={(value) => setParams({ against: value })}
        />
      }
      saves={{ file: `${name}-curve`, table: () => curveTable(curve), plot: (canvas) => curvePlot(curve, canvas) }}
    >
      <div className="experiment-body">
        <Figure draw={draw} />
        <Fold title="Its points" values={[]}>
          <Table
            label="Points of the curve"
            rows={points}
            rowId={({ run }) => run}
            columns={[
              { title: 'Model', is: 'name', value: ({ line }) => line },
              { title: 'Dataset', value: ({ dataset }) => dataset },
              { title, is: 'number', cell: ({ x }) => (isCost(against) ? costText(x, against) : x) },
              {
                title: measure,
                is: 'number',
                cell: (point) => (
                  <a href={href('runs', point.run)}>
                    <b>{percent(point.value)}</b>{' '}
                    <small>
                      {intervalText(point)}
                      {point.isPartial && ', partial'}
                    </small>
                  </a>
                ),
              },
            ]}
          />
        </Fold>
      </div>
    </Card>
  );
}

function Cards({ name, results: { table, scores, decisions } }: { name: string; results: ExperimentResults }) {
  const asked = useRoute((route) => route.params.against);
  const curve = useMemo(
    () =>
      curveOf(
        scores,
        curveAxes(scores).find((axis) => axis === asked),
      ),
    [scores, asked],
  );
  const said = new Set(decisions.map(decisionText));
  return (
    <>
      {decisions.length > 0 && <Decisions decisions={decisions} />}
      <Card
        title="Table"
        about="Each dataset’s headline, with 95% intervals"
        saves={{
          file: `${name}-table`,
          table: (format) => gridTable(table, format, STYLE),
          notes: table.notes,
          plot: scores.length ? (canvas) => tablePlot(scores, canvas) : undefined,
        }}
      >
        <div className="experiment-body experiment-table" ref={scrolls}>
          <GridView
            label="Scores"
            grid={{ ...table, notes: table.notes.filter((note) => !said.has(note)) }}
            style={STYLE}
          />
        </div>
      </Card>
      {curve && <CurveCard name={name} scores={scores} curve={curve} />}
    </>
  );
}

export function Results({ name }: { name: string }) {
  return (
    <Loaded query={useApi('experiments.results', { name })}>
      {(results) => <Cards name={name} results={results} />}
    </Loaded>
  );
}
