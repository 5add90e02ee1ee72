// A run's counts and score. Those of a run at rest are cached, so that listing runs need not read every reply again.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { measureOf } from '../../shared/compare/headline';
import type { RunSummary } from '../../shared/runs';
import { overallScore } from '../../shared/stats/compare';
import { tally } from '../../shared/stats/scores';
import { letOthersIn } from '../formats/slices';
import type { Run } from '../store/runs';
import { derived, keptValue } from '../workspace/derived';
import { counted } from './score-report';
import type { Services } from './services';

export type RunTotals = Pick<RunSummary, 'tasks' | 'total' | 'done' | 'retryable' | 'overall' | 'measure' | 'grading'>;

function countTotals({ gradebook }: Services, run: Run): RunTotals {
  const { items, rows } = gradebook.of(run);
  const benchmark = gradebook.benchmark(run);
  const scores = counted(benchmark, run.reader, rows).map((row) => row.sampleScore);
  return {
    tasks: [...new Set(items.map((item) => item.task))],
    total: items.length,
    done: rows.filter((row) => !row.awaitsJudge).length,
    retryable: rows.filter((row) => row.retryable).length,
    overall: { ...tally(scores), ...overallScore(scores, benchmark.metrics) },
    measure: measureOf(benchmark.metrics, scores),
  };
}

function inputsOf({ store: { calls, datasets, labels, runs } }: Services, run: Run): unknown {
  return [
    run,
    datasets.byId(run.datasetId).revision,
    runs.itemCount(run.id),
    calls.lastId(run.id),
    labels.version(run.id),
  ];
}

export function runTotals(services: Services, run: Run): RunTotals {
  if (run.status === 'running') return countTotals(services, run);
  return derived(services.store, `run-${run.id}`, inputsOf(services, run), () => countTotals(services, run));
}

/** A run of up to this many results is counted with no pause, as a list of many small runs would be slow with them. */
const QUICKLY_COUNTED = 20_000;

/** The same without holding up the core. With replies still to grade at `deadline`, it gives the number of items alone. */
export async function totalsBy(services: Services, run: Run, deadline = Number.POSITIVE_INFINITY): Promise<RunTotals> {
  const { store, gradebook } = services;
  const kept = keptValue<RunTotals>(store, `run-${run.id}`, inputsOf(services, run));
  if (kept) return kept;
  await nextTurn();
  const results = performance.now() < deadline && (await gradebook.prepare(run, run.reader, deadline));
  if (results) {
    const isLarge = results.rows.length > QUICKLY_COUNTED;
    await (isLarge ? letOthersIn() : nextTurn());
    const totals = runTotals(services, run);
    if (isLarge) await letOthersIn();
    return totals;
  }
  const total = store.runs.itemCount(run.id);
  return { grading: true, tasks: [], total, done: 0, retryable: 0, overall: tally([]), measure: '' };
}
