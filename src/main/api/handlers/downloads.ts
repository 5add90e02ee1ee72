// The catalogue, and fetching and freeing its benchmarks.

import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Outputs, ParsedInput } from '../../../shared/api';
import type { BenchmarkRow } from '../../../shared/downloads-api';
import { AppError } from '../../../shared/errors';
import { isActive } from '../../../shared/runs';
import { importArena } from '../../arena/import';
import { saveVideos } from '../../arena/videos';
import { PUBLISHED_ARENAS } from '../../benchmarks/registry';
import { isBenchmarkFile } from '../../datasets/benchmark-file';
import { freeUnder, isDownload, pinKey, repoOf } from '../../datasets/download/folder';
import { termsUrl } from '../../datasets/download/http';
import { confineMedia, linkToDownload } from '../../datasets/download/place';
import { hubIds, pageOf } from '../../datasets/download/repo';
import { importPath, readPath } from '../../datasets/import';
import { CUSTOM, formatNamed } from '../../datasets/registry';
import { presenceIn } from '../../datasets/relink';
import { allBenchmarks, type Benchmark } from '../../eval/benchmark';
import { datasetSummary } from '../../eval/dataset-summary';
import { filesOf } from '../../eval/run-downloads';
import { selectItems, settleSelection } from '../../eval/selection';
import type { Services } from '../../eval/services';
import { hashOf } from '../../formats/hash';
import { isFile } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { scanVideos } from '../../media/library';
import { entriesOf } from '../../store/files';
import type { Handlers } from './types';

type Entry = Pick<Benchmark, 'id' | 'title' | 'about' | 'download'>;

const isArena = (entry: Entry): boolean => PUBLISHED_ARENAS.includes(entry);

function mediaOf({ store }: Services, user: { id: number; kind: BenchmarkRow['kind'] }): BenchmarkRow['media'] {
  if (user.kind === 'arena') {
    const files = [...store.datasets.media(user.id).values()];
    return { here: files.filter(({ path }) => isFile(path)).length, total: files.length };
  }
  const { media, missing } = datasetSummary(store, store.datasets.byId(user.id));
  return { here: media - missing, total: media };
}

function rowOf(services: Services, entry: Entry): BenchmarkRow {
  const { id, title, about, download } = entry;
  const [user] = services.store.downloads.users(id);
  const folder = services.downloads.folder(id);
  const repos = download ? [download, ...(download.media ?? [])].map((part) => repoOf(download, part)) : [];
  const [gatedId] = about?.gated ? repos.flatMap(hubIds) : [];
  return {
    ...{ id, title, ...about },
    source: download ? pageOf(download) : null,
    terms: gatedId ? termsUrl(gatedId) : null,
    dataset: user?.name ?? null,
    kind: isArena(entry) ? 'arena' : 'dataset',
    bytes: folder.bytes,
    media: user ? mediaOf(services, user) : null,
    revisions: Object.fromEntries(Object.values(folder.record.pins).map((pin) => [pin.id, pin.commit])),
  };
}

/** The catalogue by title, and then what has been downloaded from other addresses. */
function listBenchmarks(services: Services): BenchmarkRow[] {
  const { downloads } = services;
  const catalogue = [...allBenchmarks().filter(({ id }) => id !== CUSTOM), ...PUBLISHED_ARENAS];
  const others = entriesOf(downloads.root)
    .filter(({ name }) => !catalogue.some(({ id }) => id === name) && isDownload(downloads.folder(name).path))
    .map(({ name }) => {
      const { url, source } = downloads.folder(name).record;
      const row = rowOf(services, { id: name, title: url ?? hubIds(source)[0] ?? name });
      return { ...row, own: true };
    })
    .filter(({ bytes, dataset }) => bytes > 0 || dataset !== null);
  return [
    ...catalogue.sort((a, b) => a.title.localeCompare(b.title)).map((entry) => rowOf(services, entry)),
    ...others,
  ];
}

async function importBattles(services: Services, name: string, path: string): Promise<Outputs['downloads.questions']> {
  const { store } = services;
  const { arena, findings } = await importArena(services, { path, name, separate: store.datasets.isTaken(name) });
  const id = store.datasets.idOf(arena.name);
  const known = store.datasets.media(id);
  const videos = [...scanVideos(dirname(path))].filter(
    ([video]) => known.has(video) && !isFile(known.get(video)?.path ?? ''),
  );
  saveVideos(store, id, confineMedia(dirname(path), new Map(videos)));
  linkToDownload(store, id, path);
  return { dataset: arena.name, kind: 'arena', findings };
}

async function fetchQuestions(services: Services, { benchmark, ...consent }: ParsedInput<'downloads.questions'>) {
  const { store, downloads } = services;
  const entry: Entry = PUBLISHED_ARENAS.find(({ id }) => id === benchmark.toLowerCase()) ?? formatNamed(benchmark);
  const { id, title, download } = entry;
  if (!download)
    throw new AppError(
      'input',
      `${title} has no source to download from. Import its files with "framejudge import PATH".`,
    );
  // A user's file may have been edited since, and may share its id with another.
  const isOwn = isBenchmarkFile(benchmark);
  const [user] = isOwn ? [] : store.downloads.users(id);
  if (user) return { dataset: user.name, kind: user.kind, findings: [] };
  const name = isOwn ? `${id}-${hashOf(pinKey(download)).slice(0, 6)}` : id;
  const path = await downloads.questions(name, download, consent);
  if (isArena(entry)) return importBattles(services, id, path);
  const input = { path, benchmark, questionsOnly: true };
  const read = await readPath(store, input);
  if (read.dataset) read.dataset.name = id;
  const { dataset, findings } = await importPath(services, input, read);
  return { dataset: dataset.name, kind: 'dataset' as const, findings };
}

/** The files of the chosen items, or of an arena's videos, and a count of those that lack one. */
function chosenIn({ store }: Services, { dataset, item: only, gaze, ...selection }: ParsedInput<'downloads.media'>) {
  const id = store.datasets.idOf(dataset);
  const media = store.datasets.media(id);
  if (store.arenas.list().some((arena) => arena.id === id)) {
    const { start = 0, limit = media.size, ...rest } = selection;
    if (rest.tasks || rest.sample || rest.indices)
      throw new AppError('input', `"${dataset}" is an arena. Choose its videos with --start and --limit alone.`);
    const videos = [...media.values()].slice(start, start + limit);
    const files = videos.flatMap(({ path, info }) => [path, info.subtitles ?? []].flat());
    return { id, items: videos.length, files, missing: () => videos.filter(({ path }) => !isFile(path)).length };
  }
  const all = store.datasets.items(id).list.filter((item) => (only ?? item.id) === item.id);
  const items = selectItems(all, settleSelection(all, selection, dataset), presenceIn(store, id));
  const conditions = gaze ? [undefined, { ring: {} }] : [undefined];
  const files = items.flatMap((item) => conditions.flatMap((gaze) => filesOf(item, media, { gaze, subtitles: true })));
  const missing = () => items.length - items.filter(presenceIn(store, id)).length;
  return { id, items: items.length, files, missing };
}

async function fetchMedia(services: Services, input: ParsedInput<'downloads.media'>) {
  const { downloads } = services;
  const { id, items, files, missing } = chosenIn(services, input);
  if (downloads.nameOf(id) === undefined)
    throw new AppError(
      'input',
      `"${input.dataset}" was not downloaded by FrameJudge, so it has no source for its media.`,
    );
  const plan = await downloads.plan(id, () => files);
  if (!plan?.files) return { items, missing: missing(), files: 0, bytes: 0, warnings: plan?.warnings ?? [] };
  downloads.agreeTo(id, plan, input);
  const fetched = await downloads.fetch(id, plan, currentTask());
  return { items, missing: missing(), ...fetched, warnings: [...plan.warnings, ...fetched.warnings] };
}

function free(services: Services, id: string): Outputs['downloads.free'] {
  const { store, engine, downloads } = services;
  const row = listBenchmarks(services).find((listed) => listed.id === id);
  if (!row) throw new AppError('not-found', `There is no download "${id}". "framejudge benchmarks" lists them.`);
  const folder = downloads.folder(id);
  if (!isDownload(folder.path)) return { bytes: 0 };
  const users = store.downloads.users(id);
  const going = store.runs
    .running()
    .find((run) => users.some((user) => user.id === run.datasetId) && isActive(engine.status(run)));
  if (going) throw new AppError('busy', `The run "${going.name}" is using it. Pause or cancel it first.`);
  if (folder.staging.isInUse || downloads.progressOf(id))
    throw new AppError('busy', `${row.title} is being downloaded. Cancel that first.`);
  folder.free();
  // With no dataset to keep as it is, the next download takes the newest commit.
  if (users.length === 0) rmSync(folder.staging.folder, { recursive: true, force: true });
  return { bytes: row.bytes };
}

export const downloadHandlers: Handlers<'benchmarks.' | 'downloads.'> = {
  'benchmarks.list': (_, open) => listBenchmarks(open()),
  'downloads.info': async (_, open) => {
    const { downloads } = open();
    return {
      folder: downloads.root,
      free: freeUnder(downloads.root),
      token: (await downloads.token())?.source ?? null,
      cannotKeepKeys: await downloads.cannotKeepToken(),
    };
  },
  'downloads.questions': (input, open) => fetchQuestions(open(), input),
  'downloads.address': async ({ address, table, ...consent }, open) => ({
    path: await open().downloads.address(address, table, consent),
  }),
  'downloads.media': (input, open) => fetchMedia(open(), input),
  'downloads.free': ({ id }, open) => free(open(), id),
  'downloads.setToken': ({ token, keep }, open) => open().downloads.setToken(token, keep),
};
