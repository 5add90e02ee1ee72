// Runs the arena's steps on the engine, and reports on them.

import type { Outputs } from '../../shared/api';
import type { ArenaStep, StepRequest, WorkSummary } from '../../shared/arena/api';
import { AppError, messageOf } from '../../shared/errors';
import type { PromptFile, RunSettings } from '../../shared/runs';
import { count, some } from '../../shared/text';
import { checkBudget } from '../engine/budget';
import type { Job } from '../engine/job';
import { fillPrompt, loadPrompts } from '../engine/prompts';
import { launchWork, type WorkLimits, workProgress, workRun } from '../engine/work';
import type { Services } from '../eval/services';
import { hashOf } from '../formats/hash';
import { ffmpegPath } from '../media/ffmpeg';
import { subtitlesOf } from '../media/library';
import type { MediaRequest } from '../media/service';
import type { Model, ModelRequest } from '../models/model';
import { redactSecrets } from '../models/secrets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { arenaNamed } from './arenas';
import { answer, earlierFrames, pairModels } from './steps/answer';
import { evolve } from './steps/evolve';
import { judge } from './steps/judge';
import { simulate } from './steps/simulate';
import type { ArenaJob, Scope, StepKind } from './steps/step';

export const KINDS: Record<ArenaStep, StepKind> = { simulate, answer, judge, evolve };

function scopeOf(store: Store, run: Run): Scope {
  if (!run.settings.arena)
    throw new AppError('input', `The run "${run.name}" is an evaluation, not work for an arena.`);
  return { store, arenaId: run.datasetId, model: run.model, request: run.settings.arena };
}

function tasksLeft(scope: Scope, run: Run): ArenaJob[] {
  const own = scope.store.runs.itemIds(run.id);
  return KINDS[scope.request.step].pending(scope).filter((task) => own.has(task.id));
}

export function videoFor({ step, frames }: StepRequest, path: string): MediaRequest {
  return { path, kind: 'video', frames: frames ?? KINDS[step].frames, perSecond: true, maxSide: KINDS[step].maxSide };
}

/** Unless told otherwise, evolved questions and the answers that are still owed keep the frames that were used before. */
export function byFrames(scope: Scope, tasks: ArenaJob[]): Map<number | undefined, ArenaJob[]> {
  const { step, frames, models } = scope.request;
  if (step !== 'answer' || frames !== undefined) return Map.groupBy(tasks, () => frames);
  const earlier = earlierFrames(scope);
  const evolved = new Set(scope.store.battles.questions(scope.arenaId).flatMap(({ id, round }) => (round ? id : [])));
  return Map.groupBy(tasks, ({ id }) => (models?.length && !evolved.has(Number(id)) ? undefined : earlier(Number(id))));
}

function jobsFor(scope: Scope, run: Run, model: Model): Job[] {
  const kind = KINDS[scope.request.step];
  const files = scope.store.datasets.media(scope.arenaId);
  return tasksLeft(scope, run).map((task) => {
    const file = files.get(task.videoId);
    const media = videoFor(scope.request, file?.path ?? task.videoId);
    const work: Job['work'] = (ask) =>
      kind.work(scope, task, (name, prompt, values, isUsable, postscript) => {
        const filled = fillPrompt(run.settings.prompts[prompt] as PromptFile, values);
        const text = postscript ? `${filled}\n\n${postscript}` : filled;
        const request = (): ModelRequest => ({
          parts: [
            { type: 'media', media: { ...media, subtitles: file && subtitlesOf(file) } },
            { type: 'text', text },
          ],
        });
        return ask({ name, inputHash: hashOf(text), model, request, isUsable });
      });
    return { id: task.id, media: [media], work };
  });
}

function launch(services: Services, run: Run, model: Model, tasks: ArenaJob[], limits: WorkLimits): void {
  launchWork(services, run, {
    model,
    tasks,
    ...limits,
    jobs: () => jobsFor(scopeOf(services.store, run), run, model),
  });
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

/** Starts a run for each model that has something to do. The same request again continues it. */
export async function startStep(
  services: Services,
  { concurrency, budget, ...request }: StepRequest,
): Promise<Outputs['arena.start']> {
  const { store, models } = services;
  const arena = arenaNamed(store, request.arena);
  const kind = KINDS[request.step];
  const notes: string[] = [];
  ffmpegPath();
  const opened = await Promise.all(workers(services, arena.id, request, notes).map((name) => models.open(name)));
  checkBudget(
    models,
    budget,
    opened.map((model) => model.name),
  );
  let paired: Set<string> | undefined;
  if (request.pair) {
    if (opened.length < 2) throw new AppError('input', 'A battle needs two models. Choose at least two.');
    if (store.battles.questions(arena.id).length === 0)
      throw new AppError('input', `"${arena.name}" has no questions yet. Simulate users, or write some.`);
    const questions = pairModels(
      store,
      arena.id,
      opened.map((model) => model.name),
      request.limit,
    );
    if (request.limit) paired = new Set(questions.map(String));
  }
  const batches = opened.flatMap((model) => {
    const scope = { store, arenaId: arena.id, model: model.name, request };
    const pending = kind.pending(scope).filter(({ id }) => paired?.has(id) ?? true);
    return [...byFrames(scope, pending.slice(0, request.limit))].map(([frames, tasks]) => ({ model, frames, tasks }));
  });
  const runs = batches.map(({ model, frames, tasks }) => {
    const own: StepRequest = { ...request, frames, models: [model.name], pair: undefined, limit: undefined };
    const settings: RunSettings = {
      model: redactSecrets(model.identity),
      selection: {},
      prompts: loadPrompts(store.folder, kind.prompts),
      arena: own,
    };
    const identity = hashOf([
      arena.id,
      model.name,
      model.identity,
      settings.prompts,
      own.step,
      own.frames,
      own.singleOrder ?? false,
      own.battles,
    ]);
    const name = `${arena.name}-${own.step}-${model.name}`;
    const run = workRun(store, { name, datasetId: arena.id, identity, model: model.name, settings });
    try {
      launch(services, run, model, tasks, { concurrency: concurrency ?? null, budget: budget ?? null });
    } catch (error) {
      if (opened.length === 1 || !(error instanceof AppError && error.kind === 'busy')) throw error;
      notes.push(messageOf(error));
    }
    return run.id;
  });
  return { runs, notes };
}

export async function resumeWork(services: Services, runId: number): Promise<void> {
  const run = services.store.runs.get(runId);
  launch(services, run, await services.models.open(scopeOf(services.store, run).model), [], {
    concurrency: run.concurrency,
  });
}

export function workSummary(services: Services, run: Run): WorkSummary {
  const scope = scopeOf(services.store, run);
  const { step, battles, frames } = scope.request;
  // Finding what is left reads the whole arena, and every accepted question adds runs.
  const isComplete = run.status === 'done' && services.store.calls.unusable(run.id).size === 0;
  return {
    ...workProgress(services, run, isComplete ? [] : tasksLeft(scope, run), KINDS[step].unusable),
    step,
    frames,
    // The two who answer one evolved question are that battle's secret.
    model: step === 'answer' && battles?.length === 1 ? 'a contestant' : run.model,
  };
}

/** Every step that was ever started, newest first. */
export function listWork(services: Services, arena: string): WorkSummary[] {
  const { store } = services;
  return store.runs.list(arenaNamed(store, arena).id).map((run) => workSummary(services, run));
}
