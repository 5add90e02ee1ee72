// A run's counts and score. Those of a run at rest are cached, so that listing runs need not read every reply again.
import { readFileSync } from 'node:fs';
import type { RunSummary } from '../../../shared/runs';
import { tally } from '../../../shared/stats/scores';
import { hashOf } from '../../formats/hash';
import type { Run } from '../../store/runs';
import type { Services } from '../services';

export type RunTotals = Pick<RunSummary, 'tasks' | 'total' | 'done' | 'retryable' | 'overall'>;

let build: string | undefined;

function countTotals({ gradebook }: Services, run: Run): RunTotals {
  const { items, rows } = gradebook.of(run);
  return {
    tasks: [...new Set(items.map((item) => item.task))],
    total: items.length,
    done: rows.filter((row) => !row.awaitsJudge).length,
    retryable: rows.filter((row) => row.retryable).length,
    overall: tally(rows.map((row) => row.mark)),
  };
}

export function runTotals(services: Services, run: Run): RunTotals {
  if (run.status === 'running') return countTotals(services, run);
  const { cache, calls, datasets, runs } = services.store;
  // A new reader must rescore every run. The bundle that this code is in names the other bundles by their content.
  build ??= hashOf(readFileSync(import.meta.filename, 'latin1'));
  const stamp = hashOf([
    build,
    run,
    datasets.byId(run.datasetId).revision,
    runs.itemCount(run.id),
    calls.lastId(run.id),
  ]);
  const name = `totals/${run.id}.json`;
  const kept = cache.readJson<{ stamp: string; totals: RunTotals }>(name);
  if (kept?.stamp === stamp) return kept.totals;
  const totals = countTotals(services, run);
  cache.write(name, JSON.stringify({ stamp, totals }));
  return totals;
}
