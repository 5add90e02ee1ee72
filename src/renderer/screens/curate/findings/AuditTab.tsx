import { CircleCheck, ScanSearch } from 'lucide-react';
import { useState } from 'react';
import type { CuratedDataset } from '../../../../shared/curation/api';
import { type ConditionResult, conditionTitle, SHOWN } from '../../../../shared/curation/audit';
import { count, percent } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { href } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { scrolls } from '../../../ui/scrolling';
import { Empty, Loaded } from '../../../ui/states';
import { AuditDialog } from './AuditDialog';
import { Findings } from './Findings';

function Score({ run, going, error, done, total, correct, unread, failed }: ConditionResult) {
  const unfinished = going ? 'running' : error ? 'stopped' : 'partial';
  return (
    <a href={href('runs', run)} title={error ?? `${correct} of ${done} right, ${unread} unread, ${failed} failed`}>
      {done < total && <span className={`tag ${going ? 'live' : 'warns'}`}>{`${unfinished} ${done}/${total}`}</span>}{' '}
      {failed > 0 && <span className="tag warns">{failed} failed</span>}{' '}
      {unread > 0 && <span className="tag">{unread} unread</span>} {done > 0 && `${percent((100 * correct) / done)}%`}
    </a>
  );
}

function Scores({ runs }: { runs: ConditionResult[] }) {
  return (
    <table className="card grow" aria-label="Accuracy">
      <thead>
        <tr>
          <th>Model</th>
          <th className="number">Chance</th>
          {SHOWN.map((condition) => (
            <th key={condition} className="number">
              {conditionTitle(condition)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...Map.groupBy(runs, ({ model }) => model)].map(([model, own]) => (
          <tr key={model}>
            <th scope="row">{model}</th>
            <td className="number muted">{percent(own[0]?.chance ?? 0)}%</td>
            {SHOWN.map((condition) => {
              const result = own.find((run) => run.condition === condition);
              return (
                <td key={condition} className="number">
                  {result ? <Score {...result} /> : <small>not run</small>}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function AuditTab({ dataset }: { dataset: CuratedDataset }) {
  const [starting, setStarting] = useState(false);
  const models = useApi('models.list', {});
  const about =
    'Run a model with no video, one frame and shuffled frames, to find the items that do not need the video or its order.';
  const start = (
    <Button look="primary" icon={ScanSearch} onClick={() => setStarting(true)}>
      Run the audit
    </Button>
  );
  return (
    <>
      <Loaded query={useApi('curation.audit', { dataset: dataset.name })}>
        {({ runs, rules }) =>
          runs.length + rules.length === 0 ? (
            <Empty icon={ScanSearch} title="Can it be answered without watching?" action={start}>
              {about} Once two models have been run, keys that they agree against are listed here too.
            </Empty>
          ) : (
            <>
              <div className="findings-top stack" ref={scrolls}>
                <div className="row">
                  <p className="grow muted">
                    {runs.length
                      ? 'An item is listed if every audited model got it right. One model is often right by luck, so a second sharpens the list.'
                      : about}
                  </p>
                  {start}
                </div>
                {runs.length > 0 && <Scores runs={runs} />}
              </div>
              {rules.length ? (
                <Findings
                  dataset={dataset.name}
                  rules={rules}
                  total={count(
                    rules.reduce((sum, rule) => sum + rule.findings, 0),
                    'finding',
                  )}
                />
              ) : (
                <Empty
                  icon={CircleCheck}
                  title={
                    runs.some(({ done, total }) => done < total) ? 'No shortcut found so far' : 'No shortcut found'
                  }
                >
                  When the items have been reviewed,{' '}
                  <a href={href('curate', dataset.name, { tab: 'release' })}>release</a> them.
                </Empty>
              )}
            </>
          )
        }
      </Loaded>
      {starting && (
        <Loaded query={models}>
          {(list) => <AuditDialog dataset={dataset} models={list} onClose={() => setStarting(false)} />}
        </Loaded>
      )}
    </>
  );
}
