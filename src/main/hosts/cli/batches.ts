// The commands about batches at providers, and what `run` and the arena's steps say of them.
import type { Command } from 'commander';
import { type Waiting, waitingText } from '../../../shared/batches';
import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { follow, INTERRUPTED } from './follow';
import type { Session } from './session';

/** EX_TEMPFAIL: the same command is worth running again later. */
const WAITING = 75;

export interface BatchFlags {
  batch?: boolean;
  /** False with --no-wait. */
  wait?: boolean;
}

export const withBatchFlags = (command: Command): Command =>
  command
    .option('--batch', "go through the provider's batch service, at half the price; the same command again collects")
    .option('--no-batch', 'make plain calls for whatever is not in a batch already')
    .option('--no-wait', 'leave once the batches are submitted, and those that have ended are collected');

/** The exit status for work that is not done. It is `INTERRUPTED` unless the command was told not to wait. */
export const unfinishedStatus = (statuses: string[], { wait }: BatchFlags): number =>
  wait === false && statuses.every((status) => ['waiting', 'running', 'done'].includes(status)) ? WAITING : INTERRUPTED;

export const waitingLines = (waiting: Waiting | null): string[] =>
  waiting ? [waitingText(waiting), ...(waiting.problem ? [`Warning: ${waiting.problem}`] : [])] : [];

async function cancel(session: Session, run: string, { abandon, wait }: BatchFlags & { abandon?: boolean }) {
  const { id, name, kind } = await session.call('runs.find', { run });
  await session.call('runs.cancel', { run: id, batches: true, abandon });
  const { status, done, total, waiting } = await follow(session, {
    runs: [id],
    progress: async () => 'Cancelling',
    control: () => session.call('runs.pause', { run: id }),
    wait: () => session.call(kind === 'evaluation' ? 'runs.wait' : 'work.wait', { run: id, once: wait === false }),
  });
  if (status === 'stopped' && waiting) throw new AppError('model', waitingLines(waiting).join('\n'));
  if (waiting) session.status = unfinishedStatus([status], { wait });
  session.print({ run: name, status, done, total, waiting }, () =>
    [`"${name}" is ${status}. ${done} of ${count(total, 'result')} are saved.`, ...waitingLines(waiting)].join('\n'),
  );
}

export function addBatchCommands(program: Command, session: Session): void {
  program
    .command('batches')
    .description('list the batches that runs wait for')
    .action(async () => {
      const runs = await session.call('runs.waiting', {});
      const lines = runs.flatMap(({ run, status, waiting }) => [
        `${run} (${status}): ${waitingText(waiting)}`,
        ...waiting.batches.map(({ id, requests }) => `  ${id ?? 'not confirmed'}  ${count(requests, 'request')}`),
      ]);
      session.print(runs, () => lines.join('\n') || 'No run waits for a batch.');
    });

  program
    .command('cancel')
    .description('cancel a run, and its batches at the provider; what they had finished is kept')
    .argument('<run>', "a run's name or number")
    .option('--no-wait', 'leave before the provider has stopped them')
    .option('--abandon', 'forget its batches without asking the provider, which may still bill them')
    .action((run: string, flags: BatchFlags) => cancel(session, run, flags));
}
