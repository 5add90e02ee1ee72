// The steps that need a model to make questions, as workloads.

import type { Input, Outputs } from '../../../shared/api';
import type { Reply } from '../../../shared/calls';
import type { MakeStep } from '../../../shared/curation/make-api';
import { AppError } from '../../../shared/errors';
import { shapeOf } from '../../engine/estimate';
import { readJsonReply } from '../../engine/json-reply';
import { type AskPrompt, stepWorkload, type WorkStep } from '../../engine/steps';
import { startAll } from '../../engine/workload';
import type { Services } from '../../eval/services';
import { isFile } from '../../formats/source';
import type { Dataset } from '../../store/datasets';
import { makingPart } from '../benchmark';
import { videosOf } from './media';
import type { AskFor, CallGuess } from './step';

/** What a prompt gains from a record, a list of questions or the names used so far. */
const FILLED_IN = ' '.repeat(600);

const scopeOf = (services: Services, dataset: Dataset, request: MakeStep) => ({
  kind: makingPart(dataset, ({ steps }) => steps?.[request.step]),
  scope: { services, dataset, request },
});

const asking =
  (ask: AskPrompt): AskFor =>
  async ({ prompt, values, media = () => [], reply: shape }) => {
    const read = (reply: Reply | null) => readJsonReply(reply?.text ?? '', shape);
    const call = await ask({ name: prompt, prompt, values, media, isUsable: (reply) => read(reply) !== undefined });
    return read(call.reply);
  };

export function makingStep(services: Services, datasetId: number, model: string, request: MakeStep): WorkStep {
  const { store } = services;
  const { step, media, aspect, unreviewed = false, seed = 0 } = request;
  const dataset = store.datasets.byId(datasetId);
  const { kind, scope } = scopeOf(services, dataset, request);
  return {
    run: { kind: 'making', name: `${dataset.name}-make-${step}-${model}`, datasetId, model },
    request: { making: request },
    identity: (modelAndPrompts) => ['making', datasetId, ...modelAndPrompts, step, media, aspect, unreviewed, seed],
    prompts: Object.keys(kind.prompts),
    pending: () =>
      kind.pending(scope).tasks.map(({ id, work }) => ({
        id,
        media: [],
        async work(ask) {
          await work(asking(ask), model);
          services.emit({ type: 'changed', topics: ['datasets'] });
        },
      })),
    async calls(tasks, capabilities, prompts) {
      const first = videosOf(store, dataset, media).find(({ path }) => isFile(path));
      const video = await shapeOf(services.media, { path: first?.path ?? '', kind: 'video', frames: 1, maxSide: 1 });
      const each = Object.entries(prompts).map(([name, { text }]) =>
        (kind.prompts[name] as CallGuess)(capabilities, video, text + FILLED_IN),
      );
      return tasks.flatMap(() => each);
    },
    basis: 'Assumes videos like the first.',
    unusable: 'The reply did not hold the JSON that the prompt asks for.',
    reopens: true,
    shown: { step, model },
  };
}

export function pendingWork(
  services: Services,
  { dataset, ...request }: Input<'make.pending'>,
): Outputs['make.pending'] {
  const { kind, scope } = scopeOf(services, services.store.datasets.named(dataset), request);
  const { tasks, waiting = null } = kind.pending(scope);
  return { jobs: tasks.length, calls: tasks.length * Object.keys(kind.prompts).length, waiting };
}

function workloadOf(
  services: Services,
  { dataset: name, model: named, limit, concurrency, budget, ...request }: Input<'make.start'>,
) {
  const { config } = services.models;
  const dataset = services.store.datasets.named(name);
  const { kind, scope } = scopeOf(services, dataset, request);
  const model = named ?? config.read().judgeModel;
  if (!model)
    throw new AppError('config', `No model was named. Give --model, or set defaults.judge_model in ${config.path}.`);
  const { tasks, waiting = null } = kind.pending(scope);
  const step = makingStep(services, dataset.id, model, request);
  return { model, waiting, workload: stepWorkload(services, step, tasks.slice(0, limit), { concurrency, budget }) };
}

export async function planWork(services: Services, input: Input<'make.plan'>): Promise<Outputs['make.plan']> {
  const { workload, waiting } = workloadOf(services, input);
  return { ...(await workload.estimate()), waiting };
}

export async function startWork(services: Services, input: Input<'make.start'>): Promise<Outputs['make.start']> {
  const { model, workload, waiting } = workloadOf(services, input);
  if ((await services.models.open(model)).identity.type === 'builtin')
    throw new AppError(
      'input',
      `${model} is a built-in baseline, which cannot write questions. Add a model on the Models screen.`,
    );
  const [run = null] = workload.pending.length ? await startAll(services, [workload]) : [];
  return { run, waiting };
}
