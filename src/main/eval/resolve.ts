// From a request to the run that it stands for: its settings, its items, and whether it exists already.

import { resolve } from 'node:path';
import { AppError } from '../../shared/errors';
import { furtherMedia, type Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import {
  conditionOf,
  DEFAULT_FRAME_SIDE,
  DEFAULT_PICTURE_SIDE,
  type JudgeSettings,
  type RunPlan,
  type RunSettings,
} from '../../shared/runs';
import { IN_CONDITION } from '../../shared/search';
import { count } from '../../shared/text';
import { presenceIn } from '../datasets/relink';
import { checkBatchable } from '../engine/batch/choice';
import { checkBudget } from '../engine/budget';
import { datasetPrompts, promptOf } from '../engine/prompts';
import { asRecorded, hasMoved, isSameModel } from '../engine/same-model';
import { hashOf } from '../formats/hash';
import type { ModelCapabilities } from '../models/capabilities';
import type { ModelCatalog } from '../models/catalog';
import { redactSecrets } from '../models/secrets';
import type { Dataset } from '../store/datasets';
import type { Run, RunChoices } from '../store/runs';
import type { Store } from '../store/store';
import type { Benchmark } from './benchmark';
import { benchmarkOf } from './benchmark';
import { needsFile, shownFile } from './item-media';
import { answerable, likelihoodSetting } from './likelihood';
import { settleOptions } from './options';
import { frameSettings, protocolIdentity, protocolOf, underProtocol } from './protocol';
import { runPrompts, unusedTemplates } from './run-prompts';
import { selectItems, settleSelection } from './selection';
import type { Services } from './services';
import { mergedJudge, mergedRun } from './transfer/merged-run';

type Settings = Omit<RunSettings, 'prompts'>;

/** A search may come to hold this many pictures, and some providers then take only smaller ones. */
const PICTURES_IN_A_SEARCH = 100;

export function identityOf(datasetId: number, model: string, settings: RunSettings): string {
  const { selection, sampling, gaze, textOnly, search, delivery, likelihood } = settings;
  const prompts = Object.entries(settings.prompts).map(([name, { hash }]) => [name, hash]);
  // Settings that a run does not use add nothing, so that stored identities still match.
  const more = textOnly || search || delivery ? [{ textOnly, search, delivery }] : [];
  const identity = hashOf([
    datasetId,
    model,
    settings.model,
    selection,
    sampling,
    gaze,
    prompts,
    ...more,
    ...(likelihood ? [{ likelihood }] : []),
    ...protocolIdentity(settings),
  ]);
  return settings.options ? hashOf([identity, settings.options]) : identity;
}

export function judgeSettings(
  { store, models }: Services,
  datasetId: number,
  name: string | null,
  recorded: RunRequest['recordedPrompts'] = {},
): JudgeSettings | null {
  if (name === null) return null;
  const names = benchmarkOf(store.datasets.byId(datasetId)).scorer.judge.prompts;
  const prompts = Object.entries(datasetPrompts(store, datasetId, names)).map(([file, usual]) => {
    const { text, source } = recorded[file] ?? usual;
    return [file, promptOf(text, source)];
  });
  return { name, model: redactSecrets(models.identity(name)), prompts: Object.fromEntries(prompts) };
}

function deliveryOf(
  { dataFormat, mode }: RunRequest,
  search: Settings['search'],
  model: string,
  capabilities: ModelCapabilities,
): Settings['delivery'] {
  if (dataFormat === undefined || dataFormat === 'local' || mode === 'text-only') return undefined;
  if (!capabilities.deliveries.includes(dataFormat)) {
    const who = dataFormat === 'file' ? 'is for models of type claude' : 'is for servers that fetch pictures';
    throw new AppError('input', `The data format "${dataFormat}" ${who}, and "${model}" is not one. Use "local".`);
  }
  if (dataFormat === 'url' && search?.tools && !capabilities.uploadCommand)
    throw new AppError(
      'config',
      `With the data format "url", the tools' pictures need an address too. Set upload_command for "${model}" in the model config, or use "local".`,
    );
  return dataFormat;
}

function settingsOf(
  models: ModelCatalog,
  benchmark: Benchmark,
  model: string,
  request: RunRequest,
  capabilities: ModelCapabilities,
): Omit<Settings, 'selection'> {
  const { frames, perSecond, subtitles, pictureSide = DEFAULT_PICTURE_SIDE } = benchmark.solver.sampling;
  const textOnly = request.mode === 'text-only' || undefined;
  const search = benchmark.solver.tools?.settings(request, model, capabilities);
  if (request.mode === 'crop-black' && !search)
    throw new AppError(
      'input',
      `crop-black is for a visual search with tools, and ${benchmark.title} has none. Leave out --mode.`,
    );
  if (request.shuffle && capabilities.readsFiles && !textOnly)
    throw new AppError(
      'input',
      `"${model}" is sent whole videos, so its frames cannot be shuffled. Choose a model that takes frames.`,
    );
  if (request.subtitles === false && perSecond)
    throw new AppError('input', `${benchmark.title} always sends a video's subtitles. Leave out --no-subtitles.`);
  const sideLimit =
    search?.maxPixels || search?.tools ? capabilities.limits.side(search.tools ? PICTURES_IN_A_SEARCH : 1) : null;
  const overlayVideos = request.overlayVideos && resolve(request.overlayVideos);
  return {
    gaze: request.gaze && !textOnly ? { ring: request.ring ?? {}, overlayVideos } : undefined,
    options: settleOptions(benchmark, request.options),
    textOnly,
    likelihood: likelihoodSetting(request, model, capabilities),
    ...protocolOf(request),
    search,
    delivery: deliveryOf(request, search, model, capabilities),
    allowed: { remoteImages: request.allowRemoteImages, budget: request.budget, batch: request.batch || undefined },
    label: request.label || undefined,
    model: models.identity(model),
    sampling: {
      frames: request.frames ?? frames,
      perSecond: perSecond || undefined,
      subtitles: (textOnly ? subtitles : (request.subtitles ?? subtitles)) || undefined,
      spacing: request.spacing === 'recent' ? 'recent' : undefined,
      frameSide: request.maxSide ?? DEFAULT_FRAME_SIDE,
      pictureSide: Math.min(request.maxSide ?? pictureSide, sideLimit ?? Number.POSITIVE_INFINITY),
      shuffle: (request.shuffle && !textOnly) || undefined,
      ...frameSettings(request, model, capabilities),
    },
  };
}

/** A search keeps the picture size that the model's runs on this dataset got under former limits, so that their replies still serve. */
function continuedSettings({ models, store }: Services, dataset: Dataset, model: string, request: RunRequest) {
  const [benchmark, capabilities] = [benchmarkOf(dataset), models.capabilities(model)];
  const now = settingsOf(models, benchmark, model, request, capabilities);
  if (!now.search?.maxPixels) return now;
  const former = settingsOf(models, benchmark, model, request, { ...capabilities, limits: capabilities.formerLimits });
  const sizeOf = ({ sampling, search }: Pick<Settings, 'sampling' | 'search'>) =>
    [sampling?.frameSide, sampling?.pictureSide, search?.maxPixels].join();
  const wasUsed = store.runs
    .list(dataset.id)
    .some((run) => run.model === model && sizeOf(run.settings) === sizeOf(former));
  return wasUsed ? former : now;
}

/** Whether the media that an item comes with are at hand. */
function availability(store: Store, datasetId: number, settings: Settings): (item: Item) => boolean {
  const { gaze, allowed, delivery, search } = settings;
  const hasFile = presenceIn(store, datasetId);
  if (!gaze)
    return (item) =>
      hasFile(item) ||
      (item.media.url !== undefined && Boolean(allowed?.remoteImages || (delivery === 'url' && !search?.tools)));
  const shown = new Map([...store.datasets.media(datasetId)].map(([name, file]) => [name, shownFile(file, gaze)]));
  // With gaze, an overlay video is enough by itself, and the plain one needs raw gaze.
  return (item) => {
    const file = shown.get(item.media.name);
    return file !== undefined && (!file.overlay || hasFile(item));
  };
}

/** For the plan. Refuses to record that subtitles were sent where there are none. */
function subtitlesOf(store: Store, dataset: Dataset, { sampling, textOnly }: Settings): RunPlan['subtitles'] {
  if (textOnly || sampling?.perSecond) return null;
  const videos = [...store.datasets.media(dataset.id).values()].filter(({ info }) => info.subtitles).length;
  const sent = Boolean(sampling?.subtitles);
  if (videos === 0 && sent && !benchmarkOf(dataset).solver.sampling.subtitles)
    throw new AppError(
      'input',
      `No video of "${dataset.name}" has subtitles. Import it again with --map subtitles=COLUMN, or leave out --subtitles.`,
    );
  return videos ? { videos, sent } : null;
}

function severalMediaWarnings({ models }: Services, model: string, items: Item[], { textOnly }: Settings): string[] {
  const several = items.filter((item) => furtherMedia(item).length > 0).length;
  return several === 0 || textOnly || models.capabilities(model).takesSeveralMedia
    ? []
    : [`"${model}" takes one video or picture, so ${count(several, 'item')} with several will fail.`];
}

/** The run that these settings would continue, had its model not moved to another port. Not one of other weights. */
function movedRun(
  { store, models }: Services,
  datasetId: number,
  name: string,
  settings: RunSettings,
  userSays?: boolean,
): Run | undefined {
  const now = settings.model;
  return store.runs
    .list(datasetId)
    .find(
      ({ id, identity, settings: { model: recorded } }) =>
        hasMoved(recorded, now) &&
        identity === identityOf(datasetId, name, { ...settings, model: asRecorded(now, recorded) }) &&
        store.calls.hasReplies(id) &&
        isSameModel(models, { name, recorded, now }, userSays) !== false,
    );
}

/** Must come before a draft that is to be started. */
export function refreshModels({ models }: Services, { model, judge, dryRun }: RunRequest): Promise<void> {
  const config = models.config.read();
  return models.refresh([model ?? config.activeModel, judge === undefined ? config.judgeModel : judge], !dryRun);
}

export function resolveRun(services: Services, request: RunRequest) {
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
  const chosen: Settings = {
    ...continuedSettings(services, dataset, model, request),
    selection: settleSelection(all, request, dataset.name),
  };
  const isPresent = availability(store, dataset.id, chosen);
  const selected = selectItems(all, chosen.selection, isPresent);
  const rejected = new Set(store.items.idsIn(dataset.id, 'rejected'));
  const accepted = selected.filter((item) => !rejected.has(item.id));
  const weighable = answerable(accepted, chosen);
  const { items, warnings } = underProtocol(weighable.items, chosen, model, models.capabilities(model));
  const inTasks = selectItems(all, { tasks: chosen.selection.tasks }, isPresent);
  const settings: RunSettings = {
    ...chosen,
    prompts: runPrompts(services, dataset, model, request, inTasks, chosen),
  };
  const identity = identityOf(dataset.id, model, settings);
  const choices: RunChoices = {
    judge: judgeSettings(
      services,
      dataset.id,
      request.judge === undefined ? config.judgeModel : request.judge,
      request.recordedPrompts,
    ),
    reader: request.reader ?? 'robust',
    concurrency: request.concurrency ?? null,
    datasetRevision: dataset.revision,
  };
  checkBudget(models, request.budget, [model, choices.judge?.name]);
  if (request.batch) checkBatchable(models, [model, choices.judge?.name]);
  const same = store.runs.withIdentity(identity);
  // A fresh run that has batches out is collected, and not bought again.
  const isCollecting = same?.fresh && store.batches.awaitedBy(same.id).length > 0;
  const userSays = request.sameModel;
  const existing =
    request.fresh && !isCollecting
      ? undefined
      : (mergedRun(services, { datasetId: dataset.id, model, settings, identityOf, same, userSays }) ??
        same ??
        movedRun(services, dataset.id, model, settings, userSays));
  choices.judge = mergedJudge(services, existing, choices.judge, userSays);
  return {
    ...{ dataset, benchmark, model, items, identity, choices },
    settings: { ...settings, model: redactSecrets(settings.model) },
    subtitles: subtitlesOf(store, dataset, settings),
    warnings: [
      ...weighable.warnings,
      ...warnings,
      ...severalMediaWarnings(services, model, items, settings),
      ...unusedTemplates(services, model, dataset),
    ],
    rejected: selected.length - accepted.length,
    fresh: request.fresh ?? false,
    missing: items.filter((item) => needsFile(item, settings) && !isPresent(item)),
    existing,
  };
}

/** The request that gives this run. What the user allowed, such as fetching, is no part of it. */
export function requestOf(dataset: string, { model, judge, reader, settings }: Run): RunRequest {
  const { selection, sampling, gaze, options, search, delivery, prompts, label, repeats, circular, step } = settings;
  const condition = conditionOf(settings);
  return {
    ...{ dataset, model, options, ...selection, ...gaze },
    ...{ repeats, circular, step, seed: settings.seed ?? selection.seed },
    judge: judge?.name ?? null,
    reader: reader === 'official' ? reader : undefined,
    frames: sampling?.frames,
    maxSide:
      sampling?.frameSide === DEFAULT_FRAME_SIDE && sampling.pictureSide !== DEFAULT_FRAME_SIDE
        ? undefined
        : sampling?.frameSide,
    fps: sampling?.fps,
    timestamps: sampling?.timestamps,
    spacing: sampling?.spacing,
    shuffle: sampling?.shuffle,
    likelihood: settings.likelihood,
    subtitles: sampling && Boolean(sampling.subtitles),
    // Results from an older log have no text for their prompts.
    recordedPrompts: Object.fromEntries(Object.entries(prompts).filter(([, { text }]) => text !== '')),
    label,
    gaze: gaze && true,
    ...(condition !== 'shuffled' && IN_CONDITION[condition]),
    multipleChoice: search?.multipleChoice,
    maxNullRetries: search?.nullRetries,
    dataFormat: delivery,
  };
}

export type ResolvedRun = ReturnType<typeof resolveRun>;
