// The arena's steps as workloads.

import type { Outputs } from '../../shared/api';
import type { ArenaStep, StepRequest } from '../../shared/arena/api';
import { clipOf } from '../../shared/arena/clips';
import { AppError } from '../../shared/errors';
import { DEFAULT_PICTURE_SIDE } from '../../shared/runs';
import { count, some } from '../../shared/text';
import { checkBatchable } from '../engine/batch/choice';
import { checkBudget } from '../engine/budget';
import { callFor, shapeOf } from '../engine/estimate';
import { type StepTask, stepWorkload, type WorkStep } from '../engine/steps';
import { startAll, type Workload } from '../engine/workload';
import type { Services } from '../eval/services';
import { ffmpegPath } from '../media/ffmpeg';
import { subtitlesOf } from '../media/library';
import type { MediaRequest } from '../media/service';
import { answer, earlierFrames, pairModels } from './steps/answer';
import { evolve } from './steps/evolve';
import { judge } from './steps/judge';
import { simulate } from './steps/simulate';
import type { ArenaJob, Scope, StepKind } from './steps/step';

export const KINDS: Record<ArenaStep, StepKind> = { simulate, answer, judge, evolve };

const REPLY_TOKENS = 400;
/** What a prompt gains from a question and two answers. */
const FILLED_IN = ' '.repeat(3000);
/** The prompts speak of a video's frames. */
const ONE_PICTURE = 'This time there is no video: all of the above is about the one picture.';

/** `request` is as its run records it: for one model, at one number of frames. */
export function arenaStep({ store, media }: Services, arenaId: number, model: string, request: StepRequest): WorkStep {
  const { step, frames, battles, singleOrder = false } = request;
  const kind = KINDS[step];
  const scope = { store, arenaId, model, request };
  const video = (id: string, path: string): MediaRequest => {
    const clip = clipOf(id);
    if (clip.kind === 'image') return { path, ...clip, frames: 1, maxSide: DEFAULT_PICTURE_SIDE };
    return { path, ...clip, frames: frames ?? kind.frames, perSecond: true, maxSide: kind.maxSide };
  };
  return {
    run: { kind: 'arena', name: `${request.arena}-${step}-${model}`, datasetId: arenaId, model },
    request: { arena: request },
    identity: (modelAndPrompts) => [arenaId, ...modelAndPrompts, step, frames, singleOrder, battles],
    prompts: kind.prompts,
    sendsSystemPrompt: step === 'answer',
    pending() {
      const files = store.datasets.media(arenaId);
      return kind.pending(scope).map((task) => {
        const file = files.get(task.videoId);
        const shown = video(task.videoId, file?.path ?? task.videoId);
        const media = () => [{ ...shown, subtitles: file && subtitlesOf(file) }];
        const note = shown.kind === 'image' ? ONE_PICTURE : undefined;
        const work: StepTask['work'] = (ask) =>
          kind.work(scope, task, (name, prompt, values, isUsable, postscript) =>
            ask({ name, prompt, values, isUsable, postscript: [postscript, note].filter(Boolean).join('\n\n'), media }),
          );
        return { id: task.id, media: [shown], work };
      });
    },
    async calls(tasks: ArenaJob[], capabilities, prompts) {
      const text =
        (prompts.system?.text ?? '') +
        (Object.values(prompts)[0]?.text ?? '') +
        (step === 'judge' || step === 'evolve' ? FILLED_IN : '');
      const firstId = tasks[0]?.videoId ?? '';
      const first = video(firstId, store.datasets.mediaNamed(arenaId, firstId)?.path ?? '');
      const call = callFor(capabilities, first, await shapeOf(media, first), text, REPLY_TOKENS);
      return tasks.flatMap(() => (step === 'evolve' || (step === 'judge' && !singleOrder) ? [call, call] : call));
    },
    basis: 'Assumes videos like the first, with no subtitles.',
    unusable: kind.unusable,
    // The two who answer one evolved question are that battle's secret.
    shown: { step, frames, model: step === 'answer' && battles?.length === 1 ? 'a contestant' : model },
  };
}

/** Unless told otherwise, evolved questions and the answers that are still owed keep the frames that were used before. */
function byFrames(scope: Scope, tasks: ArenaJob[]): Map<number | undefined, ArenaJob[]> {
  const { step, frames, models } = scope.request;
  if (step !== 'answer' || frames !== undefined) return Map.groupBy(tasks, () => frames);
  const earlier = earlierFrames(scope);
  const evolved = new Set(scope.store.battles.questions(scope.arenaId).flatMap(({ id, round }) => (round ? id : [])));
  return Map.groupBy(tasks, ({ id }) => (models?.length && !evolved.has(Number(id)) ? undefined : earlier(Number(id))));
}

/** For `answer` with no models named: all that owe answers and are set up here. The others are noted. */
export function workers({ store, models }: Services, arenaId: number, request: StepRequest, notes: string[]): string[] {
  if (request.models?.length) return [...new Set(request.models)];
  if (request.step !== 'answer') {
    const { judgeModel } = models.config.read();
    if (judgeModel) return [judgeModel];
    throw new AppError(
      'config',
      `No ${request.step === 'judge' ? 'judge' : 'examiner'} was named. Give --model, or set defaults.judge_model in ${models.config.path}.`,
    );
  }
  const owing = store.battles
    .models(arenaId)
    .filter((model) => answer.pending({ store, arenaId, model, request }).length > 0);
  const unknown = owing.filter((model) => !models.has(model));
  if (unknown.length)
    notes.push(
      `${count(unknown.length, 'model')} with answers to give ${request.battles?.length === 1 ? '' : `(${some(unknown)}) `}cannot be called here. Add them on the Models screen under the same names, or answer an exported battle file elsewhere and import it.`,
    );
  return owing.filter((model) => models.has(model));
}

/** One for each model, and each number of frames, that has something to do. */
export function arenaWorkloads(
  services: Services,
  arenaId: number,
  { concurrency, budget, batch, ...request }: StepRequest,
  models: string[],
  tasksOf: (scope: Scope) => ArenaJob[],
): Workload[] {
  return models.flatMap((model) => {
    const scope = { store: services.store, arenaId, model, request };
    return [...byFrames(scope, tasksOf(scope))].map(([frames, tasks]) => {
      const recorded = { ...request, frames, models: [model], pair: undefined, limit: undefined };
      return stepWorkload(services, arenaStep(services, arenaId, model, recorded), tasks, {
        concurrency,
        budget,
        batch,
      });
    });
  });
}

export async function startStep(services: Services, request: StepRequest): Promise<Outputs['arena.start']> {
  const { store, models } = services;
  const arena = store.arenas.named(request.arena);
  const notes: string[] = [];
  const names = workers(services, arena.id, request, notes);
  // Whatever would stop the step is found before any battle is made.
  ffmpegPath();
  await Promise.all(names.map((name) => models.open(name)));
  checkBudget(models, request.budget, names);
  for (const name of request.batch ? names : []) checkBatchable(models, [name]);
  let paired: Set<string> | undefined;
  if (request.pair) {
    if (names.length < 2) throw new AppError('input', 'A battle needs two models. Choose at least two.');
    if (store.battles.questions(arena.id).length === 0)
      throw new AppError('input', `"${arena.name}" has no questions yet. Simulate users, or write some.`);
    const questions = pairModels(store, arena.id, names, request.limit);
    if (request.limit) paired = new Set(questions.map(String));
  }
  const workloads = arenaWorkloads(services, arena.id, request, names, (scope) =>
    KINDS[request.step]
      .pending(scope)
      .filter(({ id }) => paired?.has(id) ?? true)
      .slice(0, request.limit),
  );
  const runs = await startAll(services, workloads, names.length > 1 ? ({ message }) => notes.push(message) : undefined);
  return { runs, notes };
}
