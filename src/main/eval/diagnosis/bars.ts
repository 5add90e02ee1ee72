// What the findings share: their wording of counts, and the rows of their plots.
import type { Pattern } from '../../../shared/diagnosis';
import { creditOf } from '../../../shared/outcomes';
import { toClusters } from '../../../shared/stats/interval';
import { share } from '../../../shared/stats/scores';
import type { DiagnosedResult } from './where';

export const whole = (share: number): string => `${Math.round(100 * share)}%`;
export const ofTotal = (part: number, total: number): string =>
  `${part.toLocaleString('en-US')} of ${total.toLocaleString('en-US')}`;

export function soleTask(rows: DiagnosedResult[]): string | null {
  const task = rows[0]?.item.task;
  return rows.every(({ item }) => item.task === task) ? (task ?? null) : null;
}

export function barOf<Row extends DiagnosedResult>(
  name: string,
  rows: Row[],
  value: (row: Row) => number | boolean,
  faint?: boolean,
): Pattern['bars'][number] {
  const { accuracy, low, high } = share(
    toClusters(
      rows,
      ({ sampleScore }) => sampleScore.cluster,
      (row) => Number(value(row)),
    ),
  );
  return { name, value: accuracy, low, high, faint };
}

export const credit = ({ sampleScore }: DiagnosedResult): number => creditOf(sampleScore);
