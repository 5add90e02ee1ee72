import { CircleCheck, ScanSearch, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { CuratedDataset } from '../../../../shared/curation/api';
import {
  CONDITIONS,
  type ConditionResult,
  conditionTitle,
  isWhollyAudited,
  NOT_DONE,
  SHOWN,
  undoneConditions,
} from '../../../../shared/curation/audit';
import { count, percent } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { href } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { scrolls } from '../../../ui/scrolling';
import { Empty, Loaded } from '../../../ui/states';
import { type Column, Table } from '../../../ui/Table';
import { Tip } from '../../../ui/Tip';
import { AuditDialog } from './AuditDialog';
import { Findings } from './Findings';
import './findings.css';

/** Each model's runs, and the figures of the one that has got furthest. */
const byModel = (all: ConditionResult[]) =>
  [...Map.groupBy(all, ({ model, identity }) => `${model}\n${identity}`)].map(([id, runs]) => ({
    ...runs.reduce((most, run) => (run.done > most.done ? run : most)),
    id,
    runs,
  }));

function Score({
  run,
  going,
  error,
  done,
  total,
  correct,
  answered,
  accuracy,
  result,
  why,
  settings,
}: ConditionResult) {
  const unfinished = going ? 'running' : error ? 'stopped' : 'partial';
  const couldNot = result === 'not-done' && !going;
  return (
    <div className="audit-run">
      <Tip text={why ?? `${correct} of ${answered} right`}>
        <a href={href('runs', run)}>
          {couldNot ? (
            <span className="tag warns">{NOT_DONE}</span>
          ) : (
            <>
              {done < total && (
                <span className={`tag ${going ? 'live' : 'warns'}`}>{`${unfinished} ${done}/${total}`}</span>
              )}{' '}
              {answered < done && <span className="tag warns">{done - answered} with no answer</span>}{' '}
              {accuracy !== null && `${percent(accuracy)}%`}
            </>
          )}
        </a>
      </Tip>
      <small>{settings}</small>
    </div>
  );
}

/** What an audit that has no finding amounts to. */
function NoFindings({ dataset, runs }: { dataset: string; runs: ConditionResult[] }) {
  const undone = undoneConditions(runs);
  if (undone[0]) {
    const { why } = runs.findLast(({ condition }) => condition === undone[0]) as ConditionResult;
    const hows = new Intl.ListFormat('en-GB').format(undone.map((name) => CONDITIONS[name].how));
    return (
      <Empty icon={TriangleAlert} title={NOT_DONE}>
        Too few calls gave an answer {hows}, so there may still be shortcuts. {why}
      </Empty>
    );
  }
  return isWhollyAudited(runs) ? (
    <Empty icon={CircleCheck} title="No shortcut found">
      When the items have been reviewed, <a href={href('curate', dataset, { tab: 'release' })}>release</a> them.
    </Empty>
  ) : (
    <Empty icon={ScanSearch} title="No shortcut found so far">
      Some items have no answer yet in one of the three conditions, and may still have one.
    </Empty>
  );
}

function Scores({ runs }: { runs: ConditionResult[] }) {
  return (
    <Table
      label="Accuracy"
      className="card grow audit-scores"
      rows={byModel(runs)}
      rowId={({ id }) => id}
      columns={[
        {
          title: 'Model',
          is: 'name',
          cell: ({ model, identity }) => (
            <>
              {model} {identity !== model && <small>{identity}</small>}
            </>
          ),
        },
        {
          title: 'Chance',
          is: 'number',
          className: 'muted',
          cell: ({ done, chance }) => done > 0 && `${percent(chance)}%`,
        },
        ...SHOWN.map(
          (condition): Column<ReturnType<typeof byModel>[number]> => ({
            title: conditionTitle(condition),
            is: 'number',
            cell: (row) => {
              const results = row.runs.filter((run) => run.condition === condition);
              return results.length ? (
                results.map((result) => <Score key={result.run} {...result} />)
              ) : (
                <small>not run</small>
              );
            },
          }),
        ),
      ]}
    />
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
                      ? 'An item is listed if every model that answered it was right. One model is often right by luck, so a second sharpens the list.'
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
                <NoFindings dataset={dataset.name} runs={runs} />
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
