import { Download, Pause, Play, RotateCcw, Square, Wallet } from 'lucide-react';
import { useState } from 'react';
import { AppError } from '../../../shared/errors';
import { experimentProgress, rowOf } from '../../../shared/experiments/text';
import type { ExperimentCell, ExperimentDetail } from '../../../shared/experiments/types';
import { isActive } from '../../../shared/runs';
import { hasScore } from '../../../shared/stats/scores';
import { count, dollars, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { CountLink } from '../../ui/CountLink';
import { Dialog } from '../../ui/Dialog';
import { Gone } from '../../ui/Named';
import { PageHeader } from '../../ui/Page';
import { choosePath } from '../../ui/PathChooser';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { toast } from '../../ui/toasts';
import { BudgetField } from '../runs/BudgetDialog';
import { progressText, StatusTag, stoppedByBudget, TONES } from '../runs/status';
import { Results } from './Results';

function BudgetDialog({
  experiment: { name, budget: now, spent },
  onClose,
}: {
  experiment: ExperimentDetail;
  onClose(): void;
}) {
  const [budget, setBudget] = useState(now);
  const resume = async () => {
    await call('experiments.resume', { name, budget });
    onClose();
  };
  const footer = (
    <Button look="primary" icon={Play} disabled={budget !== null && budget <= (spent ?? 0)} onClick={resume}>
      Resume
    </Button>
  );
  return (
    <Dialog title="Change the budget" onClose={onClose} footer={footer}>
      <BudgetField
        hint={`For the whole experiment, with the ${dollars(spent ?? 0)} that it has spent. Leave it empty for no limit.`}
        value={budget}
        onChange={setBudget}
      />
    </Dialog>
  );
}

function Controls({ experiment }: { experiment: ExperimentDetail }) {
  const { name, status, cells, budget, done, total } = experiment;
  const [budgeting, setBudgeting] = useState(false);
  const against = useRoute((route) => route.params.against);
  const runs = cells.flatMap(({ run }) => run ?? []);
  const retryable = runs.reduce((sum, run) => sum + run.retryable, 0);
  const isOver = status === 'partial' || (status === 'done' && done >= total);
  const save = async () => {
    const out = await choosePath({ title: 'Choose a folder for the table and the curve', kind: 'folder' });
    if (!out) return;
    const { files } = await call('experiments.save', { name, out, against });
    toast(`Wrote ${count(files.length, 'file')} in ${out}.`);
  };
  const resume = (finish?: true) => () => call('experiments.resume', { name, finish });
  // One button plays all of these parts, so that the focus stays on it as the experiment starts and stops.
  const main = isActive(status) ? (
    <Button
      icon={Pause}
      busy={status === 'pausing'}
      title="Calls under way finish and are saved"
      onClick={() => call('experiments.pause', { name })}
    >
      Pause
    </Button>
  ) : runs.some(stoppedByBudget) ? (
    <Button look="primary" icon={Wallet} title={undefined} onClick={() => setBudgeting(true)}>
      Change budget
    </Button>
  ) : status === 'partial' ? (
    <Button icon={Play} title="Asks the items that are left. No reply is bought again" onClick={resume(true)}>
      Finish the runs
    </Button>
  ) : (
    <Button look="primary" icon={Play} title={undefined} onClick={resume()}>
      Resume
    </Button>
  );
  return (
    <>
      {isActive(status) ? (
        <Button
          icon={Square}
          title="Calls under way are dropped; saved results stay"
          onClick={() => call('experiments.cancel', { name, batches: true })}
        >
          Cancel
        </Button>
      ) : (
        <>
          {isOver && retryable > 0 && (
            <Button icon={RotateCcw} onClick={resume()}>
              Retry {count(retryable, 'failure')}
            </Button>
          )}
          {!isOver && budget !== null && !runs.some(stoppedByBudget) && (
            <Button icon={Wallet} onClick={() => setBudgeting(true)}>
              Change budget
            </Button>
          )}
          {done > 0 && (
            <Button icon={Download} title="The table and the curve, as CSV, Markdown, LaTeX and SVG" onClick={save}>
              Export all…
            </Button>
          )}
        </>
      )}
      {status !== 'waiting' && (!isOver || status === 'partial') && main}
      {budgeting && <BudgetDialog experiment={experiment} onClose={() => setBudgeting(false)} />}
    </>
  );
}

const outcomeColumn = (title: string, outcome: 'unread' | 'failed'): Column<ExperimentCell> => ({
  title,
  is: 'number',
  cell: ({ run }) =>
    run && <CountLink count={run.overall[outcome]} href={href('runs', run.id, { tab: 'results', outcome })} />,
});

const COLUMNS: Column<ExperimentCell>[] = [
  {
    title: 'Model',
    is: 'name',
    cell: (cell) => (
      <>
        {cell.run ? <a href={href('runs', cell.run.id)}>{rowOf(cell)}</a> : rowOf(cell)}
        {cell.problem && <small className="under bad">{cell.problem}</small>}
      </>
    ),
  },
  { title: 'Dataset', cell: ({ dataset }) => <a href={href('datasets', dataset)}>{dataset}</a> },
  { title: 'Status', cell: ({ run }) => (run ? <StatusTag run={run} /> : <span className="tag bad">failed</span>) },
  {
    title: 'Items',
    className: 'progress-cell',
    cell: ({ run }) =>
      run && (
        <>
          <small>{progressText(run)}</small>
          {run.done < run.total && <progress aria-label="Progress" value={run.done} max={run.total} />}
        </>
      ),
  },
  {
    title: 'Score',
    is: 'number',
    cell: ({ run }) =>
      run && hasScore(run.overall) && <a href={href('runs', run.id)}>{percent(run.overall.accuracy)}</a>,
  },
  outcomeColumn('Unread', 'unread'),
  outcomeColumn('Failed', 'failed'),
];

function Page({ experiment }: { experiment: ExperimentDetail }) {
  const { name, status, cells, done, total } = experiment;
  const about = (
    <>
      <span className={`tag ${TONES[status]}`}>{status}</span> {experimentProgress(experiment).join(' · ')}
    </>
  );
  return (
    <>
      <PageHeader title={name} parent={{ label: 'Experiments', href: href('experiments') }} about={about}>
        <Controls experiment={experiment} />
      </PageHeader>
      <div className="page experiment" ref={scrolls}>
        {!isActive(status) && done > 0 && <Results name={name} />}
        <Card
          title="Runs"
          about={isActive(status) && 'The table and the curve appear when they end'}
          controls={
            isActive(status) && (
              <progress className="run-bar" aria-label="Progress of all runs" value={done} max={total} />
            )
          }
        >
          <Table label="Runs" className="runs" rows={cells} rowId={(_, index) => index} columns={COLUMNS} />
        </Card>
      </div>
    </>
  );
}

export function ExperimentPage({ name }: { name: string }) {
  const query = useApi('experiments.get', { name });
  if (query.error instanceof AppError && query.error.kind === 'not-found')
    return <Gone what={`experiment “${name}”`} screen="experiments" />;
  return <Loaded query={query}>{(experiment) => <Page experiment={experiment} />}</Loaded>;
}
