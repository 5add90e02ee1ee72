// One item, asked again with some of its run's settings changed.
import type { Input } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { RunRequest } from '../../../shared/requests';
import { DEFAULT_SCOPE, type Templates } from '../../../shared/templates';
import type { TrialChanges, TrialRecord } from '../../../shared/trials';
import type { Workload } from '../../engine/workload';
import { hashOf } from '../../formats/hash';
import type { Run } from '../../store/runs';
import { estimateRun } from '../estimate';
import { evaluationJobs } from '../jobs';
import { refreshModels, requestOf, resolveRun } from '../resolve';
import { awaitingMedia, planDownload } from '../run-downloads';
import { openModels } from '../runner';
import type { Services } from '../services';
import { isTemplate, promptKindOf } from '../solvers/question';

export function itemOf({ store }: Services, run: Run, id: string, window?: TrialRecord['window']): Item {
  const item = store.datasets.items(run.datasetId).byId.get(id);
  if (!item) throw new AppError('not-found', `The dataset of "${run.name}" has no item "${id}".`);
  return window ? { ...item, media: { ...item.media, ...window } } : item;
}

function windowOf({ id, media }: Item, { start = media.start, end = media.end }: TrialChanges): TrialRecord['window'] {
  if ((start ?? 0) === (media.start ?? 0) && end === media.end) return undefined;
  if (media.kind !== 'video')
    throw new AppError('input', `${id} is about a picture, which has no window. Leave out the times.`);
  if (end !== undefined && end <= (start ?? 0))
    throw new AppError('input', `The window would end at ${end} s, which is not after its start at ${start ?? 0} s.`);
  return { start, end };
}

/** The run's system prompt and templates. Those that were its model's do not go to another model, which has its own. */
function promptsOf(
  { models }: Services,
  run: Run,
  model: string | undefined,
): { system?: string; template?: Templates | null } {
  const own = !run.imported && model === run.model ? models.prompts(model) : undefined;
  const kept = Object.entries(run.settings.prompts).filter(([, { source, text }]) => text && (own || source === 'run'));
  const templates = kept.flatMap(([name, { text }]) =>
    isTemplate(name) ? [[name.replace(/^template:?/, '') || DEFAULT_SCOPE, text]] : [],
  );
  return {
    system: kept.find(([name]) => name === 'system')?.[1].text ?? (own?.system ? '' : undefined),
    template: templates.length
      ? Object.fromEntries(templates)
      : Object.keys(own?.templates ?? {}).length
        ? null
        : undefined,
  };
}

/** Adds `text` for the questions that are like this one: those of its task, or of its kind if the task has several. */
function withTemplate(items: Item[], item: Item, templates: Templates, text: string): Templates {
  const kind = promptKindOf(item);
  const isUniform = items.every((other) => other.task !== item.task || promptKindOf(other) === kind);
  const { [item.task]: _, ...others } = templates;
  return { ...others, [isUniform ? item.task : kind]: text };
}

/** The run's model and judge where the config still has them, and else its defaults. */
export function modelsOf({ models }: Services, run: Run): Pick<RunRequest, 'model' | 'judge'> {
  const { activeModel, judgeModel } = models.config.read();
  const known = (name?: string) => (name !== undefined && models.has(name) ? name : undefined);
  return {
    model: known(run.model) ?? activeModel ?? undefined,
    judge: run.judge || run.imported ? (known(run.judge?.name) ?? judgeModel) : null,
  };
}

/** The request for the whole run, with `changes`. */
function changedRequest(services: Services, run: Run, item: Item, changes: TrialChanges): RunRequest {
  const { datasets } = services.store;
  const { recordedPrompts, label, step, repeats, circular, ...request } = requestOf(
    datasets.byId(run.datasetId).name,
    run,
  );
  const usual = modelsOf(services, run);
  const { model = usual.model, judge = usual.judge, frames = request.frames, maxSide = request.maxSide } = changes;
  const { system, template } = promptsOf(services, run, model);
  return {
    ...{ ...request, model, judge, frames, maxSide },
    ...(model === run.model && step !== undefined && { step, label }),
    dataFormat: model === run.model ? request.dataFormat : undefined,
    allowRemoteImages: run.settings.allowed?.remoteImages,
    system: changes.system ?? system,
    template: changes.template
      ? withTemplate(datasets.items(run.datasetId).list, item, template ?? {}, changes.template)
      : template,
  };
}

export function resolveTrial(services: Services, { run: ref, item: id, ...changes }: Input<'trials.plan'>) {
  const run = services.store.runs.get(ref);
  const own = itemOf(services, run, id);
  if (run.settings.textOnly && (changes.frames ?? changes.maxSide ?? changes.start ?? changes.end) !== undefined)
    throw new AppError(
      'input',
      `"${run.name}" sends text only, so frames, their size and a window change nothing. Leave them out.`,
    );
  const record: TrialRecord = {
    item: id,
    window: windowOf(own, changes),
    request: changedRequest(services, run, own, changes),
  };
  const position = services.store.datasets
    .items(run.datasetId)
    .list.filter(({ task }) => task === own.task)
    .indexOf(own);
  const alone = {
    tasks: [own.task],
    indices: [position],
    sample: undefined,
    seed: run.settings.seed,
    available: undefined,
  };
  // As if fresh, so that it continues no run.
  const resolved = resolveRun(services, { ...record.request, ...alone, fresh: true });
  return { ...resolved, fresh: changes.fresh ?? false, record, item: itemOf(services, run, id, record.window) };
}

export async function trial(
  services: Services,
  { download, ...input }: Input<'trials.start'>,
  dryRun = false,
): Promise<Workload> {
  await refreshModels(services, { ...resolveTrial(services, input).record.request, dryRun });
  const resolved = resolveTrial(services, input);
  const { dataset, model, item, record, choices, settings } = resolved;
  const wanted = {
    ...{ kind: 'trial' as const, name: `${dataset.name}-trial-${model}`, datasetId: dataset.id, model, ...choices },
    identity: hashOf(['trial', resolved.identity, item.id, record.window, choices.judge]),
    ...{ settings: { ...settings, selection: {}, trial: record }, fresh: input.fresh ?? false, imported: false },
  };
  const fetching = await planDownload(services, dataset.id, [{ settings, items: [item], existing: undefined }]);
  if (resolved.missing.length && !fetching)
    throw new AppError(
      'media',
      `The media or the gaze of ${item.id} (${item.media.name}) are missing. Relink them from the dataset's page.`,
    ).coded('media-missing');
  return {
    pending: [item],
    async estimate() {
      const { estimate, warnings } = await estimateRun(services, resolved, [item]);
      return { estimate, warnings: [...resolved.warnings, ...warnings] };
    },
    async open() {
      const models = await openModels(services, model, choices.judge, [item]);
      if (fetching) services.downloads.agreeTo(dataset.id, fetching, { download });
      const jobs = (stored: Run) => {
        const all = evaluationJobs(services, stored, [item], models);
        return fetching ? awaitingMedia(services, stored, [item], all, fetching) : all;
      };
      return { run: wanted, models: [models.model, models.judge], retry: true, jobs };
    },
  };
}
