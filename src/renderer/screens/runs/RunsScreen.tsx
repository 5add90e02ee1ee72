import { useQuery } from '@tanstack/react-query';
import { Play, PlayCircle, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { measureTitle } from '../../../shared/compare/headline';
import { isActive, type RunSummary, runLabel } from '../../../shared/runs';
import { hasScore } from '../../../shared/stats/scores';
import { count, intervalText, percent, timeText } from '../../../shared/text';
import { apiQuery } from '../../api/queries';
import { call } from '../../api/transport';
import { href, useTab } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { CountLink } from '../../ui/CountLink';
import { PageHeader, Tabs } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { toast } from '../../ui/toasts';
import { ImportMenu } from '../datasets/ImportMenu';
import { ShareMenu } from '../sharing/ShareMenu';
import { NewRunDialog } from './NewRunDialog';
import { StepsTab } from './StepsTab';
import { progressText, StatusTag } from './status';
import './runs.css';

async function remove({ id, name }: RunSummary): Promise<void> {
  await call('runs.remove', { run: id });
  toast(`Removed “${name}”.`, { undo: () => call('runs.restore', { id }) });
}

/** Undefined where the runs' headlines differ, so that each row names its own. */
const sharedMeasure = (runs: RunSummary[]): string | undefined =>
  runs.every(({ measure }) => measure === runs[0]?.measure) ? runs[0]?.measure : undefined;

function Headline({ run: { id, overall, measure }, namesMeasure }: { run: RunSummary; namesMeasure: boolean }) {
  if (!hasScore(overall))
    return (
      <span className="muted" title="No reply has been scored">
        –
      </span>
    );
  return (
    <a href={href('runs', id)}>
      {namesMeasure && <small>{measure} </small>}
      <b>{percent(overall.accuracy)}%</b>
      <small className="under">{intervalText(overall)}</small>
      {overall.byHand && <small className="under">{overall.byHand} set by hand</small>}
    </a>
  );
}

const tasksText = (tasks: string[]): string =>
  tasks.length > 2 ? count(tasks.length, 'task') : tasks.join(', ').replace(/^custom$/, 'Own questions');

const outcomeColumn = (title: string, outcome: 'unread' | 'failed'): Column<RunSummary> => ({
  title,
  is: 'number',
  value: ({ overall }) => overall[outcome],
  cell: ({ id, overall, grading }) =>
    !grading && <CountLink count={overall[outcome]} href={href('runs', id, { tab: 'results', outcome })} />,
});

const columnsFor = (measure: string | undefined): Column<RunSummary>[] => [
  {
    title: 'Model',
    is: 'name',
    value: runLabel,
    cellHint: ({ name }) => name,
    cell: (run) => (
      <>
        <a href={href('runs', run.id)}>{runLabel(run)}</a>
        <small className="under">
          Run {run.id} · {timeText(run.createdAt)}
        </small>
      </>
    ),
  },
  {
    title: 'Dataset',
    value: ({ dataset }) => dataset,
    cell: ({ dataset, tasks, reader }) => (
      <>
        <a href={href('datasets', dataset)}>{dataset}</a>
        <small className="under">
          {tasks.length > 0 && `${tasksText(tasks)} · `}
          {reader} reader
        </small>
      </>
    ),
  },
  { title: 'Status', cell: (run) => <StatusTag run={run} /> },
  {
    title: 'Items',
    className: 'progress-cell',
    cell: (run) => (
      <>
        <small>{run.grading ? run.total.toLocaleString('en-US') : progressText(run)}</small>
        {!run.grading && run.done < run.total && <progress aria-label="Progress" value={run.done} max={run.total} />}
      </>
    ),
  },
  {
    title: measureTitle(measure ?? 'score'),
    hint: 'Over all of the run’s items, with its 95% interval',
    is: 'number',
    value: ({ overall }) => (hasScore(overall) ? overall.accuracy : null),
    cell: (run) =>
      run.grading ? <span className="muted">Grading…</span> : <Headline run={run} namesMeasure={!measure} />,
  },
  outcomeColumn('Unread', 'unread'),
  outcomeColumn('Failed', 'failed'),
  {
    is: 'number',
    cell: (run) => (
      <IconButton
        icon={Trash2}
        label={`Remove ${run.name}`}
        disabled={isActive(run.status)}
        onClick={() => remove(run)}
      />
    ),
  },
];

export function RunsScreen() {
  const [starting, setStarting] = useState(false);
  const list = useQuery({
    ...apiQuery('runs.list', { partial: true }),
    refetchInterval: ({ state }) => (state.status === 'success' && state.data?.some((run) => run.grading) ? 20 : false),
    refetchIntervalInBackground: true,
  });
  const showsSteps = useTab('runs') === 'steps';
  const tabs = [
    { id: 'all', label: 'All runs', href: href('runs') },
    { id: 'steps', label: 'Training steps', href: href('runs', undefined, { tab: 'steps' }) },
  ];
  return (
    <>
      <PageHeader title="Runs">
        <ShareMenu />
        <ImportMenu label="Score result files" />
        <Button look="primary" icon={Play} onClick={() => setStarting(true)}>
          New run
        </Button>
      </PageHeader>
      {(showsSteps || list.data?.some(({ step }) => step !== null)) && (
        <Tabs tabs={tabs} current={showsSteps ? 'steps' : 'all'} />
      )}
      <Loaded query={list}>
        {(runs) =>
          showsSteps ? (
            <StepsTab />
          ) : runs.length === 0 ? (
            <Empty icon={PlayCircle} title="No runs yet">
              Start a run to evaluate a model on a dataset, or score result files that you already have. Those need no
              video and no key.
            </Empty>
          ) : (
            <div className="page" ref={scrolls}>
              <div className="card">
                <Table
                  label="Runs"
                  className="runs"
                  rows={runs}
                  rowId={({ id }) => id}
                  sortable
                  columns={columnsFor(sharedMeasure(runs.filter((run) => !run.grading)))}
                />
              </div>
            </div>
          )
        }
      </Loaded>
      {starting && <NewRunDialog onClose={() => setStarting(false)} />}
    </>
  );
}
