// Ratings from files, with no workspace, or from an arena.
import { extname, resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import type { RatingsReport } from '../../shared/arena/api';
import { reliability } from '../../shared/arena/reliability';
import type { BattleRecord } from '../../shared/arena/types';
import { type JudgedBattle, styleOf, toVerdicts } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { personKey } from '../../shared/people';
import { type BoardName, defaultBoard, standings, type Verdicts } from '../../shared/ratings/board';
import { assistanceWarnings, ratingView } from '../../shared/ratings/tables';
import { formatTable, tableFormatNamed } from '../../shared/tables';
import { count, some } from '../../shared/text';
import { writeOutputs } from '../formats/outputs';
import { openSource, statOf } from '../formats/source';
import { scanVideos } from '../media/library';
import type { Store } from '../store/store';
import { arenaRecords } from './arenas';
import { markVotesIn } from './blindness';
import { mergeRecords, turnedSubjects } from './files/identity';
import { type BattleFiles, holdsBattles, raterOf, readBattles, rowId } from './files/read';
import { type RatedBattles, readVoteTables, type VoteSource } from './files/vote-stream';
import { unifyNames } from './people';

/** As the store has it for an imported battle. */
function subjectOf(record: BattleRecord): string | undefined {
  const { videoId, qid, persona, question } = record;
  const name = question || rowId(record);
  return name || videoId || qid ? JSON.stringify([videoId, qid, persona, name]) : undefined;
}

function toJudged(records: BattleRecord[]): JudgedBattle[] {
  const turned = turnedSubjects(records);
  return records.map((record) => {
    const { models, answers, length, topic, round, votes } = record;
    const styles = {
      a: answers.a === null ? null : styleOf(answers.a),
      b: answers.b === null ? null : styleOf(answers.b),
    };
    return { models, length, topic, round, votes, styles, subject: subjectOf(record) ?? turned(record.uid) };
  });
}

/** An arena bears the name of its folder of videos, so that name is often a path too, and then means the arena. */
async function battlesAt({ path: given, modelJudge }: VoteSource, open: () => Store): Promise<BattleFiles> {
  const stored = (id: number) => ({ records: arenaRecords(open(), id), findings: [] });
  const stat = statOf(given);
  if (!stat && !/[\\/]|\.(?:jsonl?|[ct]sv|xlsx|zip)$/i.test(given)) return stored(open().arenas.named(given).id);
  const onlyVideos = stat?.isDirectory() && !(await holdsBattles(openSource(given))) && scanVideos(given).size > 0;
  const arena =
    onlyVideos &&
    open()
      .arenas.list()
      .find(({ name, source }) => name === given || source === resolve(given));
  return arena ? stored(arena.id) : readBattles(given, modelJudge);
}

async function battlesIn(sources: VoteSource[], open: () => Store): Promise<RatedBattles> {
  const streamed = readVoteTables(sources);
  if (streamed) return streamed;
  const read: BattleFiles[] = [];
  for (const source of sources) read.push(await battlesAt(source, open));
  const records = mergeRecords(read.map((source) => source.records));
  unifyNames(records);
  markVotesIn(records);
  return { battles: toJudged(records), findings: read.flatMap((source) => source.findings) };
}

/** The spelling that the verdicts have. On the assisted board it is a model judge's. */
function judgeCalled(name: string, { rows }: Verdicts, board: BoardName): string {
  const own = rows.filter(({ kind }) => board === 'combined' || (kind === 'person') === (board === 'people'));
  const judges = [...new Set(own.map(({ judge }) => judge))];
  const found = judges.find((judge) => judge === name) ?? judges.find((judge) => personKey(judge) === personKey(name));
  if (found !== undefined) return found;
  throw new AppError('not-found', `The ${board} board has no judge "${name}". It has: ${some(judges) || 'none'}.`);
}

/** `open` is not called for files of battles. */
export async function rate(
  { paths, modelVotes = [], board: asked, judge: named, ...filter }: Input<'arena.rate'>,
  open: () => Store,
): Promise<RatingsReport> {
  const { battles, findings } = await battlesIn(
    paths.map((path) => ({ path, modelJudge: modelVotes.includes(path) ? raterOf({ name: path }) : undefined })),
    open,
  );
  const verdicts = toVerdicts(battles);
  if (verdicts.rows.length === 0)
    throw new AppError(
      'input',
      `${paths.join(', ')}: ${count([...battles].length, 'battle')}, but no verdict. Judge them in the app, or with "framejudge arena judge".`,
    );
  const judged = reliability(battles);
  const byModels = judged.models.reduce((sum, { verdicts, unread }) => sum + verdicts + unread, 0);
  if (asked === 'assisted' && byModels === verdicts.rows.length)
    throw new AppError(
      'input',
      `${paths.join(', ')}: no vote is a person's, and the assisted board needs some. Have people judge some of these battles, or use --board model.`,
    );
  const board = asked ?? defaultBoard(verdicts);
  const judge = named === undefined ? undefined : judgeCalled(named, verdicts, board);
  const rated = standings(verdicts, { ...filter, board, judge });
  const selves = verdicts.rows.reduce((sum, { a, b }) => sum + Number(a === b), 0);
  const warnings = [
    ...findings.map((finding) => finding.message),
    ...(asked === undefined && board === 'people' && byModels
      ? [
          `These are people's votes. ${count(byModels, 'verdict')} by model judges can narrow them with --board assisted, or be rated with --board model or --board combined.`,
        ]
      : []),
    ...(board === 'assisted' && byModels === 0
      ? ['To mark the verdicts of a model judge, give the table a judge_kind column, or name it with --model-votes.']
      : []),
    ...(rated.assistance ? assistanceWarnings(rated.assistance) : []),
    ...(selves ? [`${count(selves, 'verdict')} on a model against itself left out.`] : []),
  ];
  return { board, ...rated, reliability: judged, warnings };
}

export async function rateToFile(
  { out, view = 'pairs', force, ...input }: Input<'arena.rateToFile'>,
  open: () => Store,
): Promise<Outputs['arena.rateToFile']> {
  const file = resolve(out);
  const format = tableFormatNamed(extname(file).slice(1).toLowerCase());
  if (!format) throw new AppError('input', `A table cannot be written as ${out}. End the name in .tex, .md or .csv.`);
  const report = await rate(input, open);
  const { table, notes } = ratingView(view, report);
  const purpose = ['rate', view, { ...input, paths: input.paths.map((path) => resolve(path)) }];
  await writeOutputs([{ path: file, content: formatTable(table, format, notes) }], { purpose, force });
  return { ...report, file };
}
