import { Command, CommanderError, Option } from 'commander';
import { AppError, type ErrorData, toErrorData } from '../../../shared/errors';
import { ANSWER_CHOICES } from '../../../shared/read-options';
import { appVersion } from '../../formats/bundled';
import { addAppCommands } from './app';
import { addArenaCommands } from './arena';
import { addBackupCommands } from './backup';
import { addBatchCommands } from './batches';
import { addCurationCommands } from './curation';
import { addDataCommands } from './data';
import { addDownloadCommands } from './downloads';
import { addExperimentCommands } from './experiment';
import { INTERRUPTED } from './follow';
import { addGazeCommands } from './gaze';
import { withWholeFolder } from './local-models';
import { addMakeCommands } from './make';
import { addModelCommands } from './models';
import { addReleaseCommands } from './release';
import { addRemovedCommands } from './removed';
import { addRunCommands } from './run';
import { addScoreCommands } from './score';
import { addEncoding, addMapping, type Launcher, Session } from './session';
import { addTransferCommands } from './transfer';

const BAD_INPUT = 2;

/** `--judge_model` is `--judge-model`. Values, and all that follows `--`, are left alone. */
function withHyphens(args: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.map((arg, index) => (index < end ? arg.replace(/^--[\w-]+/, (flag) => flag.replaceAll('_', '-')) : arg));
}

export function commandLine(launcher: Launcher): { program: Command; session: Session } {
  const program = new Command('framejudge')
    .description('Evaluate video and image language models, and see what they saw.')
    .version(appVersion())
    .option('--workspace <dir>', 'the workspace, made if absent (default: ~/FrameJudge)')
    .option('--config <file>', 'the model config (default: models.yaml in the workspace)')
    .option('--json', 'print one JSON value and nothing else')
    .option('--force', 'replace files that this command did not write')
    .option('--encoding <name>', 'of text that is not UTF-8, such as windows-1252; FILE=NAME for one file', addEncoding)
    .addOption(new Option('--answer-is <form>', "what a question table's answers are").choices(ANSWER_CHOICES))
    .option('--map <field=column>', "which of a table's columns holds a field; repeatable", addMapping)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  const session = new Session(program, launcher);
  program.hook('preAction', (_, command) => {
    session.yes = Boolean(command.opts().yes);
  });
  for (const add of [
    addAppCommands,
    addDataCommands,
    addDownloadCommands,
    addRunCommands,
    addExperimentCommands,
    addBatchCommands,
    addTransferCommands,
    addScoreCommands,
    addArenaCommands,
    addGazeCommands,
    addCurationCommands,
    addMakeCommands,
    addReleaseCommands,
    addModelCommands,
    addBackupCommands,
    addRemovedCommands,
  ])
    add(program, session);
  return { program, session };
}

/** Returns the exit status. */
export async function main(args: string[], launcher: Launcher): Promise<number> {
  const { program, session } = commandLine(launcher);
  // As in `framejudge score ... | head`.
  process.stdout.on('error', () => undefined);

  const fail = (error: ErrorData) => {
    if (args.includes('--json')) process.stdout.write(`${JSON.stringify({ error }, null, 2)}\n`);
    return error.kind === 'cancelled' ? INTERRUPTED : BAD_INPUT;
  };
  try {
    await program.parseAsync(withHyphens(args).map(withWholeFolder), { from: 'user' });
    return session.status;
  } catch (error) {
    if (error instanceof CommanderError)
      return error.exitCode === 0 ? 0 : fail({ kind: 'input', message: error.message.replace(/^error: /, '') });
    session.note(
      `Error: ${error instanceof AppError || !(error instanceof Error) ? toErrorData(error).message : error.stack}`,
    );
    return fail(toErrorData(error));
  } finally {
    await session.close();
  }
}
