// Brings questions and results into the workspace. Importing the same path again updates what it made before.

import { join, resolve } from 'node:path';
import type { Input } from '../../shared/api';
import type { ImportReport } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import type { Finding, Item } from '../../shared/items';
import { some } from '../../shared/text';
import { replacementPath } from '../engine/prompts';
import { hashOf } from '../formats/hash';
import { readOptions } from '../formats/read-options';
import { checkEncodings, isFile } from '../formats/source';
import { checkpoint } from '../formats/task';
import { safeName, writeWhole } from '../formats/write';
import type { Dataset } from '../store/datasets';
import { type KeptEdits, sourceItems } from '../store/reimport';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import type { WorkspaceServices } from '../workspace/services';
import { alignEntries } from './align';
import type { DatasetFormat, ParsedDataset, Predictions, ResultSet } from './format';
import { withStoredIds } from './ids';
import { MANIFEST_FILE } from './manifest';
import { knownShare, withQuestions } from './predictions';
import type { Recognised } from './registry';
import { formatOf, recognise } from './registry';
import { relinkFolder } from './relink';
import { saveResults } from './results';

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
  benchmark: DatasetFormat,
  source: string,
  asRead: ParsedDataset,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const { datasets } = store;
  const earlier =
    name === undefined
      ? datasets.list().findLast((other) => other.source === source && other.benchmark === benchmark.id)
      : datasets.find(name);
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
  datasets.setDefinition(id, benchmark.definition ? JSON.stringify(benchmark.definition) : null);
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
  benchmark: DatasetFormat,
  results: ResultSet,
  preferred: Dataset | undefined,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const own = results.entries.map((entry) => entry.item);
  const others = store.datasets
    .list()
    .filter((dataset) => dataset.benchmark === benchmark.id && (name === undefined || dataset.name === name));
  for (const dataset of preferred ? [preferred, ...others] : others) {
    const items = alignEntries(results, store.datasets.items(dataset.id).list);
    if (items.every((item) => item !== undefined)) return { dataset, items };
  }
  const media =
    results.media ?? new Map(own.map((item) => [item.media.name, join(results.path, 'videos', item.media.name)]));
  const draft = { name: `${benchmark.id}-from-results`, items: own, isGiven: results.isGiven, media, findings: [] };
  // Its source is told apart from a dataset in the same folder, which importing again must not replace with this one.
  return saveDataset(store, benchmark, `${results.path} (results)`, draft, preferred ? undefined : name);
}

/** The dataset that predictions are about: the one that came with them, the one named, or the only one that has their ids. */
function homeOfPredictions(
  { datasets }: Store,
  given: Predictions,
  preferred: Dataset | undefined,
  name: string | undefined,
): Dataset {
  if (preferred || name !== undefined) return preferred ?? datasets.named(name as string);
  const [only, ...others] = datasets.list().filter(({ id }) => knownShare(given, datasets.items(id).byId) > 0.5);
  if (only && others.length === 0) return only;
  const fix = only
    ? `and several datasets have those ids (${some([only, ...others].map((dataset) => dataset.name))}). Say which with --name.`
    : 'and no dataset here has those ids. Import the questions first.';
  throw new AppError('input', `${given.path} holds predictions by id, ${fix}`);
}

type Request = Input<'datasets.import'>;

export function readPath({ datasets }: Store, input: Request): Promise<Recognised> {
  // A file that fits two benchmarks stays the one that it was first imported as.
  const earlier = datasets.list().findLast(({ source }) => source === resolve(input.path));
  return recognise(input.path, input.questionsOnly ? 'dataset' : 'both', {
    named: input.benchmark,
    likely: earlier && formatOf(earlier),
  });
}

export async function importPath(
  services: WorkspaceServices,
  input: Request,
): Promise<Omit<ImportReport, 'dataset'> & { dataset: Dataset }> {
  const { store } = services;
  const { benchmark, path, dataset: parsed, results, predictions = [] } = await readPath(store, input);
  await checkpoint(0.5);
  const { imported, dataset, runs, sets } = store.db.write(() => {
    const imported = benchmark && parsed ? saveDataset(store, benchmark, path, parsed, input.name).dataset : undefined;
    // The fullest first, so that a dataset made from results has room for the others.
    const whole = results
      .toSorted((a, b) => b.entries.length - a.entries.length)
      .flatMap((set) => (benchmark ? { set, ...homeFor(store, benchmark, set, imported, input.name) } : []));
    const byId = predictions.map((given) => {
      const home = homeOfPredictions(store, given, imported, input.name);
      const counting = input.predictionsAre ?? formatOf(home).predictionsAre;
      const set = withQuestions(given, store.datasets.items(home.id).byId, `"${home.name}"`, counting);
      return { set, dataset: home, items: set.entries.map(({ item }) => item) };
    });
    const sets = [...whole, ...byId];
    const runs = sets.map((placed) => saveResults(store, placed.dataset, placed.items, placed.set));
    return { imported, runs, sets, dataset: imported ?? store.datasets.byId((runs[0] as Run).datasetId) };
  });
  const videos = input.videos ?? process.env[benchmark?.mediaVariable ?? ''];
  if (videos)
    await relinkFolder(services, dataset.id, videos, [...store.datasets.media(dataset.id).values()], input.force);
  // Gaze files are large, so they are read now only if there is an encoding to remember.
  const readLater = [...store.datasets.media(dataset.id).values()].flatMap(({ info }) => [
    info.subtitles,
    readOptions().encoding && info.gaze?.path,
  ]);
  const findings = [
    ...(imported ? [...store.datasets.findings(imported.id), ...overruledPrompts(store, imported)] : []),
    ...sets.flatMap(({ set }) => set.findings),
    ...checkEncodings(readLater),
  ];
  return { dataset, runs: runs.map(({ id, name }) => ({ id, name })), findings };
}
