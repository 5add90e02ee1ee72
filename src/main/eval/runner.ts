// Starts and resumes evaluations.

import type { Input } from '../../shared/api';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import { conditionOf, type JudgeSettings, type ModelIdentity, type RunSettings } from '../../shared/runs';
import { checkBudget } from '../engine/budget';
import { asRecorded, continuedIdentity, takesChangedModel } from '../engine/same-model';
import { ffmpegPath } from '../media/ffmpeg';
import type { Model } from '../models/model';
import { redactSecrets } from '../models/secrets';
import type { Run, RunChoices } from '../store/runs';
import { changedMedia } from './changed-media';
import { evaluationJobs, type RunModels } from './jobs';
import { identityOf, judgeSettings, refreshModels, resolveRun } from './resolve';
import type { Services } from './services';

function runName(dataset: string, model: string, settings: RunSettings): string {
  const condition = conditionOf(settings);
  return [
    dataset,
    model,
    settings.gaze && 'gaze',
    condition !== 'standard' && condition,
    settings.sampling?.frames === 1 && '1-frame',
  ]
    .filter(Boolean)
    .join('-');
}

/** Opens the models first, so that a missing key or ffmpeg is an error before a run exists. */
async function openModels(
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

function launch(
  services: Services,
  run: Run,
  choices: RunChoices,
  runModels: RunModels,
  scope: Scope,
  record: () => void,
): void {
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
    const concurrency = choices.concurrency ?? (runModels.model ?? runModels.judge)?.concurrency ?? 1;
    const jobs = evaluationJobs(services, current, items, {
      model: underIdentity(runModels.model, current.settings.model),
      judge: underIdentity(runModels.judge, current.judge?.model),
    });
    return { jobs, concurrency, retry: scope !== 'unfinished' };
  });
}

/** Starts a run, or continues the one with the same settings and tries its failures again. */
export async function startRun(services: Services, request: RunRequest): Promise<number> {
  const { store, models } = services;
  await refreshModels(services, request);
  const { dataset, model, items, settings, identity, existing, ...resolved } = resolveRun(services, request);
  if (items.length === 0) {
    const fix = request.available
      ? 'None of its media were found: relink them, or import again with --videos DIR.'
      : 'Check the tasks, the start and the limit.';
    throw new AppError('input', `No item of "${dataset.name}" is selected. ${fix}`);
  }
  const choices = { ...resolved.choices };
  if (existing) {
    // Asks, if the run's model has moved and nothing tells whether it is the same.
    continuedIdentity(
      models,
      existing,
      { name: model, recorded: existing.settings.model, now: models.identity(model) },
      request.sameModel,
    );
    choices.judge = continuedJudge(services, existing, choices.judge, request.sameModel);
  }
  const runModels = await openModels(services, model, choices.judge, items);
  const fresh = request.fresh ?? false;
  const run = store.db.write(
    () =>
      existing ??
      (fresh ? undefined : store.runs.withIdentity(identity)) ??
      store.runs.create({
        ...choices,
        name: runName(dataset.name, model, settings),
        datasetId: dataset.id,
        identity,
        model,
        settings,
        fresh,
        imported: false,
      }),
  );
  launch(services, run, choices, runModels, 'everything', () => {
    store.runs.setSettings(run.id, { ...run.settings, allowed: settings.allowed }, run.identity);
    store.runs.addItems(
      run.id,
      items.map((item) => item.id),
    );
  });
  return run.id;
}

/** Saved replies can be judged whatever has become of the model that gave them. */
async function needsModel(services: Services, run: Run, scope: Scope, namesJudge: boolean): Promise<boolean> {
  if (run.imported) return false;
  const { items, rows } = services.gradebook.of(run);
  if (rows.length < items.length || (scope !== 'unfinished' && rows.some((row) => row.lacksAnswer))) return true;
  if (namesJudge) return false;
  const hasVerdictsDue = rows.some((row) => row.awaitsJudge || (scope !== 'unfinished' && row.retryable));
  return !hasVerdictsDue || (await changedMedia(services, run)).length > 0;
}

/** `judge` changes the run's, and `budget` its whole group's. Left out, it keeps what it has. */
export async function resumeRun(
  services: Services,
  ref: number | string,
  asked: Exclude<Scope, 'everything'>,
  { judge, budget, sameModel }: Omit<Input<'runs.resume'>, 'run'> = {},
): Promise<number> {
  const { store, models, gradebook } = services;
  const run = store.runs.get(ref);
  if (run.settings.making)
    throw new AppError('input', `"${run.name}" makes questions. Continue it on the dataset's Make tab.`);
  // The calls that stopped it were the server's fault, not their items'.
  const scope = asked === 'unfinished' && run.errorCode === 'calls-failing' ? 'everything' : asked;
  const tested = (await needsModel(services, run, scope, judge !== undefined)) ? run.model : null;
  const allowed =
    budget === undefined ? run.settings.allowed : { ...run.settings.allowed, budget: budget ?? undefined };
  await models.refresh([tested, judge === undefined ? run.judge?.name : judge]);
  const recorded = run.settings.model;
  const now = tested === null ? recorded : models.identity(tested);
  const model = store.calls.hasReplies(run.id)
    ? continuedIdentity(models, run, { name: run.model, recorded, now }, sameModel)
    : now;
  const settings = { ...run.settings, allowed, model };
  takesChangedModel(store.calls, run, settings.model, 'start a new run');
  const kept =
    run.judge && judge === undefined ? { ...run.judge, model: redactSecrets(models.identity(run.judge.name)) } : null;
  const choices: RunChoices = {
    ...run,
    judge: continuedJudge(services, run, kept ?? judgeSettings(services, run.datasetId, judge ?? null), sameModel),
    datasetRevision: store.datasets.byId(run.datasetId).revision,
  };
  checkBudget(models, allowed?.budget, [tested ?? undefined, choices.judge?.name]);
  const runModels = await openModels(services, tested, choices.judge, gradebook.of(run).items);
  launch(services, run, choices, runModels, scope, () => {
    store.runs.setSettings(
      run.id,
      { ...settings, model: redactSecrets(settings.model) },
      tested === null ? run.identity : identityOf(run.datasetId, run.model, settings),
    );
    for (const other of budget === undefined ? [] : store.runs.groupOf(run)) {
      const own = { ...other.settings, allowed: { ...other.settings.allowed, budget: allowed?.budget } };
      store.runs.setSettings(other.id, own, other.identity);
    }
  });
  return run.id;
}
