import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const DATABASE_FILE = 'framejudge.db';
export const CONFIG_FILE = 'models.yaml';

export function workspacePath(given: string | undefined): string {
  return resolve(given || process.env.FRAMEJUDGE_WORKSPACE || join(homedir(), 'FrameJudge'));
}

export const databasePath = (folder: string): string => join(folder, DATABASE_FILE);
export const isWorkspace = (folder: string): boolean => existsSync(databasePath(folder));
