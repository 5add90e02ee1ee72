import { Pause, Play, Square } from 'lucide-react';
import { isActive } from '../../../shared/runs';
import type { WorkProgress } from '../../../shared/work';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { scrolls } from '../../ui/scrolling';
import { progressText, spendText, TONES } from '../runs/status';
import './work.css';

const FAILURES_SHOWN = 3;

function WorkRow({ work }: { work: WorkProgress }) {
  const { id, step, model, status, done, total, error, failures } = work;
  const shown = status === 'done' && done < total ? 'incomplete' : status;
  return (
    <tr>
      <th scope="row">
        <span className="step-name">{step}</span> <span className="muted">by {model}</span>
        {error && <small className="under bad">{error}</small>}
        {failures.slice(0, FAILURES_SHOWN).map(({ message, jobs }) => (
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
            <Button icon={Pause} busy={status === 'pausing'} onClick={() => call('runs.pause', { run: id })}>
              Pause
            </Button>{' '}
            <Button icon={Square} onClick={() => call('runs.cancel', { run: id })}>
              Cancel
            </Button>
          </>
        ) : (
          done < total && (
            <Button icon={Play} onClick={() => call('work.resume', { run: id })}>
              {status === 'done' ? 'Retry' : 'Resume'}
            </Button>
          )
        )}
      </td>
    </tr>
  );
}

/** Model work that is not an evaluation, with its controls. A `strip` is the same with no headings, to go under a player. */
export function WorkTable({ work, strip }: { work: WorkProgress[]; strip?: boolean }) {
  if (work.length === 0) return null;
  return (
    <div ref={scrolls} className={`work ${strip ? 'strip' : 'card'}`}>
      <table aria-label="Work">
        {!strip && (
          <thead>
            <tr>
              {['Work', 'Status', 'Jobs', 'Spent'].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
              <td />
            </tr>
          </thead>
        )}
        <tbody>
          {work.map((progress) => (
            <WorkRow key={progress.id} work={progress} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
