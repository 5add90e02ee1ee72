// One model without and with the gaze overlay, task by task.

import * as Plot from '@observablehq/plot';
import { Download } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import type { Comparison } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import { HEAD_HEIGHT, intervalMarks, plotStyle, ROW_HEIGHT } from '../../../shared/plot-style';
import type { RunDetail } from '../../../shared/runs';
import { percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { plotSaves, tableSaves } from '../../ui/download';
import { Figure, ON_PAPER, type Palette } from '../../ui/Figure';
import { Menu } from '../../ui/Menu';
import { NumberHeads } from '../../ui/NumberHeads';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';

const HEADINGS = ['Items', 'Without', 'With gaze', 'Gain', 'Interval'];
const signed = (value: number): string => `${value > 0 ? '+' : ''}${percent(value)}`;

function Conditions({ comparison, plain, gaze }: { comparison: Comparison; plain: number; gaze: number }) {
  const rows = useMemo(() => Object.entries(comparison.tasks).map(([task, row]) => ({ task, ...row })), [comparison]);
  const draw = useCallback(
    (width: number, palette: Palette) =>
      Plot.plot({
        ...plotStyle(palette, 'Gain from gaze, with 95% intervals'),
        ...{
          width,
          height: HEAD_HEIGHT + rows.length * ROW_HEIGHT,
          marginTop: HEAD_HEIGHT,
          marginBottom: 0,
          marginRight: 26,
          marginLeft: palette === ON_PAPER ? 240 : 20,
        },
        x: { axis: 'top', nice: true, ticks: 5, tickSize: 0, tickPadding: 8, label: null, grid: true },
        y: {
          type: 'band',
          domain: rows.map(({ task }) => task),
          axis: palette === ON_PAPER ? 'left' : null,
          label: null,
          padding: 0,
          round: false,
        },
        marks: [Plot.ruleX([0]), ...intervalMarks(rows, 'task', 'difference', () => palette.accent)],
      }),
    [rows],
  );
  const table = () => [
    ['task', 'items', 'without', 'with gaze', 'gain', 'low', 'high'],
    ...rows.map(({ task, items, a, b, difference, low, high }) => [task, items, a, b, difference, low, high]),
  ];
  const others = comparison.settings.filter(
    ({ setting }) => !setting.includes('gaze-overlay') && !setting.startsWith('gaze'),
  );
  const link = (run: number, task: string, value: number) => (
    <a href={href('runs', run, { tab: 'results', task })}>{percent(value)}</a>
  );
  return (
    <div className="page" ref={scrolls}>
      {others.length > 0 && (
        <Notice tone="warning">The two runs also differ in: {others.map(({ setting }) => setting).join(', ')}.</Notice>
      )}
      <section className="card">
        <header>
          <h2>Without and with gaze</h2>
          <small className="grow truncate">
            Paired on the items that both runs hold, with 95% intervals clustered by video
          </small>
          <Menu
            label="Save"
            icon={Download}
            look="quiet"
            choices={[...plotSaves(comparison.b, () => draw(760, ON_PAPER)), ...tableSaves(comparison.b, table)]}
          />
        </header>
        <div className="breakdown conditions">
          <table aria-label="Without and with gaze">
            <thead>
              <tr style={{ height: HEAD_HEIGHT }}>
                <th>Task</th>
                <NumberHeads titles={HEADINGS} />
              </tr>
            </thead>
            <tbody>
              {rows.map(({ task, items, a, b, difference, low, high }) => (
                <tr key={task} style={{ height: ROW_HEIGHT }}>
                  <th scope="row" className="truncate" title={task}>
                    {task}
                  </th>
                  <td className="number">{items}</td>
                  <td className="number">{link(plain, task, a)}</td>
                  <td className="number">{link(gaze, task, b)}</td>
                  <td className="number">
                    <b>{signed(difference)}</b>
                  </td>
                  <td className="number muted">
                    {signed(low)} to {signed(high)}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <Figure draw={draw} />
        </div>
      </section>
    </div>
  );
}

export function ConditionsTab({ run, twin, reader }: { run: RunDetail; twin: number; reader: ReaderName }) {
  const [plain, gaze] = run.gaze ? [twin, run.id] : [run.id, twin];
  return (
    <Loaded query={useApi('runs.compare', { a: plain, b: gaze, reader }, { keep: true })}>
      {(comparison) => <Conditions comparison={comparison} plain={plain} gaze={gaze} />}
    </Loaded>
  );
}
