// Workloads that are not evaluations. A task is pending until its result is stored, so a resume needs no other state.
import type { Reply } from '../../shared/calls';
import { type PromptFile, totalEstimate } from '../../shared/runs';
import type { WorkProgress } from '../../shared/work';
import { hashOf } from '../formats/hash';
import type { MediaRequest } from '../media/service';
import type { ModelCapabilities } from '../models/capabilities';
import type { Model, ModelRequest } from '../models/model';
import { redactSecrets } from '../models/secrets';
import type { SavedCall } from '../store/calls';
import type { NewRun, Run } from '../store/runs';
import { withBatchOffer } from './batch/choice';
import { type Call, estimateOf, limitWarnings } from './estimate';
import type { Job } from './job';
import { fillPrompt, loadPrompts, systemPrompt } from './prompts';
import { replyLengths } from './reply-lengths';
import { takesChangedModel } from './same-model';
import { type EngineServices, type Launch, launch, type Workload } from './workload';

/** Sends `media`, then a prompt file that is filled in with `values` and followed by `postscript`. */
export type AskPrompt = (call: {
  name: string;
  prompt: string;
  values: Record<string, string>;
  postscript?: string;
  media(): MediaRequest[] | Promise<MediaRequest[]>;
  isUsable(reply: Reply): boolean;
  byChecker?: boolean;
}) => Promise<SavedCall>;

export interface StepTask extends Omit<Job, 'work'> {
  work(ask: AskPrompt): Promise<void>;
}

/** One step of an arena, or of making questions, by one model. */
export interface WorkStep {
  run: Pick<NewRun, 'kind' | 'name' | 'datasetId' | 'model'>;
  request: Pick<NewRun['settings'], 'arena' | 'making' | 'labelling'>;
  /** What tells its run from others, given the model and the prompts. Stored runs are found by its hash. */
  identity(modelAndPrompts: unknown[]): unknown[];
  prompts: string[];
  /** The model answers as itself, and so gets its system prompt. A judge or an examiner does not. */
  sendsSystemPrompt?: boolean;
  pending(): StepTask[];
  /** The calls that `tasks` would take, and what that guess rests on. */
  calls(tasks: { id: string }[], capabilities: ModelCapabilities, prompts: Record<string, PromptFile>): Promise<Call[]>;
  /** A second model, which answers the calls that are `byChecker`. */
  checker?: { name: string; calls: WorkStep['calls'] };
  basis: string;
  /** Said of a task whose reply came, but could not be used. */
  unusable: string;
  /** An edit can make a finished task pending again. */
  reopens?: boolean;
  shown: Pick<WorkProgress, 'step' | 'model' | 'frames'>;
}

function tasksLeft({ store }: EngineServices, step: WorkStep, run: Run): StepTask[] {
  const ids = store.runs.itemIds(run.id);
  return step.pending().filter(({ id }) => ids.has(id));
}

async function launchOf(services: EngineServices, step: WorkStep, run: Launch['run'], model: Model): Promise<Launch> {
  const checker = step.checker ? await services.models.open(step.checker.name) : model;
  const jobs = (stored: Run) =>
    tasksLeft(services, step, stored).map(
      (task): Job => ({
        ...task,
        work: (ask) =>
          task.work(({ name, prompt, values, postscript, media, isUsable, byChecker }) => {
            const filled = fillPrompt(stored.settings.prompts[prompt] as PromptFile, values);
            const text = postscript ? `${filled}\n\n${postscript}` : filled;
            const request = async (): Promise<ModelRequest> => ({
              system: stored.settings.prompts.system?.text,
              parts: [...(await media()).map((media) => ({ type: 'media' as const, media })), { type: 'text', text }],
            });
            return ask({ name, inputHash: hashOf(text), model: byChecker ? checker : model, request, isUsable });
          }),
      }),
    );
  return { run, models: [...new Set([model, checker])], retry: true, jobs };
}

/** The same request again continues its run. That serves one start after another, so each has a budget of its own. */
export function stepWorkload(
  services: EngineServices,
  step: WorkStep,
  pending: Workload['pending'],
  { concurrency, budget, batch }: { concurrency?: number; budget?: number; batch?: boolean },
): Workload {
  const { store, models } = services;
  const name = step.run.model;
  const prompts = {
    ...loadPrompts(store.folder, step.prompts),
    ...(step.sendsSystemPrompt && systemPrompt(models, name)),
  };
  return {
    pending,
    async estimate() {
      const stepOf = ({ arena, making }: WorkStep['request']) => (arena ?? making)?.step;
      const isAlike = ({ kind, settings }: Run) => kind === step.run.kind && stepOf(settings) === stepOf(step.request);
      const parts = await Promise.all(
        [{ name, calls: step.calls }, ...(step.checker ? [step.checker] : [])].map(async ({ name, calls: callsOf }) => {
          const capabilities = models.capabilities(name);
          const calls = await callsOf(pending, capabilities, prompts);
          const estimate = estimateOf(capabilities, calls, replyLengths(services, name, isAlike), step.basis);
          return { name, estimate, warnings: limitWarnings(name, capabilities, calls) };
        }),
      );
      const plain = totalEstimate(parts.map(({ estimate }) => estimate));
      const byModel = parts.map(({ name, estimate }): [string, typeof plain] => [name, estimate]);
      const { estimate, batch: offer } = withBatchOffer(models, plain, byModel, batch);
      return { estimate, warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))], batches: [offer] };
    },
    async open() {
      const model = await models.open(name, false);
      const identity = hashOf(step.identity([name, model.identity, prompts]));
      const run = store.runs.withIdentity(identity) ?? {
        ...step.run,
        ...({ identity, datasetRevision: 0, judge: null, reader: 'robust', fresh: false, imported: false } as const),
        settings: { model: redactSecrets(model.identity), selection: {}, prompts, ...step.request },
      };
      const wanted = {
        ...run,
        concurrency: concurrency ?? null,
        settings: { ...run.settings, allowed: { budget, batch } },
      };
      return { ...(await launchOf(services, step, wanted, model)), budgetFor: 'from-now' };
    },
  };
}

export async function resumeStep(
  services: EngineServices,
  step: WorkStep,
  run: Run,
  isAutomatic = false,
): Promise<void> {
  const model = await services.models.open(run.model);
  const corrected = takesChangedModel(services.store, run, model.identity, 'start the step again') && {
    settings: { ...run.settings, model: redactSecrets(model.identity) },
    identity: hashOf([run.identity, model.identity]),
  };
  launch(services, { ...(await launchOf(services, step, { ...run, ...corrected }, model)), isAutomatic });
}

/** Finding what is left reads a whole arena or dataset, so a complete run is checked only if it `isRecent` and can reopen. */
export function stepProgress(services: EngineServices, step: WorkStep, run: Run, isRecent = true): WorkProgress {
  const { store, engine } = services;
  const total = store.runs.itemCount(run.id);
  const errors = store.calls.unusable(run.id);
  const isComplete = run.status === 'done' && errors.size === 0 && !(isRecent && step.reopens);
  const left = isComplete ? [] : tasksLeft(services, step, run);
  const waiting = services.batches.waiting(run.id);
  const reasons = Map.groupBy(
    left.filter((task) => errors.has(task.id)),
    (task) => errors.get(task.id) ?? step.unusable,
  );
  return {
    id: run.id,
    ...step.shown,
    status: engine.status(run),
    error: run.error,
    total,
    done: total - left.length,
    failures: [...reasons].map(([message, tasks]) => ({ message, jobs: tasks.length })),
    secondsLeft: engine.secondsLeft(run.id, left.length),
    spent: store.calls.spent(run.id),
    // A step may keep its model's name secret, and a run's name holds it too.
    waiting: waiting && {
      ...waiting,
      batches: waiting.batches.map((batch) =>
        step.shown.model === run.model ? batch : { ...batch, model: step.shown.model, otherRun: null },
      ),
    },
  };
}
