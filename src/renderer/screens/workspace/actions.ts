import { create } from 'zustand';
import type { Backup } from '../../../shared/workspace-api';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { choosePath } from '../../ui/PathChooser';
import { toast } from '../../ui/toasts';

/** Either can take minutes, and can be started from the menu as well as the screen. */
export const useBackupWork = create<{ doing?: 'backup' | 'restore' }>(() => ({}));

async function working<T extends { warnings: string[] }>(doing: 'backup' | 'restore', work: () => Promise<T>) {
  if (useBackupWork.getState().doing) throw new Error('A backup or a restore is under way. Wait for it to end.');
  useBackupWork.setState({ doing });
  try {
    const done = await work();
    for (const warning of done.warnings) toast(warning, { error: true });
    return done;
  } finally {
    useBackupWork.setState({ doing: undefined });
  }
}

export const whenMade = ({ at }: Backup): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export async function backUp(out?: string): Promise<void> {
  const { path } = await working('backup', () => call('workspace.backup', { out }));
  toast(`Backed up to ${path}`);
}

export async function chooseAndBackUp(): Promise<void> {
  const folder = await choosePath({ title: 'Choose a folder for the backup', kind: 'folder' });
  if (folder) await backUp(folder);
}

export async function restore(path: string): Promise<void> {
  go('workspace');
  const { restored, saved } = await working('restore', () => call('workspace.restore', { path }));
  const undo = saved && saved.reason !== 'damaged' ? () => restore(saved.path) : undefined;
  const kept = saved ? ' What was here before is kept too.' : '';
  // In a browser, the event that clears what can be undone may come after this reply.
  toast(`Restored the backup of ${whenMade(restored)}.${kept}`, { undo, lasting: true });
}

export async function startEmpty(): Promise<void> {
  await working('restore', () => call('workspace.startEmpty', {}));
  toast('Started with an empty database. What was here before is kept among the backups.');
}

export async function chooseAndRestore(): Promise<void> {
  const path = await choosePath({ title: 'Choose a backup to restore', kind: 'file' });
  if (path) await restore(path);
}
