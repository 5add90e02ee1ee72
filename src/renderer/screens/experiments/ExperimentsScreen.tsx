import { FileUp, FlaskConical, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Experiment } from '../../../shared/experiments/api';
import { experimentProgress, rowOf } from '../../../shared/experiments/text';
import type { ExperimentSummary } from '../../../shared/experiments/types';
import { isActive } from '../../../shared/runs';
import { some, timeText } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { PageHeader } from '../../ui/Page';
import { choosePath } from '../../ui/PathChooser';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { toast } from '../../ui/toasts';
import { TONES } from '../runs/status';
import { NewExperimentDialog } from './NewExperimentDialog';
import { PlanDialog } from './PlanDialog';
import '../runs/runs.css';
import './experiments.css';

async function remove({ name }: ExperimentSummary): Promise<void> {
  await call('experiments.remove', { name });
  toast(`Removed “${name}”. Its runs stay.`, { undo: () => call('experiments.restore', { name }) });
}

const COLUMNS: Column<ExperimentSummary>[] = [
  {
    title: 'Experiment',
    is: 'name',
    value: ({ name }) => name,
    cell: ({ name, startedAt }) => (
      <>
        <a href={href('experiments', name)}>{name}</a>
        <small className="under">{timeText(startedAt)}</small>
      </>
    ),
  },
  { title: 'Models', value: ({ models }) => some(models, 3) },
  { title: 'Datasets', value: ({ datasets }) => some(datasets, 3) },
  { title: 'Status', cell: ({ status }) => <span className={`tag ${TONES[status]}`}>{status}</span> },
  { title: 'Progress', cell: (experiment) => <small>{experimentProgress(experiment).join(' · ')}</small> },
  {
    is: 'number',
    cell: (experiment) => (
      <IconButton
        icon={Trash2}
        label={`Remove ${experiment.name}`}
        disabled={isActive(experiment.status)}
        onClick={() => remove(experiment)}
      />
    ),
  },
];

function FileDialog({ experiment, onClose }: { experiment: Experiment; onClose(): void }) {
  return (
    <PlanDialog title={`Start “${experiment.name}”`} experiment={experiment} onClose={onClose}>
      {(plan) =>
        plan && (
          <Table
            label="Runs"
            rows={plan.cells}
            rowId={(_, index) => index}
            columns={[
              { title: 'Model', is: 'name', value: (cell) => rowOf(cell) },
              { title: 'Dataset', value: ({ dataset }) => dataset },
              { title: 'Items', is: 'number', value: ({ items }) => items },
              { title: 'Answered', is: 'number', value: ({ resumes }) => resumes?.done ?? 0 },
            ]}
          />
        )
      }
    </PlanDialog>
  );
}

export function ExperimentsScreen() {
  const [starting, setStarting] = useState<Experiment | 'new'>();
  const close = () => setStarting(undefined);
  const openFile = async () => {
    const path = await choosePath({ title: 'Choose an experiment file (.yaml)', kind: 'file' });
    if (path) setStarting(await call('experiments.read', { path }));
  };
  return (
    <>
      <PageHeader title="Experiments">
        <Button icon={FileUp} onClick={openFile}>
          Open a file…
        </Button>
        <Button look="primary" icon={Play} onClick={() => setStarting('new')}>
          New experiment
        </Button>
      </PageHeader>
      <Loaded query={useApi('experiments.list', {})}>
        {(experiments) =>
          experiments.length === 0 ? (
            <Empty icon={FlaskConical} title="No experiments yet">
              Run several models on several datasets and settings, with one estimate and one budget, and get a paper’s
              table and curve.
            </Empty>
          ) : (
            <div className="page" ref={scrolls}>
              <div className="card">
                <Table
                  label="Experiments"
                  className="runs"
                  rows={experiments}
                  rowId={({ name }) => name}
                  sortable
                  columns={COLUMNS}
                />
              </div>
            </div>
          )
        }
      </Loaded>
      {starting === 'new' ? (
        <NewExperimentDialog onClose={close} />
      ) : (
        starting && <FileDialog experiment={starting} onClose={close} />
      )}
    </>
  );
}
