// The one launcher. Evaluations, audits, arena steps and the steps that make questions all start, resume and get their budget here.
import { AppError, fromResult, type Result, toResult } from '../../shared/errors';
import { totalEstimate } from '../../shared/runs';
import type { WorkPlan } from '../../shared/work';
import type { Model } from '../models/model';
import type { NewRun, Run } from '../store/runs';
import type { WorkspaceServices } from '../workspace/services';
import { batchedModels } from './batch/choice';
import type { BatchWatch } from './batch/watch';
import { checkBudget } from './budget';
import type { Engine } from './engine';
import type { Job } from './job';
import type { Rounds } from './schedule';

export type EngineServices = WorkspaceServices & { engine: Engine; batches: BatchWatch };

/** What one run is asked to do. */
export interface Workload<Plan extends WorkPlan = WorkPlan> {
  /** Its items or tasks, which are added to the run. */
  pending: { id: string }[];
  /** Needs no key, and stores nothing. */
  estimate(): Promise<Plan>;
  /** Opens its models, so that a missing key is an error before a run exists. */
  open(): Promise<Launch>;
}

export interface Launch {
  /** As it is to be stored, with its id if it is stored already. */
  run: NewRun & { id?: number };
  /** The first sets the calls at once, unless the run does. */
  models: (Model | null)[];
  /** The run's budget also becomes that of its `group`, or covers only what is spent `from-now`. */
  budgetFor?: 'group' | 'from-now';
  /** Ask again where a saved call failed or is not usable. */
  retry: boolean;
  /** Nobody asked for this start: a batch that the run waited for has ended. */
  isAutomatic?: boolean;
  rounds?: Rounds;
  /** Its jobs are only some of those that a partial run has left, so it ends as one. */
  staysPartial?: boolean;
  /** Builds all that the run has left to do, once no other process can take it. */
  jobs(run: Run): Job[];
}

/** Starts or resumes one run, and returns its id while the work goes on. */
export function launch(
  { store: { db, runs, calls, batches }, engine, batches: watch, models: catalog }: EngineServices,
  { run: wanted, models, budgetFor, retry, isAutomatic, rounds, staysPartial, jobs }: Launch,
  added: Workload['pending'] = [],
): number {
  const budget = wanted.settings.allowed?.budget;
  checkBudget(
    catalog,
    budget,
    models.map((model) => model?.name),
  );
  const names = [wanted.imported ? null : wanted.model, wanted.judge?.name];
  const isBatched = wanted.settings.allowed?.batch;
  const run =
    wanted.id === undefined
      ? db.write(() => (!wanted.fresh && runs.withIdentity(wanted.identity)) || runs.create(wanted))
      : runs.ofAnyKind(wanted.id);
  const allow = ({ id, settings, identity }: Run, more: Run['settings']['allowed']) =>
    runs.setSettings(id, { ...settings, allowed: { ...settings.allowed, ...more } }, identity);
  engine.start(run, () => {
    db.write(() => {
      runs.setChoices(run.id, wanted);
      runs.setSettings(run.id, wanted.settings, wanted.identity);
      runs.addItems(
        run.id,
        added.map(({ id }) => id),
      );
      // While it waits, the same command again only collects, or failures would be sent for ever.
      const isWaiting = isAutomatic || batches.awaitedBy(run.id).length > 0;
      if (!isWaiting) batches.restart(run.id, retry ? calls.newestId() : 0);
      if (!isAutomatic) batches.setCollectOnly(run.id, false);
      batches.clearWaits(run.id);
      if (budgetFor === 'from-now' && isWaiting)
        allow(runs.ofAnyKind(run.id), { spentBefore: run.settings.allowed?.spentBefore });
      else if (budgetFor === 'from-now') allow(runs.ofAnyKind(run.id), { spentBefore: calls.spent(run.id).cost ?? 0 });
      if (budgetFor === 'group') for (const member of runs.groupOf(runs.ofAnyKind(run.id))) allow(member, { budget });
    });
    const concurrency = wanted.concurrency ?? models.find(Boolean)?.concurrency ?? 1;
    const batched = isBatched ? batchedModels(catalog, names) : [];
    const local = models.find(
      (model) => model && (model.identity.type === 'transformers' || catalog.isOllama(model.name)),
    );
    return { jobs: jobs(runs.ofAnyKind(run.id)), concurrency, batched, localModel: local?.name, rounds, staysPartial };
  });
  if (!isAutomatic) watch.rejoin(run.id);
  return run.id;
}

/** Starts them as one group, or none if any is faulty. With `onBusy`, one that is going already does not stop the others. */
export function startAll(
  services: EngineServices,
  workloads: Workload[],
  onBusy?: (error: AppError) => void,
): Promise<number[]> {
  return services.engine.together(async () => {
    const ids: number[] = [];
    for (const { open, pending } of workloads) {
      const opened = await open();
      await services.store.db.writable();
      try {
        ids.push(launch(services, opened, pending));
      } catch (error) {
        if (!onBusy || opened.run.id === undefined || !(error instanceof AppError && error.kind === 'busy'))
          throw error;
        onBusy(error);
        ids.push(opened.run.id);
      }
    }
    return ids;
  });
}

/**
 * Starts them as one group, in which one that cannot start leaves the others going. A question to the user comes before
 * any has started. None begins before `onStarted` has been told each one's id, or its fault.
 */
export async function startEach(
  services: EngineServices,
  workloads: Workload[],
  onStarted: (outcomes: Result<number>[]) => void,
): Promise<void> {
  const opened: [Result<Launch>, Workload['pending']][] = [];
  for (const { open, pending } of workloads) {
    const result = await toResult(open);
    if (!result.ok && (result.error.confirmation || result.error.code === 'needs-setup')) fromResult(result);
    opened.push([result, pending]);
  }
  return services.engine.together(async () => {
    await services.store.db.writable();
    const outcomes: Result<number>[] = [];
    for (const [result, pending] of opened)
      outcomes.push(await toResult(() => launch(services, fromResult(result), pending)));
    onStarted(outcomes);
  });
}

export async function estimateAll(workloads: Workload[]): Promise<WorkPlan> {
  const plans = await Promise.all(workloads.map(({ estimate }) => estimate()));
  return {
    estimate: totalEstimate(plans.map(({ estimate }) => estimate)),
    warnings: [...new Set(plans.flatMap(({ warnings }) => warnings))],
    batches: plans.flatMap(({ batches = [] }) => batches),
  };
}
