// A run's counts and score. Those of a run at rest are cached, so that listing runs need not read every reply again.

import { measureOf } from '../../shared/compare/headline';
import type { RunSummary } from '../../shared/runs';
import { overallScore } from '../../shared/stats/compare';
import { tally } from '../../shared/stats/scores';
import type { Run } from '../store/runs';
import { derived, isDerived } from '../workspace/derived';
import { counted } from './score-report';
import type { Services } from './services';

export type RunTotals = Pick<RunSummary, 'tasks' | 'total' | 'done' | 'retryable' | 'overall' | 'measure'>;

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

/** Works out, without holding up the core, whatever totals of these runs are not yet known. */
export async function prepareTotals(services: Services, runs: Run[]): Promise<void> {
  for (const run of runs) {
    if (run.status === 'running' || isDerived(services.store, `run-${run.id}`, inputsOf(services, run))) continue;
    await services.gradebook.prepare(run);
    runTotals(services, run);
  }
}
