// Runs one of the steps that need a model to make questions.
import type { Command } from 'commander';
import type { Input } from '../../../shared/api';
import { count } from '../../../shared/text';
import { yesOption } from './agree';
import { dollarSum } from './flag-values';
import { type Flags, forMedia } from './make-flags';
import { noteEstimate } from './run-text';
import { type Session, wholeNumber } from './session';
import { followWork, workLine } from './work';

export type StepFlags = Omit<Flags<'make.start'>, 'step'> & { dryRun?: boolean };

export const withStepFlags = (command: Command): Command =>
  forMedia(command)
    .argument('<dataset>')
    .option('--model <name>', "default: the config's judge_model")
    .option('--limit <n>', 'do no more jobs than this', wholeNumber(0))
    .option('--concurrency <n>', 'calls at once', wholeNumber(1))
    .addOption(yesOption())
    .option('--budget <dollars>', 'stop before it spends more than this', dollarSum)
    .option('--dry-run', 'estimate the step, and send nothing');

/** `report` gives more of the result, once the work has ended. */
export async function runStep(
  session: Session,
  { dryRun, ...request }: Input<'make.start'> & StepFlags,
  report?: () => Promise<{ json: object; lines: string[] }>,
): Promise<void> {
  // A dry run counts the calls even with no model to price them for.
  const priced = !dryRun || request.model !== undefined || (await session.call('models.list', {})).judgeModel;
  const plan = priced ? await session.call('make.plan', request) : undefined;
  if (plan) noteEstimate(session, plan);
  if (dryRun) {
    const pending = await session.call('make.pending', request);
    return session.print({ ...pending, estimate: plan?.estimate ?? null }, () =>
      `${count(pending.jobs, 'job')}, ${count(pending.calls, 'call')}. ${pending.waiting ?? ''}`.trim(),
    );
  }
  session.fetchFfmpegIfMissing();
  const { run, waiting } = await session.call('make.start', request);
  session.warn([], waiting ? [waiting] : []);
  const [work = null] = await followWork(session, { kind: 'making', name: request.dataset }, run === null ? [] : [run]);
  const { json, lines = [] } = (await report?.()) ?? {};
  session.print({ work, waiting, ...json }, () =>
    [work ? `${request.step} ${workLine(work)}` : 'Nothing was left to do.', ...lines].join('\n'),
  );
}
