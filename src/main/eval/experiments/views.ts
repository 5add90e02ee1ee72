// An experiment, as the screens and the command line see it.
import { measureOf } from '../../../shared/compare/headline';
import { cellName, decisionText, rowOf } from '../../../shared/experiments/text';
import type { CellScore, ExperimentCell, ExperimentDetail, ExperimentResults } from '../../../shared/experiments/types';
import { isActive, type RunStatus } from '../../../shared/runs';
import type { StoredCell, StoredExperiment } from '../../store/experiments';
import type { Run } from '../../store/runs';
import { costOfAnswers } from '../compare/cost';
import { sideOf } from '../compare/runs';
import { gridOf } from '../paper/table';
import { variantsOf } from '../run-labels';
import { runTotals } from '../run-totals';
import { runSummary } from '../run-views';
import type { Services } from '../services';
import { decisionsOf } from './decide';

/** The first of these that any cell has is the experiment's. */
const STATUSES: RunStatus[] = [
  'pausing',
  'running',
  'waiting',
  'paused',
  'cancelled',
  'interrupted',
  'stopped',
  'partial',
];

export const runsOf = ({ store }: Services, { cells }: StoredExperiment): Run[] =>
  store.runs.withIds(cells.flatMap(({ runId }) => runId ?? []));

/** A cell that could not start has no problem if its run was finished before, or has been started by itself since. */
function problemOf({ engine }: Services, { error }: StoredCell, run: Run | undefined): string | null {
  if (!run) return error ?? 'Its run was removed.';
  const status = engine.status(run);
  return status === 'done' || isActive(status) ? null : (error ?? run.error);
}

function withRuns(services: Services, experiment: StoredExperiment) {
  const runs = new Map(runsOf(services, experiment).map((run) => [run.id, run]));
  return experiment.cells.map((cell) => {
    const run = runs.get(cell.runId ?? 0);
    return { ...cell, run, problem: problemOf(services, cell, run) };
  });
}

/** Runs that wait for their turn have no pace yet, so their items go at the pace of the others. */
function secondsLeft(cells: ExperimentCell[]): number | null {
  const going = cells.flatMap(({ run }) => (run && isActive(run.status) ? run : []));
  const rate = going.reduce((sum, run) => sum + (run.secondsLeft ? (run.total - run.done) / run.secondsLeft : 0), 0);
  const left = going.reduce((sum, run) => sum + run.total - run.done, 0);
  return rate > 0 ? Math.max(left / rate, ...going.map((run) => run.secondsLeft ?? 0)) : null;
}

export function experimentDetail(services: Services, experiment: StoredExperiment): ExperimentDetail {
  const { name, startedAt, cells: stored } = experiment;
  const variants = variantsOf(services.store, runsOf(services, experiment));
  const cells = withRuns(services, experiment).map(({ dataset, title, values, run, problem }) => ({
    ...{ dataset, title, values, problem },
    run: run ? runSummary(services, run, variants) : null,
  }));
  const sum = (figure: (run: NonNullable<ExperimentCell['run']>, cell: StoredCell) => number) =>
    cells.reduce((total, { run }, index) => total + (run ? figure(run, stored[index] as StoredCell) : 0), 0);
  const statuses = cells.map(({ run, problem }) => (problem === null && run ? run.status : 'stopped'));
  return {
    ...{ name, startedAt, cells },
    status: STATUSES.find((status) => statuses.includes(status)) ?? 'done',
    datasets: [...new Set(cells.map(({ dataset }) => dataset))],
    models: [...new Set(cells.map(({ title }) => title))],
    done: sum(({ done }) => done),
    total: sum(({ total }) => total),
    secondsLeft: stored[0]?.untilDecided ? null : secondsLeft(cells),
    spent: cells.some(({ run }) => run?.spent.cost === null)
      ? null
      : sum(({ spent }, { spentBefore }) => (spent.cost ?? 0) - spentBefore),
    budget: stored[0]?.request.budget ?? null,
    untilDecided: stored[0]?.untilDecided ?? null,
  };
}

export function experimentResults(services: Services, experiment: StoredExperiment): ExperimentResults {
  const cells = withRuns(services, experiment);
  const failedThroughout = (run: Run) => {
    const { failed, total } = runTotals(services, run).overall;
    return failed > 0 && failed === total;
  };
  const entries = cells.map((cell) => ({
    ...cell,
    name: rowOf(cell),
    hasFailed: cell.problem !== null || (cell.run && failedThroughout(cell.run)),
  }));
  const grid = gridOf(services, entries, { by: [], ties: true, keepsAll: true });
  const scores = cells.flatMap(({ dataset, title, values, run }): CellScore[] => {
    const cell = grid.rows.flatMap((row) => row.cells).find((scored) => scored && scored.run === run?.id);
    if (!run || !cell) return [];
    const { rows, scores, metrics } = sideOf(services, run);
    const { value, low, high, items, isPartial } = cell;
    const cost = costOfAnswers(
      services,
      run,
      rows.map(({ item }) => item),
    );
    return [
      {
        dataset,
        title,
        values,
        value,
        low,
        high,
        items,
        isPartial,
        cost,
        run: run.id,
        measure: measureOf(metrics, scores),
      },
    ];
  });
  const decisions = decisionsOf(services, experiment.cells);
  // The reason is left out of the notes, which go into a paper: it may name a server or a folder.
  const problems = cells.flatMap((cell) => (cell.problem === null ? [] : `${cellName(cell)} failed before its end.`));
  return { table: { ...grid, notes: [...problems, ...decisions.map(decisionText), ...grid.notes] }, scores, decisions };
}
