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
  TIES_NOTE,
  USUAL_PARTS,
} from '../../../shared/paper/grid';
import { pairedOverall } from '../../../shared/stats/compare';
import { ACCURACY, figureOf, headlineMetric, type Metric, singleMetrics, termsOf } from '../../../shared/stats/metrics';
import { hasScore } from '../../../shared/stats/scores';
import { formatTable, tableFormatNamed } from '../../../shared/tables';
import { count } from '../../../shared/text';
import { writeOutputs } from '../../formats/outputs';
import type { Run } from '../../store/runs';
import { type Benchmark, benchmarkOf } from '../benchmark';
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
  return runs.map(({ run, scores, pending }, index) => {
    const own = covered[index] ?? [];
    const { value, low, high, items } = figureOf(metric, within(scores, filter));
    const counts = { unread: withOutcome(own, 'unread'), failed: withOutcome(own, 'failed'), byHand: countByHand(own) };
    return items > 0 && hasScore({ total: own.length, ...counts })
      ? {
          value,
          low,
          high,
          items: own.length,
          ...counts,
          run: run.id,
          isPartial: pending > 0 || own.length < everyItem,
        }
      : null;
  });
}

/** Each whole figure against the best one, on the items of both. */
function withTies({ metric, filter }: Measure, runs: Scored[], cells: (GridCell | null)[]): (GridCell | null)[] {
  const values = cells.map((cell) => (cell && !cell.isPartial ? cell.value : -1));
  const scoresOf = (index: number) => within(runs[index]?.scores ?? [], filter);
  const best = scoresOf(values.indexOf(Math.max(...values)));
  return cells.map((cell, index) => {
    if (!cell || cell.isPartial) return cell;
    const { verdict = 'worse' } = pairedOverall(best, scoresOf(index), [{ ...metric, headline: true }]) ?? {};
    return { ...cell, isTied: verdict !== 'worse' };
  });
}

function notesOf(dataset: string, { name, run, scores, pending }: Scored): string[] {
  const [unread, failed] = [withOutcome(scores, 'unread'), withOutcome(scores, 'failed')];
  const lacking = [unread && `${unread} unread`, failed && `${failed} failed`].filter(Boolean).join(' and ');
  return [
    lacking && `${name} on ${dataset}: ${lacking} of ${count(scores.length, 'item')}, counted as not correct.`,
    countByHand(scores) > 0 && `${name} on ${dataset}: ${count(countByHand(scores), 'score')} set by hand.`,
    pending > 0 &&
      `${name} on ${dataset}: ${run.status === 'partial' ? 'a partial run, with no' : 'no current'} reply for ${count(pending, 'item')}, which are left out.`,
  ].flatMap((note) => note || []);
}

/** A place in the grid. It has no run where that could not be started. */
interface Entry {
  name: string;
  datasetId: number;
  run?: Run;
  hasFailed?: boolean;
}

type GridOptions = Omit<Input<'paper.table'>, 'runs'> & {
  /** Every dataset is named, and keeps its headline even where nothing is scored. */
  keepsAll?: boolean;
};

/** A name has one row, whichever datasets it ran on. Rows and datasets are in the order of the entries. */
export function gridOf(services: Services, entries: Entry[], options: GridOptions): Grid {
  const { reader, by = USUAL_PARTS, ties, keepsAll } = options;
  const { store } = services;
  const datasets = [...Map.groupBy(entries, ({ datasetId }) => datasetId)].map(([id, own]) => ({
    dataset: store.datasets.byId(id),
    runs: own.flatMap(({ name, run }): Scored[] => (run ? [{ ...sideOf(services, run, reader), name }] : [])),
    failed: own.flatMap(({ name, hasFailed }) => (hasFailed ? name : [])),
  }));
  const columns = datasets.flatMap(({ dataset, runs, failed }) => {
    const held = new Map(runs.flatMap(({ scores }) => scores.map((score) => [score.id, score])));
    const scores = store.datasets.items(dataset.id).list.flatMap((item) => held.get(item.id) ?? []);
    return measuresOf(benchmarkOf(dataset), scores, by).flatMap((measure) => {
      const figures = cellsOf(measure, runs);
      const marked = ties ? withTies(measure, runs, figures) : figures;
      const cells = new Map(marked.map((cell, index) => [runs[index]?.name, cell]));
      const { metric, group, ...column } = measure;
      const heading = datasets.length === 1 && !keepsAll ? group : [dataset.name, group].filter(Boolean).join(': ');
      const isShown = figures.some(Boolean) || (keepsAll && column.isHeadline);
      return isShown ? { column: { ...column, group: heading, dataset: dataset.name }, cells, failed } : [];
    });
  });
  const rows = [...new Set(entries.map(({ name }) => name))].map((model) => {
    const failed = columns.flatMap((column, index) => (column.failed.includes(model) ? index : []));
    return { model, cells: columns.map(({ cells }) => cells.get(model) ?? null), ...(failed.length > 0 && { failed }) };
  });
  const has = (passes: (cell: GridCell) => unknown) =>
    rows.some(({ cells }) => cells.some((cell) => cell && passes(cell)));
  return {
    columns: columns.map(({ column }) => column),
    rows,
    notes: [
      ...(rows.length > 1 && has(({ isTied }) => isTied) ? [TIES_NOTE] : []),
      ...(has(({ isPartial }) => isPartial)
        ? [`${PARTIAL_SIGN} On only some of the column's items, so it is never marked as the best.`]
        : []),
      ...datasets.flatMap(({ dataset, runs }) => runs.flatMap((run) => notesOf(dataset.name, run))),
    ],
  };
}

export function scoreGrid(services: Services, { runs, ...options }: Input<'paper.table'>): Grid {
  const entries = namedRuns(services.store, runs).map((named) => ({ ...named, datasetId: named.run.datasetId }));
  const grid = gridOf(services, entries, options);
  if (grid.columns.length === 0)
    throw new AppError('input', 'None of these runs has a scored item yet, so there is no table.');
  return grid;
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
