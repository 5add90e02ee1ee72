// What an experiment ends in: its decisions, its table and its curve.
import { useMemo } from 'react';
import { rangeText, signed } from '../../../shared/compare/measures';
import { axisTitle, curveAxes, curveOf, isCost } from '../../../shared/experiments/curve';
import { tablePlot } from '../../../shared/experiments/plots';
import { decisionText, verdictText } from '../../../shared/experiments/text';
import type { Decision, ExperimentResults } from '../../../shared/experiments/types';
import { gridTable } from '../../../shared/paper/grid';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Select } from '../../ui/fields';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { GridView } from '../paper/TableDialog';
import { CurveCard } from './CurveCard';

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
      {curve && (
        <CurveCard
          title="Curve"
          about={isCost(curve.against) && 'Stored replies count at what they first cost; judges do not count'}
          controls={
            <Select
              aria-label="Against"
              value={curve.against}
              choices={curveAxes(scores).map((value) => ({ value, label: axisTitle(value) }))}
              onChange={(value) => setParams({ against: value })}
            />
          }
          file={`${name}-curve`}
          curve={curve}
        />
      )}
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
