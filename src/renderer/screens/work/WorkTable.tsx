import { Pause, Play, Square } from 'lucide-react';
import { isActive } from '../../../shared/runs';
import type { WorkProgress } from '../../../shared/work';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { scrolls } from '../../ui/scrolling';
import { type Column, Table } from '../../ui/Table';
import { WaitingText } from '../runs/Batches';
import { progressText, spendText, TONES } from '../runs/status';
import './work.css';

const FAILURES_SHOWN = 3;

function WorkName({ step, model, error, failures, waiting }: WorkProgress) {
  return (
    <>
      <span className="step-name">{step}</span> <span className="muted">by {model}</span>
      {waiting && (
        <small className="under">
          <WaitingText waiting={waiting} />
        </small>
      )}
      {waiting?.problem && <small className="under bad">{waiting.problem}</small>}
      {error && <small className="under bad">{error}</small>}
      {failures.slice(0, FAILURES_SHOWN).map(({ message, jobs }) => (
        <small key={message} className="under bad">
          {jobs} failed: {message}
        </small>
      ))}
    </>
  );
}

function Controls({ id, status, done, total, waiting }: WorkProgress) {
  const cancel = (
    <Button icon={Square} onClick={() => call('runs.cancel', { run: id, batches: true })}>
      Cancel
    </Button>
  );
  if (status === 'waiting') return cancel;
  if (isActive(status))
    return (
      <>
        <Button icon={Pause} busy={status === 'pausing'} onClick={() => call('runs.pause', { run: id })}>
          Pause
        </Button>{' '}
        {cancel}
      </>
    );
  return (
    <>
      {(done < total || waiting) && (
        <Button icon={Play} onClick={() => call('work.resume', { run: id })}>
          {status === 'done' ? 'Retry' : 'Resume'}
        </Button>
      )}{' '}
      {waiting && cancel}
    </>
  );
}

const COLUMNS: Column<WorkProgress>[] = [
  { title: 'Work', is: 'name', cell: (work) => <WorkName {...work} /> },
  {
    title: 'Status',
    cell: ({ status, done, total }) =>
      status === 'done' && done < total ? (
        <span className="tag warns">incomplete</span>
      ) : (
        <span className={`tag ${TONES[status]}`}>{status}</span>
      ),
  },
  {
    title: 'Jobs',
    className: 'progress-cell',
    cell: (work) => (
      <>
        <small>{progressText(work)}</small>
        {work.done < work.total && <progress aria-label="Progress" value={work.done} max={work.total} />}
      </>
    ),
  },
  { title: 'Spent', cell: (work) => <small>{spendText(work)}</small> },
  { is: 'number', cell: (work) => <Controls {...work} /> },
];

/** Model work that is not an evaluation, with its controls. A `strip` is the same with no headings, to go under a player. */
export function WorkTable({ work, strip }: { work: WorkProgress[]; strip?: boolean }) {
  if (work.length === 0) return null;
  return (
    <div ref={scrolls} className={`work ${strip ? 'strip' : 'card'}`}>
      <Table
        label="Work"
        rows={work}
        rowId={({ id }) => id}
        columns={strip ? COLUMNS.map(({ title, ...column }) => column) : COLUMNS}
      />
    </div>
  );
}
