// The figures at the top of a run's scores: its benchmark's metrics, and each task's accuracy.

import { measureTitle } from '../../../shared/compare/headline';
import type { Figure } from '../../../shared/stats/metrics';
import { hasScore, setByHand, type Tally, type TaskScores } from '../../../shared/stats/scores';
import { count, intervalText, percent } from '../../../shared/text';
import { setParams } from '../../app/route';

export const taskName = (task: string): string => (task === 'custom' ? 'Own questions' : task);

function unscoredText(tallies: Tally[]): string {
  const sum = (outcome: 'unread' | 'failed') =>
    tallies.reduce((total, tally) => total + tally[outcome], 0).toLocaleString('en-US');
  const byHand = setByHand(tallies);
  return `${sum('unread')} unread · ${sum('failed')} failed${byHand ? ` · ${byHand} set by hand` : ''}`;
}

/** Without `current` it is the run's only task, and there is nothing to choose. With `isFigure` it has the two decimals of the figures beside it. */
export function TaskCard({
  scores,
  name,
  current,
  isFigure,
}: {
  scores: TaskScores;
  name: string;
  current?: boolean;
  isFigure?: boolean;
}) {
  const figures = (
    <>
      <span className="truncate" title={scores.task}>
        {name}
      </span>
      <span>
        <strong>
          {hasScore(scores) ? `${isFigure ? scores.accuracy.toFixed(2) : percent(scores.accuracy)}%` : 'No score'}
        </strong>
        {hasScore(scores) && <small>{intervalText(scores)}</small>}
      </span>
      <small>
        {count(scores.total, 'item')} · {unscoredText([scores])}
      </small>
    </>
  );
  if (current === undefined) return <div className="card task-card">{figures}</div>;
  return (
    <button
      type="button"
      className="card task-card"
      aria-pressed={current}
      onClick={() => setParams({ task: scores.task })}
    >
      {figures}
    </button>
  );
}

export function FigureCard({
  figure,
  tasks,
  isHeadline,
}: {
  figure: Figure;
  tasks: TaskScores[];
  isHeadline: boolean;
}) {
  const note = tasks.every(hasScore) ? isHeadline && unscoredText(tasks) : 'a task with no score counts as 0';
  return (
    <div className={`card task-card ${isHeadline ? 'headline' : ''}`}>
      <span className="truncate" title={figure.title}>
        {measureTitle(figure.title)}
      </span>
      <span>
        <strong>{figure.value.toFixed(2)}%</strong>
        <small>{intervalText(figure)}</small>
      </span>
      <small>{[count(figure.items, 'item'), note].filter(Boolean).join(' · ')}</small>
    </div>
  );
}
