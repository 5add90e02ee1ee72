import { type Command, Option } from 'commander';
import { AppError } from '../../../shared/errors';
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

function savedText(saved: Backup | null): string {
  if (!saved) return '';
  return saved.reason === 'damaged'
    ? `\nThe damaged state is kept in ${saved.path}`
    : `\nTo undo this, restore ${saved.path}`;
}

/** The work itself stops at a signal. With a listener here too, the command then ends with its message. */
function outlastSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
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
      outlastSignals();
      const backup = await session.call('workspace.backup', { out });
      session.warn(backup.warnings);
      session.print(backup, () => `Saved and verified: ${backup.path} (${sizeOf(backup)})`);
    });

  program
    .command('restore')
    .description('put a backup in place of the workspace, which is backed up first')
    .argument('[file]')
    .option('--empty', 'start again with an empty database, where there is no backup')
    .action(async (path: string | undefined, { empty = false }: { empty?: boolean }) => {
      if (empty === (path !== undefined))
        throw new AppError('input', 'Name the backup to restore, or else give --empty.');
      outlastSignals();
      if (path === undefined) {
        const result = await session.call('workspace.startEmpty', {});
        return session.print(result, () => `The database is now empty.${savedText(result.saved)}`);
      }
      const result = await session.call('workspace.restore', { path });
      session.warn(result.warnings);
      session.print(result, () => `Restored the backup of ${timeOf(result.restored)}.${savedText(result.saved)}`);
    });
}
