import { type Command, Option } from 'commander';
import type { Backup } from '../../../shared/workspace-api';
import type { Session } from './session';
import { columns } from './text';

const MADE = {
  manual: 'on request',
  upgrade: 'before an upgrade',
  restore: 'before a restore',
  damaged: 'damaged state',
};

const sizeOf = ({ bytes }: Backup): string => `${(bytes / 1e6).toFixed(1)} MB`;
const timeOf = ({ at }: Backup): string => new Date(at).toLocaleString('sv-SE');

function listText(backups: Backup[]): string {
  if (backups.length === 0) return 'This workspace has no backup yet. "framejudge backup" makes one.';
  const rows = backups.map((backup) => [timeOf(backup), MADE[backup.reason], sizeOf(backup), backup.path]);
  return columns([['made', 'why', 'size', 'file'], ...rows], [2]);
}

export function addBackupCommands(program: Command, session: Session): void {
  program
    .command('backup')
    .description('save the workspace as one file, without its cache or any key')
    .option('--out <path>', "a new file, or a folder (default: the workspace's backups folder)")
    .addOption(new Option('--list', "list the workspace's backups").conflicts('out'))
    .action(async ({ out, list }: { out?: string; list?: boolean }) => {
      if (list) {
        const backups = await session.call('workspace.backups', {});
        return session.print(backups, () => listText(backups));
      }
      const backup = await session.call('workspace.backup', { out });
      session.warn(backup.warnings);
      session.print(backup, () => `Saved and verified: ${backup.path} (${sizeOf(backup)})`);
    });

  program
    .command('restore')
    .description('put a backup in place of the workspace, which is backed up first')
    .argument('<file>')
    .action(async (path: string) => {
      const result = await session.call('workspace.restore', { path });
      const { restored, saved } = result;
      session.warn(result.warnings);
      const before =
        saved?.reason === 'damaged'
          ? `The damaged state is kept in ${saved.path}`
          : saved && `To undo this, restore ${saved.path}`;
      session.print(result, () => [`Restored the backup of ${timeOf(restored)}.`, before].filter(Boolean).join('\n'));
    });
}
