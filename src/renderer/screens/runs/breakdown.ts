// A task's scores as the rows that its table and its plot share.

import * as Plot from '@observablehq/plot';
import { HEAD_HEIGHT, intervalMarks, plotStyle, ROW_HEIGHT } from '../../../shared/plot-style';
import type { Tally, TaskScores } from '../../../shared/stats/scores';
import { percent } from '../../../shared/text';
import type { Palette } from '../../ui/Figure';

export interface BreakdownRow extends Tally {
  id: string;
  name: string;
  level: 'overall' | 'group' | 'subgroup';
  filter: { group?: string; subgroup?: string };
}

export function breakdown(scores: TaskScores): BreakdownRow[] {
  return [
    { ...scores, id: 'overall', name: 'Overall', level: 'overall', filter: {} },
    ...scores.groups.flatMap((group): BreakdownRow[] => [
      { ...group, id: `group ${group.name}`, level: 'group', filter: { group: group.name } },
      ...scores.subgroups
        .filter((sub) => sub.group === group.name && sub.name !== group.name)
        .map(
          (sub): BreakdownRow => ({
            ...sub,
            id: `subgroup ${sub.name}`,
            level: 'subgroup',
            filter: { subgroup: sub.name },
          }),
        ),
    ]),
  ];
}

/** With a `title` the plot stands alone, with names and figures; without, its rows line up with the table's. */
export function intervalPlot(rows: BreakdownRow[], width: number, palette: Palette, title?: string): Element {
  const colour = (row: BreakdownRow) => (row.level === 'subgroup' ? palette.muted : palette.accent);
  const marginTop = HEAD_HEIGHT + (title ? 26 : 0);
  const labels = [
    Plot.text([title], { frameAnchor: 'top-left', dx: -166, dy: -46, fontWeight: 600, fontSize: 13 }),
    Plot.text(rows, {
      y: 'id',
      text: 'name',
      frameAnchor: 'left',
      dx: -12,
      textAnchor: 'end',
      fill: (row) => (row.level === 'subgroup' ? palette.muted : palette.text),
    }),
    Plot.text(rows, { y: 'id', text: (row) => percent(row.accuracy), frameAnchor: 'right', dx: 40 }),
  ];
  return Plot.plot({
    ...plotStyle(palette, 'Accuracy with 95% intervals'),
    width,
    height: marginTop + rows.length * ROW_HEIGHT,
    marginTop,
    marginBottom: 0,
    marginLeft: title ? 180 : 16,
    marginRight: title ? 56 : 26,
    x: { domain: [0, 100], axis: null },
    y: { type: 'band', domain: rows.map((row) => row.id), axis: null, padding: 0, round: false },
    marks: [
      Plot.gridX([0, 25, 50, 75, 100], { strokeOpacity: 0.1 }),
      Plot.axisX([0, 25, 50, 75, 100], {
        anchor: 'top',
        tickSize: 0,
        tickPadding: 8,
        tickFormat: (value) => `${value}%`,
        label: null,
        fill: palette.muted,
      }),
      ...intervalMarks(rows, 'id', 'accuracy', colour),
      title ? labels : [],
    ],
  });
}
