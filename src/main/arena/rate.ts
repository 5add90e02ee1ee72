// Ratings from files, with no workspace, or from an arena.
import type { Input } from '../../shared/api';
import type { RatingsReport } from '../../shared/arena/api';
import { reliability } from '../../shared/arena/reliability';
import type { BattleRecord } from '../../shared/arena/types';
import { type JudgedBattle, styleOf, toVerdicts } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { defaultBoard, leaderboard } from '../../shared/ratings/board';
import { count } from '../../shared/text';
import { statOf } from '../formats/source';
import type { Store } from '../store/store';
import { arenaNamed, arenaRecords } from './arenas';
import { mergeRecords } from './files/identity';
import { type BattleFiles, readBattles } from './files/read';

function toJudged(record: BattleRecord): JudgedBattle {
  const { a, b } = record.answers;
  return { ...record, styles: { a: a === null ? null : styleOf(a), b: b === null ? null : styleOf(b) } };
}

/** `open` is called only for a name that is not a path. */
export async function rate(
  { paths, board: asked, ...filter }: Input<'arena.rate'>,
  open: () => Store,
): Promise<RatingsReport> {
  const sources: BattleFiles[] = [];
  for (const path of paths) {
    const isPath = statOf(path) !== undefined || /[\\/]|\.(?:jsonl?|[ct]sv|xlsx|zip)$/i.test(path);
    sources.push(
      isPath ? await readBattles(path) : { records: arenaRecords(open(), arenaNamed(open(), path).id), findings: [] },
    );
  }
  const battles = mergeRecords(sources.map((source) => source.records)).map(toJudged);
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
