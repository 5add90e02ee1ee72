// Runs a bundle's runs afresh, and says what differs. The models are always the user's own: a bundle gives only their names.
import type { Outputs, ParsedInput } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { askedMedia } from '../../../shared/items';
import { type RunRequest, runRequestSchema } from '../../../shared/requests';
import { type ModelIdentity, totalEstimate } from '../../../shared/runs';
import { settingDifferences } from '../../../shared/stats/compare';
import { count, some } from '../../../shared/text';
import type { Reproduction } from '../../../shared/transfer-api';
import { mapTexts } from '../../models/secrets';
import type { Run } from '../../store/runs';
import { compareRuns } from '../compare/runs';
import type { SampleResult } from '../gradebook';
import { parsedFrom } from '../logs/record';
import { planRun } from '../plan';
import { refreshModels, requestOf, resolveRun } from '../resolve';
import { recordedSettings } from '../run-views';
import { resumeRun, startRuns } from '../runner';
import { selectItems } from '../selection';
import type { Services } from '../services';
import { runFigures } from './bundle';
import { withoutFolder } from './private';
import { programVersions, runVersions } from './versions';

type Asked = ParsedInput<'reproduce.start'>;

/** The entry of that name, or the only one for the same model. A name such as `hf:OWNER/NAME` would let a bundle choose a download. */
function ownModel({ models }: Services, name: string, { type, model }: ModelIdentity, flag: string): string {
  const entries = [...models.entries()];
  const alike = entries.filter(
    ([, entry]) => !(entry instanceof AppError) && entry.model_type === type && entry.model === model,
  );
  const [found] = entries.find(([own]) => own === name) ?? (alike.length === 1 ? alike[0] : undefined) ?? [];
  if (found !== undefined) return found;
  throw new AppError(
    'config',
    `The run used "${name}" (${model}, of type ${type}), which your model config lacks. Add it there, or name one of your models with ${flag}.`,
  );
}

/** The run's own selection where it gives the same items here, and else their positions. A bundle holds only its runs' items. */
function sameItems({ store }: Services, { id, datasetId, settings: { selection } }: Run): Partial<RunRequest> {
  const ids = store.runs.itemIds(id);
  const { list } = store.datasets.items(datasetId);
  const { shard, indices, available, tasks } = selection;
  const chosen = shard || indices || available ? [] : selectItems(list, selection, () => true);
  const hasTasks = (tasks ?? []).every((task) => list.some((item) => item.task === task));
  if (hasTasks && chosen.length === ids.size && chosen.every((item) => ids.has(item.id))) return {};
  const positions = list.flatMap((item, index) => (ids.has(item.id) ? index : []));
  const cleared = Object.fromEntries(
    Object.keys(selection).flatMap((name) => (name === 'seed' ? [] : [[name, undefined]])),
  );
  return { ...cleared, indices: positions.length < list.length ? positions : undefined };
}

function requestFor(
  services: Services,
  original: Run,
  chosen: Asked['runs'][number],
  { runs: _, ...allowed }: Asked,
): RunRequest {
  const { judge, settings } = original;
  if (original.imported)
    throw new AppError(
      'input',
      `"${original.name}" holds results that were not made by a call, so it cannot be run again.`,
    );
  const request = requestOf(services.store.datasets.byId(original.datasetId).name, original);
  const asked = {
    ...{ ...request, ...sameItems(services, original), ...allowed, fresh: true },
    model: chosen.model ?? ownModel(services, original.model, settings.model, '--model'),
    judge:
      chosen.judge === undefined ? judge && ownModel(services, judge.name, judge.model, '--judge-model') : chosen.judge,
    recordedPrompts: { ...judge?.prompts, ...request.recordedPrompts },
  };
  return parsedFrom(`The settings of "${original.name}"`, runRequestSchema, asked, 'It cannot be run again.');
}

/** Each has `earlier` if the same reproduction was begun and has not ended. */
function reproductions(services: Services, input: Asked) {
  const { runs } = services.store;
  const all = input.runs.map((chosen) => {
    const original = runs.get(chosen.run);
    const request = requestFor(services, original, chosen, input);
    const earlier = runs
      .list(original.datasetId)
      .find(
        ({ settings, model, judge }) =>
          settings.origin?.reproduces?.run === original.id &&
          model === request.model &&
          (judge?.name ?? null) === request.judge,
      );
    return {
      original,
      request,
      earlier,
      versions: chosen.versions ?? original.settings.origin?.bundle?.versions ?? {},
    };
  });
  const isBegun = all.every(({ earlier }) => earlier) && all.some(({ earlier }) => earlier?.status !== 'done');
  return isBegun ? all : all.map((one) => ({ ...one, earlier: undefined }));
}

const SELECTION = /^(?:dataset\..*|tasks|sample|seed|available|start|limit|indices|shard)$/;

/** But for how the items were chosen, as they are the same items. */
function otherSettings(services: Services, original: Run, now: Run): Reproduction['settings'] {
  const [before, after] = [original, now].map((run) => mapTexts(recordedSettings(services, run), withoutFolder)) as [
    object,
    object,
  ];
  return settingDifferences(before, after).flatMap(({ setting, a, b }) =>
    SELECTION.test(setting) ? [] : { name: setting, original: a, now: b },
  );
}

export async function planReproduction(services: Services, input: Asked): Promise<Outputs['reproduce.plan']> {
  const plans = [];
  for (const { original, request, earlier } of reproductions(services, input)) {
    await refreshModels(services, { ...request, dryRun: true });
    const resolved = { ...resolveRun(services, request), existing: earlier };
    const { estimate, warnings, missing, missingNames, remoteHosts } = await planRun(services, resolved);
    const fix = remoteHosts.length
      ? `To fetch pictures from ${some(remoteHosts, 3)}, give --allow-remote-images.`
      : `Relink the dataset "${resolved.dataset.name}" (--videos DIR), or ${resolved.benchmark.download ? `download ${resolved.benchmark.title}` : 'import its own files'}.`;
    if (missing && original.settings.gaze)
      throw new AppError(
        'input',
        `"${original.name}" needs videos with their gaze, and a bundle holds neither. Import the dataset's own files first.`,
      );
    if (missing)
      throw new AppError(
        'input',
        `"${original.name}" needs ${count(missingNames.length, 'file that is', 'files that are')} not here (${some(missingNames, 3)}). ${fix}`,
      );
    const differing = otherSettings(services, original, {
      ...original,
      ...resolved.choices,
      model: resolved.model,
      settings: resolved.settings,
    });
    const notes = [
      earlier && `This goes on with "${earlier.name}".`,
      differing.length > 0 && `"${original.name}" will be run with another ${some(differing.map(({ name }) => name))}.`,
    ];
    const hasVideo = resolved.items.flatMap(askedMedia).some(({ kind }) => kind === 'video');
    plans.push({ estimate, hasVideo, warnings: [...notes.filter((note) => typeof note === 'string'), ...warnings] });
  }
  return {
    estimate: totalEstimate(plans.map(({ estimate }) => estimate)),
    warnings: [...new Set(plans.flatMap(({ warnings }) => warnings))],
    hasVideo: plans.some(({ hasVideo }) => hasVideo),
  };
}

export async function startReproduction(services: Services, input: Asked): Promise<number[]> {
  const { runs } = services.store;
  await planReproduction(services, input);
  const all = reproductions(services, input);
  const begun = all.flatMap(({ earlier }) => earlier ?? []);
  const { budget = null, download } = input;
  for (const { id } of begun.filter(({ status }) => status !== 'done'))
    await resumeRun(services, id, 'unfinished', { budget, download });
  if (begun.length) return begun.map(({ id }) => id);
  const program = await programVersions();
  const ids = await startRuns(
    services,
    all.map(({ request }) => request),
  );
  for (const [index, { original, versions }] of all.entries()) {
    const run = runs.get(ids[index] as number);
    const reproduces = {
      run: original.id,
      versions: { original: versions, now: { ...program, ...runVersions(services, run) } },
    };
    runs.setSettings(run.id, { ...run.settings, origin: { reproduces } }, run.identity);
  }
  return ids;
}

export function reproductionOf(services: Services, run: Run): Reproduction {
  const { store, gradebook } = services;
  const link = run.settings.origin?.reproduces;
  if (!link) throw new AppError('input', `"${run.name}" is no reproduction. "framejudge reproduce FILE" makes one.`);
  const [original] = store.runs.withIds([link.run]);
  if (!original) throw new AppError('not-found', `The run that "${run.name}" repeats has been removed.`);
  const [before, after] = [gradebook.of(original), gradebook.of(run)];
  const answerIn = (row?: SampleResult) => (row ? { outcome: row.score.outcome, read: row.score.read } : null);
  const pairs = before.items.map(({ id }) => ({ id, a: before.byId.get(id), b: after.byId.get(id) }));
  const items = pairs
    .map(({ id, a, b }) => ({ id, original: answerIn(a), now: answerIn(b) }))
    .filter(({ original: a, now: b }) => a?.outcome !== b?.outcome || a?.read !== b?.read);
  const calls = pairs.flatMap(({ a, b }) => (a?.call && b?.call ? { item: a.item, a: a.call, b: b.call } : []));
  const textOf = ({ id }: { id: number }) => store.calls.byId(id)?.reply?.text;
  const [was, is] = [runFigures(gradebook, original), runFigures(gradebook, run)];
  const figures = Object.keys({ ...was, ...is }).map((name) => ({
    name,
    original: was[name] ?? null,
    now: is[name] ?? null,
  }));
  return {
    original: { id: original.id, name: original.name },
    run: { id: run.id, name: run.name },
    dataset: store.datasets.byId(run.datasetId).name,
    reproduced: items.length === 0 && figures.every((figure) => figure.original === figure.now),
    ...{ figures, items, total: pairs.length },
    overall: compareRuns(services, { a: original.id, b: run.id }).overall,
    reworded: calls.filter(({ a, b }) => textOf(a) !== textOf(b)).length,
    settings: otherSettings(services, original, run),
    versions: settingDifferences(link.versions.original, link.versions.now).map(({ setting, a, b }) => ({
      name: setting,
      original: a,
      now: b,
    })),
    media: [
      ...new Set(
        calls.flatMap(({ item, a, b }) => (a.fingerprint && a.fingerprint !== b.fingerprint ? item.media.name : [])),
      ),
    ],
  };
}
