// A task's scores as the rows that its table and its plot share.

import { type Canvas, PERCENT_AXIS, rowPlot } from '../../../shared/plot-style';
import type { Tally, TaskScores } from '../../../shared/stats/scores';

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

export function breakdownPlot(rows: BreakdownRow[], canvas: Canvas, title: string): Element {
  const plotted = rows.map((row) => ({
    ...row,
    key: row.id,
    value: row.accuracy,
    bold: row.level === 'overall',
    faint: row.level === 'subgroup',
  }));
  return rowPlot(plotted, canvas, { title, x: PERCENT_AXIS });
}
