// Brings videos and battles into an arena. Whatever is there already is recognised, never doubled.
import { basename, resolve } from 'node:path';
import type { Input } from '../../shared/api';
import type { ArenaImport } from '../../shared/arena/api';
import type { BattleRecord } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import type { Services } from '../benchmarks/services';
import { checkEncodings, openSource, statOf } from '../formats/source';
import { type Library, longVideoBenchAt, scanVideos } from '../media/library';
import { ARENA, type Dataset } from '../store/datasets';
import type { Store } from '../store/store';
import { arenaNamed, arenaSummary } from './arenas';
import { assignUids } from './files/identity';
import { type BattleFiles, holdsBattles, mayHoldBattles, readBattles } from './files/read';
import { earlierVersions, followTables } from './tables';
import { addVideos, idsIn, linkKnownVideos, linkVideos } from './videos';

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

/** The arena of that name; else the one made from this source, or one that holds some of these battles. */
async function homeFor(
  services: Services,
  source: string,
  { records, tables = [] }: BattleFiles,
  library: Library,
  name: string | undefined,
): Promise<Dataset | undefined> {
  const { store } = services;
  if (name !== undefined) return store.datasets.find(name) && arenaNamed(store, name);
  const arenas = store.datasets.list('arenas').reverse();
  const overlaps = ({ id }: Dataset) => {
    const known = store.battles.all(id);
    const uids = new Set(known.map((battle) => battle.uid));
    return assignUids(records, known).some((uid, index) => uids.has(uid) || uids.has(records[index]?.parent ?? ''));
  };
  const earlier = arenas.find((arena) => arena.source === source);
  if (earlier) return earlier;
  // Equal questions about other videos of the same names are other battles.
  for (const arena of records.length ? arenas.filter(overlaps) : [])
    if ((await idsIn(services, arena.id, library)).size === 0) return arena;
  return arenas.find((arena) => [...earlierVersions(store, arena, tables).values()].some((own) => own.length > 0));
}

const nameFor = (source: string): string =>
  basename(longVideoBenchAt(source) ?? source).replace(/(?:\.(?:zip|jsonl?|[ct]sv|xlsx|mp4|mov|mkv|webm))+$/i, '');

export async function importArena(services: Services, input: Input<'arena.import'>): Promise<ArenaImport> {
  const { store } = services;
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

  const known = await homeFor(services, path, files, library, input.name);
  const ids = known ? await idsIn(services, known.id, library) : new Map<string, string>();
  for (const record of files.records) record.videoId = ids.get(record.videoId) ?? record.videoId;
  const { arena, saved, findings } = store.db.write(() => {
    const home = known ?? store.datasets.create(input.name ?? nameFor(path), ARENA, path);
    const followed = followTables(store, home, files.tables ?? [], () => saveRecords(store, home.id, files.records));
    return { arena: home, saved: followed.saved, findings: [...files.findings, ...followed.findings] };
  });
  const before = store.datasets.media(arena.id).size;
  await addVideos(store, arena.id, new Map([...library].map(([name, video]) => [ids.get(name) ?? name, video])));
  if (input.videos !== undefined) await linkVideos(services, arena.id, input.videos, input.force);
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
