// Brings videos and battles into an arena: previews that, does it, and undoes it.
import { basename, resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import type { ArenaImport } from '../../shared/arena/api';
import { changeSentences, type MergeChanges, previewText } from '../../shared/arena/merge';
import type { BattleRecord } from '../../shared/arena/types';
import { standingVotes } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { readReturned } from '../datasets/packs/returned';
import type { Services } from '../eval/services';
import { checkEncodings, openSource, statOf } from '../formats/source';
import { type Library, longVideoBenchAt, scanVideos } from '../media/library';
import { ArenaMergeStore } from '../store/arena-merges';
import type { Arena } from '../store/arenas';
import type { Store } from '../store/store';
import type { CheckAnswer } from '../store/studies';
import { arenaSummary } from './arenas';
import { assignUids } from './files/identity';
import { type BattleFiles, holdsBattles, mayHoldBattles, readBattles } from './files/read';
import { unifyNames } from './people';
import { rejectedHere, saveRecords } from './save';
import { readReturnedVotes } from './study/pack';
import { earlierVersions, followTables } from './tables';
import { idsIn, linkKnownVideos, linkVideos, measureVideos, saveVideos } from './videos';

/** The arena of that name; else the one made from this source, or one that holds some of these battles. */
async function homeFor(
  services: Services,
  source: string,
  { records, tables = [] }: BattleFiles,
  library: Library,
  name: string | undefined,
): Promise<Arena | undefined> {
  const { store } = services;
  if (name !== undefined) return store.datasets.isTaken(name) ? store.arenas.named(name) : undefined;
  const arenas = store.arenas.list().reverse();
  const overlaps = ({ id }: Arena) => {
    const known = store.battles.all(id);
    const uids = new Set(known.map((battle) => battle.uid));
    return assignUids(records, known).some((uid, index) => uids.has(uid) || uids.has(records[index]?.parent ?? ''));
  };
  const earlier = arenas.find((arena) => arena.source === source);
  if (earlier) return earlier;
  // Equal questions about other videos of the same names are other battles.
  for (const arena of records.length ? arenas.filter(overlaps) : [])
    if ((await idsIn(services, arena.id, library)).size === 0) return arena;
  return arenas.find((arena) =>
    [...earlierVersions(store, arena, tables).values()].some((tables) => tables.length > 0),
  );
}

const nameFor = (source: string): string =>
  basename(longVideoBenchAt(source) ?? source).replace(/(?:\.(?:zip|jsonl?|[ct]sv|xlsx|mp4|mov|mkv|webm))+$/i, '');

/** A pack's file also holds answers to attention checks. */
type Incoming = BattleFiles & { checks?: CheckAnswer[] };

/** Call it inside a transaction. */
function mergeInto(store: Store, arena: Arena, files: Incoming, library: Library) {
  const before = { videos: store.datasets.media(arena.id).size, vote: store.votes.newestId() };
  const renamed = unifyNames(files.records, store.drafts.people());
  const rejected = rejectedHere(store, arena.id, files.records);
  const isTaken = (record: BattleRecord) => !rejected.has(record);
  const tables = (files.tables ?? []).map((table) => ({ ...table, rows: table.rows.filter(isTaken) }));
  const { saved, findings, removed, corrected } = followTables(store, arena, tables, () =>
    saveRecords(store, arena.id, files.records.filter(isTaken), files.contents),
  );
  saveVideos(store, arena.id, library);
  const checks = files.checks?.filter((check) => store.studies.addCheck(arena.id, check)).length;
  const { added, votes } = saved.changes;
  const changes: MergeChanges = {
    ...saved.changes,
    added: { ...added, videos: store.datasets.media(arena.id).size - before.videos },
    votes: {
      withdrawn: votes.withdrawn + removed,
      corrected,
      unblinded: store.shown.markVotes(arena.id).filter((id) => id <= before.vote).length,
    },
    leftOut: {
      battles: new Set([...rejected].map((record) => record.uid ?? record)).size,
      votes: [...rejected].flatMap((record) => standingVotes(record.votes)).length,
    },
    renamed,
    checks,
  };
  return { battles: saved.battles, changes, findings: [...files.findings, ...findings] };
}

/** Thrown to roll back a dry run's transaction. */
class Preview {
  constructor(readonly report: ArenaImport) {}
}

function askToMerge(
  path: string,
  { arena, changes }: Pick<ArenaImport, 'arena' | 'changes'>,
  isFromPack: boolean,
): AppError {
  const text = previewText(arena.name, changes);
  const { questions, battles, votes } = changes.overlap;
  const apart = { label: 'Make a new arena', input: { confirm: false, separate: true } };
  const answers = [
    ...(questions + battles + votes || isFromPack ? [] : [apart]),
    { label: 'Merge', input: { confirm: false } },
  ];
  return new AppError('input', text, {
    title: `Merge ${basename(path)}?`,
    text: `${text} A merge can be undone.`,
    answers,
  });
}

/** What is at `path`, and the arena that it belongs to, if that exists. */
async function readIncoming(
  services: Services,
  path: string,
  input: Input<'arena.import'>,
): Promise<{ files: Incoming; library: Library; known?: Arena }> {
  const { store } = services;
  const returned = readReturned(store, path);
  if (returned) {
    if (returned.pack.kind !== 'arena' || (input.name ?? returned.name) !== returned.name)
      throw new AppError('input', `${path} is from a pack of "${returned.name}". Merge it there.`);
    return { files: readReturnedVotes(store, returned), library: new Map(), known: store.arenas.named(returned.name) };
  }
  const source = longVideoBenchAt(path) ? undefined : openSource(path);
  const library = scanVideos(path);
  if (source && library.size === 0 && statOf(path)?.isDirectory() && !mayHoldBattles(source))
    throw new AppError(
      'input',
      `${path} holds no videos (MP4, MOV, MKV...) and no battles. Choose the folder that your videos are in.`,
    );
  const hasBattles = source && (library.size === 0 || (await holdsBattles(source)));
  const files: BattleFiles = hasBattles
    ? await readBattles(path, input.modelJudge, store.battles.modelsWithNoBreakSpace())
    : { records: [], findings: [] };
  const known = input.separate ? undefined : await homeFor(services, path, files, library, input.name);
  return { files, library, known };
}

export async function importArena(services: Services, input: Input<'arena.import'>): Promise<ArenaImport> {
  const { store } = services;
  const path = resolve(input.path);
  const { files, library, known } = await readIncoming(services, path, input);
  const linked = input.videos === undefined ? undefined : scanVideos(input.videos);
  if (linked?.size === 0)
    throw new AppError(
      'not-found',
      `${resolve(input.videos ?? '')} holds no videos. Give LongVideoBench's folder, or one with video files.`,
    );

  const ids = known ? await idsIn(services, known.id, library) : new Map<string, string>();
  for (const entry of [...files.records, ...(files.contents ?? []).flatMap(({ questions }) => questions)])
    entry.videoId = ids.get(entry.videoId) ?? entry.videoId;
  const videos: Library = new Map([...library].map(([name, video]) => [ids.get(name) ?? name, video]));
  if (!input.dryRun) await measureVideos(videos, known && store.datasets.media(known.id));

  const reportOf = (arena: Arena, merged: ReturnType<typeof mergeInto> & { merge: number | null }): ArenaImport => {
    const { videos, battles, votes } = merged.changes.added;
    return { ...merged, arena: arenaSummary(store, arena), added: { videos, battles, votes }, isNew: !known };
  };
  const save = () => {
    const arena = known ?? store.arenas.create((!input.separate && input.name) || nameFor(path), path);
    const work = () => mergeInto(store, arena, files, videos);
    const merged = known ? new ArenaMergeStore(store.db).record(arena.id, path, work) : { ...work(), merge: null };
    if (input.dryRun) throw new Preview(reportOf(arena, { ...merged, merge: null }));
    if (input.confirm && known && changeSentences(merged.changes, 'will').length)
      throw askToMerge(path, reportOf(arena, merged), 'checks' in files);
    return { arena, merged };
  };
  try {
    const { arena, merged } = store.db.write(save);
    if (input.videos !== undefined) await linkVideos(services, arena.id, input.videos, input.force);
    await linkKnownVideos(store, arena.id);
    const subtitles = [...store.datasets.media(arena.id).values()].map(({ info }) => info.subtitles);
    return reportOf(arena, { ...merged, findings: [...merged.findings, ...checkEncodings(subtitles)] });
  } catch (error) {
    if (error instanceof Preview) return error.report;
    throw error;
  }
}

export function undoMerge(store: Store, input: Input<'arena.undoMerge'>): Outputs['arena.undoMerge'] {
  const merges = new ArenaMergeStore(store.db);
  const arena = store.arenas.named(input.arena);
  return store.db.write(() => {
    const [newest] = merges.of(arena.id);
    if (!newest || (input.merge ?? 0) > newest.id)
      throw new AppError('not-found', `"${arena.name}" has no such merge left to undo.`);
    if ((input.merge ?? newest.id) !== newest.id)
      throw new AppError(
        'input',
        `${newest.path} has been merged since, and may hold the same votes. Undo that merge first.`,
      );
    return { path: newest.path, kept: merges.undo(newest.id) };
  });
}
