// Brings videos and battles into an arena. Whatever is there already is recognised, never doubled.
import { basename, resolve } from 'node:path';
import PQueue from 'p-queue';
import type { Input } from '../../shared/api';
import type { ArenaImport } from '../../shared/arena/api';
import type { BattleRecord } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { checkEncodings, isFile, openSource, statOf } from '../formats/source';
import { type Library, lengthGroupOf, longVideoBenchAt, scanVideos } from '../media/library';
import { ARENA, type Dataset } from '../store/datasets';
import type { Store } from '../store/store';
import { arenaNamed, arenaSummary } from './arenas';
import { assignUids } from './files/identity';
import { type BattleFiles, holdsBattles, mayHoldBattles, readBattles } from './files/read';
import { earlierVersions, followTables } from './tables';

/** Returns each record's battle. */
export function saveRecords(
  store: Store,
  arenaId: number,
  records: BattleRecord[],
): { battles: number[]; byRecord: Map<BattleRecord, number>; added: { battles: number; votes: number } } {
  return store.db.write(() => {
    const known = store.battles.all(arenaId);
    const ids = new Map(known.map((battle) => [battle.uid, battle.id]));
    const evolved = new Set(known.filter((battle) => battle.evolution).map((battle) => battle.id));
    const media = store.datasets.media(arenaId);
    const added = { battles: 0, votes: 0 };
    const battles = assignUids(records, known).map((uid, index) => {
      const record = records[index] as BattleRecord;
      const { videoId, length, topic } = record;
      const id =
        ids.get(uid) ??
        store.battles.add(arenaId, {
          ...record,
          uid,
          parent: record.parent ?? null,
          questionId: store.battles.addQuestion(arenaId, record),
        });
      added.battles += Number(!ids.has(uid));
      ids.set(uid, id);
      store.battles.fillAnswers(id, record.answers);
      for (const vote of record.votes) added.votes += Number(store.votes.add(id, vote));
      if (record.evolution && !evolved.has(id)) store.battles.setEvolution(id, record.evolution);
      if (videoId !== '' && !media.has(videoId))
        store.datasets.linkMedia(arenaId, new Map([[videoId, `${videoId}.mp4`]]));
      if (length || topic)
        store.datasets.describeMedia(arenaId, videoId, { length, topic, ...media.get(videoId)?.info });
      return id;
    });
    const byRecord = new Map(records.map((record, index) => [record, battles[index] as number]));
    return { battles: [...new Set(battles)], byRecord, added };
  });
}

async function addVideos(store: Store, arenaId: number, library: Library): Promise<void> {
  const known = store.datasets.media(arenaId);
  const unmeasured = [...library].filter(
    ([name, { path, info }]) => !info.length && !known.get(name)?.info.length && isFile(path),
  );
  await new PQueue({ concurrency: 4 }).addAll(
    unmeasured.map(([, { path, info }]) => async () => {
      info.length = await lengthGroupOf(path);
    }),
  );
  store.db.write(() => {
    store.datasets.linkMedia(arenaId, new Map([...library].map(([name, { path }]) => [name, path])));
    for (const [name, { info }] of library)
      store.datasets.describeMedia(arenaId, name, { ...info, topic: known.get(name)?.info.topic ?? info.topic });
  });
}

/** Links the arena's own videos, and adds no others. Returns how many were found. */
export async function linkVideos(store: Store, arenaId: number, library: Library): Promise<number> {
  const own = store.datasets.media(arenaId);
  const found = new Map([...library].filter(([name, { path }]) => own.has(name) && isFile(path)));
  await addVideos(store, arenaId, found);
  return found.size;
}

/** Videos that are still missing are looked for in the other arenas, then under `LVB_PATH`. */
async function linkKnownVideos(store: Store, arenaId: number): Promise<void> {
  const missing = [...store.datasets.media(arenaId).values()].filter((file) => !isFile(file.path));
  if (missing.length === 0) return;
  const elsewhere = store.datasets
    .list('arenas')
    .flatMap((other) => [...store.datasets.media(other.id)].filter(([, file]) => isFile(file.path)));
  const library: Library = new Map([...(process.env.LVB_PATH ? scanVideos(process.env.LVB_PATH) : []), ...elsewhere]);
  await linkVideos(
    store,
    arenaId,
    new Map(missing.flatMap(({ name }) => (library.has(name) ? [[name, library.get(name)]] : []))) as Library,
  );
}

/** The arena of that name; else the one made from this source, or one that holds some of these battles; else a new one. */
function homeFor(
  store: Store,
  source: string,
  { records, tables = [] }: BattleFiles,
  name: string | undefined,
): Dataset {
  if (name !== undefined)
    return store.datasets.find(name) ? arenaNamed(store, name) : store.datasets.create(name, ARENA, source);
  const arenas = store.datasets.list('arenas').reverse();
  const overlaps = ({ id }: Dataset) => {
    const known = store.battles.all(id);
    const uids = new Set(known.map((battle) => battle.uid));
    return assignUids(records, known).some((uid, index) => uids.has(uid) || uids.has(records[index]?.parent ?? ''));
  };
  const own = basename(longVideoBenchAt(source) ?? source).replace(
    /(?:\.(?:zip|jsonl?|[ct]sv|xlsx|mp4|mov|mkv|webm))+$/i,
    '',
  );
  return (
    arenas.find((arena) => arena.source === source) ??
    (records.length ? arenas.find(overlaps) : undefined) ??
    arenas.find((arena) => [...earlierVersions(store, arena, tables).values()].some((own) => own.length > 0)) ??
    store.datasets.create(own, ARENA, source)
  );
}

export async function importArena(store: Store, input: Input<'arena.import'>): Promise<ArenaImport> {
  const path = resolve(input.path);
  const source = longVideoBenchAt(path) ? undefined : openSource(path);
  const library = scanVideos(path);
  if (source && library.size === 0 && statOf(path)?.isDirectory() && !mayHoldBattles(source))
    throw new AppError(
      'input',
      `${path} holds no videos (MP4, MOV, MKV...) and no battles. Choose the folder that your videos are in.`,
    );
  const hasBattles = source && (library.size === 0 || (await holdsBattles(source)));
  const files: BattleFiles = hasBattles ? await readBattles(path, input.modelJudge) : { records: [], findings: [] };
  const linked = input.videos === undefined ? undefined : scanVideos(input.videos);
  if (linked?.size === 0)
    throw new AppError(
      'not-found',
      `${resolve(input.videos ?? '')} holds no videos. Give LongVideoBench's folder, or one with video files.`,
    );

  const { arena, saved, findings } = store.db.write(() => {
    const home = homeFor(store, path, files, input.name);
    const followed = followTables(store, home, files.tables ?? [], () => saveRecords(store, home.id, files.records));
    return { arena: home, saved: followed.saved, findings: [...files.findings, ...followed.findings] };
  });
  const before = store.datasets.media(arena.id).size;
  await addVideos(store, arena.id, library);
  if (linked) await linkVideos(store, arena.id, linked);
  await linkKnownVideos(store, arena.id);
  const summary = arenaSummary(store, arena);
  const media = [...store.datasets.media(arena.id).values()];
  return {
    arena: summary,
    battles: saved.battles,
    added: { ...saved.added, videos: summary.videos - before },
    findings: [...findings, ...checkEncodings(media.map(({ info }) => info.subtitles))],
  };
}
