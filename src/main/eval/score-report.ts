import type { ScoreReport } from '../../shared/api';
import type { Item } from '../../shared/items';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { headline, scoreTasks } from '../../shared/stats/scores';
import { count } from '../../shared/text';
import type { Benchmark } from './benchmark';

type Rows = { item: Item; grade: Score; mark: SampleScore }[];

/** The rows that count under a reader. */
export function counted<R extends Rows[number]>(benchmark: Benchmark, reader: ReaderName, rows: R[]): R[] {
  return reader === 'official' && benchmark.officialOmitsAbsent ? rows.filter(({ grade }) => !grade.absent) : rows;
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
    reader !== 'official' && benchmark.readOfficially
      ? counted(benchmark, 'official', rowsBy('official')).filter(({ item }) => item.kind !== 'open')
      : [];
  const tasks = scoreTasks(rows.map(({ mark }) => mark));
  return {
    benchmark: benchmark.id,
    model,
    reader,
    tasks,
    headline: headline(tasks, benchmark.headlineTasks ?? []),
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
