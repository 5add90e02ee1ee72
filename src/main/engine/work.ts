// Model work that is not an evaluation. A task is pending until its result is stored, so a resume needs no other state.

import { isActive } from '../../shared/runs';
import type { WorkProgress } from '../../shared/work';
import { hashOf } from '../formats/hash';
import type { Model } from '../models/model';
import { redactSecrets } from '../models/secrets';
import type { NewRun, Run } from '../store/runs';
import type { Store } from '../store/store';
import type { WorkspaceServices } from '../workspace/services';
import { checkBudget } from './budget';
import type { Engine } from './engine';
import type { Job } from './job';
import { takesChangedModel } from './same-model';

type Services = WorkspaceServices & { engine: Engine };

const FINISHED_SHOWN = 4;

/** The run with this identity, made if there is none. */
export function workRun(
  store: Store,
  fields: Pick<NewRun, 'name' | 'datasetId' | 'identity' | 'model' | 'settings'>,
): Run {
  const fixed = { datasetRevision: 0, judge: null, concurrency: null, fresh: false, imported: false };
  return store.db.write(
    () => store.runs.withIdentity(fields.identity) ?? store.runs.create({ ...fields, ...fixed, reader: 'robust' }),
  );
}

export interface WorkLimits {
  concurrency: number | null;
  /** What it may spend from now on, in dollars; null for no limit. Left out, the run keeps the limit that it has. */
  budget?: number | null;
}

/** Adds `tasks` to the run, and starts the `jobs` that it then has left. */
export function launchWork(
  { store, engine, models }: Services,
  run: Run,
  { model, tasks, jobs, concurrency, budget }: WorkLimits & { model: Model; tasks: { id: string }[]; jobs(): Job[] },
): void {
  checkBudget(models, budget ?? undefined, [model.name]);
  const isCorrected = takesChangedModel(store.calls, run, model.identity, 'start the step again');
  engine.start(run, () => {
    store.runs.addItems(
      run.id,
      tasks.map((task) => task.id),
    );
    store.runs.setChoices(run.id, { ...run, concurrency });
    if (budget !== undefined) {
      // One run serves batch after batch, so what the earlier ones spent is not held against this one.
      const allowed = { budget: budget ?? undefined, spentBefore: store.calls.spent(run.id).cost ?? 0 };
      store.runs.setSettings(run.id, { ...run.settings, allowed }, run.identity);
    }
    if (isCorrected) {
      const settings = { ...store.runs.get(run.id).settings, model: redactSecrets(model.identity) };
      store.runs.setSettings(run.id, settings, hashOf([run.identity, model.identity]));
    }
    return {
      jobs: jobs(),
      concurrency: concurrency ?? model.concurrency,
      retry: true,
    };
  });
}

/** `unusable` is said of a task whose reply came, but could not be used. */
export function workProgress(
  { store, engine }: Services,
  run: Run,
  left: { id: string }[],
  unusable: string,
): Omit<WorkProgress, 'step'> {
  const total = store.runs.itemCount(run.id);
  const errors = store.calls.unusable(run.id);
  const reasons = Map.groupBy(
    left.filter((task) => errors.has(task.id)),
    (task) => errors.get(task.id) ?? unusable,
  );
  return {
    id: run.id,
    model: run.model,
    status: engine.status(run),
    error: run.error,
    total,
    done: total - left.length,
    failures: [...reasons].map(([message, tasks]) => ({ message, jobs: tasks.length })),
    secondsLeft: engine.secondsLeft(run.id, left.length),
    spent: store.calls.spent(run.id),
  };
}

/** Of `runs`, newest first: all that are under way or unfinished, and the latest that are done. */
export function recentWork<T extends WorkProgress>(store: Store, runs: Run[], progressOf: (run: Run) => T): T[] {
  const recent = new Set(runs.slice(0, FINISHED_SHOWN).map((run) => run.id));
  return runs
    .filter((run) => recent.has(run.id) || run.status !== 'done' || store.calls.unusable(run.id).size > 0)
    .map(progressOf)
    .filter((work) => recent.has(work.id) || isActive(work.status) || work.done < work.total);
}
