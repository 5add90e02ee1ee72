import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Hourglass } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import type { ReaderName } from '../../../shared/outcomes';
import type { Palette } from '../../../shared/plot-style';
import { HEAD_HEIGHT, ROW_HEIGHT } from '../../../shared/plot-style';
import { isActive, type RunDetail } from '../../../shared/runs';
import type { Figure as MetricFigure } from '../../../shared/stats/metrics';
import { answeredAccuracy, hasScore, type TaskScores } from '../../../shared/stats/scores';
import { scoreTable } from '../../../shared/tables';
import { count, intervalText, percent } from '../../../shared/text';
import { compute } from '../../api/compute';
import { call } from '../../api/transport';
import { href, type Params, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Name } from '../../ui/Name';
import { NumberHeads } from '../../ui/NumberHeads';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { breakdown, breakdownPlot } from './breakdown';
import { ErrorSplit, SearchCards } from './SearchScores';

interface Props {
  run: RunDetail;
  reader: ReaderName;
}

/** More letters than fit beside a plot of the usual width. */
const LONG_NAME = 20;

const taskName = (task: string): string => (task === 'custom' ? 'Own questions' : task);

/** Without `current` it is the run's only task, and there is nothing to choose. */
function TaskCard({ scores, current }: { scores: TaskScores; current?: boolean }) {
  const figures = (
    <>
      <span className="truncate" title={scores.task}>
        {taskName(scores.task)}
      </span>
      <span>
        <strong>{hasScore(scores) ? `${percent(scores.accuracy)}%` : 'No score'}</strong>
        {hasScore(scores) && <small>{intervalText(scores)}</small>}
      </span>
      <small className="truncate">
        {count(scores.total, 'item')} · {scores.unread.toLocaleString('en-US')} unread ·{' '}
        {scores.failed.toLocaleString('en-US')} failed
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

function FigureCard({ figure, isWhole }: { figure: MetricFigure; isWhole: boolean }) {
  return (
    <div className="card task-card">
      <span className="truncate" title={figure.title}>
        {figure.title}
      </span>
      <span>
        <strong>{figure.value.toFixed(2)}%</strong>
        <small>{intervalText(figure)}</small>
      </span>
      <small className="truncate">
        {count(figure.items, 'item')}
        {!isWhole && ' · a task with no score counts as 0'}
      </small>
    </div>
  );
}

function Breakdown({
  run,
  reader,
  scores,
  all,
  figures,
}: Props & { scores: TaskScores; all: TaskScores[]; figures: MetricFigure[] }) {
  const rows = useMemo(() => breakdown(scores), [scores]);
  const title = `${run.label ?? run.model}: ${scores.task} accuracy, with 95% intervals`;
  const draw = useCallback(
    (width: number, palette: Palette) => breakdownPlot(rows, { width, palette }, title),
    [rows, title],
  );
  const results = (filter: Params) => href('runs', run.id, { tab: 'results', reader, task: scores.task, ...filter });
  const notes = [
    `95% intervals clustered by ${run.clusters}`,
    `${percent((100 * scores.matched) / scores.total)}% read by rule`,
    ...Object.entries(scores.detection ?? {}).map(
      ([name, value]) => `${name === 'f1' ? 'F1' : name} ${percent(value)}`,
    ),
    scores.ties > 0 && count(scores.ties, 'tie'),
    scores.failed > 0 &&
      scores.failed < scores.total &&
      `${percent(answeredAccuracy(scores))}% correct of those answered`,
  ];
  return (
    <Card
      title={taskName(scores.task)}
      about={notes.filter(Boolean).join(' · ')}
      saves={{
        file: `${run.name}-${scores.task}`,
        table: () => scoreTable(all, figures),
        plot: (canvas) => breakdownPlot(rows, canvas, title),
      }}
    >
      <div className={`breakdown ${rows.some(({ name }) => name.length > LONG_NAME) ? 'wide' : ''}`}>
        <table aria-label={`Accuracy on ${scores.task}`}>
          <thead>
            <tr style={{ height: HEAD_HEIGHT }}>
              <th>{`${run.traits.groupTitle}${scores.subgroups.length ? ' and fine type' : ''}`}</th>
              <NumberHeads titles={['Correct', 'Unread', 'Failed', 'Accuracy', 'Interval']} />
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.id} className={row.level} style={{ height: ROW_HEIGHT }}>
                <th scope="row" className="truncate">
                  <a href={results(row.filter)}>
                    <Name>{row.name}</Name>
                  </a>
                </th>
                <td className="number">
                  <a href={results({ ...row.filter, outcome: 'correct' })}>
                    {row.correct} / {row.total}
                  </a>
                </td>
                {(['unread', 'failed'] as const).map((outcome) => (
                  <td key={outcome} className="number">
                    {row[outcome] ? (
                      <a href={results({ ...row.filter, outcome })}>{row[outcome]}</a>
                    ) : (
                      <span className="muted">0</span>
                    )}
                  </td>
                ))}
                <td className="number">
                  <a href={results(row.filter)}>
                    <b>{hasScore(row) ? percent(row.accuracy) : '–'}</b>
                  </a>
                </td>
                <td className="number muted">{hasScore(row) && intervalText(row)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <Figure draw={draw} />
      </div>
    </Card>
  );
}

function SetAccuracy({ run, scores: { sets, task } }: { run: RunDetail; scores: TaskScores }) {
  if (!sets) return null;
  const link = (filter: Params) => href('datasets', run.dataset, { tab: 'sets', task, ...filter });
  return (
    <section className="card set-accuracy" aria-label="Set accuracy">
      <a href={link({})}>
        <span>Set accuracy</span> <strong>{percent(sets.accuracy)}%</strong>
        <small>{intervalText(sets)}</small>
      </a>
      <p className="grow muted">
        Right on every video of a conflicting set in {sets.correct} of {count(sets.total, 'question group')}.{' '}
        {sets.oneAnswer > 0 && (
          <a href={link({ same: '1', run: String(run.id) })}>
            {count(sets.oneAnswer, 'group')} got one answer for opposite videos.
          </a>
        )}
      </p>
    </section>
  );
}

export function ScoresTab({ run, reader }: Props) {
  const task = useRoute((route) => route.params.task);
  const query = useQuery({
    queryKey: ['runs.scores', run.id, reader],
    queryFn: async () =>
      compute('runScores', { scores: await call('runs.scores', { run: run.id, reader }), metrics: run.metrics }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {({ tasks: all, figures }) => {
        const scores = all.find((scores) => scores.task === task) ?? all[0];
        if (!scores)
          return (
            <Empty icon={Hourglass} title="No results yet">
              {isActive(run.status) ? 'Scores appear here as replies arrive.' : 'Resume the run to get some.'}
            </Empty>
          );
        const [warning, ...others] = run.warnings;
        return (
          <div className="page scores" ref={scrolls}>
            {warning && (
              <Notice tone="warning">
                {warning.message} ({count(warning.calls, 'call')}){' '}
                {others.length > 0 && (
                  <a href={href('runs', run.id, { tab: 'settings' })}>{count(others.length, 'more warning')}</a>
                )}
              </Notice>
            )}
            <div className="task-cards">
              {all.some(hasScore) &&
                figures.map((figure) => <FigureCard key={figure.name} figure={figure} isWhole={all.every(hasScore)} />)}
              {all.map((own) => (
                <TaskCard key={own.task} scores={own} current={all.length > 1 ? own === scores : undefined} />
              ))}
              {scores.search && hasScore(scores) && <SearchCards search={scores.search} />}
            </div>
            {hasScore(scores) ? (
              <>
                <SetAccuracy run={run} scores={scores} />
                {scores.search?.target && <ErrorSplit run={run.id} target={scores.search.target} />}
                <Breakdown run={run} reader={reader} scores={scores} all={all} figures={figures} />
              </>
            ) : (
              <Notice
                tone="info"
                action={
                  <a className="button" href={href('runs', run.id, { tab: 'results', reader, task: scores.task })}>
                    See the items
                  </a>
                }
              >
                {scores.failed === scores.total
                  ? 'Every call failed, so there is no score.'
                  : 'No reply could be read or judged, so there is no score.'}
              </Notice>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
