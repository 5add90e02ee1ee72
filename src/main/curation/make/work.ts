// The steps that need a model to make questions, as workloads.

import type { Input, Outputs } from '../../../shared/api';
import type { Reply } from '../../../shared/calls';
import type { MakeStep } from '../../../shared/curation/make-api';
import { AppError } from '../../../shared/errors';
import { shapeOf } from '../../engine/estimate';
import { readJsonReply } from '../../engine/json-reply';
import { type AskPrompt, stepWorkload } from '../../engine/steps';
import { startAll } from '../../engine/workload';
import type { Services } from '../../eval/services';
import { isFile } from '../../formats/source';
import type { Dataset } from '../../store/datasets';
import { makingPart } from '../benchmark';
import { checkDrafting, draftingStep } from './drafts/step';
import { videosOf } from './media';
import type { AskFor, CallGuess, MakingStep } from './step';

/** What a prompt gains from a record, a list of questions or the names used so far. */
const FILLED_IN = ' '.repeat(600);

const kindOf = (dataset: Dataset, { step }: MakeStep) => makingPart(dataset, ({ steps }) => steps?.[step]);

const asking =
  (ask: AskPrompt): AskFor =>
  async ({ prompt, values, media = () => [], reply: shape }) => {
    const read = (reply: Reply | null) => readJsonReply(reply?.text ?? '', shape);
    const call = await ask({ name: prompt, prompt, values, media, isUsable: (reply) => read(reply) !== undefined });
    return read(call.reply);
  };

export function makingStep(services: Services, datasetId: number, model: string, request: MakeStep): MakingStep {
  const { store } = services;
  const { step, media, aspect, unreviewed = false, seed = 0, frames } = request;
  const dataset = store.datasets.byId(datasetId);
  if (step === 'drafts') return draftingStep(services, dataset, model, request);
  const kind = kindOf(dataset, request);
  const due: MakingStep['due'] = () => {
    const { tasks, waiting } = kind.pending({ services, dataset, request });
    const jobs = tasks.map(({ id, work }) => ({
      id,
      media: [],
      async work(ask: AskPrompt) {
        await work(asking(ask), model);
        services.emit({ type: 'changed', topics: ['datasets'] });
      },
    }));
    return { tasks: jobs, calls: tasks.length * Object.keys(kind.prompts).length, waiting };
  };
  const settings = [step, media, aspect, unreviewed, seed, ...(frames ? [frames] : [])];
  return {
    run: { kind: 'making', name: `${dataset.name}-make-${step}-${model}`, datasetId, model },
    request: { making: request },
    identity: (modelAndPrompts) => ['making', datasetId, ...modelAndPrompts, ...settings],
    prompts: Object.keys(kind.prompts),
    due,
    pending: () => due().tasks,
    async calls(tasks, capabilities, prompts) {
      const first = videosOf(store, dataset, media).find(({ path }) => isFile(path));
      const video = await shapeOf(services.media, { path: first?.path ?? '', kind: 'video', frames: 1, maxSide: 1 });
      const each = Object.entries(prompts).map(([name, { text }]) =>
        (kind.prompts[name] as CallGuess)(capabilities, video, text + FILLED_IN, frames),
      );
      return tasks.flatMap(() => each);
    },
    basis: 'Assumes videos like the first.',
    unusable: 'The reply did not hold the JSON that the prompt asks for.',
    reopens: true,
    shown: { step, model },
  };
}

/** Checks a new request, and fills in the defaults that its run must keep. */
function newStep(services: Services, name: string, model: string, request: MakeStep): MakingStep {
  const dataset = services.store.datasets.named(name);
  if (request.step === 'drafts') checkDrafting(services, dataset, request);
  const defaults =
    request.step === 'drafts'
      ? { checker: request.checker ?? services.models.config.read().judgeModel ?? model }
      : { frames: request.frames ?? kindOf(dataset, request).frames };
  return makingStep(services, dataset.id, model, { ...request, ...defaults });
}

export function pendingWork(
  services: Services,
  { dataset, ...request }: Input<'make.pending'>,
): Outputs['make.pending'] {
  const { tasks, calls, waiting = null } = newStep(services, dataset, '', request).due();
  return { jobs: tasks.length, calls, waiting };
}

function workloadOf(
  services: Services,
  { dataset, model: named, limit, concurrency, budget, ...request }: Input<'make.start'>,
) {
  const { config } = services.models;
  const model = named ?? config.read().judgeModel;
  const step = newStep(services, dataset, model ?? '', request);
  if (!model)
    throw new AppError('config', `No model was named. Give --model, or set defaults.judge_model in ${config.path}.`);
  const { tasks, waiting = null } = step.due();
  const workload = stepWorkload(services, step, tasks.slice(0, limit), { concurrency, budget });
  return { model, checker: step.checker?.name, waiting, workload };
}

export async function planWork(services: Services, input: Input<'make.plan'>): Promise<Outputs['make.plan']> {
  const { model, checker, workload, waiting } = workloadOf(services, input);
  const plan = await workload.estimate();
  if (checker === model && workload.pending.length)
    plan.warnings.push(`"${model}" will check its own drafts. Another model as the checker finds more wrong keys.`);
  return { ...plan, waiting };
}

export async function startWork(services: Services, input: Input<'make.start'>): Promise<Outputs['make.start']> {
  const { model, checker = model, workload, waiting } = workloadOf(services, input);
  for (const name of new Set([model, checker]))
    if ((await services.models.open(name)).identity.type === 'builtin')
      throw new AppError(
        'input',
        `${name} is a built-in baseline, which cannot write questions or check them. Add a model on the Models screen.`,
      );
  const [run = null] = workload.pending.length ? await startAll(services, [workload]) : [];
  return { run, waiting };
}
