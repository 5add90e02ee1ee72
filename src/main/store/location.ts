import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const DATABASE_FILE = 'framejudge.db';
export const CONFIG_FILE = 'models.yaml';
/** The first entry of every backup. */
export const BACKUP_DESCRIPTION = 'framejudge-backup.json';

export function workspacePath(given: string | undefined): string {
  return resolve(given || process.env.FRAMEJUDGE_WORKSPACE || join(homedir(), 'FrameJudge'));
}

export const databasePath = (folder: string): string => join(folder, DATABASE_FILE);
export const backupsIn = (folder: string): string => join(folder, 'backups');
/** In the one folder of a workspace that holds nothing of the user's. */
export const statePath = (folder: string, ...names: string[]): string => join(folder, '.framejudge', ...names);
/** Holds the workspace's id, and shows that it has had a database. */
export const markerPath = (folder: string): string => statePath(folder, 'id');
export const isWorkspace = (folder: string): boolean =>
  existsSync(databasePath(folder)) || existsSync(markerPath(folder));
