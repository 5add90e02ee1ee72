// The arena's steps. Each works on an arena by name, or on files under the flags of the authors' scripts.

import { type Command, Option } from 'commander';
import type { ArenaStep, ArenaSummary, StepRequest } from '../../../shared/arena/api';
import { noteSentences } from '../../../shared/arena/merge';
import { nextStep } from '../../../shared/arena/next';
import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import type { WorkProgress } from '../../../shared/work';
import { statOf } from '../../formats/source';
import { yesOption } from './agree';
import { addMergeCommands, typed } from './arena-merges';
import { type BatchFlags, withBatchFlags } from './batches';
import { noteFindings } from './data';
import { dollarSum, repeated } from './flag-values';
import { addFromRunsCommand } from './from-runs';
import { addRateCommand } from './rate';
import { noteEstimate } from './run-text';
import { type Session, wholeNumber } from './session';
import { addStudyCommands } from './study';
import { followWork, workLine } from './work';

interface StepFlags
  extends Pick<StepRequest, 'limit' | 'frames' | 'concurrency' | 'singleOrder' | 'budget'>,
    BatchFlags {
  dryRun?: boolean;
  battlePath?: string;
  videos?: string;
  name?: string;
  model?: string[];
  judgeModel?: string;
  examiner?: string;
  workerNum?: number;
  outputDir?: string;
  outputFile?: string;
  accept?: boolean;
}

const OUTPUT_FORMATS: Record<ArenaStep, string> = {
  simulate: 'battles',
  answer: 'battles',
  judge: 'judge',
  evolve: 'evolve',
};

const summaryOf = async (session: Session, name: string): Promise<ArenaSummary | undefined> =>
  (await session.call('arena.list', {})).find((arena) => arena.name === name);

function nextLine(arena: ArenaSummary): string {
  const name = typed(arena.name);
  const advice = {
    ask: `get questions: framejudge arena simulate ${name} --model M`,
    answer: `have two models or more answer: framejudge arena answer ${name} --model A --model B`,
    finish: `get the missing answers: framejudge arena answer ${name}`,
    judge: `judge in the app, or with a model: framejudge arena judge ${name} --model J`,
    decide: `review the harder questions in the app, or accept them all: framejudge arena gather ${name}`,
    rate: `see the ratings: framejudge rate ${name}`,
  };
  return `Next, ${advice[nextStep(arena)]}`;
}

/** An arena by name; else the path is imported, and the step keeps to the battles in it. */
async function target(
  session: Session,
  given: string | undefined,
  { videos, name }: StepFlags,
): Promise<Pick<StepRequest, 'arena' | 'battles'>> {
  if (given === undefined)
    throw new AppError('input', 'Name an arena, a folder of videos or a battle file (--battle-path).');
  if (!statOf(given) && (await summaryOf(session, given))) {
    if (videos !== undefined) await session.call('arena.link', { arena: given, path: videos });
    return { arena: given };
  }
  if (!statOf(given))
    throw new AppError(
      'not-found',
      `"${given}" is neither a path nor an arena. "framejudge arena list" names the arenas.`,
    );
  const report = await session.call('arena.import', { path: given, videos, name });
  noteFindings(session, report.findings);
  session.warn(noteSentences(report.changes));
  return { arena: report.arena.name, battles: report.battles.length ? report.battles : undefined };
}

async function runStep(session: Session, request: StepRequest, flags: BatchFlags): Promise<WorkProgress[]> {
  session.fetchFfmpegIfMissing();
  noteEstimate(session, await session.call('arena.plan', request));
  const { runs, notes } = await session.call('arena.start', request);
  session.warn([], notes);
  return followWork(session, { kind: 'arena', name: request.arena }, runs, flags);
}

async function stepCommand(
  session: Session,
  step: ArenaStep,
  given: string | undefined,
  flags: StepFlags,
): Promise<void> {
  const arenaRef = await target(session, given ?? flags.battlePath, flags);
  const { limit, frames, singleOrder, budget, batch, concurrency = flags.workerNum } = flags;
  const models = [...(flags.model ?? []), flags.judgeModel, flags.examiner].filter((name) => name !== undefined);
  const pair = step === 'answer' && models.length > 1 && !arenaRef.battles;
  const request = { ...arenaRef, step, models, pair, limit, frames, singleOrder, concurrency, budget, batch };
  if (flags.dryRun) {
    const plan = await session.call('arena.plan', request);
    noteEstimate(session, plan);
    return session.print({ dry_run: true, ...plan }, () => 'Nothing was sent.');
  }
  const work = await runStep(session, request, flags);
  const isOver = work.every(({ status }) => status === 'done');
  const out = flags.outputDir ?? flags.outputFile;
  const written =
    out === undefined
      ? undefined
      : await session.call('arena.export', { ...arenaRef, format: OUTPUT_FORMATS[step], out });
  if (flags.accept && isOver) {
    const { battles } = await session.call('arena.gather', arenaRef);
    if (battles.length)
      work.push(
        ...(await runStep(session, { arena: arenaRef.arena, step: 'answer', battles, concurrency, budget }, flags)),
      );
  }
  const arena = await summaryOf(session, arenaRef.arena);
  if (arena?.cutOff && work.some((progress) => progress.step === 'answer'))
    session.warn([
      `${count(arena.cutOff, 'answer was', 'answers were')} cut off at the token limit. Raise max_tokens before you collect more.`,
    ]);
  const lines = [
    ...(work.length ? work.map((progress) => `${progress.step} ${workLine(progress)}`) : ['Nothing was left to do.']),
    ...(written ? [`Wrote ${count(written.records, 'record')} to ${out}`] : []),
    ...(arena && !written && work.every(({ status }) => status === 'done') ? [nextLine(arena)] : []),
  ];
  session.print({ arena, work, files: written?.files }, () => lines.join('\n'));
}

function addSteps(arena: Command, session: Session): void {
  const step = (name: ArenaStep, about: string, worker: string) =>
    withBatchFlags(arena.command(name))
      .description(about)
      .argument('[arena]', 'a name, or a path that is imported first')
      .option('--battle-path <path>', 'the same, as a flag')
      .option('--name <name>', 'the arena to import that path into')
      .option('--videos <dir>', "LongVideoBench's folder or your own (default: LVB_PATH)")
      .option('--model <name>', worker, repeated)
      .option('--limit <n>', 'at most this many more', wholeNumber(1))
      .option('--frames <n>', `at most this many frames (default: ${name === 'answer' ? 64 : 128})`, wholeNumber(1))
      .option('--concurrency <n>', 'calls at once', wholeNumber(1))
      .option('--worker-num <n>', 'the same', wholeNumber(1))
      .addOption(yesOption())
      .option('--budget <dollars>', 'stop before the step’s models together spend more than this', dollarSum)
      .option('--dry-run', 'estimate the step, and send nothing')
      .action((given: string | undefined, flags: StepFlags) => stepCommand(session, name, given, flags));
  const examiner = "the examiner (default: the config's judge_model)";
  step('simulate', 'write three personas and questions for each video', examiner).option(
    '--examiner <name>',
    'the same as --model',
  );
  step(
    'answer',
    'collect the missing answers; on an arena, two or more models are first paired',
    'a contestant; repeatable (default: all that owe answers)',
  ).option('--output-file <file>', 'also write the battles');
  step('judge', 'have a model judge the battles, in both orders', "the judge (default: the config's judge_model)")
    .option('--judge-model <name>', 'the same as --model')
    .option('--single-order', 'judge in one order only, as the authors do')
    .option('--output-dir <dir>', 'also write a file for each battle; a name ending in .zip gives a zip');
  step('evolve', "write harder questions from the answers' faults", examiner)
    .option('--examiner <name>', 'the same as --model')
    .option('--accept', 'accept those rated harder, and have both models answer them')
    .option('--output-dir <dir>', 'also write a file for each harder question');
}

function printWritten(session: Session, written: { file: string; battles: number; warnings: string[] }): void {
  session.warn(written.warnings);
  session.print(written, () => `Wrote ${count(written.battles, 'battle')} to ${written.file}`);
}

function printAdded(
  session: Session,
  arena: string,
  { battles, added = battles.length }: { battles: number[]; added?: number },
  why: string,
): void {
  session.print({ arena, battles: battles.length, added }, () =>
    added
      ? `Added ${count(added, 'battle')} to "${arena}". Next, get the answers: framejudge arena answer ${typed(arena)}`
      : `No battle was added to "${arena}". ${why}`,
  );
}

export function addArenaCommands(program: Command, session: Session): void {
  addRateCommand(program, 'rate', session);
  const arena = program.command('arena').description('battles: sample, simulate, answer, judge, evolve, gather');
  addSteps(arena, session);
  addRateCommand(arena, 'score', session);
  addMergeCommands(arena, session);
  addStudyCommands(arena, session);
  addFromRunsCommand(arena, session);

  arena
    .command('list')
    .description('list the arenas in the workspace')
    .action(async () => {
      const arenas = await session.call('arena.list', {});
      const line = ({ name, battles, waiting, votes, modelVerdicts }: (typeof arenas)[number]) =>
        `${name}: ${count(battles, 'battle')} (${waiting} awaiting answers), ${count(votes, 'vote')}, ${count(modelVerdicts, 'model verdict')}`;
      session.print(arenas, () => arenas.map(line).join('\n') || 'This workspace has no arena yet.');
    });

  type SampleFlags = {
    battleFile?: string;
    outputPath?: string;
    model?: string;
    LMMName?: string;
    nSample: number;
    seed: number;
  };
  arena
    .command('sample')
    .description('draw battles from a history, with a new model on a random side')
    .argument('[history]', "an arena's name, or a path")
    .option('--battle-file <path>', 'the same, as a flag')
    .option('--model <name>', 'the new model')
    .addOption(new Option('--LMM-name <name>', 'the same'))
    .option('--n-sample <n>', 'how many battles', wholeNumber(1), 1500)
    .option('--seed <n>', 'the same seed draws the same battles', wholeNumber(0), 0)
    .option('--output-path <file>', 'write a battle file instead of adding to an arena')
    .action(async (given: string | undefined, flags: SampleFlags) => {
      const [path, model] = [given ?? flags.battleFile, flags.model ?? flags.LMMName];
      if (path === undefined || model === undefined)
        throw new AppError('input', 'Give the history (--battle-file) and the new model (--model).');
      const draw = { model, count: flags.nSample, seed: flags.seed };
      if (flags.outputPath !== undefined && statOf(path))
        return printWritten(session, await session.call('arena.sampleFile', { ...draw, path, out: flags.outputPath }));
      const { arena: name } = await target(session, path, {});
      const drawn = await session.call('arena.sample', { ...draw, arena: name });
      if (flags.outputPath !== undefined)
        await session.call('arena.export', { ...drawn, arena: name, format: 'battles', out: flags.outputPath });
      printAdded(session, name, drawn, 'It holds all that this count and seed draw.');
    });

  arena
    .command('gather')
    .description('turn the harder questions into new battles')
    .argument('[arena]', 'a name, or the folder that "evolve" wrote')
    .option('--input-dir <dir>', 'the same, as a flag')
    .option('--output-file <file>', 'write a battle file instead of adding to an arena')
    .action(async (given: string | undefined, { inputDir, outputFile }: { inputDir?: string; outputFile?: string }) => {
      const path = given ?? inputDir;
      if (path !== undefined && outputFile !== undefined && statOf(path))
        return printWritten(session, await session.call('arena.gatherFile', { path, out: outputFile }));
      const arenaRef = await target(session, path, {});
      const gathered = await session.call('arena.gather', arenaRef);
      if (outputFile !== undefined)
        await session.call('arena.export', { ...gathered, arena: arenaRef.arena, format: 'battles', out: outputFile });
      printAdded(
        session,
        arenaRef.arena,
        gathered,
        'No harder question is waiting: "framejudge arena evolve" writes them.',
      );
    });
}
