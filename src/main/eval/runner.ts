// An evaluation as a workload, and how one is resumed.

import type { Input } from '../../shared/api';
import { downloadText } from '../../shared/downloads';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import { type JudgeSettings, type ModelIdentity, runName } from '../../shared/runs';
import { askToDownload } from '../datasets/download/downloads';
import { checkBatchable } from '../engine/batch/choice';
import { asRecorded, continuedIdentity, takesChangedModel } from '../engine/same-model';
import { type Launch, launch, startAll, type Workload } from '../engine/workload';
import { hashOf } from '../formats/hash';
import { ffmpegPath } from '../media/ffmpeg';
import type { Model } from '../models/model';
import { redactSecrets } from '../models/secrets';
import type { Run } from '../store/runs';
import { changedMedia } from './changed-media';
import { evaluationJobs, type RunModels } from './jobs';
import { planRun } from './plan';
import { identityOf, judgeSettings, type ResolvedRun, refreshModels, resolveRun } from './resolve';
import { awaitingMedia, planDownload } from './run-downloads';
import type { Services } from './services';

/** Opens the models first, so that a missing key or ffmpeg is an error before a run exists. */
export async function openModels(
  { models }: Services,
  model: string | null,
  judge: JudgeSettings | null,
  items: Item[],
): Promise<RunModels> {
  if (model !== null && items.some((item) => item.media.kind === 'video')) ffmpegPath();
  return {
    model: model === null ? null : await models.open(model, false),
    judge: judge && (await models.open(judge.name, false)),
  };
}

/** A model that has only moved is called at its new address, under the identity that the run has. */
const underIdentity = (model: Model | null, recorded?: ModelIdentity): Model | null =>
  model && recorded ? { ...model, identity: asRecorded(model.identity, recorded) } : model;

/** `judge` as the run is to record it. A judge that has only moved keeps its verdicts. */
function continuedJudge(
  { models }: Services,
  run: Run,
  judge: JudgeSettings | null,
  userSays?: boolean,
): JudgeSettings | null {
  if (!judge || run.judge?.name !== judge.name) return judge;
  const move = { name: judge.name, recorded: run.judge.model, now: models.identity(judge.name) };
  return { ...judge, model: redactSecrets(continuedIdentity(models, run, move, userSays)) };
}

type Scope = 'everything' | 'unfinished' | 'failures';

/** Throws if some of `items` lack media that can be downloaded, and the user has not agreed to that. */
async function launchOf(
  services: Services,
  run: Launch['run'],
  { model, judge }: RunModels,
  { scope, items: chosen, download }: { scope: Scope; items: Item[]; download?: boolean },
): Promise<Launch> {
  const existing = run.id === undefined ? undefined : services.store.runs.get(run.id);
  const plan = await planDownload(services, run.datasetId, [{ settings: run.settings, items: chosen, existing }]);
  if (plan) services.downloads.agreeTo(run.datasetId, plan, { download });
  const jobs = (stored: Run) => {
    const { rows, items } = services.gradebook.of(stored);
    const due = scope === 'failures' ? rows.filter((row) => row.retryable).map((row) => row.item) : items;
    const all = evaluationJobs(services, stored, due, {
      model: underIdentity(model, stored.settings.model),
      judge: underIdentity(judge, stored.judge?.model),
    });
    return plan ? awaitingMedia(services, stored, due, all, plan) : all;
  };
  const staysPartial = scope === 'failures' && existing?.status === 'partial';
  return { run, models: [model, judge], retry: scope !== 'unfinished', staysPartial, jobs };
}

/** A new run, or the one with the same settings, which goes on and tries its failures again. */
async function openRun(services: Services, request: RunRequest): Promise<Launch> {
  const { models } = services;
  await refreshModels(services, request);
  const { dataset, model, items, settings, identity, existing, choices } = resolveRun(services, request);
  if (items.length === 0) {
    const fix = request.available
      ? 'None of its media were found: relink them, or import again with --videos DIR.'
      : 'Check the tasks, the start and the limit.';
    throw new AppError('input', `No item of "${dataset.name}" is selected. ${fix}`);
  }
  if (existing) {
    // Asks, if the run's model has moved and nothing tells whether it is the same.
    const move = { name: model, recorded: existing.settings.model, now: models.identity(model) };
    continuedIdentity(models, existing, move, request.sameModel);
    choices.judge = continuedJudge(services, existing, choices.judge, request.sameModel);
  }
  const run = existing ?? {
    ...{ kind: 'evaluation' as const, name: runName(dataset.name, model, settings), datasetId: dataset.id },
    ...{ identity, model, settings, fresh: request.fresh ?? false, imported: false },
  };
  const { label } = request.label === undefined ? run.settings : settings;
  const wanted = { ...run, ...choices, settings: { ...run.settings, allowed: settings.allowed, label } };
  const runModels = await openModels(services, model, choices.judge, items);
  return launchOf(services, wanted, runModels, { scope: 'everything', items, download: request.download });
}

/** Refuses a faulty request at once. Its model's identity is looked up afresh only when it is opened. */
export function evaluation(services: Services, request: RunRequest) {
  const resolved = resolveRun(services, request);
  const estimate = () => planRun(services, resolved);
  const workload: Workload<Awaited<ReturnType<typeof estimate>>> = {
    pending: resolved.items,
    estimate,
    open: () => openRun(services, request),
  };
  return { ...workload, resolved };
}

/** What these runs have to fetch, by dataset. `text` is null where that is nothing. */
export async function downloadsFor(services: Services, planned: ResolvedRun[]) {
  const downloads = [];
  for (const [datasetId, runs] of Map.groupBy(planned, ({ dataset }) => dataset.id)) {
    const plan = await planDownload(services, datasetId, runs);
    const text = plan?.files ? `${runs[0]?.dataset.name}: ${downloadText(plan)}` : null;
    if (plan) downloads.push({ datasetId, plan, text });
  }
  return downloads;
}

/** Runs that start together are asked about all of their downloads at once, before any of them exists. */
export async function agreeToDownloads(services: Services, planned: ResolvedRun[], download?: boolean): Promise<void> {
  const downloads = await downloadsFor(services, planned);
  const texts = downloads.flatMap(({ text }) => text ?? []);
  if (!download && texts.length > 1) throw askToDownload(`Media of ${texts.join(' ')}`);
  for (const { datasetId, plan } of downloads) services.downloads.agreeTo(datasetId, plan, { download });
}

export async function startRuns(services: Services, requests: RunRequest[]): Promise<number[]> {
  const workloads = requests.map((request) => evaluation(services, request));
  const planned = workloads.length > 1 ? workloads.map(({ resolved }) => resolved) : [];
  await agreeToDownloads(
    services,
    planned,
    requests.every(({ download }) => download),
  );
  return startAll(services, workloads);
}

/** Saved replies can be judged whatever has become of the model that gave them. */
async function needsModel(services: Services, run: Run, scope: Scope, namesJudge: boolean): Promise<boolean> {
  if (run.imported || run.settings.origin?.bundle) return false;
  if (services.store.batchRequests.jobsOut(run.id, run.model).size > 0) return true;
  const { items, rows } = services.gradebook.of(run);
  if (rows.length < items.length || (scope !== 'unfinished' && rows.some((row) => row.lacksAnswer))) return true;
  if (namesJudge) return false;
  const hasVerdictsDue = rows.some((row) => row.awaitsJudge || (scope !== 'unfinished' && row.retryable));
  return !hasVerdictsDue || (await changedMedia(services, run)).length > 0;
}

/** A bundle's run is someone else's record. It can be judged, but only by a model that the user has set up or named. */
function checkOnlyJudging({ gradebook, models }: Services, run: Run): void {
  const isDue = run.status === 'waiting' || gradebook.of(run).rows.some((row) => row.awaitsJudge);
  if (!(isDue && run.judge && models.entries().has(run.judge.name)))
    throw new AppError(
      'input',
      `"${run.name}" came from a bundle, so it is not continued here. Reproduce it, or name a judge for its replies.`,
    );
}

/** `judge` changes the run's, and `budget` its whole group's. Left out, it keeps what it has. */
export async function resumeRun(
  services: Services,
  ref: number | string,
  asked: Exclude<Scope, 'everything'> | 'automatic',
  { judge, budget, batch, sameModel, download }: Omit<Input<'runs.resume'>, 'run'> = {},
): Promise<number> {
  const { store, models, gradebook } = services;
  const run = store.runs.get(ref);
  if (run.settings.origin?.bundle && judge === undefined) checkOnlyJudging(services, run);
  // The calls that stopped it were the server's fault, not their items'.
  const isFailing = asked === 'unfinished' && run.errorCode === 'calls-failing';
  // A batch may hold the retry of any item, so each is looked at.
  const scope = isFailing || asked === 'automatic' ? 'everything' : asked;
  // Going on by itself, a run needs its model only for answers that are missing.
  const namesJudge = judge !== undefined || asked === 'automatic';
  const tested = (await needsModel(services, run, scope, namesJudge)) ? run.model : null;
  const allowed = {
    ...run.settings.allowed,
    ...(budget !== undefined && { budget: budget ?? undefined }),
    ...(batch !== undefined && { batch: batch || undefined }),
  };
  models.assertSetUp([tested, judge === undefined ? run.judge?.name : judge]);
  await models.refresh([tested, judge === undefined ? run.judge?.name : judge]);
  const recorded = run.settings.model;
  const now = tested === null ? recorded : models.identity(tested);
  const model = store.calls.hasReplies(run.id)
    ? continuedIdentity(models, run, { name: run.model, recorded, now }, sameModel)
    : now;
  const settings = { ...run.settings, allowed, model };
  takesChangedModel(store, run, settings.model, 'start a new run');
  const kept =
    run.judge && judge === undefined ? { ...run.judge, model: redactSecrets(models.identity(run.judge.name)) } : null;
  const wanted = {
    ...run,
    judge: continuedJudge(services, run, kept ?? judgeSettings(services, run.datasetId, judge ?? null), sameModel),
    datasetRevision: store.datasets.byId(run.datasetId).revision,
    settings: { ...settings, model: redactSecrets(settings.model) },
    identity:
      tested === null || run.settings.origin?.merge ? run.identity : identityOf(run.datasetId, run.model, settings),
  };
  const { items, rows } = gradebook.of(run);
  const runModels = await openModels(services, tested, wanted.judge, items);
  const due = scope === 'failures' ? rows.filter((row) => row.retryable).map((row) => row.item) : items;
  if (batch) checkBatchable(models, [run.imported ? null : run.model, wanted.judge?.name]);
  if (asked === 'automatic' && hashOf(wanted.judge) !== hashOf(run.judge))
    throw new AppError(
      'config',
      `The settings of the judge "${run.judge?.name}" have changed since this run began to wait. Change them back, or resume the run to have every reply judged anew.`,
    );
  return launch(services, {
    ...(await launchOf(services, wanted, runModels, {
      scope,
      items: due,
      download: download ?? asked === 'automatic',
    })),
    budgetFor: budget === undefined ? undefined : 'group',
    isAutomatic: asked === 'automatic',
  });
}
