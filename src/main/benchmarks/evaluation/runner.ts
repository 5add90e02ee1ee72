// Starts and resumes evaluations.

import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { RunRequest } from '../../../shared/requests';
import { conditionOf, type JudgeSettings, type RunSettings } from '../../../shared/runs';
import { ffmpegPath } from '../../media/ffmpeg';
import { onRecord } from '../../models/secrets';
import { checkBudget, withinBudget } from '../../runs/budget';
import { takesChangedModel } from '../../runs/same-model';
import type { Run, RunChoices } from '../../store/runs';
import type { Services } from '../services';
import { draftRun, identityOf, judgeSettings } from './draft';
import { type Cast, evaluationJobs } from './jobs';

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
    const jobs = withinBudget(evaluationJobs(services, current, items, cast), store.calls, current);
    return { jobs, concurrency, retry: scope !== 'unfinished' };
  });
}

/** Starts a run, or continues the one with the same settings and tries its failures again. */
export async function startRun(services: Services, request: RunRequest): Promise<number> {
  const { store } = services;
  const { dataset, model, items, settings, identity, choices } = draftRun(services, request);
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
        name: runName(dataset.name, model, settings),
        datasetId: dataset.id,
        identity,
        model,
        settings,
        fresh,
        imported: false,
      }),
  );
  launch(services, run, choices, cast, 'everything', () => {
    store.runs.setSettings(run.id, { ...run.settings, allowed: settings.allowed }, identity);
    store.runs.addItems(
      run.id,
      items.map((item) => item.id),
    );
  });
  return run.id;
}

/** `judge` and `budget` change the run's; left out, it keeps what it has. */
export async function resumeRun(
  services: Services,
  ref: number | string,
  scope: Exclude<Scope, 'everything'>,
  judge?: string | null,
  budget?: number | null,
): Promise<number> {
  const { store, models, gradebook } = services;
  const run = store.runs.get(ref);
  if (run.settings.making)
    throw new AppError('input', `"${run.name}" makes questions. Continue it on the dataset's Make tab.`);
  const allowed =
    budget === undefined ? run.settings.allowed : { ...run.settings.allowed, budget: budget ?? undefined };
  const settings = { ...run.settings, allowed, model: run.imported ? run.settings.model : models.identity(run.model) };
  takesChangedModel(store.calls, run, settings.model, 'start a new run');
  const kept =
    run.judge && judge === undefined ? { ...run.judge, model: onRecord(models.identity(run.judge.name)) } : null;
  const choices: RunChoices = {
    ...run,
    judge: kept ?? judgeSettings(services, gradebook.benchmark(run), judge ?? null),
    datasetRevision: store.datasets.byId(run.datasetId).revision,
  };
  checkBudget(models, allowed?.budget, [run.imported ? undefined : run.model, choices.judge?.name]);
  const cast = await openCast(services, run.imported ? null : run.model, choices.judge, gradebook.of(run).items);
  launch(services, run, choices, cast, scope, () => {
    store.runs.setSettings(
      run.id,
      { ...settings, model: onRecord(settings.model) },
      run.imported ? run.identity : identityOf(run.datasetId, run.model, settings),
    );
  });
  return run.id;
}
