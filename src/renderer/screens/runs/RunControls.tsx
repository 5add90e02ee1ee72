import { Download, Gavel, Pause, Play, RotateCcw, Square } from 'lucide-react';
import type { ReaderName } from '../../../shared/outcomes';
import { isActive, type RunDetail } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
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

export function RunControls({ run, reader }: { run: RunDetail; reader: ReaderName }) {
  const models = useApi('models.list', {}).data;
  const target = { run: run.id };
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
      {run.overall.total > 0 && <Menu label="Export" icon={Download} choices={[...everything, ...formats]} />}
      {unfinished && (
        <Button look="primary" icon={Play} onClick={() => call('runs.resume', target)}>
          Resume
        </Button>
      )}
    </>
  );
}
