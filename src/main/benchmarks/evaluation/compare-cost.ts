// What a model's answers cost when they were bought. A run that found them in the cache did not get a cheaper model.
import type { ComparedRun } from '../../../shared/compare-api';
import type { Item } from '../../../shared/items';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { jobOf, STEPS } from './steps';

type Cost = ComparedRun['cost'];

/** For each turn of a job's newest answer, the call that paid for it: itself, or the one that it was copied from. */
const PAID_CALLS = `
  SELECT own.job, paid.cost AS dollars, paid.input_tokens + paid.output_tokens AS tokens, paid.seconds
  FROM calls own LEFT JOIN calls paid ON paid.id = iif(own.cached = 0, own.id,
    (SELECT max(id) FROM calls WHERE request_key = own.request_key AND usable = 1 AND cached = 0 AND id < own.id))
  WHERE own.id IN (SELECT max(id) FROM calls WHERE run_id = @run AND reply IS NOT NULL GROUP BY job, step)
    AND own.step GLOB @answer || '*'
    AND own.id >= (SELECT max(id) FROM calls WHERE run_id = @run AND job = own.job AND step = @answer)`;

export function costOfAnswers({ db }: Store, run: Run, items: Item[]): Cost {
  const jobs = new Set(items.map((item) => jobOf(item, run)));
  const calls = (
    run.imported ? [] : db.all<Cost & { job: string }>(PAID_CALLS, { run: run.id, answer: STEPS.answer })
  ).filter(({ job }) => jobs.has(job));
  const answered = new Set(calls.map(({ job }) => job)).size;
  const perThousand = (measure: keyof Cost) => {
    if (answered === 0 || calls.some((call) => call[measure] === null)) return null;
    const total = calls.reduce((sum, call) => sum + (call[measure] ?? 0), 0);
    return Number(((1000 * total) / answered).toPrecision(6));
  };
  return { dollars: perThousand('dollars'), tokens: perThousand('tokens'), seconds: perThousand('seconds') };
}
