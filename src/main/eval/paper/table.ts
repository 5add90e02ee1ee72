// Runs as a grid of models by task and aspect.
import { extname, resolve } from 'node:path';
import type { Input } from '../../../shared/api';
import { accuracyTitle } from '../../../shared/compare/headline';
import { AppError } from '../../../shared/errors';
import type { SampleScore } from '../../../shared/outcomes';
import {
  type Grid,
  type GridCell,
  type GridColumn,
  type GridPart,
  gridTable,
  PARTIAL_SIGN,
  USUAL_PARTS,
} from '../../../shared/paper/grid';
import { ACCURACY, figureOf, headlineMetric, type Metric, singleMetrics, termsOf } from '../../../shared/stats/metrics';
import { hasScore } from '../../../shared/stats/scores';
import { formatTable, tableFormatNamed } from '../../../shared/tables';
import { count } from '../../../shared/text';
import { writeOutputs } from '../../formats/outputs';
import type { Benchmark } from '../benchmark';
import { countByHand, sideOf, withOutcome } from '../compare/runs';
import type { Services } from '../services';
import { type NamedRun, namedRuns } from './runs';

type Scored = NamedRun & { scores: SampleScore[]; pending: number };
type Measure = Omit<GridColumn, 'dataset'> & { metric: Metric };

const within = (scores: SampleScore[], { task, group }: Measure['filter']): SampleScore[] =>
  scores.filter(
    (score) => (task ?? score.task) === score.task && (group === undefined || score.groups.includes(group)),
  );

/** `scores` has one for each item that any run holds. A lone task would only repeat the whole, and is left out. */
function measuresOf({ metrics, groupTitle }: Benchmark, scores: SampleScore[], parts: GridPart[]): Measure[] {
  const tasks = [...new Set(scores.map(({ task }) => task))];
  const groupsIn = (task?: string) => [...new Set(within(scores, { task }).flatMap(({ groups }) => groups))].sort();
  const share = accuracyTitle(metrics, scores);
  const accuracy = (title: string, heading: string, filter: Measure['filter']): Measure => ({
    ...{ title, filter, metric: ACCURACY, isHeadline: false },
    group: share === ACCURACY.title ? heading : `${heading} (${share})`,
  });
  const whole = (metric: Metric): Measure => ({
    title: metric.title ?? metric.name,
    filter: {},
    metric,
    isHeadline: false,
  });
  const headline = headlineMetric(metrics, scores);
  const named = [...(parts.includes('task') ? tasks : []), ...(parts.includes('group') ? groupsIn() : [])];
  // A benchmark's own figure for a task or a group, such as a mean of its tasks, is the one that papers give.
  const own = singleMetrics(metrics, scores);
  const official = (measure: Measure): Measure => ({
    ...measure,
    metric: own.find(({ name }) => name === measure.title) ?? ACCURACY,
  });
  const byPart: Record<GridPart, () => Measure[]> = {
    task: () => (tasks.length > 1 ? tasks.map((task) => official(accuracy(task, 'Task', { task }))) : []),
    group: () => groupsIn().map((group) => official(accuracy(group, groupTitle, { group }))),
    crossed: () => tasks.flatMap((task) => groupsIn(task).map((group) => accuracy(group, task, { task, group }))),
    metric: () =>
      own.filter(({ name, detail }) => !detail && name !== headline.name && !named.includes(name)).map(whole),
  };
  const overall = {
    ...whole(headline),
    ...(headline.title === ACCURACY.title && { title: 'Overall' }),
    isHeadline: true,
  };
  return [...[...new Set(parts)].flatMap((part) => byPart[part]()), overall];
}

/** Null where nothing was scored, which is no result and is never shown as 0. */
function cellsOf({ metric, filter }: Measure, runs: Scored[]): (GridCell | null)[] {
  // Precision is over the items that a run said yes to, so coverage is that of the plain mean.
  const covered = runs.map(({ scores }) =>
    termsOf({ ...ACCURACY, where: metric.where }, within(scores, filter)).map(({ score }) => score),
  );
  const everyItem = new Set(covered.flat().map(({ id }) => id)).size;
  return runs.map(({ run, scores }, index) => {
    const own = covered[index] ?? [];
    const { value, low, high, items } = figureOf(metric, within(scores, filter));
    const counts = { unread: withOutcome(own, 'unread'), failed: withOutcome(own, 'failed'), byHand: countByHand(own) };
    return items > 0 && hasScore({ total: own.length, ...counts })
      ? { value, low, high, items: own.length, ...counts, run: run.id, isPartial: own.length < everyItem }
      : null;
  });
}

function notesOf(dataset: string, { name, scores, pending }: Scored): string[] {
  const [unread, failed] = [withOutcome(scores, 'unread'), withOutcome(scores, 'failed')];
  const lacking = [unread && `${unread} unread`, failed && `${failed} failed`].filter(Boolean).join(' and ');
  return [
    lacking && `${name} on ${dataset}: ${lacking} of ${count(scores.length, 'item')}, counted as not correct.`,
    countByHand(scores) > 0 && `${name} on ${dataset}: ${count(countByHand(scores), 'score')} set by hand.`,
    pending > 0 && `${name} on ${dataset}: no current reply for ${count(pending, 'item')}, which are left out.`,
  ].flatMap((note) => note || []);
}

/** A model has one row, whichever datasets it ran on. Rows and datasets are in the order in which the runs are given. */
export function scoreGrid(services: Services, { runs: refs, reader, by = USUAL_PARTS }: Input<'paper.table'>): Grid {
  const { store, gradebook } = services;
  const all = namedRuns(store, refs).map((named): Scored => ({ ...sideOf(services, named.run, reader), ...named }));
  const datasets = [...Map.groupBy(all, ({ run }) => run.datasetId)].map(([id, runs]) => ({
    name: store.datasets.byId(id).name,
    id,
    runs,
  }));
  const columns = datasets.flatMap(({ name: dataset, id, runs }) => {
    const held = new Map(runs.flatMap(({ scores }) => scores.map((score) => [score.id, score])));
    const scores = store.datasets.items(id).list.flatMap((item) => held.get(item.id) ?? []);
    return measuresOf(gradebook.benchmark((runs[0] as Scored).run), scores, by).flatMap((measure) => {
      const cells = new Map(cellsOf(measure, runs).map((cell, index) => [runs[index]?.name, cell]));
      const { metric, group, ...column } = measure;
      const heading = datasets.length === 1 ? group : [dataset, group].filter(Boolean).join(': ');
      return [...cells.values()].some(Boolean) ? { column: { ...column, group: heading, dataset }, cells } : [];
    });
  });
  if (columns.length === 0)
    throw new AppError('input', 'None of these runs has a scored item yet, so there is no table.');
  const rows = [...new Set(all.map(({ name }) => name))].map((model) => ({
    model,
    cells: columns.map(({ cells }) => cells.get(model) ?? null),
  }));
  const hasPartial = rows.some(({ cells }) => cells.some((cell) => cell?.isPartial));
  return {
    columns: columns.map(({ column }) => column),
    rows,
    notes: [
      ...(hasPartial ? [`${PARTIAL_SIGN} On only some of the column's items, so it is never marked as the best.`] : []),
      ...datasets.flatMap(({ name, runs }) => runs.flatMap((run) => notesOf(name, run))),
    ],
  };
}

export async function saveTable(services: Services, { out, force, ...asked }: Input<'paper.saveTable'>) {
  const file = resolve(out);
  const format = tableFormatNamed(extname(file).slice(1).toLowerCase());
  if (!format) throw new AppError('input', `A table cannot be written as ${out}. End the name in .tex, .md or .csv.`);
  const grid = scoreGrid(services, asked);
  const content = formatTable(gridTable(grid, format, asked), format, grid.notes);
  // Its style may change while a paper is written, and it is still the same table.
  await writeOutputs([{ path: file, content }], { purpose: ['table', services.store.folder, asked.runs], force });
  return { file };
}
