import { Download, Gavel, GitCompareArrows, Pause, Play, RotateCcw, Square, Wallet } from 'lucide-react';
import { useState } from 'react';
import { signed, VERDICTS } from '../../../shared/compare/measures';
import type { ReaderName } from '../../../shared/outcomes';
import { isActive, type RunDetail } from '../../../shared/runs';
import { count, dollars, intervalText } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { Button } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { choosePath } from '../../ui/PathChooser';
import { toast } from '../../ui/toasts';
import { modelChoices } from '../models/choices';
import { BundleDialog } from '../sharing/BundleDialog';
import { BudgetDialog } from './BudgetDialog';
import { stoppedByBudget } from './status';

interface Props {
  run: RunDetail;
  reader: ReaderName;
}

export async function exportFiles(run: number, reader: ReaderName, format?: string): Promise<void> {
  const out = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
  if (!out) return;
  const { files, warnings } = await call('runs.export', { run, reader, format, out });
  toast(
    [files.length === 1 ? `Wrote ${files[0]}.` : `Wrote ${count(files.length, 'file')} in ${out}.`, ...warnings].join(
      ' ',
    ),
  );
}

async function writeReport(run: number, reader: ReaderName): Promise<void> {
  const out = await choosePath({ title: 'Choose a folder for the report', kind: 'folder' });
  if (!out) return;
  const { index, samples, warnings } = await call('report', { run, reader, out });
  toast(`Wrote a report on ${count(samples, 'item')}. Open ${index} in a browser. ${warnings.join(' ')}`);
}

async function checkBaseline(run: number): Promise<void> {
  const file = await choosePath({ title: 'Choose a baseline file', kind: 'file' });
  if (!file) return;
  const { overall, warnings } = await call('compare.baseline', { file, run });
  const outcome =
    overall && `${signed(overall.difference)} points ${intervalText(overall)}: ${VERDICTS[overall.verdict]}`;
  toast(`Against the baseline, ${outcome}. ${warnings.join(' ')}`);
}

function ExportMenu({ run, reader }: Props) {
  const [isBundling, setBundling] = useState(false);
  const several = run.formats.length > 1;
  const choices = [
    { label: 'HTML report…', run: () => writeReport(run.id, reader) },
    { label: 'Bundle…', hint: 'To share or reproduce', run: () => setBundling(true) },
    { label: 'Log folder…', run: () => exportFiles(run.id, reader, 'log') },
    ...(run.formats.length
      ? [{ label: several ? 'All result files…' : 'Result files…', run: () => exportFiles(run.id, reader) }]
      : []),
    ...(several ? run.formats : []).map((format) => ({
      label: `Only ${format}…`,
      run: () => exportFiles(run.id, reader, format),
    })),
    { label: 'Baseline file for CI…', run: () => exportFiles(run.id, reader, 'baseline') },
    { label: 'Check against a baseline file…', run: () => checkBaseline(run.id) },
  ];
  return (
    <>
      <Menu label="Export" icon={Download} choices={choices} />
      {isBundling && <BundleDialog first={[run.id]} onClose={() => setBundling(false)} />}
    </>
  );
}

function JudgeMenu({ run }: { run: RunDetail }) {
  const models = useApi('models.list', {}).data;
  const judgeWith = (judge: string | null) => () => call('runs.resume', { run: run.id, judge });
  const usable = (models?.models ?? []).flatMap(({ name, baseline, problem }) => (baseline || problem ? [] : name));
  const estimates = useApi('runs.judgeEstimates', { run: run.id, judges: usable }).data;
  const costOf = (name: string) => {
    const { requests, cost } = estimates?.[usable.indexOf(name)] ?? {};
    return requests ? `${count(requests, 'verdict')}${cost ? `, about ${dollars(cost)}` : ''}` : undefined;
  };
  const judges = (models ? modelChoices(models, 'judges') : []).map(({ value, label }) => ({
    label,
    hint: value === run.judge ? 'current' : costOf(value),
    run: judgeWith(value),
  }));
  const noJudge = run.judge ? [{ label: 'No judge', run: judgeWith(null) }] : [];
  return (
    <Menu label={run.judge ? 'Change judge' : 'Judge the unread'} icon={Gavel} choices={[...judges, ...noJudge]} />
  );
}

function CompareLink({ run }: { run: RunDetail }) {
  const runs = useApi('runs.list', { dataset: run.dataset }).data ?? [];
  if (!runs.some(({ id, overall }) => id !== run.id && overall.total > 0)) return null;
  return (
    <a className="button" href={href('compare', run.dataset, { base: String(run.id) })}>
      <GitCompareArrows size={15} />
      Compare
    </a>
  );
}

export function RunControls({ run, reader }: Props) {
  const target = { run: run.id };
  const [budgeting, setBudgeting] = useState(false);
  const active = isActive(run.status);
  const finished = run.status === 'done' && run.done >= run.total;
  const isPartial = run.status === 'partial';
  const needsMoney = stoppedByBudget(run);
  const others = run.together.ids.length ? '. Also stops the runs that were started with it' : '';
  // One button plays all three parts, so that the focus stays on it as the run starts and stops.
  const main = active ? (
    <Button
      icon={Pause}
      busy={run.status === 'pausing'}
      title={`Calls under way finish and are saved${others}`}
      onClick={() => call('runs.pause', target)}
    >
      Pause
    </Button>
  ) : needsMoney ? (
    <Button look="primary" icon={Wallet} onClick={() => setBudgeting(true)}>
      Change budget
    </Button>
  ) : (
    <Button look="primary" icon={Play} onClick={() => call('runs.resume', { ...target, withGroup: !isPartial })}>
      {isPartial ? 'Finish' : 'Resume'}
    </Button>
  );
  return (
    <>
      {(active || run.waiting) && (
        <Button
          icon={Square}
          title={`${run.waiting ? 'Its batches are cancelled at the provider; what they finished is kept' : 'Calls under way are dropped; saved results stay'}${others}`}
          onClick={() => call('runs.cancel', { ...target, batches: true })}
        >
          Cancel
        </Button>
      )}
      {!active && (
        <>
          {run.retryable > 0 && !run.origin.bundle && (
            <Button
              icon={RotateCcw}
              title="Asks again for failed calls, and for replies and verdicts that came back empty"
              onClick={() => call('runs.retry', target)}
            >
              Retry {count(run.retryable, 'failure')}
            </Button>
          )}
          {(finished || run.origin.bundle) && (run.overall.unread > 0 || run.judge) && <JudgeMenu run={run} />}
          {(finished || isPartial) && <CompareLink run={run} />}
          {run.overall.total > 0 && <ExportMenu run={run} reader={reader} />}
          {!finished && !isPartial && !needsMoney && run.budget !== null && (
            <Button icon={Wallet} onClick={() => setBudgeting(true)}>
              Change budget
            </Button>
          )}
        </>
      )}
      {!finished && run.status !== 'waiting' && (active || !run.origin.bundle) && main}
      {budgeting && <BudgetDialog run={run} onClose={() => setBudgeting(false)} />}
    </>
  );
}
