// A task's scores as the rows that its table and its plot share.

import { type Canvas, PERCENT_AXIS, rowPlot } from '../../../shared/plot-style';
import type { Tally, TaskScores } from '../../../shared/stats/scores';

export interface BreakdownRow extends Tally {
  id: string;
  name: string;
  level: 'overall' | 'group' | 'subgroup';
  filter: { task?: string; group?: string; subgroup?: string };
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

/** Whether each of many tasks lies in one group and has no parts of its own, so that one table can show them all. */
export const fitOneTable = (tasks: TaskScores[]): boolean =>
  tasks.length > 4 &&
  tasks.every(
    ({ groups, subgroups, sets, search }) => groups.length <= 1 && subgroups.length === 0 && !sets && !search,
  );

/** A row for each task, those of one group together. */
export function taskRows(tasks: TaskScores[]): BreakdownRow[] {
  const groupOf = ({ groups }: TaskScores) => groups[0]?.name ?? '';
  return tasks
    .toSorted((a, b) => groupOf(a).localeCompare(groupOf(b)))
    .map((scores) => ({
      ...scores,
      id: scores.task,
      name: [groupOf(scores), scores.task].filter(Boolean).join(' · '),
      level: 'group',
      filter: { task: scores.task },
    }));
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
