import { downloadProgressText } from '../../../shared/downloads';
import { AppError, DAMAGED_RUN } from '../../../shared/errors';
import type { ReaderName } from '../../../shared/outcomes';
import { isActive, type RunDetail, runLabel } from '../../../shared/runs';
import { flatSettings } from '../../../shared/stats/compare';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import type { TabOf } from '../../app/addresses';
import { href, setParams, useRoute, useTab } from '../../app/route';
import { Button } from '../../ui/Button';
import { Select } from '../../ui/fields';
import { Gone } from '../../ui/Named';
import { PageHeader, Tabs } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { attempt } from '../../ui/toasts';
import { OriginNotice } from '../sharing/OriginNotice';
import { ReproductionTab } from '../sharing/ReproductionTab';
import { AblationTab } from './AblationTab';
import { WaitingText } from './Batches';
import { ConditionsTab } from './ConditionsTab';
import { DiagnosisTab } from './diagnosis/DiagnosisTab';
import { ResultsTab } from './ResultsTab';
import { exportFiles, RunControls } from './RunControls';
import { ScoresTab } from './ScoresTab';
import { progressText, StatusTag, spendText, stoppedByBudget } from './status';

const READER_LABELS: Record<ReaderName, string> = {
  robust: 'Robust reader',
  official: 'Official reader',
  recorded: 'Recorded verdicts',
};

function SettingsTab({ run }: { run: RunDetail }) {
  return (
    <div className="page" ref={scrolls}>
      <div className="card">
        <Table
          label="Settings"
          className="settings"
          rows={flatSettings({ run: run.name, label: run.label ?? undefined, ...run.settings }).filter(
            ([, value]) => value !== undefined,
          )}
          rowId={([name]) => name}
          columns={[
            { is: 'name', value: ([name]) => name },
            { className: 'mono', value: ([, value]) => (typeof value === 'string' ? value : JSON.stringify(value)) },
          ]}
        />
      </div>
      {run.warnings.map(({ message, calls }) => (
        <Notice key={message} tone="warning">
          {message} ({count(calls, 'call')})
        </Notice>
      ))}
    </div>
  );
}

function Stopped({ run }: { run: RunDetail }) {
  const damaged = useApi('workspace.info', {}).data?.damaged;
  const blamed = [run.judge, run.model].find((name) => name && run.error?.includes(`"${name}"`));
  const fix = (damaged || blamed) && (
    <a
      className="button"
      href={damaged ? href('workspace') : href('models', undefined, { model: blamed ?? undefined })}
    >
      {damaged ? 'Restore a backup' : 'Open its settings'}
    </a>
  );
  return (
    <div className="run-error">
      <Notice tone={stoppedByBudget(run) ? 'warning' : 'error'} action={fix}>
        {damaged
          ? `The run stopped, and the workspace’s database is damaged. ${DAMAGED_RUN}`
          : `The run stopped, and what it had is saved. ${run.error}`}
      </Notice>
    </div>
  );
}

function AtProvider({ run: { id, waiting, status } }: { run: RunDetail }) {
  if (!waiting) return null;
  const resume = <Button onClick={() => call('runs.resume', { run: id })}>Resume</Button>;
  return (
    <div className="run-error stack">
      <Notice tone="info">
        <WaitingText waiting={waiting} />{' '}
        {status === 'waiting' && 'You can close FrameJudge: it collects the results when it is next open.'}
        {!isActive(status) && 'Resume the run to get their scores.'}
      </Notice>
      {waiting.problem && (
        <Notice tone="warning" action={status === 'waiting' && resume}>
          {waiting.problem}
        </Notice>
      )}
    </div>
  );
}

function Failures({ run }: { run: RunDetail }) {
  if (run.firstFailure === null || run.imported) return null;
  const { failed, total } = run.overall;
  return (
    <div className="run-error">
      <Notice tone={failed < total ? 'warning' : 'error'}>
        {count(failed, 'item')} failed{failed > 1 && '. The first'}: {run.firstFailure}
      </Notice>
    </div>
  );
}

/** What the scores rest on, where that is not a fresh call about the present media. */
function Provenance({ run }: { run: RunDetail }) {
  const isResting = !isActive(run.status);
  const { data: changed } = useApi('runs.changedMedia', { run: run.id }, { enabled: isResting });
  const isPartial = run.status === 'partial';
  if (!isResting || !(changed || run.copied || isPartial)) return null;
  const askAgain = !run.origin.bundle && (
    <Button onClick={() => attempt(() => call('runs.resume', { run: run.id }))}>Ask again</Button>
  );
  return (
    <div className="run-error stack">
      {isPartial && (
        <Notice tone="warning">
          This run is partial: its experiment ended it after {run.done.toLocaleString('en-US')} of{' '}
          {count(run.total, 'item')}. Finish it for a score to report. No reply is bought again.
        </Notice>
      )}
      {changed && (
        <Notice tone="warning" action={askAgain}>
          {changed} The scores are about the earlier content.
        </Notice>
      )}
      {run.copied > 0 && (
        <Notice tone="info">
          {count(run.copied, 'reply was', 'replies were')} copied from earlier runs, with no call. If “{run.model}” has
          changed since, start a new run with “Ask everything afresh”, under More settings.
        </Notice>
      )}
    </div>
  );
}

function HiddenSplit({ run }: { run: RunDetail }) {
  const save = <Button onClick={() => exportFiles(run.id, run.reader, 'submission')}>Export the submission…</Button>;
  return (
    <div className="run-error">
      <Notice tone="info" action={save}>
        The scores leave out {count(run.withheld, 'item')} of the hidden split. Its authors score those from a
        submission.
      </Notice>
    </div>
  );
}

function Run({ run }: { run: RunDetail }) {
  const tab = useTab('runs') ?? 'scores';
  const asked = useRoute((route) => route.params.reader);
  const reader = run.readers.find((name) => name === asked) ?? run.reader;
  const link = (id: TabOf<'runs'>) => ({ id, href: href('runs', run.id, { tab: id, reader: asked }) });
  const tabs = [
    { ...link('scores'), label: 'Scores' },
    { ...link('diagnosis'), label: 'Diagnosis' },
    { ...link('results'), label: 'Results', count: run.withheld ? run.done : run.overall.total },
    ...(run.twins.length === 0 ? [] : [{ ...link('gaze'), label: 'Without and with gaze' }]),
    ...(run.searches ? [{ ...link('ablation'), label: 'Ablations' }] : []),
    ...(run.origin.reproduces ? [{ ...link('reproduction'), label: 'Reproduction' }] : []),
    { ...link('settings'), label: 'Settings' },
  ];
  const about = (
    <>
      <StatusTag run={run} /> on <a href={href('datasets', run.dataset)}>{run.dataset}</a>
      {run.origin.merge && `, merged from ${count(run.origin.merge.shards, 'shard')}`}
      {run.judge && `, judged by ${run.judge}`}
      {run.together.ids.length > 0 && `, together with ${count(run.together.ids.length, 'other run')}`}
    </>
  );
  return (
    <>
      <PageHeader title={runLabel(run)} parent={{ label: 'Runs', href: href('runs') }} about={about}>
        <RunControls run={run} reader={reader} />
      </PageHeader>
      <Tabs tabs={tabs} current={tab}>
        {run.done < run.total && (
          <progress className="run-bar" aria-label="Progress" value={run.done} max={run.total} />
        )}
        <small className="truncate">
          {[
            progressText(run),
            isActive(run.status) && run.downloading && downloadProgressText(run.downloading),
            run.spent.calls > 0 && spendText(run.together.ids.length ? { spent: run.spent } : run),
          ]
            .filter(Boolean)
            .join(' · ')}
        </small>
        {run.readers.length > 1 && (
          <Select
            aria-label="Reader"
            value={reader}
            choices={run.readers.map((value) => ({ value, label: READER_LABELS[value] }))}
            onChange={(value) => setParams({ reader: value })}
          />
        )}
      </Tabs>
      <AtProvider run={run} />
      {run.error ? <Stopped run={run} /> : tab === 'scores' && <Failures run={run} />}
      {tab === 'scores' && <OriginNotice run={run} />}
      {tab === 'scores' && <Provenance run={run} />}
      {tab === 'scores' && run.withheld > 0 && <HiddenSplit run={run} />}
      {tab === 'gaze' && run.twins.length > 0 ? (
        <ConditionsTab run={run} reader={reader} />
      ) : tab === 'ablation' && run.searches ? (
        <AblationTab run={run} />
      ) : tab === 'reproduction' && run.origin.reproduces ? (
        <ReproductionTab run={run} />
      ) : tab === 'diagnosis' ? (
        <DiagnosisTab run={run} reader={reader} />
      ) : tab === 'results' ? (
        <ResultsTab run={run} reader={reader} />
      ) : tab === 'settings' ? (
        <SettingsTab run={run} />
      ) : (
        <ScoresTab run={run} reader={reader} />
      )}
    </>
  );
}

export function RunPage({ id }: { id: number }) {
  const query = useApi('runs.get', { run: id });
  if (query.error instanceof AppError && query.error.kind === 'not-found')
    return <Gone what={`run ${id}`} screen="runs" />;
  return <Loaded query={query}>{(run) => <Run run={run} />}</Loaded>;
}
