import { CircleCheck, LoaderCircle, RefreshCw } from 'lucide-react';
import type { RuleCount } from '../../../../shared/curation/api';
import { count } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { Empty, Loaded, Notice } from '../../../ui/states';
import { NoItems } from '../NoItems';
import { Findings } from './Findings';

function StaleRuns({ dataset }: { dataset: string }) {
  const { data: stale = [] } = useApi('curation.stale', { dataset });
  if (stale.length === 0) return null;
  const renewable = stale.filter(({ canAskAgain }) => canAskAgain);
  const askAgain = async () => {
    for (const { run } of renewable) await call('runs.resume', { run });
  };
  const action = renewable.length > 0 && (
    <Button icon={RefreshCw} onClick={askAgain}>
      Ask again in {count(renewable.length, 'run')}
    </Button>
  );
  return (
    <div className="findings-top">
      <Notice tone="info" action={action}>
        Edits have made replies or verdicts stale in{' '}
        {stale.map(({ run, name, replies, verdicts }, index) => (
          <span key={run}>
            <a href={href('runs', run)}>{name}</a> ({replies + verdicts}){index < stale.length - 1 ? ', ' : '.'}
          </span>
        ))}
      </Notice>
    </div>
  );
}

function totalOf(items: number, rules: RuleCount[]): string {
  const found = (severity: string) =>
    rules.reduce((sum, rule) => sum + (rule.severity === severity ? rule.findings : 0), 0);
  return `${count(items, 'item')}: ${count(found('error'), 'error')}, ${count(found('warning'), 'warning')}`;
}

export function ValidateTab({ dataset }: { dataset: string }) {
  const query = useApi('curation.rules', { dataset });
  if (query.isLoading)
    return (
      <div className="empty loading" role="status">
        <LoaderCircle size={22} className="spin" />
        <p>Checking the items. The first time, every video is read through.</p>
      </div>
    );
  return (
    <>
      <StaleRuns dataset={dataset} />
      <Loaded query={query}>
        {({ items, rules }) =>
          rules.length ? (
            <Findings dataset={dataset} rules={rules} total={totalOf(items, rules)} />
          ) : items === 0 ? (
            <NoItems dataset={dataset} />
          ) : (
            <Empty icon={CircleCheck} title="No fault found">
              {count(items, 'item')} passed every rule. The{' '}
              <a href={href('curate', dataset, { tab: 'audit' })}>audit</a> looks for what only a model can show.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
