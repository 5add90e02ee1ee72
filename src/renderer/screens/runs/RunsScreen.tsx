import { Play, PlayCircle, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { measureTitle } from '../../../shared/compare/headline';
import { isActive, type RunSummary, runLabel } from '../../../shared/runs';
import { hasScore } from '../../../shared/stats/scores';
import { count, intervalText, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { ImportMenu } from '../datasets/ImportMenu';
import { NewRunDialog } from './NewRunDialog';
import { progressText, StatusTag } from './status';
import './runs.css';

async function remove({ id, name }: RunSummary): Promise<void> {
  await call('runs.remove', { run: id });
  toast(`Removed “${name}”.`, { undo: () => call('runs.restore', { id }) });
}

/** Undefined where the runs' headlines differ, so that each row names its own. */
const sharedMeasure = (runs: RunSummary[]): string | undefined =>
  runs.every(({ measure }) => measure === runs[0]?.measure) ? runs[0]?.measure : undefined;

function Row({ run, namesMeasure }: { run: RunSummary; namesMeasure: boolean }) {
  const { id, overall, tasks } = run;
  const link = (outcome: 'unread' | 'failed') =>
    overall[outcome] ? (
      <a href={href('runs', id, { tab: 'results', outcome })}>{overall[outcome].toLocaleString('en-US')}</a>
    ) : (
      <span className="muted">0</span>
    );
  return (
    <tr>
      <th scope="row">
        <a href={href('runs', id)} title={run.name}>
          {runLabel(run)}
        </a>
        <small className="under">
          Run {id} · {new Date(run.createdAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </small>
      </th>
      <td>
        <a href={href('datasets', run.dataset)}>{run.dataset}</a>
        <small className="under">
          {tasks.length > 2 ? count(tasks.length, 'task') : tasks.join(', ').replace(/^custom$/, 'Own questions')} ·{' '}
          {run.reader} reader
        </small>
      </td>
      <td>
        <StatusTag run={run} />
      </td>
      <td className="progress-cell">
        <small>{progressText(run)}</small>
        {run.done < run.total && <progress aria-label="Progress" value={run.done} max={run.total} />}
      </td>
      <td className="number">
        {hasScore(overall) ? (
          <a href={href('runs', id)}>
            {namesMeasure && <small>{run.measure} </small>}
            <b>{percent(overall.accuracy)}%</b>
            <small className="under">{intervalText(overall)}</small>
          </a>
        ) : (
          <span className="muted" title="No reply has been scored">
            –
          </span>
        )}
      </td>
      <td className="number">{link('unread')}</td>
      <td className="number">{link('failed')}</td>
      <td className="number">
        <IconButton
          icon={Trash2}
          label={`Remove ${run.name}`}
          disabled={isActive(run.status)}
          onClick={() => remove(run)}
        />
      </td>
    </tr>
  );
}

export function RunsScreen() {
  const [starting, setStarting] = useState(false);
  return (
    <>
      <PageHeader title="Runs">
        <ImportMenu label="Score result files" />
        <Button look="primary" icon={Play} onClick={() => setStarting(true)}>
          New run
        </Button>
      </PageHeader>
      <Loaded query={useApi('runs.list', {})}>
        {(runs) =>
          runs.length === 0 ? (
            <Empty icon={PlayCircle} title="No runs yet">
              Start a run to evaluate a model on a dataset, or score result files that you already have. Those need no
              video and no key.
            </Empty>
          ) : (
            <div className="page" ref={scrolls}>
              <div className="card">
                <table aria-label="Runs" className="runs">
                  <thead>
                    <tr>
                      <th>Model</th>
                      <th>Dataset</th>
                      <th>Status</th>
                      <th>Items</th>
                      <th className="number" title="Over all of the run's items, with its 95% interval">
                        {measureTitle(sharedMeasure(runs) ?? 'score')}
                      </th>
                      <th className="number">Unread</th>
                      <th className="number">Failed</th>
                      <td />
                    </tr>
                  </thead>
                  <tbody>
                    {runs.map((run) => (
                      <Row key={run.id} run={run} namesMeasure={!sharedMeasure(runs)} />
                    ))}
                  </tbody>
                </table>
              </div>
            </div>
          )
        }
      </Loaded>
      {starting && <NewRunDialog onClose={() => setStarting(false)} />}
    </>
  );
}
