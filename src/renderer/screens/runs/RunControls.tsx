import { Download, Gavel, Pause, Play, RotateCcw, Square, Wallet } from 'lucide-react';
import { useState } from 'react';
import type { ReaderName } from '../../../shared/outcomes';
import { isActive, type RunDetail } from '../../../shared/runs';
import { count, dollars } from '../../../shared/text';
import { useApi, useProgress } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { NumberField } from '../../ui/fields';
import { Menu } from '../../ui/Menu';
import { choosePath } from '../../ui/PathChooser';
import { toast } from '../../ui/toasts';
import { modelChoices } from '../models/choices';

async function exportFiles(run: number, reader: ReaderName, format?: string): Promise<void> {
  const out = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
  if (!out) return;
  const { files, warnings } = await call('runs.export', { run, reader, format, out });
  toast([`Wrote ${count(files.length, 'file')} in ${out}.`, ...warnings].join(' '));
}

async function writeReport(run: number, reader: ReaderName): Promise<void> {
  const out = await choosePath({ title: 'Choose a folder for the report', kind: 'folder' });
  if (!out) return;
  useProgress.setState({ report: 0 });
  try {
    const { index, samples } = await call('report', { run, reader, out });
    toast(`Wrote a report on ${count(samples, 'item')}. Open ${index} in a browser.`);
  } finally {
    useProgress.setState({ report: 1 });
  }
}

function BudgetDialog({ run, onClose }: { run: RunDetail; onClose(): void }) {
  const [budget, setBudget] = useState(run.budget);
  const resume = async () => {
    await call('runs.resume', { run: run.id, budget });
    onClose();
  };
  const footer = (
    <Button look="primary" icon={Play} onClick={resume}>
      Resume
    </Button>
  );
  return (
    <Dialog title="Change the budget" onClose={onClose} footer={footer}>
      <NumberField
        label="Budget ($)"
        hint={`For the whole run, which has spent ${dollars(run.spent.cost ?? 0)} on ${run.done} of ${count(run.total, 'item')}. Leave it empty for none.`}
        min={0}
        step="any"
        value={budget}
        onChange={setBudget}
      />
    </Dialog>
  );
}

export function RunControls({ run, reader }: { run: RunDetail; reader: ReaderName }) {
  const models = useApi('models.list', {}).data;
  const target = { run: run.id };
  const [budgeting, setBudgeting] = useState(false);
  const reporting = useProgress((progress) => progress.report) ?? 1;
  if (isActive(run.status)) {
    return (
      <>
        <Button
          icon={Pause}
          busy={run.status === 'pausing'}
          title="Calls under way finish and are saved"
          onClick={() => call('runs.pause', target)}
        >
          Pause
        </Button>
        <Button
          icon={Square}
          title="Calls under way are dropped; saved results stay"
          onClick={() => call('runs.cancel', target)}
        >
          Cancel
        </Button>
      </>
    );
  }
  const judges = (models ? modelChoices(models, 'judges') : []).map(({ value, label }) => ({
    label,
    hint: value === run.judge ? 'current' : undefined,
    run: () => call('runs.resume', { ...target, judge: value }),
  }));
  const noJudge = run.judge ? [{ label: 'No judge', run: () => call('runs.resume', { ...target, judge: null }) }] : [];
  const formats = run.formats.map((format) => ({
    label: `${format}…`,
    run: () => exportFiles(run.id, reader, format),
  }));
  const everything = formats.length > 1 ? [{ label: 'All result files…', run: () => exportFiles(run.id, reader) }] : [];
  const pages = [
    { label: 'HTML report…', run: () => writeReport(run.id, reader) },
    { label: 'Log folder…', run: () => exportFiles(run.id, reader, 'log') },
  ];
  const unfinished = run.status !== 'done' || run.done < run.total;
  return (
    <>
      {run.retryable > 0 && (
        <Button
          icon={RotateCcw}
          title="Asks again for failed calls, and for replies and verdicts that came back empty"
          onClick={() => call('runs.retry', target)}
        >
          Retry {count(run.retryable, 'failure')}
        </Button>
      )}
      {!unfinished && (run.overall.unread > 0 || run.judge) && (
        <Menu label={run.judge ? 'Change judge' : 'Judge the unread'} icon={Gavel} choices={[...judges, ...noJudge]} />
      )}
      {reporting < 1 && <progress className="run-bar" aria-label="Writing the report" value={reporting} />}
      {run.overall.total > 0 && <Menu label="Export" icon={Download} choices={[...pages, ...everything, ...formats]} />}
      {unfinished && run.budget !== null && (
        <Button icon={Wallet} onClick={() => setBudgeting(true)}>
          Change budget
        </Button>
      )}
      {budgeting && <BudgetDialog run={run} onClose={() => setBudgeting(false)} />}
      {unfinished && (
        <Button look="primary" icon={Play} onClick={() => call('runs.resume', target)}>
          Resume
        </Button>
      )}
    </>
  );
}
