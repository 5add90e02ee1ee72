import { Package } from 'lucide-react';
import { useState } from 'react';
import { isActive } from '../../../shared/runs';
import { count, fileSize } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call, Declined } from '../../api/transport';
import { FormDialog } from '../../ui/Form';
import { TextField } from '../../ui/fields';
import { choosePath } from '../../ui/PathChooser';
import { toast } from '../../ui/toasts';
import { RunPicks } from '../paper/RunPicks';
import '../paper/paper.css';

/** `first` are the runs that are ticked at the start. */
export function BundleDialog({ first, onClose }: { first: number[]; onClose(): void }) {
  const runs = useApi('runs.list', {}).data?.filter(({ status }) => !isActive(status)) ?? [];
  const [ticked, setTicked] = useState(first);
  const [name, setName] = useState('runs.fjbundle');
  const chosen = ticked.filter((id) => runs.some((run) => run.id === id));
  const write = async () => {
    const folder = await choosePath({ title: 'Choose a folder for the bundle', kind: 'folder' });
    if (!folder) throw new Declined();
    const { path, bytes, warnings } = await call('bundle.write', { runs: chosen, out: `${folder}/${name.trim()}` });
    toast([`Wrote ${count(chosen.length, 'run')} to ${path} (${fileSize(bytes)}).`, ...warnings].join(' '));
  };
  return (
    <FormDialog
      label="Bundle runs"
      action="Save…"
      icon={Package}
      ready={chosen.length > 0 && name.trim() !== ''}
      onSubmit={write}
      onClose={onClose}
    >
      <p className="muted">
        One file from which someone else gets the same scores, and can run them again. It holds the questions with their
        answers, the settings, the replies and your notes on them. It holds no media, API keys or folder names.
      </p>
      <RunPicks runs={runs} chosen={chosen} unordered onChange={setTicked} />
      <TextField label="File name" value={name} onChange={setName} />
    </FormDialog>
  );
}
