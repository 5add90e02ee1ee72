// Commands that read results: score, runs, compare and export.

import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { ScoreReport } from '../../../shared/api';
import { toResult } from '../../../shared/errors';
import { READERS, type ReaderName } from '../../../shared/outcomes';
import { hasScore } from '../../../shared/stats/scores';
import { reportSheet } from '../../../shared/stats/sheet';
import { count, percent } from '../../../shared/text';
import { jsonLines } from '../../formats/json';
import { writeOutputs } from '../../formats/outputs';
import { addAskCommand } from './ask';
import { addCompareCommands } from './compare';
import { addDiagnoseCommands } from './diagnose';
import { exportDataset, keysOption, noMediaOption } from './export-dataset';
import { addPaperCommands } from './paper';
import type { Session } from './session';
import { benchmarkOption, predictionsOption } from './session';
import { columns, reportText, withRoundedScores } from './text';

export const itemsOption = (): Option => new Option('--items <file>', 'also write one JSON line for each item');
const readerOption = (): Option => new Option('--reader <name>', 'how replies are read').choices(READERS);

/** Prints a score sheet, and sets the exit status if items failed. */
export async function printReport(
  session: Session,
  report: ScoreReport,
  itemsFile: string | undefined,
  more: object = {},
): Promise<void> {
  if (itemsFile) {
    const purpose = [process.cwd(), process.argv.slice(2).filter((word) => !['--force', '--json'].includes(word))];
    await writeOutputs([{ path: resolve(itemsFile), content: jsonLines(report.items) }], {
      purpose,
      force: session.flags.force,
    });
  }
  session.warn(report.warnings);
  session.print(
    {
      ...reportSheet(report),
      ...more,
      warnings: report.warnings,
    },
    () => reportText(report),
  );
  if (report.tasks.some((scores) => scores.failed > 0)) session.status = 1;
}

interface ExportFlags {
  format: string;
  out: string;
  media: boolean;
  reader?: ReaderName;
  judge?: string;
}

/** A name that is both a run's and a dataset's means the run. */
async function namesDataset(session: Session, name: string): Promise<boolean> {
  const run = await toResult(() => session.call('runs.find', { run: name }));
  if (run.ok && run.value.kind === 'evaluation') return false;
  return (await session.call('datasets.list', {})).some((dataset) => dataset.name === name);
}

export function addScoreCommands(program: Command, session: Session): void {
  program
    .command('score')
    .description('score a results file, folder or zip offline')
    .argument('<path>')
    .option('--dataset <path>', 'take the questions and keys from this file or folder')
    .addOption(benchmarkOption())
    .addOption(predictionsOption())
    .option('--model <name>', 'which model or run, where the path holds several')
    .option('--gaze', 'results_viz, where the path holds both conditions')
    .addOption(readerOption())
    .addOption(itemsOption())
    .action(
      async (
        path: string,
        { items, ...flags }: { dataset?: string; model?: string; reader?: ReaderName; items?: string },
      ) => {
        await printReport(session, await session.call('score', { path, ...flags }), items);
      },
    );

  program
    .command('runs')
    .description('list the runs in the workspace')
    .action(async () => {
      const runs = await session.call('runs.list', {});
      const rows = runs.map(({ id, name, label, status, done, total, overall }) =>
        [
          id,
          label === null ? name : `${label} (${name})`,
          status,
          `${done}/${total}`,
          hasScore(overall) ? `${percent(overall.accuracy)}%` : 'no score',
          overall.unread,
          overall.failed,
        ].map(String),
      );
      session.print(withRoundedScores(runs), () =>
        columns([['id', 'name', 'status', 'done', 'accuracy', 'unread', 'failed'], ...rows], [0, 3, 4, 5, 6]),
      );
    });

  addCompareCommands(program, session, readerOption);
  addPaperCommands(program, session, readerOption);
  addDiagnoseCommands(program, session, readerOption);
  addAskCommand(program, session, readerOption);

  program
    .command('export')
    .description("write a run, a dataset or an arena in its benchmark's own formats")
    .argument('<name>', "a run's name or number, or a dataset's or an arena's name")
    .option(
      '--format <format>',
      "for a run: all, one of its benchmark's formats, baseline (for compare), submission (for a hidden split), csv, markdown or latex; for a dataset: all, its benchmark's name, custom, huggingface, lmms-eval or vlmevalkit; for an arena: battles, history, votes, judge, leaderboard or evolve",
      'all',
    )
    .requiredOption('--out <path>', 'a folder, or a file for a format that is one file')
    .addOption(readerOption())
    .option('--judge <name>', "for an arena: only this judge's votes")
    .addOption(noMediaOption())
    .addOption(keysOption())
    .action(async (name: string, flags: ExportFlags) => {
      const isArena = (await session.call('arena.list', {})).some((arena) => arena.name === name);
      if (!isArena && (await namesDataset(session, name))) return exportDataset(session, { dataset: name, ...flags });
      const written = await (isArena
        ? session.call('arena.export', { arena: name, ...flags })
        : session.call('runs.export', { run: name, ...flags }));
      session.warn(written.warnings);
      session.print(written, () =>
        [
          `Wrote ${count(written.files.length, 'file')}:`,
          ...written.files.slice(0, 20),
          ...('run_file' in written ? [`The run's settings and verdicts are in ${written.run_file}`] : []),
        ].join('\n'),
      );
    });
}
