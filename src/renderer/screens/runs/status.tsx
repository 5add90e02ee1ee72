import type { RunStatus, RunSummary } from '../../../shared/runs';
import { hasScore } from '../../../shared/stats/scores';
import { count, dollars, duration } from '../../../shared/text';

export const TONES: Record<RunStatus, string> = {
  running: 'live',
  pausing: 'live',
  waiting: 'live',
  paused: 'warns',
  cancelled: '',
  stopped: 'bad',
  interrupted: 'warns',
  partial: 'warns',
  done: 'good',
};

export function StatusTag({ run }: { run: RunSummary }) {
  if (run.status !== 'done' || run.grading) return <span className={`tag ${TONES[run.status]}`}>{run.status}</span>;
  if (run.done < run.total)
    return (
      <span className="tag warns" title="Some questions have changed since they were asked">
        outdated
      </span>
    );
  const { failed, total } = run.overall;
  if (failed > 0 && !run.imported)
    return (
      <span className={`tag ${failed < total ? 'warns' : 'bad'}`}>
        {failed < total ? `${failed.toLocaleString('en-US')} failed` : 'failed'}
      </span>
    );
  if (total > 0 && !hasScore(run.overall)) return <span className="tag warns">no score</span>;
  if (run.retryable > 0)
    return (
      <span className="tag warns" title="These replies or verdicts came back empty or cut off">
        {run.retryable.toLocaleString('en-US')} unusable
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

export const stoppedByBudget = ({ status, errorCode }: RunSummary): boolean =>
  status === 'stopped' && (errorCode === 'budget-reached' || errorCode === 'cost-unknown');
