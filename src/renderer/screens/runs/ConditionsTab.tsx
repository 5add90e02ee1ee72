// One model without and with the gaze overlay, task by task.

import { type ReactNode, useCallback, useMemo } from 'react';
import { rangeText, signed } from '../../../shared/compare/measures';
import type { Comparison } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import type { Palette } from '../../../shared/plot-style';
import { rowPlot } from '../../../shared/plot-style';
import type { RunDetail } from '../../../shared/runs';
import { isAboutGaze } from '../../../shared/stats/compare';
import { percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';

function Conditions({
  comparison,
  plain,
  gaze,
  children,
}: {
  comparison: Comparison;
  plain: number;
  gaze: number;
  children: ReactNode;
}) {
  const rows = useMemo(() => Object.entries(comparison.tasks).map(([task, row]) => ({ task, ...row })), [comparison]);
  const draw = useCallback(
    (width: number, palette: Palette) =>
      rowPlot(
        rows.map((row) => ({ ...row, name: row.task, value: row.difference })),
        { width, palette },
        { title: 'Points of accuracy gained with gaze, with 95% intervals', zero: true },
      ),
    [rows],
  );
  const table = () => [
    ['task', 'items', 'without', 'with gaze', 'gain', 'low', 'high'],
    ...rows.map(({ task, items, a, b, difference, low, high }) => [task, items, a, b, difference, low, high]),
  ];
  const others = comparison.settings.filter(({ setting }) => !isAboutGaze(setting));
  const link = (run: number, task: string, value: number) => (
    <a href={href('runs', run, { tab: 'results', task })}>{percent(value)}</a>
  );
  return (
    <div className="page" ref={scrolls}>
      {children}
      {others.length > 0 && (
        <Notice tone="warning">The two runs also differ in: {others.map(({ setting }) => setting).join(', ')}.</Notice>
      )}
      <Card
        title="Without and with gaze"
        about="Paired on the items that both runs hold, with 95% intervals clustered by video"
        saves={{ file: comparison.b, table, plot: ({ width, palette }) => draw(width, palette) }}
      >
        <div className="breakdown wide">
          <Table
            label="Without and with gaze"
            besidePlot
            rows={rows}
            rowId={({ task }) => task}
            columns={[
              {
                title: 'Task',
                is: 'name',
                className: 'truncate',
                cellHint: ({ task }) => task,
                value: ({ task }) => task,
              },
              { title: 'Items', is: 'number', value: ({ items }) => items },
              { title: 'Without', is: 'number', cell: ({ task, a }) => link(plain, task, a) },
              { title: 'With gaze', is: 'number', cell: ({ task, b }) => link(gaze, task, b) },
              { title: 'Gain', is: 'number', cell: ({ difference }) => <b>{signed(difference)}</b> },
              { title: 'Interval', is: 'number', className: 'muted', cell: rangeText },
            ]}
          />
          <Figure draw={draw} />
        </div>
      </Card>
    </div>
  );
}

export function ConditionsTab({ run, reader }: { run: RunDetail; reader: ReaderName }) {
  const asked = useRoute((route) => route.params.twin);
  const twin = (run.twins.find(({ id }) => String(id) === asked) ?? run.twins[0])?.id ?? 0;
  const [plain, gaze] = run.gaze ? [twin, run.id] : [run.id, twin];
  return (
    <Loaded query={useApi('runs.compare', { a: plain, b: gaze, reader }, { keep: true })}>
      {(comparison) => (
        <Conditions comparison={comparison} plain={plain} gaze={gaze}>
          <div className="row">
            <span className="muted">Paired with</span>
            <Select
              aria-label="Paired with"
              value={String(twin)}
              choices={run.twins.map(({ id, label }) => ({ value: String(id), label }))}
              onChange={(value) => setParams({ twin: value })}
            />
          </div>
        </Conditions>
      )}
    </Loaded>
  );
}
