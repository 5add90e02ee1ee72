// A run, as the screens and the command line see it.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Input, ScoreReport } from '../../shared/api';
import type { Page } from '../../shared/datasets';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { askedOf, isWithheld } from '../../shared/items';
import type { ReaderName } from '../../shared/outcomes';
import {
  conditionOf,
  notCalledText,
  type PromptFile,
  type ResultDetail,
  type ResultRow,
  type RunDetail,
  type RunSummary,
  sampleText,
} from '../../shared/runs';
import { isAboutGaze, settingDifferences } from '../../shared/stats/compare';
import { SEARCH_FILTERS } from '../../shared/stats/search';
import { shortTarget } from '../../shared/targets';
import { clip, count } from '../../shared/text';
import { itemFilter } from '../datasets/filter';
import { mediaIdsOf } from '../datasets/media-ids';
import { isWritten } from '../engine/prompts';
import type { Run } from '../store/runs';
import { changedMedia, changeWarnings } from './changed-media';
import { whereFilter } from './diagnosis/where';
import { HAS_LABEL } from './labels/labels';
import { shownLabel } from './labels/standing';
import { traitsOf } from './options';
import { settingsText, variantsOf } from './run-labels';
import { runTotals, totalsBy } from './run-totals';
import { clustersOf, scoreReport } from './score-report';
import type { Services } from './services';
import { exportsFor } from './submission';

export function runSummary(
  services: Services,
  run: Run,
  variants = variantsOf(services.store, services.store.runs.list()),
  totals = runTotals(services, run),
): RunSummary {
  const { store, engine } = services;
  const dataset = store.datasets.byId(run.datasetId);
  const status = engine.status(run);
  const left = totals.total - totals.done;
  const { id, name, model, reader, imported, error, errorCode, createdAt } = run;
  return {
    ...{ id, name, model, reader, imported, error, errorCode, createdAt, status },
    label: run.settings.label ?? null,
    origin: run.settings.origin ?? {},
    step: run.settings.step ?? null,
    variant: variants.get(id) ?? '',
    sample: sampleText(run.settings.selection) ?? null,
    dataset: dataset.name,
    benchmark: dataset.benchmark,
    judge: run.judge?.name ?? null,
    person: run.settings.model.type === 'person',
    gaze: run.settings.gaze !== undefined,
    condition: conditionOf(run.settings),
    budget: run.settings.allowed?.budget ?? null,
    ...totals,
    secondsLeft: left > 0 ? engine.secondsLeft(run.id, left) : null,
    spent: store.calls.spent(run.id),
    waiting: services.batches.waiting(run.id),
  };
}

/** Short enough for a list that nobody waits for, and long enough to grade some thousands of replies. */
const PARTIAL_LIST_MS = 250;

export async function runList(services: Services, { dataset, partial }: Input<'runs.list'>): Promise<RunSummary[]> {
  const { runs, datasets } = services.store;
  const deadline = partial ? performance.now() + PARTIAL_LIST_MS : undefined;
  const variants = variantsOf(services.store, runs.list());
  const listed = runs.list(dataset === undefined ? undefined : datasets.named(dataset).id);
  const summaries = new Map<Run, RunSummary>();
  // Those that are going come first, so that their progress never gives way to the grading of old ones.
  for (const run of listed.toSorted((a, b) => Number(b.status === 'running') - Number(a.status === 'running'))) {
    const totals = await totalsBy(services, run, deadline);
    await nextTurn();
    // It may have been removed, or have ended, meanwhile.
    for (const now of runs.withIds([run.id])) summaries.set(run, runSummary(services, now, variants, totals));
  }
  return listed.flatMap((run) => summaries.get(run) ?? []);
}

export function recordedSettings(
  { store }: Pick<Services, 'store'>,
  { settings, judge, model, reader, datasetId, datasetRevision }: Run,
): Record<string, unknown> {
  const named = (prompts: Record<string, PromptFile>) =>
    Object.fromEntries(
      Object.entries(prompts).flatMap(([name, prompt]) =>
        isWritten(prompt) ? [] : [[name, `${prompt.source} ${prompt.hash}`]],
      ),
    );
  const written = Object.entries(settings.prompts).flatMap(([name, prompt]) =>
    isWritten(prompt) ? [[name, prompt.text]] : [],
  );
  return {
    dataset: { name: store.datasets.byId(datasetId).name, revision: datasetRevision },
    model: { name: model, ...settings.model },
    ...settings.sampling,
    ...settings.selection,
    gaze: settings.gaze && { overlay: true, ...settings.gaze },
    ...settings.options,
    mode: settings.search || settings.textOnly ? conditionOf(settings) : undefined,
    likelihood: settings.likelihood,
    repeats: settings.repeats,
    seed: settings.seed ?? settings.selection.seed,
    circular: settings.circular,
    step: settings.step,
    search: settings.search,
    dataFormat: settings.delivery,
    reader,
    ...Object.fromEntries(written),
    prompts: named(settings.prompts),
    judge: judge ? { name: judge.name, ...judge.model, prompts: named(judge.prompts) } : undefined,
  };
}

function twinsOf(services: Services, run: Run): RunDetail['twins'] {
  const settings = recordedSettings(services, run);
  const distance = (other: Run) =>
    settingDifferences(settings, recordedSettings(services, other)).filter(({ setting }) => !isAboutGaze(setting))
      .length;
  const isPartner = (other: Run) => Number(other.group !== null && other.group === run.group);
  return services.store.runs
    .list(run.datasetId)
    .filter(
      (other) =>
        other.model === run.model &&
        conditionOf(other.settings) === conditionOf(run.settings) &&
        !other.settings.gaze !== !run.settings.gaze,
    )
    .sort((a, b) => distance(a) - distance(b) || isPartner(b) - isPartner(a))
    .map((other) => ({ id: other.id, label: `Run ${other.id}: ${settingsText(services.store, other)}` }));
}

export function runDetail(services: Services, run: Run): RunDetail {
  const { calls, runs } = services.store;
  const { items, rows } = services.gradebook.of(run);
  const summary = runSummary(services, run);
  const others = runs.groupOf(run).flatMap(({ id }) => (id === run.id ? [] : id));
  const benchmark = services.gradebook.benchmark(run);
  const readers: (ReaderName | false)[] = [
    'robust',
    benchmark.officialScorer !== undefined && 'official',
    run.imported && calls.hasRecorded(run.id) && 'recorded',
  ];
  return {
    ...summary,
    settings: recordedSettings(services, run),
    readers: readers.filter((reader) => reader !== false),
    warnings: calls.warnings(run.id),
    copied: rows.filter(({ call }) => call?.cached).length,
    withheld: items.filter(isWithheld).length,
    formats: Object.keys(exportsFor(benchmark, items)),
    metrics: benchmark.metrics,
    traits: traitsOf(benchmark),
    clusters: clustersOf(items),
    searches: run.settings.search !== undefined && !run.imported,
    twins: twinsOf(services, run),
    together: {
      ids: others,
      spent: others.reduce((sum, id) => sum + (calls.spent(id).cost ?? 0), summary.spent.cost ?? 0),
    },
    downloading: services.downloads.progressOf(services.store.downloads.of(run.datasetId)?.name),
    firstFailure: rows.find(({ score }) => score.outcome === 'failed')?.score.why ?? null,
  };
}

/** Says what a run's score covers, where that is less than it seems. */
function coverageWarnings(
  { store, gradebook }: Services,
  run: Run,
  { stored, new: fresh }: { new: number; stored: number },
): string[] {
  const { items } = gradebook.of(run);
  if (run.settings.origin?.bundle) return [];
  if (run.imported) {
    const tasks = new Set(items.map(({ task }) => task));
    const all = store.datasets.items(run.datasetId).list.filter(({ task }) => tasks.has(task)).length;
    return all > items.length
      ? [`The imported results cover only ${items.length} of the ${count(all, 'item')} in their tasks.`]
      : [];
  }
  return stored > 0 && fresh === 0 ? [notCalledText(run.model)] : [];
}

/** A run's report, without what only its files and calls can tell. */
export function runScores({ gradebook }: Services, run: Run, reader: ReaderName, warnings: string[] = []): ScoreReport {
  const rowsBy = (by: ReaderName) => gradebook.of(run, by).rows;
  const report = scoreReport(gradebook.benchmark(run), run.model, reader, rowsBy, warnings, run.settings.selection);
  const { items, rows } = gradebook.of(run);
  const partial = rows.length < items.length ? { items: rows.length, total: items.length } : undefined;
  return run.imported ? report : { ...report, partial };
}

export async function runReport(services: Services, run: Run, reader = run.reader, after = 0): Promise<ScoreReport> {
  const { store, gradebook } = services;
  await gradebook.prepare(run);
  await gradebook.prepare(run, reader);
  const changes = await changeWarnings(services, run);
  const warnings = store.calls.warnings(run.id).map(({ message, calls }) => `${message} (${count(calls, 'call')})`);
  const failures = Map.groupBy(
    gradebook.of(run).rows.filter((row) => row.retryable),
    (row) => row.score.why,
  );
  for (const [why, rows] of [...failures].slice(0, 5))
    warnings.push(`${count(rows.length, 'item')} ${rows[0]?.score.outcome}: ${why}`);
  if (failures.size > 5)
    warnings.push(
      `Items failed for ${count(failures.size - 5, 'other reason')} too. Open the run in the app to see each.`,
    );
  const calls = gradebook.of(run).rows.flatMap(({ call }) => call ?? []);
  const stored = calls.filter(({ id, cached }) => cached || id <= after).length;
  const replies = { new: calls.length - stored, stored };
  warnings.push(...changes, ...coverageWarnings(services, run, replies));
  const report = runScores(services, run, reader, warnings);
  return run.imported ? report : { ...report, replies };
}

export async function runResults(services: Services, input: Input<'runs.results'>): Promise<Page<ResultRow>> {
  const passes = itemFilter(input);
  const run = services.store.runs.get(input.run);
  const { rows } = services.gradebook.of(run, input.reader);
  const labelled = input.labelled ? rows.filter(HAS_LABEL[input.labelled]) : rows;
  const matches = await whereFilter(services, run.datasetId, rows, input.where);
  const kept = labelled
    .filter(matches)
    .filter(
      ({ item, sampleScore }) =>
        (!input.outcome || (sampleScore.repeats ?? [sampleScore]).some(({ outcome }) => outcome === input.outcome)) &&
        (!input.searched || SEARCH_FILTERS[input.searched](sampleScore)) &&
        passes(item),
    );
  return pageOf(kept, input, ({ item, score, label }) => ({
    label,
    id: item.id,
    task: item.task,
    question: clip(item.check?.question ?? item.question, 200),
    media: item.media.name,
    outcome: score.outcome,
    read: item.check ? score.chosen : score.read && clip(shortTarget(item.kind, score.read), 60),
    key: shortTarget(item.kind, askedOf(item).key ?? '').slice(0, 60) || null,
  }));
}

export async function runResult(services: Services, input: Input<'runs.result'>): Promise<ResultDetail> {
  const { store, gradebook } = services;
  const run = store.runs.get(input.run);
  const item = store.datasets.items(run.datasetId).byId.get(input.item);
  const examined = item && gradebook.detail(run, item, input.reader ?? run.reader);
  if (!item || !examined) throw new AppError('not-found', `The run "${run.name}" has no result for ${input.item}.`);
  const { score, answer, verdict, trace, label, attempts } = examined;
  return {
    run: run.id,
    label: shownLabel(label, item, answer.reply),
    item,
    ...mediaIdsOf(store, run.datasetId, item),
    score,
    answer,
    verdict,
    recorded: answer.recorded,
    attempts: attempts?.map(({ item: { attempt, ...asked }, turns, awaitsJudge, ...detail }) => ({
      ...{ repeat: 0, rotation: 0, ...attempt },
      ...{ item: asked, ...detail },
    })),
    mediaChanged: (await changedMedia(services, run, [gradebook.of(run).byId.get(item.id) ?? []].flat())).length > 0,
    trace,
  };
}
