// Plans, starts and resumes evaluations.
import { resolve } from 'node:path';

import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { RunRequest } from '../../../shared/requests';
import {
  DEFAULT_FRAME_SIDE,
  DEFAULT_FRAMES,
  DEFAULT_PICTURE_SIDE,
  type JudgeSettings,
  type RunPlan,
  type RunSettings,
} from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import { ffmpegPath } from '../../media/ffmpeg';
import { loadPrompts } from '../../runs/prompts';
import type { Run, RunChoices } from '../../store/runs';
import type { Benchmark } from '../benchmark';
import { presenceIn } from '../datasets/relink';
import { benchmarkOf } from '../registry';
import type { Services } from '../services';
import { type Cast, evaluationJobs, GAZE_PROMPT, shownFile } from './jobs';
import { selectItems, settleSelection } from './selection';
import { judgePromptsOf } from './steps';

function identityOf(datasetId: number, model: string, settings: RunSettings): string {
  const prompts = Object.entries(settings.prompts).map(([name, { hash }]) => [name, hash]);
  return hashOf([datasetId, model, settings.model, settings.selection, settings.sampling, settings.gaze, prompts]);
}

function judgeSettings({ store, models }: Services, benchmark: Benchmark, name: string | null): JudgeSettings | null {
  return name === null
    ? null
    : { name, model: models.identity(name), prompts: loadPrompts(store.folder, judgePromptsOf(benchmark)) };
}

function draft(services: Services, request: RunRequest) {
  const { store, models } = services;
  const dataset = store.datasets.named(request.dataset);
  const benchmark = benchmarkOf(dataset);
  const config = models.config.read();
  const model = request.model ?? config.activeModel;
  if (model === null)
    throw new AppError(
      'config',
      `No model was named. Give --model, or set defaults.active_model in ${models.config.path}.`,
    );
  const all = store.datasets.items(dataset.id).list;
  const selection = settleSelection(all, request, dataset.name);
  const files = store.datasets.media(dataset.id);
  const hasFile = presenceIn(store, dataset.id);
  const overlayVideos = request.overlayVideos && resolve(request.overlayVideos);
  const shown = new Map(
    [...files].map(([name, file]) => [name, request.gaze ? shownFile(file, { ring: {}, overlayVideos }) : undefined]),
  );
  // With gaze, an overlay video is enough by itself, and the plain one needs raw gaze.
  const isPresent = (item: Item) => {
    const own = shown.get(item.media.name);
    return request.gaze ? own !== undefined && (!own.overlay || hasFile(item)) : hasFile(item);
  };
  const items = selectItems(all, selection, isPresent);
  const alert = request.alert === 'now' ? 'now' : undefined;
  const gaze = request.gaze ? { ring: request.ring ?? {}, overlayVideos } : undefined;
  const promptNames = selectItems(all, { tasks: selection.tasks }, isPresent).map((item) =>
    benchmark.promptName(item, { alert }),
  );
  const settings: RunSettings = {
    gaze,
    alert,
    model: models.identity(model),
    selection,
    sampling: {
      frames: request.frames ?? benchmark.frames ?? benchmark.longVideoFrames ?? DEFAULT_FRAMES,
      ...(benchmark.longVideoFrames && { perSecond: true, subtitles: true }),
      spacing: request.spacing === 'recent' ? 'recent' : undefined,
      frameSide: request.maxSide ?? DEFAULT_FRAME_SIDE,
      pictureSide: request.maxSide ?? DEFAULT_PICTURE_SIDE,
    },
    prompts: loadPrompts(store.folder, gaze ? [...promptNames, GAZE_PROMPT] : promptNames),
  };
  const identity = identityOf(dataset.id, model, settings);
  const choices: RunChoices = {
    judge: judgeSettings(services, benchmark, request.judge === undefined ? config.judgeModel : request.judge),
    reader: request.reader ?? 'robust',
    concurrency: request.concurrency ?? null,
    datasetRevision: dataset.revision,
  };
  const existing = request.fresh ? undefined : store.runs.withIdentity(identity);
  return {
    dataset,
    model,
    items,
    missing: items.filter((item) => !isPresent(item)),
    settings,
    identity,
    choices,
    existing,
  };
}

export function planRun(services: Services, request: RunRequest): RunPlan {
  const { dataset, items, missing, existing, settings } = draft(services, request);
  return {
    items: items.length,
    missing: missing.length,
    missingNames: [...new Set(missing.map((item) => item.media.name))],
    frames: settings.sampling?.frames ?? 0,
    needJudge: items.filter((item) => item.check || benchmarkOf(dataset).judging).length,
    resumes: existing
      ? {
          id: existing.id,
          name: existing.name,
          done: services.gradebook.of(existing).rows.filter((row) => !row.retryable).length,
        }
      : null,
  };
}

/** Opens the models first, so that a missing key or ffmpeg is an error before a run exists. */
async function openCast(
  { models }: Services,
  model: string | null,
  judge: JudgeSettings | null,
  items: Item[],
): Promise<Cast> {
  if (model !== null && items.some((item) => item.media.kind === 'video')) ffmpegPath();
  return { model: model === null ? null : await models.open(model), judge: judge && (await models.open(judge.name)) };
}

type Scope = 'everything' | 'unfinished' | 'failures';

function launch(services: Services, run: Run, choices: RunChoices, cast: Cast, scope: Scope, record: () => void): void {
  const { store, engine, gradebook } = services;
  engine.start(run, () => {
    store.db.write(() => {
      record();
      store.runs.setChoices(run.id, choices);
    });
    const current = store.runs.get(run.id);
    const grades = gradebook.of(current);
    const items =
      scope === 'failures' ? grades.rows.filter((row) => row.retryable).map((row) => row.item) : grades.items;
    const concurrency = choices.concurrency ?? (cast.model ?? cast.judge)?.concurrency ?? 1;
    return { jobs: evaluationJobs(store, current, items, cast), concurrency, retry: scope !== 'unfinished' };
  });
}

/** Starts a run, or continues the one with the same settings and tries its failures again. */
export async function startRun(services: Services, request: RunRequest): Promise<number> {
  const { store } = services;
  const { dataset, model, items, settings, identity, choices } = draft(services, request);
  if (items.length === 0) {
    const fix = request.available
      ? 'None of its media were found: relink them, or import again with --videos DIR.'
      : 'Check the tasks, the start and the limit.';
    throw new AppError('input', `No item of "${dataset.name}" is selected. ${fix}`);
  }
  const cast = await openCast(services, model, choices.judge, items);
  const fresh = request.fresh ?? false;
  const run = store.db.write(
    () =>
      (fresh ? undefined : store.runs.withIdentity(identity)) ??
      store.runs.create({
        ...choices,
        name: `${dataset.name}-${model}${settings.gaze ? '-gaze' : ''}`,
        datasetId: dataset.id,
        identity,
        model,
        settings,
        fresh,
        imported: false,
      }),
  );
  launch(services, run, choices, cast, 'everything', () =>
    store.runs.addItems(
      run.id,
      items.map((item) => item.id),
    ),
  );
  return run.id;
}

/** `judge` changes the run's judge; left out, the run keeps the one that it has. */
export async function resumeRun(
  services: Services,
  ref: number | string,
  scope: Exclude<Scope, 'everything'>,
  judge?: string | null,
): Promise<void> {
  const { store, models, gradebook } = services;
  const run = store.runs.get(ref);
  const settings = run.imported ? run.settings : { ...run.settings, model: models.identity(run.model) };
  // A run that never got a reply, say from a wrong address, may take the corrected settings.
  if (hashOf(settings.model) !== hashOf(run.settings.model) && store.calls.hasReplies(run.id)) {
    throw new AppError(
      'config',
      `The settings of "${run.model}" have changed since this run began, and one run never mixes two. Change them back on the Models screen, or start a new run.`,
    );
  }
  const kept = run.judge && judge === undefined ? { ...run.judge, model: models.identity(run.judge.name) } : null;
  const choices: RunChoices = {
    ...run,
    judge: kept ?? judgeSettings(services, gradebook.benchmark(run), judge ?? null),
    datasetRevision: store.datasets.byId(run.datasetId).revision,
  };
  const cast = await openCast(services, run.imported ? null : run.model, choices.judge, gradebook.of(run).items);
  launch(services, run, choices, cast, scope, () => {
    if (!run.imported) store.runs.setSettings(run.id, settings, identityOf(run.datasetId, run.model, settings));
  });
}
