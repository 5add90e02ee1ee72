// Brings in a bundle's runs. Nothing in it is run or fetched, and it names none of the user's files: its media start out missing.
import { join, posix, resolve } from 'node:path';
import type { Input } from '../../../shared/api';
import { AppError, messageOf } from '../../../shared/errors';
import { allMedia, type Finding, fileWarning, type Item } from '../../../shared/items';
import { some } from '../../../shared/text';
import type { BundleImport } from '../../../shared/transfer-api';
import { bundledName, itemDigest } from '../../datasets/copied';
import { missingMedia, relinkFolder } from '../../datasets/relink';
import { hashOf } from '../../formats/hash';
import { isFile } from '../../formats/source';
import { checkpoint } from '../../formats/task';
import { safeName, writeWhole } from '../../formats/write';
import type { Dataset } from '../../store/datasets';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { allBenchmarks, benchmarkOf } from '../benchmark';
import { datasetSummary } from '../dataset-summary';
import { Gradebook } from '../gradebook';
import type { Services } from '../services';
import { runFigures } from './bundle';
import { type BundledDataset, type BundledRun, readBundleFile } from './bundle-file';
import {
  addToRun,
  copyRun,
  createDataset,
  createRun,
  type DatasetCopy,
  datasetsLike,
  differingItems,
  extendDataset,
  type RunCopy,
} from './copy';

/** Every name that an item uses gets a path of FrameJudge's choosing. `files` gains the subtitles that are to be written. */
function localCopy(
  { folder }: Store,
  source: string,
  bundled: BundledDataset,
  files: Map<string, string>,
): DatasetCopy {
  const { benchmark, definition, manifest, items } = bundled;
  const name = safeName(bundled.name);
  const listed = new Map(bundled.media.map((medium) => [medium.name, medium]));
  const used = new Map(items.flatMap(allMedia).map((medium) => [medium.name, medium]));
  const place = (key: unknown, file: string) => join(folder, 'media', 'bundled', hashOf(key).slice(0, 16), file);
  const media = [...used.values()].map((medium) => {
    const { size = null, fingerprint = null, info, subtitles } = listed.get(medium.name) ?? {};
    const file = subtitles && place(subtitles, `subtitles.${subtitles.extension}`);
    if (file) files.set(file, subtitles.text);
    const path = place([medium.name, medium.url], safeName(posix.basename(medium.name)));
    return { name: medium.name, path, size, fingerprint, info: { ...info, subtitles: file } };
  });
  return {
    name: allBenchmarks().some(({ id, download }) => download && id === name) ? bundledName(name) : name,
    benchmark,
    source,
    definition: definition && JSON.stringify(definition),
    manifest,
    items,
    media,
  };
}

/** One that has all of its items; else an earlier bundle's, if they share some and disagree on none; else a new one. */
function datasetFor(store: Store, copy: DatasetCopy, name: string | undefined, findings: Finding[]): Dataset {
  const like = datasetsLike(store, copy).filter((dataset) => dataset.name === (name ?? dataset.name));
  const same = like.find((dataset) => differingItems(store, dataset, copy.items).length === 0);
  if (same) return same;
  const earlier = like.find((dataset) => {
    const others = differingItems(store, dataset, copy.items);
    const isPart = dataset.name === (name ?? copy.name) && store.copies.originOf(dataset.id) === 'bundle';
    return isPart && others.length < copy.items.length && !others.some(({ id }) => store.items.find(dataset.id, id));
  });
  if (earlier) {
    extendDataset(store, earlier.id, copy);
    return earlier;
  }
  const dataset = createDataset(store, { ...copy, name: name ?? copy.name }, 'bundle');
  const namesake = like.find((other) => other.name === (name ?? copy.name));
  const ids = namesake && differingItems(store, namesake, copy.items).map(({ id }) => id);
  if (ids)
    findings.push(
      fileWarning(
        'other-questions',
        `"${namesake.name}" differs here in ${some(ids)}, so the bundle's questions are now "${dataset.name}".`,
      ),
    );
  return dataset;
}

/** Equal for a run and its bundle. */
const historyOf = ({ calls, labels }: RunCopy): string =>
  hashOf([
    Array.from(calls, ({ id, createdAt, reply }) => hashOf([id, createdAt, reply?.text])),
    labels.map(([, { overrule }]) => overrule?.outcome),
  ]);

function placeRun(store: Store, dataset: Dataset, bundled: BundledRun, path: string): { run: Run; isNew: boolean } {
  const { head, items, labels, versions } = bundled;
  const { byId } = store.datasets.items(dataset.id);
  const questions = items.map((id) => itemDigest(byId.get(id) as Item));
  const identity = hashOf(['bundle', dataset.id, head, questions, bundled.calls.map(hashOf), labels]);
  const copy = { head, items, labels, calls: bundled.calls.map((call) => ({ ...call, requestKey: null })) };
  const isOwn = (run: Run) => run.name === head.name && historyOf(copyRun(store, run)) === historyOf(copy);
  const known = store.runs.withIdentity(identity) ?? store.runs.list(dataset.id).find(isOwn);
  if (known) return { run: known, isNew: false };
  const { allowed: _, gaze, ...given } = head.settings;
  const settings = {
    ...given,
    gaze: gaze && { ring: gaze.ring },
    origin: { bundle: { file: posix.basename(path.replaceAll('\\', '/')), versions } },
  };
  const run = createRun(store, dataset.id, { ...head, settings }, identity);
  addToRun(store, run, copy);
  return { run, isNew: true };
}

/** Also shows, before anything is kept, that the run can be scored at all. */
function checkFigures(store: Store, run: Run, { figures, versions }: BundledRun, path: string): Finding[] {
  let now: typeof figures;
  try {
    now = runFigures(new Gradebook(store), run);
  } catch (error) {
    throw new AppError(
      'input',
      `${path}: the run "${run.name}" cannot be scored (${messageOf(error)}). Ask for the bundle again.`,
    );
  }
  const changed = Object.entries(figures).flatMap(([name, value]) =>
    now[name] === value ? [] : `${name} is ${now[name]}, not ${value}`,
  );
  const message = `This FrameJudge scores the replies of "${run.name}" otherwise than version ${versions.framejudge} did: ${some(changed)}.`;
  return changed.length ? [fileWarning('other-figures', message)] : [];
}

/** Ends the transaction of a dry run. */
class DryRun extends Error {
  constructor(readonly report: BundleImport) {
    super();
  }
}

function saveBundle(
  { store }: Services,
  path: string,
  bundled: BundledDataset[],
  { name, dryRun }: Input<'import'>,
): BundleImport {
  const [findings, files] = [[] as Finding[], new Map<string, string>()];
  const placed = bundled.map((contents) => {
    const copy = localCopy(store, path, contents, files);
    benchmarkOf(copy);
    const dataset = datasetFor(store, copy, name, findings);
    const runs = contents.runs.map((given) => {
      const { run, isNew } = placeRun(store, dataset, given, path);
      findings.push(...(isNew ? checkFigures(store, run, given, path) : []));
      return {
        id: run.id,
        name: run.name,
        model: run.model,
        isNew,
        repeatable: !run.imported,
        versions: given.versions,
      };
    });
    return { dataset, runs };
  });
  const datasets = placed.map(({ dataset }) => datasetSummary(store, dataset));
  const report = {
    bundle: path,
    dataset: datasets[0] as BundleImport['dataset'],
    datasets,
    runs: placed.flatMap(({ runs }) => runs),
    findings,
  };
  if (dryRun) throw new DryRun({ ...report, dry_run: true });
  const needed = placed.flatMap(({ dataset }) =>
    [...store.datasets.media(dataset.id).values()].flatMap(({ info }) => info.subtitles ?? []),
  );
  for (const file of needed) if (files.has(file) && !isFile(file)) writeWhole(file, files.get(file) as string, {});
  return report;
}

export async function importBundle(services: Services, input: Input<'import'>): Promise<BundleImport> {
  const { store } = services;
  const path = resolve(input.path);
  const bundled = readBundleFile(path);
  if (input.name !== undefined && bundled.length > 1)
    throw new AppError(
      'input',
      `${path} holds ${bundled.length} datasets, so one name cannot serve. Leave out --name.`,
    );
  await checkpoint(0.5);
  let report: BundleImport;
  try {
    report = store.db.write(() => saveBundle(services, path, bundled, input));
  } catch (error) {
    if (error instanceof DryRun) return error.report;
    throw error;
  }
  if (!input.videos) return report;
  const datasets = report.datasets.map(({ name }) => store.datasets.named(name));
  for (const { id } of datasets) await relinkFolder(services, id, input.videos, missingMedia(store, id), input.force);
  const summaries = datasets.map((dataset) => datasetSummary(store, dataset));
  return { ...report, dataset: summaries[0] ?? report.dataset, datasets: summaries };
}
