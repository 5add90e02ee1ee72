import type { ScoreReport } from '../../shared/api';
import type { Item } from '../../shared/items';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { figuresOf, headlineOf } from '../../shared/stats/metrics';
import { scoreTasks } from '../../shared/stats/scores';
import { count } from '../../shared/text';
import type { Benchmark } from './benchmark';
import { scorerFor } from './grade';

type Rows = { item: Item; grade: Score; mark: SampleScore }[];

export const clustersOf = (items: Item[]): ScoreReport['clusters'] =>
  items.length > 0 && items.every(({ media }) => media.kind === 'image') ? 'picture' : 'video';

/** The rows that count under a reader. */
export function counted<R extends Rows[number]>(benchmark: Benchmark, reader: ReaderName, rows: R[]): R[] {
  return scorerFor(benchmark, reader).omitsAbsent ? rows.filter(({ grade }) => !grade.absent) : rows;
}

/** `rowsBy` grades the same replies under a given reader. */
export function scoreReport(
  benchmark: Benchmark,
  model: string,
  reader: ReaderName,
  rowsBy: (reader: ReaderName) => Rows,
  warnings: string[],
): ScoreReport {
  const all = rowsBy(reader);
  const rows = counted(benchmark, reader, all);
  const leftOut = all.length - rows.length;
  const official =
    reader !== 'official' && benchmark.officialScorer
      ? counted(benchmark, 'official', rowsBy('official')).filter(({ item }) => item.kind !== 'open')
      : [];
  const scores = rows.map(({ mark }) => mark);
  return {
    benchmark: benchmark.id,
    model,
    reader,
    clusters: clustersOf(all.map(({ item }) => item)),
    tasks: scoreTasks(scores),
    headline: headlineOf(benchmark.metrics, scores),
    metrics: figuresOf(benchmark.metrics, scores),
    official: scoreTasks(official.map(({ mark }) => mark)),
    items: rows.map(({ item, grade }) => ({ id: item.id, task: item.task, read: grade.read, outcome: grade.outcome })),
    leftOut,
    warnings: leftOut
      ? [
          ...warnings,
          `${count(leftOut, 'item')} whose video was missing left out of the totals, as the official reader does.`,
        ]
      : warnings,
  };
}
