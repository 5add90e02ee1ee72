import type { ScoreReport } from '../../../shared/api';
import type { Item } from '../../../shared/items';
import type { Grade, Mark, ReaderName } from '../../../shared/outcomes';
import { headline, scoreTasks } from '../../../shared/stats/scores';
import type { Benchmark } from '../benchmark';

type Rows = { item: Item; grade: Grade; mark: Mark }[];

/** `rowsBy` grades the same replies under a given reader. */
export function scoreReport(
  benchmark: Benchmark,
  model: string,
  reader: ReaderName,
  rowsBy: (reader: ReaderName) => Rows,
  warnings: string[],
): ScoreReport {
  const rows = rowsBy(reader);
  const official =
    reader !== 'official' && benchmark.readOfficially
      ? rowsBy('official').filter(({ item }) => item.kind !== 'open')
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
    warnings,
  };
}
