// Brings questions and results into the workspace. Importing the same path again updates what it made before.

import { basename, join, resolve } from 'node:path';
import type { Input } from '../../shared/api';
import type { ImportReport } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { type Finding, fileWarning, type Item } from '../../shared/items';
import { some } from '../../shared/text';
import { replacementPath } from '../engine/prompts';
import { hashOf } from '../formats/hash';
import { choicesOf, readOptions, withReadOptions } from '../formats/read-options';
import { checkEncodings, isFile } from '../formats/source';
import { checkpoint } from '../formats/task';
import { safeName, writeWhole } from '../formats/write';
import type { Dataset } from '../store/datasets';
import { ChoiceStore } from '../store/read-choices';
import { type KeptEdits, sourceItems } from '../store/reimport';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import type { WorkspaceServices } from '../workspace/services';
import { alignEntries } from './align';
import { adoptCopy } from './copied';
import { confine, linkToDownload, nameAfterRepo } from './download/place';
import type { DatasetFormat, ParsedDataset, Predictions, ResultSet } from './format';
import { withStoredIds } from './ids';
import { MANIFEST_FILE } from './manifest';
import { knownShare, withQuestions } from './predictions';
import { type Recognised, recognise } from './recognise';
import { formatOf } from './registry';
import { relinkFolder } from './relink';
import { exportedFrom, saveResults } from './results';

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
function mediaPaths(
  { folder }: Store,
  { items, media, embedded }: ParsedDataset,
  isDownload: boolean,
): Map<string, string> {
  const paths = new Map([...media].map(([name, path]) => [name, resolve(folder, path)]));
  for (const { name, url } of items.map((item) => item.media)) {
    // A download has the picture that the item names as a file, and its copy on the web may be an older one.
    if (url && !(isDownload && name !== url) && !embedded?.has(name) && !isFile(paths.get(name) ?? ''))
      paths.set(name, join(folder, 'media', 'web', hashOf(url).slice(0, 24)));
  }
  return paths;
}

/** The dataset that an import of `source` brings up to date. Undefined where it makes a new one. */
export function datasetToUpdate(
  { datasets }: Store,
  benchmark: DatasetFormat,
  source: string,
  name: string | undefined,
): Dataset | undefined {
  const holdsSource = (dataset: Dataset) => dataset.source === source && dataset.benchmark === benchmark.id;
  const earlier = name === undefined ? datasets.list().findLast(holdsSource) : datasets.find(name);
  if (!earlier || holdsSource(earlier)) return earlier;
  const holds = earlier.source === source ? `${source} as another benchmark` : earlier.source;
  throw new AppError('input', `The dataset "${earlier.name}" already holds ${holds}. Choose another name with --name.`);
}

function saveDataset(
  store: Store,
  benchmark: DatasetFormat,
  source: string,
  asRead: ParsedDataset,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const { datasets } = store;
  const copy = adoptCopy(store, benchmark, { source, items: asRead.items, name });
  const earlier = copy ?? datasetToUpdate(store, benchmark, source, name);
  const { manifest } = asRead;
  const usualName = manifest?.version ? safeName(`${manifest.name}-${manifest.version}`) : asRead.name;
  const dataset = earlier ?? datasets.create(name ?? usualName, benchmark.id, source);
  const { id } = dataset;
  store.manifests.set(id, manifest);
  linkToDownload(store, id, source);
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
    !linked.has(media) || (!isFile(linked.get(media)?.path ?? '') && (copy !== undefined || isFile(path)));
  const paths = mediaPaths(store, draft, store.downloads.of(id) !== undefined);
  for (const [media, bytes] of draft.embedded ?? []) {
    const path = paths.get(media) as string;
    if (!isFile(path)) writeWhole(path, bytes());
  }
  datasets.linkMedia(id, new Map([...paths].filter(([media, path]) => needsLink(media, path))));
  for (const [media, info] of draft.mediaInfo ?? [])
    datasets.describeMedia(id, media, { ...info, gaze: linked.get(media)?.info.gaze ?? info.gaze });
  return { dataset: datasets.byId(id), items: draft.items };
}

const FROM_RESULTS = ' (results)';

function isGradedAlike(stored: Item, given: Item): boolean {
  const grading = ({ kind, key, sourceKey = key, check, conflict, facets, subgroup }: Item) =>
    JSON.stringify([kind, sourceKey, check?.question, conflict?.set, facets, subgroup]);
  return grading(stored) === grading(given);
}

/** The dataset that holds all of these results' questions; else a new one, made from the results themselves. */
function homeFor(
  store: Store,
  benchmark: DatasetFormat,
  results: ResultSet,
  preferred: Dataset | undefined,
  name: string | undefined,
): { dataset: Dataset; items: Item[] } {
  const fromFile = results.entries.map((entry) => entry.item);
  const others = store.datasets
    .list()
    .filter((dataset) => dataset.benchmark === benchmark.id && (name === undefined || dataset.name === name));
  for (const dataset of preferred ? [preferred, ...others] : others) {
    const items = alignEntries(results, store.datasets.items(dataset.id).list);
    if (!items.every((item) => item !== undefined)) continue;
    // A dataset that was made from other results may lack what FrameJudge's own export has, such as keys or sets.
    const mayLack = results.run && !results.lacks && dataset.source.endsWith(FROM_RESULTS);
    if (!mayLack || items.every((item, index) => isGradedAlike(item, fromFile[index] as Item)))
      return { dataset, items };
  }
  if (results.lacks) {
    const message = `${results.lacks}. Its scores stand, but to run other models, import the questions themselves.`;
    results.findings.push(fileWarning('partial-questions', message));
  }
  const media =
    results.media ?? new Map(fromFile.map((item) => [item.media.name, join(results.path, 'videos', item.media.name)]));
  const draft = {
    name: `${benchmark.id}-from-results`,
    items: fromFile,
    isGiven: results.isGiven,
    media,
    findings: [],
  };
  // Its source is told apart from a dataset in the same folder, which importing again must not replace with this one.
  return saveDataset(store, benchmark, results.path + FROM_RESULTS, draft, preferred ? undefined : name);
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
  const lead = `${given.path} holds predictions by id`;
  if (!only) throw new AppError('input', `${lead}, and no dataset here has those ids. Import the questions first.`);
  const names = [only, ...others].map((dataset) => dataset.name);
  throw new AppError('input', `${lead}, and several datasets have those ids (${some(names)}). Say which with --name.`, {
    title: 'Which dataset?',
    text: `Several datasets have the ids in ${basename(given.path)}. Choose the one that these predictions answer.`,
    answers: names.map((label) => ({ label, input: { name: label } })),
  });
}

type Request = Input<'datasets.import'>;

export function placePredictions(store: Store, given: Predictions, input: Request, imported?: Dataset) {
  const dataset = homeOfPredictions(store, given, imported, input.name);
  const counting = input.predictionsAre ?? formatOf(dataset).predictionsAre;
  const set = withQuestions(given, store.datasets.items(dataset.id).byId, `"${dataset.name}"`, counting);
  return { set, dataset, items: set.entries.map(({ item }) => item) };
}

export async function readPath(store: Store, input: Request): Promise<Recognised> {
  const { datasets, db } = store;
  const earlier = (path: string, benchmark?: string) => {
    const all = datasets
      .list()
      .filter((dataset) => dataset.source === path && dataset.benchmark === (benchmark ?? dataset.benchmark));
    const dataset = all.find(({ name }) => name === input.name) ?? all.at(-1);
    return dataset && { benchmark: formatOf(dataset), path, choices: new ChoiceStore(db).ofTable(dataset.id) };
  };
  const wanted = input.questionsOnly ? 'dataset' : 'both';
  const read = await withReadOptions(choicesOf(input), () =>
    recognise(input.path, wanted, { named: input.benchmark, earlier }),
  );
  confine(store, resolve(input.path), read);
  nameAfterRepo(store, resolve(input.path), read);
  return read;
}

/** `read` is what `readPath` gave, where the caller has that already. */
export async function importPath(
  services: WorkspaceServices,
  input: Request,
  read?: Recognised,
): Promise<Omit<ImportReport, 'dataset'> & { dataset: Dataset }> {
  const { store } = services;
  const {
    benchmark,
    path,
    choices,
    dataset: parsed,
    results,
    predictions = [],
  } = read ?? (await readPath(store, input));
  await checkpoint(0.5);
  await store.db.writable();
  const { imported, dataset, runs, sets } = store.db.write(() => {
    const imported = benchmark && parsed ? saveDataset(store, benchmark, path, parsed, input.name).dataset : undefined;
    if (imported && parsed?.table && choices) new ChoiceStore(store.db).saveForTable(imported.id, choices);
    const known = new Map(results.map((set) => [set, benchmark && exportedFrom(store, benchmark, set, input.name)]));
    // The fullest first, so that a dataset made from results has room for the others.
    const whole = results
      .filter((set) => !known.get(set))
      .toSorted((a, b) => b.entries.length - a.entries.length)
      .flatMap((set) => (benchmark ? { set, ...homeFor(store, benchmark, set, imported, input.name) } : []));
    const sets = [...whole, ...predictions.map((given) => placePredictions(store, given, input, imported))];
    const runs = sets.map((placed) => saveResults(store, placed.dataset, placed.items, placed.set));
    for (const [set, run] of known) {
      if (!run) continue;
      const message = `These results are the run "${run.name}", which is here already.`;
      set.findings.push(fileWarning('known-run', message));
      runs.push(run);
    }
    return {
      imported,
      runs,
      sets: [...new Set([...sets.map(({ set }) => set), ...results])],
      dataset: imported ?? store.datasets.byId((runs[0] as Run).datasetId),
    };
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
    ...sets.flatMap((set) => set.findings),
    ...checkEncodings(readLater),
  ];
  return { dataset, onlyResults: !imported, runs: runs.map(({ id, name }) => ({ id, name })), findings };
}
