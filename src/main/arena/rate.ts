// Ratings from files, with no workspace, or from an arena.
import { resolve } from 'node:path';
import type { Input } from '../../shared/api';
import type { RatingsReport } from '../../shared/arena/api';
import { reliability } from '../../shared/arena/reliability';
import type { BattleRecord } from '../../shared/arena/types';
import { type JudgedBattle, styleOf, toVerdicts } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { defaultBoard, leaderboard } from '../../shared/ratings/board';
import { count } from '../../shared/text';
import { openSource, statOf } from '../formats/source';
import { scanVideos } from '../media/library';
import type { Store } from '../store/store';
import { arenaRecords } from './arenas';
import { markVotesIn } from './blindness';
import { mergeRecords } from './files/identity';
import { type BattleFiles, holdsBattles, readBattles } from './files/read';
import { unifyNames } from './people';

function toJudged({ models, answers: { a, b }, length, topic, round, votes }: BattleRecord): JudgedBattle {
  return {
    models,
    length,
    topic,
    round,
    votes,
    styles: { a: a === null ? null : styleOf(a), b: b === null ? null : styleOf(b) },
  };
}

/** An arena bears the name of its folder of videos, so that name is often a path too, and then means the arena. */
async function battlesAt(given: string, open: () => Store): Promise<BattleFiles> {
  const stored = (id: number) => ({ records: arenaRecords(open(), id), findings: [] });
  const stat = statOf(given);
  if (!stat && !/[\\/]|\.(?:jsonl?|[ct]sv|xlsx|zip)$/i.test(given)) return stored(open().arenas.named(given).id);
  const onlyVideos = stat?.isDirectory() && !(await holdsBattles(openSource(given))) && scanVideos(given).size > 0;
  const arena =
    onlyVideos &&
    open()
      .arenas.list()
      .find(({ name, source }) => name === given || source === resolve(given));
  return arena ? stored(arena.id) : readBattles(given);
}

/** `open` is not called for files of battles. */
export async function rate(
  { paths, board: asked, ...filter }: Input<'arena.rate'>,
  open: () => Store,
): Promise<RatingsReport> {
  const sources: BattleFiles[] = [];
  for (const path of paths) sources.push(await battlesAt(path, open));
  const records = mergeRecords(sources.map((source) => source.records));
  unifyNames(records);
  markVotesIn(records);
  const battles = records.map(toJudged);
  const verdicts = toVerdicts(battles);
  if (verdicts.rows.length === 0)
    throw new AppError(
      'input',
      `${paths.join(', ')}: ${count(battles.length, 'battle')}, but no verdict. Judge them in the app, or with "framejudge arena judge".`,
    );
  const board = asked ?? defaultBoard(verdicts);
  const { battles: rated, unread, models } = leaderboard({ verdicts, filter: { ...filter, board } });
  const byModels = verdicts.rows.filter((row) => row.kind === 'model').length;
  const selves = verdicts.rows.filter((row) => row.a === row.b).length;
  const warnings = [
    ...sources.flatMap((source) => source.findings.map((finding) => finding.message)),
    ...(asked === undefined && board === 'people' && byModels
      ? [
          `These are people's votes. ${count(byModels, 'verdict')} by model judges can be rated with --board model or --board combined.`,
        ]
      : []),
    ...(selves ? [`${count(selves, 'verdict')} on a model against itself left out.`] : []),
  ];
  return { board, battles: rated, unread, models, reliability: reliability(battles), warnings };
}
