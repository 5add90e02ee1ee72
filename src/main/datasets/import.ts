// Brings questions and results into the workspace. Importing the same path again updates what it made before.

import { join, resolve } from 'node:path';
import type { Input } from '../../shared/api';
import type { ImportReport } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import type { Finding, Item } from '../../shared/items';
import { recognise } from '../benchmarks/registry';
import { replacementPath } from '../engine/prompts';
import type { Benchmark, ParsedDataset, ResultSet } from '../eval/benchmark';
import type { Services } from '../eval/services';
import { hashOf } from '../formats/hash';
import { readOptions } from '../formats/read-options';
import { checkEncodings, isFile } from '../formats/source';
import { checkpoint } from '../formats/task';
import { safeName, writeWhole } from '../formats/write';
import type { Dataset } from '../store/datasets';
import { type KeptEdits, sourceItems } from '../store/reimport';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { alignEntries } from './align';
import { withStoredIds } from './ids';
import { MANIFEST_FILE } from './manifest';
import { relinkFolder } from './relink';
import { saveResults } from './results';
import { datasetSummary } from './summary';

/** A task's file that has been damaged since the last import must not take its questions, or links to them, out of the workspace. */
function withDamagedTasks({ items, findings }: ParsedDataset, earlier: () => Item[]): Item[] {
  if (!findings.some(({ rule, severity }) => rule === 'unreadable' && severity === 'error')) return items;
  const before = earlier();
  const checks = new Map(before.map((item) => [item.id, item.check]));
  const linked = items.map((item) => (item.check === null ? { ...item, check: checks.get(item.id) ?? null } : item));
  const byTask = (list: Item[]) => Map.groupBy(list, (item) => item.task);
  return [...new Map([...byTask(before), ...byTask(linked)]).values()].flat();
}

function keptFindings({ changed, dropped }: KeptEdits): Finding[] {
  const warning =
    (message: string) =>
    (item: string): Finding => ({
      item,
      rule: 'source-changed',
      severity: 'warning',
      message: `${item} was edited here, and ${message}`,
    });
  return [
    ...changed.map(
      warning("the source has since changed it too. The edit stands; the source's version is in its history."),
    ),
    ...dropped.map(warning('the source no longer holds it. It is kept: reject it to leave it out.')),
  ];
}

/** A dataset's own prompts come before the workspace's, which someone who has replaced one would not expect. */
function overruledPrompts({ folder, manifests }: Store, { id, name }: Dataset): Finding[] {
  return Object.keys(manifests.of(id)?.prompts ?? {})
    .filter((prompt) => isFile(replacementPath(folder, prompt)))
    .map((prompt) => ({
      item: null,
      rule: 'own-prompt',
      severity: 'warning',
      message: `"${name}" is run with the prompt ${prompt} that it came with, and not with this workspace's. To use yours, remove it from ${MANIFEST_FILE} and import again.`,
    }));
}

/** A picture that may be fetched is saved in the workspace, since a dataset must not choose where a download lands. */
function mediaPaths({ folder }: Store, { items, media, embedded }: ParsedDataset): Map<string, string> {
  const paths = new Map([...media].map(([name, path]) => [name, resolve(folder, path)]));
  for (const { name, url } of items.map((item) => item.media)) {
    if (url && !embedded?.has(name) && !isFile(paths.get(name) ?? ''))
      paths.set(name, join(folder, 'media', 'web', hashOf(url).slice(0, 24)));
  }
  return paths;
}

function saveDataset(
  store: Store,
  benchmark: Benchmark,
  source: string,
  asRead: ParsedDataset,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const { datasets } = store;
  const earlier =
    name === undefined ? datasets.list().findLast((other) => other.source === source) : datasets.find(name);
  if (earlier && (earlier.source !== source || earlier.benchmark !== benchmark.id)) {
    throw new AppError(
      'input',
      `The dataset "${earlier.name}" already holds ${earlier.source}. Choose another name with --name.`,
    );
  }
  const { manifest } = asRead;
  const ownName = manifest?.version ? safeName(`${manifest.name}-${manifest.version}`) : asRead.name;
  const dataset = earlier ?? datasets.create(name ?? ownName, benchmark.id, source);
  const { id } = dataset;
  store.manifests.set(id, manifest);
  const draft = withStoredIds(store, dataset, asRead);
  const kept = datasets.setItems(
    id,
    withDamagedTasks(draft, () => sourceItems(store.items, id)),
  );
  datasets.setFindings(id, [...draft.findings, ...keptFindings(kept)]);
  // A link that the user made stands for as long as its file does.
  const linked = datasets.media(id);
  const needsLink = (media: string, path: string) =>
    !linked.has(media) || (!isFile(linked.get(media)?.path ?? '') && isFile(path));
  const paths = mediaPaths(store, draft);
  for (const [media, bytes] of draft.embedded ?? []) {
    const path = paths.get(media) as string;
    if (!isFile(path)) writeWhole(path, bytes());
  }
  datasets.linkMedia(id, new Map([...paths].filter(([media, path]) => needsLink(media, path))));
  for (const [media, info] of draft.mediaInfo ?? [])
    datasets.describeMedia(id, media, { ...info, gaze: linked.get(media)?.info.gaze ?? info.gaze });
  return { dataset: datasets.byId(id), items: draft.items };
}

/** The dataset that holds all of these results' questions; else a new one, made from the results themselves. */
function homeFor(
  store: Store,
  benchmark: Benchmark,
  results: ResultSet,
  preferred: Dataset | undefined,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const own = results.entries.map((entry) => entry.item);
  const others = store.datasets
    .list()
    .filter((dataset) => dataset.benchmark === benchmark.id && (name === undefined || dataset.name === name));
  for (const dataset of preferred ? [preferred, ...others] : others) {
    const items = alignEntries(own, store.datasets.items(dataset.id).list);
    if (items.every((item) => item !== undefined)) return { dataset, items };
  }
  const media =
    results.media ?? new Map(own.map((item) => [item.media.name, join(results.path, 'videos', item.media.name)]));
  const draft = { name: `${benchmark.id}-from-results`, items: own, isGiven: results.isGiven, media, findings: [] };
  // Its source is told apart from a dataset in the same folder, which importing again must not replace with this one.
  return saveDataset(store, benchmark, `${results.path} (results)`, draft, preferred ? undefined : name);
}

export async function importPath(services: Services, input: Input<'datasets.import'>): Promise<ImportReport> {
  const { store } = services;
  // A file that fits two benchmarks stays the one that it was first imported as.
  const earlier = store.datasets.list().findLast(({ source }) => source === resolve(input.path));
  const {
    benchmark,
    path,
    dataset: draft,
    results,
  } = await recognise(input.path, input.questionsOnly ? 'dataset' : 'both', input.benchmark ?? earlier?.benchmark);
  await checkpoint(0.5);
  const { imported, dataset, runs } = store.db.write(() => {
    const imported = draft ? saveDataset(store, benchmark, path, draft, input.name).dataset : undefined;
    // The fullest first, so that a dataset made from results has room for the others.
    const runs = results
      .toSorted((a, b) => b.entries.length - a.entries.length)
      .map((set) => {
        const { dataset, items } = homeFor(store, benchmark, set, imported, input.name);
        return saveResults(store, dataset, items, set);
      });
    return { imported, runs, dataset: imported ?? store.datasets.byId((runs[0] as Run).datasetId) };
  });
  const videos = input.videos ?? (benchmark.longVideoFrames ? process.env.LVB_PATH : undefined);
  if (videos)
    await relinkFolder(services, dataset.id, videos, [...store.datasets.media(dataset.id).values()], input.force);
  // Gaze files are large, so they are read now only if there is an encoding to remember.
  const readLater = [...store.datasets.media(dataset.id).values()].flatMap(({ info }) => [
    info.subtitles,
    readOptions().encoding && info.gaze?.path,
  ]);
  const findings = [
    ...(imported ? [...store.datasets.findings(imported.id), ...overruledPrompts(store, imported)] : []),
    ...results.flatMap((set) => set.findings),
    ...checkEncodings(readLater),
  ];
  return { dataset: datasetSummary(store, dataset), runs: runs.map(({ id, name }) => ({ id, name })), findings };
}
