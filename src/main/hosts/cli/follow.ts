import { waitingText } from '../../../shared/batches';
import { AppError, DAMAGED_RUN, messageOf, toResult } from '../../../shared/errors';
import { RESTORE_IT } from '../../formats/faults';
import type { Session } from './session';

export const INTERRUPTED = 130;
/** npm and the launcher both pass Ctrl+C on, so one press can arrive several times. */
const SAME_PRESS_MS = 500;

interface Followed<T> {
  /** The runs whose batches are reported. */
  runs?: number[];
  progress(): Promise<string>;
  control(action: 'pause' | 'cancel'): Promise<unknown>;
  wait(): Promise<T>;
  /** Said at the first Ctrl+C, by work that does not pause. */
  onInterrupt?: string;
}

/** However the work ended, no command may go on to say that its results are saved. */
async function refuseIfDamaged(session: Session): Promise<void> {
  const { path, damaged } = await session.call('workspace.info', {});
  if (damaged) throw new AppError('input', `The database in ${path} is damaged. ${DAMAGED_RUN}\n${RESTORE_IT}`);
}

/** Says what is at the provider whenever that changes. Gives the way to stop, and whether all the runs are waiting. */
function noteBatches(session: Session, ids: number[]): { stop(): void; isIdle(): boolean } {
  const said = new Map<number, string>();
  let [isIdle, isOver] = [false, false];
  const look = async () => {
    const runs = (await session.call('runs.waiting', {})).filter(({ id }) => ids.includes(id));
    isIdle = runs.length > 0 && runs.every(({ status }) => status === 'waiting');
    for (const { id, status, waiting } of runs) {
      const out = waiting.batches.filter(({ hasEnded }) => !hasEnded);
      const state = JSON.stringify([out.map((batch) => batch.id), waiting.isCancelling, waiting.problem]);
      if (isOver || status !== 'waiting' || out.length === 0 || said.get(id) === state) continue;
      if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      const hint = said.size ? '' : '\nYou can leave with Ctrl+C: the same command, or the app, collects the results.';
      session.note(waiting.problem ? `Warning: ${waiting.problem}` : `${waitingText(waiting)}${hint}`);
      said.set(id, state);
    }
  };
  const unlisten = session.core.listen((event) => event.type === 'changed' && ids.length > 0 && void toResult(look));
  const stop = () => {
    isOver = true;
    unlisten();
  };
  return { stop, isIdle: () => isIdle };
}

/** Shows progress until the work ends. Ctrl+C pauses it; a second one drops the calls under way. */
export async function follow<T>(session: Session, work: Followed<T>): Promise<T> {
  const live = process.stderr.isTTY;
  // A fault here also ends the work, which reports it.
  const show = () =>
    toResult(async () =>
      process.stderr.write(live ? `\r\x1b[K${await work.progress()}` : `${await work.progress()}\n`),
    );
  const batches = noteBatches(session, work.runs ?? []);
  const timer = setInterval(() => (live || !batches.isIdle()) && show(), live ? 500 : 10_000);
  let firstPress: number | undefined;
  const interrupt = () => {
    if (firstPress === undefined && !batches.isIdle())
      session.note(
        work.onInterrupt ?? '\nPausing: the calls under way will finish and be saved. Press Ctrl+C again to drop them.',
      );
    firstPress ??= Date.now();
    work
      .control(Date.now() - firstPress > SAME_PRESS_MS ? 'cancel' : 'pause')
      .catch((error) => session.note(`Warning: ${messageOf(error)}`));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await work.wait().finally(() => refuseIfDamaged(session));
  } finally {
    clearInterval(timer);
    batches.stop();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    if (live) process.stderr.write('\r\x1b[K');
  }
}

/** Follows a render, which Ctrl+C cancels. */
export function rendering<T>(session: Session, wait: () => Promise<T>): Promise<T> {
  session.fetchFfmpegIfMissing();
  let share = 0;
  session.core.listen((event) => {
    if (event.type === 'progress' && event.share >= 0) share = event.share;
  });
  return follow(session, {
    wait,
    progress: async () => `${Math.round(100 * share)}%`,
    control: () => session.call('tasks.cancel', {}),
    onInterrupt: 'Cancelling.',
  });
}
