// Writes runs, with all that their figures rest on, as one file for someone else.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { isActive, type Versions } from '../../../shared/runs';
import { figuresOf, headlineOf } from '../../../shared/stats/metrics';
import { count, round } from '../../../shared/text';
import { guardOutputs } from '../../formats/outputs';
import { diskFile, isFile, type SourceFile, statOf } from '../../formats/source';
import { SUBTITLE_EXTENSIONS } from '../../formats/subtitles';
import { checkpoint } from '../../formats/task';
import type { Run } from '../../store/runs';
import type { Gradebook } from '../gradebook';
import { needsOf } from '../run-downloads';
import { counted } from '../score-report';
import type { Services } from '../services';
import { type BundleLine, writeBundleFile } from './bundle-file';
import { copyDataset, copyRun } from './copy';
import { PrivateParts } from './private';
import { programVersions, runVersions } from './versions';

/** The headline and each metric, as the score sheet has them. */
export function runFigures(gradebook: Gradebook, run: Run): Record<string, number | null> {
  const benchmark = gradebook.benchmark(run);
  const scores = counted(benchmark, run.reader, gradebook.of(run).rows).map(({ sampleScore }) => sampleScore);
  const figures = [
    { ...headlineOf(benchmark.metrics, scores), name: 'headline' },
    ...figuresOf(benchmark.metrics, scores),
  ];
  return Object.fromEntries(figures.map(({ name, value }) => [name, Number.isFinite(value) ? round(value) : null]));
}

const subtitlesIn = ({ extension, text }: SourceFile) => ({
  extension: [...SUBTITLE_EXTENSIONS, 'json'].includes(extension) ? extension : 'srt',
  text: text(),
});

/** Only the runs' own items go in, as the rest of a dataset may be private. */
async function* datasetLines(services: Services, runs: [Run, ...Run[]], program: Versions): AsyncGenerator<BundleLine> {
  const { store, gradebook, models } = services;
  const dataset = copyDataset(store, runs[0].datasetId, new Set(runs.flatMap(({ id }) => [...store.runs.itemIds(id)])));
  const hidden = new PrivateParts(dataset, store.folder, models.secrets());
  const { name, benchmark, manifest } = dataset;
  const definition = dataset.definition && JSON.parse(dataset.definition);
  // Where its author keeps the files is of no use elsewhere.
  const source = definition?.source && { ...definition.source, questions: undefined, media_folders: undefined };
  yield {
    dataset: { name, benchmark, manifest, definition: definition && { ...definition, source: hidden.fields(source) } },
  };
  for (const item of hidden.allItems()) yield { item };
  const sendsSubtitles = runs.some(({ settings }) => needsOf(settings)?.subtitles);
  for (const { name: medium, size, fingerprint, info } of dataset.media) {
    const file = sendsSubtitles && info.subtitles && isFile(info.subtitles) ? info.subtitles : undefined;
    const subtitles = file === undefined ? undefined : subtitlesIn(diskFile(file));
    yield { medium: { name: hidden.renamed(medium), size, fingerprint, info: hidden.fields(info), subtitles } };
  }
  for (const [index, run] of runs.entries()) {
    await checkpoint(index / runs.length);
    await gradebook.prepare(run);
    const replyTo = (item: Item) => gradebook.detail(run, item, run.reader)?.answer.reply ?? null;
    const { calls, head, ...rest } = hidden.run(copyRun(store, run), replyTo);
    const versions = run.settings.origin?.bundle?.versions ?? { ...program, ...runVersions(services, run) };
    yield { run: { head, ...rest, figures: runFigures(gradebook, run), versions } };
    for (const call of calls) yield { call };
  }
}

export async function writeBundle(services: Services, input: Input<'bundle.write'>): Promise<Outputs['bundle.write']> {
  const { store, engine, gradebook } = services;
  const runs = [...new Map(input.runs.map((ref) => store.runs.get(ref)).map((run) => [run.id, run])).values()];
  const going = runs.find((run) => isActive(engine.status(run)));
  if (going) throw new AppError('busy', `"${going.name}" is still going. Let it end, or pause it first.`);
  const path = resolve(input.out);
  if (statOf(path)?.isDirectory())
    throw new AppError('input', `${path} is a folder. Give the name of a file, such as runs.fjbundle.`);
  const program = await programVersions();
  const byDataset = [...Map.groupBy(runs, ({ datasetId }) => datasetId).values()] as [Run, ...Run[]][];
  async function* lines() {
    for (const alike of byDataset) yield* datasetLines(services, alike, program);
  }
  const purpose = ['bundle', store.folder, runs.map(({ id }) => id)];
  await guardOutputs([{ path }], { purpose, force: input.force }, () => writeBundleFile(path, lines()));
  const warnings = runs.flatMap((run) => {
    const { items, rows } = gradebook.of(run);
    return rows.length < items.length
      ? `"${run.name}" is unfinished: ${count(items.length - rows.length, 'item has', 'items have')} no reply.`
      : [];
  });
  const items = new Set(runs.flatMap((run) => gradebook.of(run).items.map(({ id }) => `${run.datasetId} ${id}`)));
  return { path, bytes: statOf(path)?.size ?? 0, runs: runs.map(({ name }) => name), items: items.size, warnings };
}
