// Follows model work that is not an evaluation, and turns how it ended into warnings and an exit status.
import { AppError } from '../../../shared/errors';
import { count, duration } from '../../../shared/text';
import type { WorkProgress } from '../../../shared/work';
import { follow, INTERRUPTED } from './follow';
import type { Session } from './session';

export function workLine({ model, done, total, secondsLeft, failures }: WorkProgress): string {
  const failed = failures.reduce((sum, { jobs }) => sum + jobs, 0);
  return `${model}: ${done}/${total}${failed ? `, ${failed} failed` : ''}${secondsLeft ? `, ${duration(secondsLeft)} left` : ''}`;
}

interface Runs<T> {
  list(): Promise<T[]>;
  control(run: number, action: 'pause' | 'cancel'): Promise<unknown>;
  wait(run: number): Promise<T>;
}

export async function followWork<T extends WorkProgress>(
  session: Session,
  runs: number[],
  calls: Runs<T>,
): Promise<T[]> {
  const work = await follow(session, {
    progress: async () =>
      (await calls.list())
        .filter(({ id }) => runs.includes(id))
        .map(workLine)
        .join('; '),
    control: (action) => Promise.all(runs.map((run) => calls.control(run, action))),
    wait: () => Promise.all(runs.map((run) => calls.wait(run))),
  });
  const stopped = work.find(({ status }) => status === 'stopped');
  if (stopped)
    throw new AppError(
      'model',
      `The step stopped: ${stopped.error}\nWhat it had is saved, and the same command continues from there.`,
    );
  for (const { message, jobs } of work.flatMap((awaited) => awaited.failures).slice(0, 10))
    session.note(`Warning: ${count(jobs, 'job')} failed: ${message}`);
  if (work.some(({ status }) => status !== 'done')) session.status = INTERRUPTED;
  else if (work.some(({ failures }) => failures.length)) session.status = 1;
  return work;
}
