// Joins shards, from any workspaces and backups, into whole runs here. No model is called, and no source is written to.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { runName } from '../../../shared/runs';
import { count, some } from '../../../shared/text';
import { inputHashOf } from '../../datasets/replies';
import { hashOf } from '../../formats/hash';
import { realPath } from '../../formats/outputs';
import { isFile } from '../../formats/source';
import { checkpoint } from '../../formats/task';
import { inside, makeFolder } from '../../formats/write';
import type { Dataset } from '../../store/datasets';
import { ChoiceStore } from '../../store/read-choices';
import type { Store } from '../../store/store';
import { openSource, ownSource, sourcesAt, type WorkspaceSource } from '../../workspace/backup/sources';
import type { Services } from '../services';
import { addToRun, copyDataset, copyRun, createDataset, createRun, datasetsLike, differingItems } from './copy';
import { faultsOf, isWhole, type Shard, type ShardSet, shardSets, shardsIn, titleOf } from './shards';

type Merged = Outputs['shards.merge'];

/** A picture that the source took out of a table lies in its own folder, which may be deleted after the merge. */
function keptHere(store: Store, { folders, files }: WorkspaceSource, path: string): string {
  const slashed = (name: string) => name.replaceAll('\\', '/');
  const folder = folders.find((candidate) => slashed(path).startsWith(`${slashed(candidate)}/media/`));
  if (folder === undefined) return path;
  const name = slashed(path).slice(folder.length + 1);
  const [from, to] = [inside(files, name), inside(store.folder, name)];
  if (isFile(from) && !isFile(to)) {
    makeFolder(dirname(to));
    copyFileSync(from, to);
  }
  return to;
}

/** So that the whole run's command leaves out the items that the shards did. */
function copyRejections(store: Store, dataset: Dataset, from: Store, fromId: number): void {
  const ids = from.items.idsIn(fromId, 'rejected');
  if (ids.size === 0) return;
  const change = store.reviews.begin(dataset.id, { kind: 'rule', name: 'merge' }, 'Took the rejections of a shard');
  store.changes.makeFinal(change);
  for (const id of ids) for (const review of from.reviews.of(fromId, id)) store.reviews.add(dataset.id, change, review);
  store.items.restate(dataset.id, ids);
}

/** The dataset here that has the shards' questions, or else a copy of theirs. */
function datasetFor({ store, downloads }: Services, { source, run, questions }: Shard, warnings: string[]): Dataset {
  return source.read((from) => {
    if (from === store) return store.datasets.byId(run.datasetId);
    const copy = copyDataset(from, run.datasetId);
    const asked = copy.items.filter(({ id }) => questions.has(id));
    const like = datasetsLike(store, copy);
    const same = like.find((dataset) => differingItems(store, dataset, asked).length === 0);
    if (same) return same;
    const namesake = like.find(({ name }) => name === copy.name);
    const ids = namesake ? differingItems(store, namesake, asked).map(({ id }) => id) : [];
    const differ = `${count(ids.length, 'question')} (${some(ids, 5)})`;
    if (namesake && differingItems(store, namesake, asked, inputHashOf).length === 0) {
      warnings.push(
        `"${copy.name}" has other keys or tags here for ${differ}. The merged run is scored by those here.`,
      );
      return namesake;
    }
    const media = copy.media.map((file) => ({ ...file, path: keptHere(store, source, file.path) }));
    const dataset = createDataset(store, { ...copy, media }, 'merge');
    if (namesake)
      warnings.push(`"${copy.name}" differs here in ${differ}, so the shards' questions are now "${dataset.name}".`);
    copyRejections(store, dataset, from, run.datasetId);
    const [choices, link] = [new ChoiceStore(from.db).ofTable(run.datasetId), from.downloads.of(run.datasetId)];
    if (choices) new ChoiceStore(store.db).saveForTable(dataset.id, choices);
    if (link) store.downloads.link(dataset.id, link.name, link.folder, link.record);
    store.downloads.followTo(downloads.root);
    return dataset;
  });
}

/** Takes the hashes of the media that a shard used, and their files where this workspace has none. */
function takeMedia(store: Store, datasetId: number, from: Store, { source, run }: Shard): void {
  const here = store.datasets.media(datasetId);
  const isDownload = store.downloads.of(datasetId) !== undefined;
  for (const { name, path, size, fingerprint } of from.datasets.media(run.datasetId).values()) {
    const file = here.get(name);
    if (!file || fingerprint === null) continue;
    const found = !isFile(file.path) && !isDownload && keptHere(store, source, path);
    if (found && isFile(found)) store.datasets.linkMedia(datasetId, new Map([[name, found]]));
    store.copies.noteContent(datasetId, { name, size, fingerprint });
  }
}

function joinShards(services: Services, { shards }: ShardSet, warnings: string[]): Merged['runs'][number] {
  const { store, engine } = services;
  const [first] = shards;
  const identity = hashOf(['merged', shards.map(({ id }) => id)]);
  const create = () => {
    const dataset = datasetFor(services, first, warnings);
    const { head } = first.source.read((from) => copyRun(from, first.run));
    const models = shards.flatMap((shard) => shard.models.map(({ revision: _, ...model }) => model));
    const settings = {
      ...head.settings,
      selection: { ...head.settings.selection, shard: undefined },
      origin: {
        merge: { shards: first.count, models: [...new Map(models.map((model) => [hashOf(model), model])).values()] },
      },
    };
    const name = runName(dataset.name, head.model, settings);
    return createRun(store, dataset.id, { ...head, name, settings, status: 'done' }, identity);
  };
  const earlier = store.runs.withIdentity(identity);
  const run = earlier ?? create();
  if (engine.status(run) === 'running')
    throw new AppError('busy', `"${run.name}" is going. Pause it, then merge again.`);
  const added = shards.map((shard) =>
    shard.source.read((from) => {
      if (!earlier) takeMedia(store, run.datasetId, from, shard);
      return addToRun(store, run, copyRun(from, shard.run), first.run.judge);
    }),
  );
  return { id: run.id, name: run.name, shards: first.count, isNew: !earlier, calls: added.reduce((a, b) => a + b) };
}

async function findShards(store: Store, paths: string[], scratch: string, warnings: string[]): Promise<Shard[]> {
  const sources = [...new Map(paths.flatMap((path) => sourcesAt(resolve(path))).map((path) => [realPath(path), path]))];
  const others = sources.filter(([real]) => real !== realPath(store.folder));
  const questions = new Map();
  const shards = shardsIn(ownSource(store), paths.length > 0 && others.length === sources.length, questions);
  for (const [index, [, path]] of others.entries()) {
    await checkpoint(index / others.length);
    const found = shardsIn(await openSource(path, join(scratch, String(index))), false, questions);
    if (found.length === 0) warnings.push(`${path} holds no shard.`);
    shards.push(...found);
  }
  return shards;
}

/** Merges each run whose shards are all there. If there is none, it throws, and nothing has changed. */
export async function mergeShards(services: Services, { paths, sameModel }: Input<'shards.merge'>): Promise<Merged> {
  const { store } = services;
  const scratch = mkdtempSync(join(tmpdir(), 'framejudge-merge-'));
  try {
    const warnings: string[] = [];
    const sets = shardSets(await findShards(store, paths, scratch, warnings), sameModel);
    const { whole = [], others = [] } = Object.groupBy(sets, (set) => (isWhole(set) ? 'whole' : 'others'));
    if (sets.length === 0)
      throw new AppError(
        'not-found',
        `There is no shard in ${some(paths) || 'this workspace'}. "run --shard K/N" makes one.`,
      );
    if (whole.length === 0)
      throw new AppError('input', ['Nothing was merged.', ...faultsOf(others), ...warnings].join('\n'));
    await checkpoint(1);
    const runs = store.db.write(() => whole.map((set) => joinShards(services, set, warnings)));
    // What is left of a model that has been merged is most likely a first try, with other settings.
    const titles = new Set(whole.map(({ shards }) => titleOf(shards[0])));
    const { tries = [], failed = [] } = Object.groupBy(others, ({ shards }) =>
      titles.has(titleOf(shards[0])) ? 'tries' : 'failed',
    );
    const passedOver = tries.flatMap(({ shards }) =>
      shards.map(({ run, source }) => `"${run.name}" in ${source.path}`),
    );
    if (passedOver.length) warnings.push(`These have other settings, and make no whole run: ${some(passedOver)}.`);
    return { runs, warnings: [...whole.flatMap(({ notes }) => notes), ...warnings], unmerged: faultsOf(failed) };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
