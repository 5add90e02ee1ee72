// The score sheet: the JSON that outside scripts read. Fields may be added, never renamed.

import type { ScoreReport } from '../api';
import type { ReaderName } from '../outcomes';
import { parseShard } from '../shards';
import { round } from '../text';
import { roundedCalibration } from './calibration';
import { answeredAccuracy, type Share, setByHand, type Tally, type TaskScores } from './scores';
import type { SearchScores } from './search';

type Bounded = { accuracy: number; low: number; high: number };
type Counts = { total: number; correct: number };

export interface SheetTask extends Tally, Partial<SearchScores> {
  accuracy_answered: number;
  precision?: number;
  recall?: number;
  f1?: number;
  groups: Record<string, Counts>;
  subgroups: Record<string, Counts>;
  intervals: { groups: Record<string, Bounded>; subgroups: Record<string, Bounded> };
  sets: (Share & { one_answer: number }) | null;
}

export interface ScoreSheet {
  benchmark: string;
  reader: ReaderName;
  tasks: Record<string, SheetTask>;
}

const counts = ({ total, correct }: Share): Counts => ({ total, correct });
const bounded = ({ accuracy, low, high }: Share): Bounded => ({
  accuracy: round(accuracy),
  low: round(low),
  high: round(high),
});

function byName<T>(rows: (Share & { name: string })[], pick: (row: Share) => T): Record<string, T> {
  return Object.fromEntries(rows.map((row) => [row.name, pick(row)]));
}

function sheetTask(scores: TaskScores): SheetTask {
  const { matched, ties, unread, failed, groups, subgroups, sets } = scores;
  return {
    ...counts(scores),
    matched,
    ties,
    unread,
    failed,
    ...bounded(scores),
    ...Object.fromEntries(Object.entries(scores.detection ?? {}).map(([name, value]) => [name, round(value)])),
    ...scores.search,
    accuracy_answered: round(answeredAccuracy(scores)),
    groups: byName(groups, counts),
    subgroups: byName(subgroups, counts),
    intervals: { groups: byName(groups, bounded), subgroups: byName(subgroups, bounded) },
    sets: sets && { ...counts(sets), ...bounded(sets), one_answer: sets.oneAnswer },
  };
}

export function toSheet(benchmark: string, reader: ReaderName, tasks: TaskScores[]): ScoreSheet {
  return { benchmark, reader, tasks: Object.fromEntries(tasks.map((scores) => [scores.task, sheetTask(scores)])) };
}

export function reportSheet({
  benchmark,
  reader,
  tasks,
  headline,
  metrics,
  model,
  sample,
  shard,
  partial,
  leftOut,
  withheld,
  missing,
  replies,
  calibration,
  circular,
}: ScoreReport) {
  return {
    ...toSheet(benchmark, reader, tasks),
    // With every key withheld there is no score, which is not a score of 0.
    headline: withheld && tasks.length === 0 ? null : round(headline.value),
    headline_metric: headline.name,
    headline_repeats: headline.repeats?.map((figure) => round(figure)),
    metrics: Object.fromEntries(metrics.map(({ name, value }) => [name, round(value)])),
    metric_intervals: Object.fromEntries(
      [headline, ...metrics].map(({ name, low, high }) => [name, { low: round(low), high: round(high) }]),
    ),
    model,
    sample: sample && { size: sample.sample, seed: sample.seed },
    shard: parseShard(shard),
    circular,
    partial,
    calibration: calibration && roundedCalibration(calibration),
    set_by_hand: setByHand(tasks),
    left_out: leftOut,
    withheld,
    missing,
    replies,
  };
}
