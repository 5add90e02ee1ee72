import { Pause, Play, Square } from 'lucide-react';
import { isActive } from '../../../shared/runs';
import type { WorkProgress } from '../../../shared/work';
import { Button } from '../../ui/Button';
import { progressText, spendText, TONES } from '../runs/status';

type OnControl = (run: number, action: 'pause' | 'cancel' | 'resume') => Promise<unknown>;

function WorkRow({ work, onControl }: { work: WorkProgress; onControl: OnControl }) {
  const { id, step, model, status, done, total, error, failures } = work;
  const shown = status === 'done' && done < total ? 'incomplete' : status;
  return (
    <tr>
      <th scope="row">
        {step} · {model}
        {error && <small className="under bad">{error}</small>}
        {failures.slice(0, 3).map(({ message, jobs }) => (
          <small key={message} className="under bad">
            {jobs} failed: {message}
          </small>
        ))}
      </th>
      <td>
        <span className={`tag ${shown === 'incomplete' ? 'warns' : TONES[status]}`}>{shown}</span>
      </td>
      <td className="progress-cell">
        <small>{progressText(work)}</small>
        {done < total && <progress aria-label="Progress" value={done} max={total} />}
      </td>
      <td>
        <small>{spendText(work)}</small>
      </td>
      <td className="number">
        {isActive(status) ? (
          <>
            <Button icon={Pause} busy={status === 'pausing'} onClick={() => onControl(id, 'pause')}>
              Pause
            </Button>{' '}
            <Button icon={Square} onClick={() => onControl(id, 'cancel')}>
              Cancel
            </Button>
          </>
        ) : (
          done < total && (
            <Button icon={Play} onClick={() => onControl(id, 'resume')}>
              {status === 'done' ? 'Retry' : 'Resume'}
            </Button>
          )
        )}
      </td>
    </tr>
  );
}

/** Model work that is not an evaluation, with its controls. */
export function WorkTable({ work, onControl }: { work: WorkProgress[]; onControl: OnControl }) {
  if (work.length === 0) return null;
  return (
    <div className="card">
      <table aria-label="Work">
        <thead>
          <tr>
            {['Work', 'Status', 'Jobs', 'Spent', ''].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {work.map((own) => (
            <WorkRow key={own.id} work={own} onControl={onControl} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
