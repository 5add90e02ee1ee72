import { z } from 'zod';
import { command, long, query } from './method';
import { TASK_KINDS } from './tasks';

const removed = z.object({ kind: z.enum(['dataset', 'arena', 'run']), id: z.number().int() });

export const backupMethods = {
  'workspace.backups': query(['backups'], z.object({})),
  /** `out` is a new file, or a folder that exists. Without it, the backup goes into the workspace's own `backups/`. */
  'workspace.backup': command(['backups'], z.object({ out: z.string().min(1).optional() }), { task: 'backup' }),
  'workspace.restore': command([], z.object({ path: z.string().min(1) })),
  /** Puts an empty database in place of the present one, as a restore would. */
  'workspace.startEmpty': command([], z.object({})),
  'removed.list': query(['datasets', 'runs'], z.object({})),
  'removed.restore': command(['datasets', 'runs'], removed),
  'removed.purge': long(command(['datasets', 'runs'], removed.extend({ confirmed: z.boolean().optional() }))),
  /** Without `kind`, all of them. */
  'tasks.cancel': command([], z.object({ kind: z.enum(TASK_KINDS).optional() })),
};

/** Asked for; made before an upgrade; made before a restore; or a damaged state that a restore replaced, kept as it was. */
export const BACKUP_REASONS = ['manual', 'upgrade', 'restore', 'damaged'] as const;

export interface Backup {
  path: string;
  /** Milliseconds since 1970. */
  at: number;
  bytes: number;
  /** Of its database. 0 for a damaged one. */
  format: number;
  reason: (typeof BACKUP_REASONS)[number];
  /** What was left out of it. */
  warnings: string[];
}

export interface Restored {
  restored: Backup;
  /** The state before, which undoes the restore when it is restored in turn. Null if the workspace was empty. */
  saved: Backup | null;
  warnings: string[];
}

export interface Removed extends z.infer<typeof removed> {
  name: string;
  /** When it was removed. */
  at: number;
  replies: number;
}

export interface BackupOutputs {
  /** The last removed comes first. */
  'removed.list': Removed[];
  'removed.restore': null;
  'removed.purge': null;
  'tasks.cancel': null;
  /** Newest first. */
  'workspace.backups': Backup[];
  'workspace.backup': Backup;
  'workspace.restore': Restored;
  'workspace.startEmpty': Omit<Restored, 'restored'>;
}
