import { BUDGET_FIXES, type RunStatus, type RunSummary } from '../../../shared/runs';
import { count, dollars, duration } from '../../../shared/text';

export const TONES: Record<RunStatus, string> = {
  running: 'live',
  pausing: 'live',
  paused: 'warns',
  cancelled: '',
  stopped: 'bad',
  interrupted: 'warns',
  done: 'good',
};

export function StatusTag({ run }: { run: RunSummary }) {
  if (run.status !== 'done') return <span className={`tag ${TONES[run.status]}`}>{run.status}</span>;
  if (run.done < run.total)
    return (
      <span className="tag warns" title="Some questions have changed since they were asked">
        outdated
      </span>
    );
  return (
    <span className={`tag ${run.imported ? '' : TONES.done}`}>
      {run.person ? 'person' : run.imported ? 'imported' : 'done'}
    </span>
  );
}

export function progressText({ done, total, secondsLeft }: Pick<RunSummary, 'done' | 'total' | 'secondsLeft'>): string {
  return `${done.toLocaleString('en-US')} of ${total.toLocaleString('en-US')}${secondsLeft === null ? '' : ` · ${duration(secondsLeft)} left`}`;
}

export function spendText({
  spent: { calls, input, output, cost },
  budget,
}: Pick<RunSummary, 'spent'> & { budget?: number | null }): string {
  const money =
    cost === null ? 'cost unknown' : cost > 0 && `${dollars(cost)}${budget ? ` of ${dollars(budget)}` : ''}`;
  return [count(calls, 'call'), input + output > 0 && count(input + output, 'token'), money]
    .filter(Boolean)
    .join(' · ');
}

export const stoppedByBudget = ({ status, error }: RunSummary): boolean =>
  status === 'stopped' && Object.values(BUDGET_FIXES).some((fix) => error?.endsWith(fix));
