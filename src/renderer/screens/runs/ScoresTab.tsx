import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Hourglass } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import type { ReaderName } from '../../../shared/outcomes';
import type { Palette } from '../../../shared/plot-style';
import { isActive, type RunDetail, sampleText } from '../../../shared/runs';
import type { Figure as MetricFigure } from '../../../shared/stats/metrics';
import { repeatsText } from '../../../shared/stats/repeats';
import { answeredAccuracy, hasScore, type TaskScores } from '../../../shared/stats/scores';
import { scoreTable } from '../../../shared/tables';
import { count, intervalText, percent } from '../../../shared/text';
import { compute } from '../../api/compute';
import { call } from '../../api/transport';
import { href, type Params, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { CountLink } from '../../ui/CountLink';
import { Figure } from '../../ui/Figure';
import { Name } from '../../ui/Name';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { breakdown, breakdownPlot, fitOneTable, taskRows } from './breakdown';
import { CalibrationCard } from './Likelihoods';
import { FigureCard, TaskCard, taskName } from './ScoreCards';
import { ErrorSplit, SearchCards } from './SearchScores';

interface Props {
  run: RunDetail;
  reader: ReaderName;
}

/** More letters than fit beside a plot of the usual width. */
const LONG_NAME = 20;

/** `title` is what its share of right answers is called. */
type TitledScores = TaskScores & { title: string };

const detectionText = ({ detection }: TaskScores): string[] =>
  Object.entries(detection ?? {}).map(([name, value]) => `${name === 'f1' ? 'F1' : name} ${percent(value)}`);

/** Of one task or, without `scores`, a row for each. */
function Breakdown({
  run,
  reader,
  scores,
  all,
  figures,
}: Props & { scores?: TitledScores; all: TaskScores[]; figures: MetricFigure[] }) {
  const rows = useMemo(() => (scores ? breakdown(scores) : taskRows(all)), [scores, all]);
  const { task = 'tasks', title: measure = 'Accuracy' } = scores ?? {};
  const title = `${run.label ?? run.model}: ${task} ${measure.replace('Accuracy', 'accuracy')}, with 95% intervals`;
  const draw = useCallback(
    (width: number, palette: Palette) => breakdownPlot(rows, { width, palette }, title),
    [rows, title],
  );
  const results = (filter: Params<'runs'>) =>
    href('runs', run.id, { tab: 'results', reader, task: scores?.task, ...filter });
  const notes = scores
    ? [
        `${percent((100 * scores.matched) / scores.total)}% read by rule`,
        ...detectionText(scores),
        scores.ties > 0 && count(scores.ties, 'tie'),
        scores.failed > 0 &&
          scores.failed < scores.total &&
          `${percent(answeredAccuracy(scores))}% correct of those answered`,
      ]
    : all.map((each) => each.detection && `${each.task} F1 ${percent(each.detection.f1)}`);
  const partial = run.done < run.total ? { items: run.done, total: run.total } : undefined;
  const heading = scores ? `${run.traits.groupTitle}${scores.subgroups.length ? ' and fine type' : ''}` : 'Task';
  return (
    <Card
      title={!scores ? 'Tasks' : task === run.benchmark && task !== 'custom' ? 'All questions' : taskName(task)}
      about={[`95% intervals clustered by ${run.clusters}`, ...notes].filter(Boolean).join(' · ')}
      saves={{
        file: `${run.name}-${task}`,
        table: () => scoreTable(all, figures, [run.sample, sampleText({}, partial)].filter(Boolean).join(', ')),
        plot: (canvas) => breakdownPlot(rows, canvas, title),
      }}
    >
      <div className={`breakdown ${rows.some(({ name }) => name.length > LONG_NAME) ? 'wide' : ''}`}>
        <Table
          label={`${measure} on ${task}`}
          besidePlot
          rows={rows}
          rowId={({ id }) => id}
          rowClass={({ level }) => level}
          columns={[
            {
              title: heading,
              is: 'name',
              className: 'truncate',
              cell: ({ filter, name }) => (
                <a href={results(filter)}>
                  <Name>{name}</Name>
                </a>
              ),
            },
            {
              title: 'Correct',
              is: 'number',
              cell: ({ filter, correct, total }) => (
                <a href={results({ ...filter, outcome: 'correct' })}>
                  {correct} / {total}
                </a>
              ),
            },
            {
              title: 'Unread',
              is: 'number',
              cell: ({ filter, unread }) => (
                <CountLink count={unread} href={results({ ...filter, outcome: 'unread' })} />
              ),
            },
            {
              title: 'Failed',
              is: 'number',
              cell: ({ filter, failed }) => (
                <CountLink count={failed} href={results({ ...filter, outcome: 'failed' })} />
              ),
            },
            {
              title: measure,
              is: 'number',
              cell: (row) => (
                <a href={results(row.filter)}>
                  <b>{hasScore(row) ? percent(row.accuracy) : '–'}</b>
                </a>
              ),
            },
            { title: 'Interval', is: 'number', className: 'muted', cell: (row) => hasScore(row) && intervalText(row) },
          ]}
        />
        <Figure draw={draw} />
      </div>
    </Card>
  );
}

function SetAccuracy({ run, scores: { sets, task } }: { run: RunDetail; scores: TaskScores }) {
  if (!sets) return null;
  const link = (filter: Params<'datasets'>) => href('datasets', run.dataset, { tab: 'sets', task, ...filter });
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
      {({ tasks: all, figures, headline, calibration, repeats }) => {
        const scores = all.find((scores) => scores.task === task) ?? all[0];
        if (!scores)
          return (
            <Empty icon={Hourglass} title="No results yet">
              {isActive(run.status) ? 'Scores appear here as replies arrive.' : 'Resume the run to get some.'}
            </Empty>
          );
        const shown = all.some(hasScore) ? figures : [];
        const hasHeadline = shown.some(({ name }) => name === headline);
        // Where several figures sum the tasks up, the tasks are the detail.
        const inTable = shown.length > 1 && fitOneTable(all);
        const isOnly = all.length === 1;
        const onlyName =
          scores.task === run.benchmark && scores.task !== 'custom' ? scores.title : taskName(scores.task);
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
              {isOnly && !hasHeadline && <TaskCard scores={scores} name={onlyName} isFigure={shown.length > 0} />}
              {shown.map((figure) => (
                <FigureCard key={figure.name} figure={figure} tasks={all} isHeadline={figure.name === headline} />
              ))}
              {!isOnly &&
                !inTable &&
                all.map((each) => (
                  <TaskCard key={each.task} scores={each} name={taskName(each.task)} current={each === scores} />
                ))}
              {scores.search && hasScore(scores) && <SearchCards search={scores.search} />}
            </div>
            {repeats && <small>{repeatsText(repeats)}</small>}
            {inTable ? (
              <Breakdown run={run} reader={reader} all={all} figures={figures} />
            ) : hasScore(scores) ? (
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
            {calibration && <CalibrationCard name={run.name} calibration={calibration} />}
          </div>
        );
      }}
    </Loaded>
  );
}
