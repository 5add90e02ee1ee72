import type { ScoreReport } from '../../shared/api';
import { type Item, isWithheld } from '../../shared/items';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import type { Selection } from '../../shared/requests';
import { calibrationOf } from '../../shared/stats/calibration';
import { figuresOf, headlineOf } from '../../shared/stats/metrics';
import { scoreTasks } from '../../shared/stats/scores';
import { count } from '../../shared/text';
import type { Benchmark } from './benchmark';
import { scorerFor } from './grade';

type Rows = { item: Item; score: Score; sampleScore: SampleScore }[];

export const clustersOf = (items: Item[]): ScoreReport['clusters'] =>
  items.length > 0 && items.every(({ media }) => media.kind === 'image') ? 'picture' : 'video';

/** The rows that count under a reader. One whose key is withheld never does. */
export function counted<R extends Rows[number]>(benchmark: Benchmark, reader: ReaderName, all: R[]): R[] {
  const rows = all.filter(({ item }) => !isWithheld(item));
  const { omitsAbsent, omitsUnread } = scorerFor(benchmark, reader);
  if (omitsUnread) return rows.filter(({ score }) => score.outcome !== 'unread');
  return omitsAbsent ? rows.filter(({ score }) => !score.absent) : rows;
}

/** `rowsBy` grades the same replies under a given reader. */
export function scoreReport(
  benchmark: Benchmark,
  model: string,
  reader: ReaderName,
  rowsBy: (reader: ReaderName) => Rows,
  warnings: string[],
  { sample, seed = 0, shard }: Selection = {},
): ScoreReport {
  const all = rowsBy(reader);
  const rows = counted(benchmark, reader, all);
  const withheld = all.filter(({ item }) => isWithheld(item)).length;
  const leftOut = all.length - rows.length - withheld;
  const official =
    reader !== 'official' && benchmark.officialScorer
      ? counted(benchmark, 'official', rowsBy('official')).filter(({ item }) => item.kind !== 'open')
      : [];
  const scores = rows.map(({ sampleScore }) => sampleScore);
  return {
    benchmark: benchmark.id,
    model,
    reader,
    clusters: clustersOf(all.map(({ item }) => item)),
    tasks: scoreTasks(scores),
    headline: headlineOf(benchmark.metrics, scores),
    metrics: figuresOf(benchmark.metrics, scores),
    official: scoreTasks(official.map(({ sampleScore }) => sampleScore)),
    items: rows.map(({ item, score }) => ({
      id: item.id,
      task: item.task,
      read: score.read,
      outcome: score.outcome,
      probabilities: score.probabilities,
    })),
    sample: sample === undefined ? undefined : { sample, seed },
    shard,
    circular: rows.some(({ score }) => score.attempts?.at(-1)?.rotation) || undefined,
    calibration: calibrationOf(scores),
    leftOut,
    withheld: withheld || undefined,
    warnings: leftOut
      ? [
          ...warnings,
          `${count(leftOut, 'item')} whose ${scorerFor(benchmark, reader).omitsUnread ? 'reply was not read' : 'video was missing'} left out of the totals, as the official reader does.`,
        ]
      : warnings,
  };
}
