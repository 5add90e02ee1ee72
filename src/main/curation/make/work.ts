// Runs the steps that need a model on the engine, and reports on them.

import type { z } from 'zod';
import type { Input, Outputs } from '../../../shared/api';
import type { MakeStep } from '../../../shared/curation/make-api';
import type { MakeStepName } from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import { withoutReasoning } from '../../../shared/reading/clean';
import type { PromptFile } from '../../../shared/runs';
import type { WorkProgress } from '../../../shared/work';
import type { Ask } from '../../engine/job';
import { fillPrompt, loadPrompts } from '../../engine/prompts';
import { launchWork, recentWork, type WorkLimits, workProgress, workRun } from '../../engine/work';
import type { Services } from '../../eval/services';
import { hashOf } from '../../formats/hash';
import { parsePythonLiteral } from '../../formats/python-literal';
import type { Model, ModelRequest } from '../../models/model';
import { redactSecrets } from '../../models/secrets';
import type { Run } from '../../store/runs';
import { attributes, objects } from './gaze/steps';
import { datasetOf } from './media';
import type { AskFor, MakeJob, Scope, StepKind } from './step';
import { records } from './tempcompass/describe';
import { formats, questions } from './tempcompass/steps';

export const KINDS: Record<MakeStepName, StepKind> = { records, questions, formats, objects, attributes };
const UNUSABLE = 'The reply did not hold the JSON that the prompt asks for.';

/** The JSON object in a reply, whatever prose, fences or reasoning surround it. */
export function readJsonReply<T>(reply: string, shape: z.ZodType<T>): T | undefined {
  const text = withoutReasoning(reply);
  const fenced = [...text.matchAll(/```\w*\n(.*?)```/gs)].map(([, inside]) => inside as string).reverse();
  return [...fenced, text]
    .map((part) => shape.safeParse(parsePythonLiteral(part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1))))
    .find(({ success }) => success)?.data;
}

function asking(ask: Ask, run: Run, model: Model): AskFor {
  return async ({ prompt, values, media = () => [], reply: shape }) => {
    const text = fillPrompt(run.settings.prompts[prompt] as PromptFile, values);
    const request = async (): Promise<ModelRequest> => ({
      parts: [...(await media()).map((media) => ({ type: 'media' as const, media })), { type: 'text', text }],
    });
    const read = (reply: { text: string | null } | null) => readJsonReply(reply?.text ?? '', shape);
    const call = await ask({
      name: prompt,
      inputHash: hashOf(text),
      model,
      request,
      isUsable: (reply) => read(reply) !== undefined,
    });
    return read(call.reply);
  };
}

export function scopeFor(services: Services, dataset: string, request: MakeStep): Scope {
  return { services, dataset: datasetOf(services.store, dataset, KINDS[request.step].benchmark), request };
}

function scopeOf(services: Services, run: Run): Scope {
  if (!run.settings.making) throw new AppError('input', `The run "${run.name}" does not make questions.`);
  return { services, dataset: services.store.datasets.byId(run.datasetId), request: run.settings.making };
}

function tasksLeft(scope: Scope, run: Run): MakeJob[] {
  const own = scope.services.store.runs.itemIds(run.id);
  return KINDS[scope.request.step].pending(scope).tasks.filter(({ id }) => own.has(id));
}

function launch(services: Services, run: Run, model: Model, tasks: MakeJob[], limits: WorkLimits): void {
  const jobs = () =>
    tasksLeft(scopeOf(services, run), run).map(({ id, work }) => ({
      id,
      media: [],
      work: async (ask: Ask) => {
        await work(asking(ask, run, model), model.name);
        services.emit({ type: 'changed', topics: ['datasets'] });
      },
    }));
  launchWork(services, run, { model, tasks, jobs, ...limits });
}

export function pendingWork(
  services: Services,
  { dataset, ...request }: Input<'make.pending'>,
): Outputs['make.pending'] {
  const kind = KINDS[request.step];
  const { tasks, waiting = null } = kind.pending(scopeFor(services, dataset, request));
  return { jobs: tasks.length, calls: tasks.length * kind.prompts.length, waiting };
}

export function writerName({ models }: Services, named: string | undefined): string {
  const name = named ?? models.config.read().judgeModel;
  if (name) return name;
  throw new AppError(
    'config',
    `No model was named. Give --model, or set defaults.judge_model in ${models.config.path}.`,
  );
}

/** The same request again continues the run. */
export async function startWork(
  services: Services,
  { dataset, model: named, limit, concurrency, budget, ...request }: Input<'make.start'>,
): Promise<Outputs['make.start']> {
  const { store, models } = services;
  const kind = KINDS[request.step];
  const scope = scopeFor(services, dataset, request);
  const name = writerName(services, named);
  const model = await models.open(name);
  if (model.identity.type === 'builtin')
    throw new AppError(
      'input',
      `${name} is a built-in baseline, which cannot write questions. Add a model on the Models screen.`,
    );
  const { tasks, waiting = null } = kind.pending(scope);
  const chosen = tasks.slice(0, limit);
  if (chosen.length === 0) return { run: null, waiting };
  const settings = {
    model: redactSecrets(model.identity),
    selection: {},
    prompts: loadPrompts(store.folder, kind.prompts),
    making: request,
  };
  const { step, media, aspect, unreviewed = false, seed = 0 } = request;
  const identity = hashOf([
    'making',
    scope.dataset.id,
    name,
    model.identity,
    settings.prompts,
    step,
    media,
    aspect,
    unreviewed,
    seed,
  ]);
  const run = workRun(store, {
    name: `${dataset}-make-${step}-${name}`,
    datasetId: scope.dataset.id,
    identity,
    model: name,
    settings,
  });
  launch(services, run, model, chosen, { concurrency: concurrency ?? null, budget: budget ?? null });
  return { run: run.id, waiting };
}

export async function controlWork(services: Services, { run: id, action }: Input<'make.control'>): Promise<void> {
  const run = services.store.runs.get(id);
  scopeOf(services, run);
  if (action === 'resume')
    launch(services, run, await services.models.open(run.model), [], { concurrency: run.concurrency });
  else services.engine.control(run.id, action);
}

export function progressOf(services: Services, run: Run): WorkProgress {
  const scope = scopeOf(services, run);
  return { ...workProgress(services, run, tasksLeft(scope, run), UNUSABLE), step: scope.request.step };
}

export function listWork(services: Services, dataset: string): WorkProgress[] {
  const { store } = services;
  return recentWork(store, store.runs.making(store.datasets.named(dataset).id), (run) => progressOf(services, run));
}
