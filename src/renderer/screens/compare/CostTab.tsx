import { useCallback } from 'react';
import { measureTitle } from '../../../shared/compare/headline';
import { COST_MEASURES, costText } from '../../../shared/compare/measures';
import { costPlot } from '../../../shared/compare/plots';
import { costTable, frontier } from '../../../shared/compare/tables';
import type { ComparedRun, RunsComparison } from '../../../shared/compare-api';
import type { Palette } from '../../../shared/plot-style';
import { count, intervalText, percent, some } from '../../../shared/text';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { scrolls } from '../../ui/scrolling';
import { Empty, Notice } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';

const HEADINGS = { dollars: 'Dollars', tokens: 'Tokens', seconds: 'Seconds' };
const WHY_UNKNOWN = {
  dollars: 'A cost takes a price, which is set under Models, and a server that reports its tokens.',
  tokens: 'Imported results, and models that report no usage, have none.',
  seconds: 'Imported results have none.',
};

export function CostTab({ comparison }: { comparison: RunsComparison }) {
  const { dataset, runs, shared } = comparison;
  const headline = measureTitle(comparison.measure);
  const asked = useRoute((route) => route.params.measure);
  // Local models are all free, and then their tokens or their time tell them apart.
  const measure = asked ?? COST_MEASURES.find((measure) => runs.some(({ cost }) => cost[measure])) ?? 'dollars';
  const draw = useCallback(
    (width: number, palette: Palette) => costPlot(comparison, measure, { width, palette }),
    [comparison, measure],
  );
  if (shared === 0) return <Empty title="No finished item is in all of these runs">Leave one of them out.</Empty>;
  const unknown = runs.filter(({ cost }) => cost[measure] === null).map(({ label }) => label);
  const plotted = unknown.length < runs.length;
  const best = frontier(runs, measure);
  return (
    <div className="page" ref={scrolls}>
      <Card
        title={`${headline} against cost`}
        about={`On the ${count(shared, 'item')} that all of these runs hold. Cached replies count at what they first cost; judges do not count`}
        controls={
          <Select
            aria-label="Cost"
            value={measure}
            choices={COST_MEASURES.map((value) => ({ value, label: HEADINGS[value] }))}
            onChange={(value) => setParams({ measure: value })}
          />
        }
        saves={{
          file: `${dataset}-cost`,
          table: () => costTable(comparison),
          plot: plotted ? (canvas) => costPlot(comparison, measure, canvas) : undefined,
        }}
      >
        {unknown.length > 0 && (
          <div className="card-note">
            <Notice tone="info">{`Not plotted, as their ${measure} are unknown: ${some(unknown)}. ${WHY_UNKNOWN[measure]}`}</Notice>
          </div>
        )}
        {plotted && (
          <div className="cost-plot">
            <Figure draw={draw} />
          </div>
        )}
        <Table
          label={`${headline} and cost`}
          rows={runs}
          rowId={({ id }) => id}
          sortable
          columns={[
            {
              title: 'Run',
              is: 'name',
              value: ({ label }) => label,
              cell: (run) => (
                <>
                  <a href={href('runs', run.id)}>{run.label}</a>{' '}
                  {best.includes(run) && (
                    <span className="tag live" title="No other run here is as accurate for less">
                      best for its cost
                    </span>
                  )}
                </>
              ),
            },
            {
              title: headline,
              is: 'number',
              value: ({ accuracy }) => accuracy,
              cell: ({ accuracy }) => <b>{percent(accuracy)}</b>,
            },
            { title: 'Interval', is: 'number', className: 'muted', cell: (run) => intervalText(run) },
            { title: 'Unread', is: 'number', value: ({ unread }) => unread },
            { title: 'Failed', is: 'number', value: ({ failed }) => failed },
            ...COST_MEASURES.map(
              (measure): Column<ComparedRun> => ({
                title: `${HEADINGS[measure]} / 1,000`,
                is: 'number',
                className: ({ cost }) => cost[measure] === null && 'muted',
                value: ({ cost }) => cost[measure],
                cell: ({ cost }) => costText(cost[measure], measure),
              }),
            ),
          ]}
        />
      </Card>
    </div>
  );
}
