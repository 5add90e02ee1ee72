// Follows model work that is not an evaluation, and turns how it ended into warnings and an exit status.
import type { Input } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { count, duration } from '../../../shared/text';
import type { WorkProgress } from '../../../shared/work';
import { type BatchFlags, unfinishedStatus, waitingLines } from './batches';
import { follow } from './follow';
import type { Session } from './session';

export function workLine({ model, done, total, secondsLeft, failures }: WorkProgress): string {
  const failed = failures.reduce((sum, { jobs }) => sum + jobs, 0);
  return `${model}: ${done}/${total}${failed ? `, ${failed} failed` : ''}${secondsLeft ? `, ${duration(secondsLeft)} left` : ''}`;
}

export async function followWork(
  session: Session,
  owner: Input<'work.list'>,
  runs: number[],
  flags: BatchFlags = {},
): Promise<WorkProgress[]> {
  const work = await follow(session, {
    runs,
    progress: async () =>
      (await session.call('work.list', owner))
        .filter(({ id }) => runs.includes(id))
        .map(workLine)
        .join('; '),
    control: (action) => Promise.all(runs.map((run) => session.call(`runs.${action}`, { run }))),
    wait: () => Promise.all(runs.map((run) => session.call('work.wait', { run, once: flags.wait === false }))),
  });
  for (const line of work.flatMap(({ waiting }) => waitingLines(waiting))) session.note(line);
  const stopped = work.find(({ status }) => status === 'stopped');
  if (stopped)
    throw new AppError(
      'model',
      `The step stopped: ${stopped.error}\nWhat it had is saved, and the same command continues from there.`,
    );
  for (const { message, jobs } of work.flatMap((awaited) => awaited.failures).slice(0, 10))
    session.note(`Warning: ${count(jobs, 'job')} failed: ${message}`);
  if (work.some(({ status }) => status !== 'done'))
    session.status = unfinishedStatus(
      work.map(({ status }) => status),
      flags,
    );
  else if (work.some(({ failures }) => failures.length)) session.status = 1;
  return work;
}
