import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function workspacePath(given: string | undefined): string {
  return resolve(given || process.env.FRAMEJUDGE_WORKSPACE || join(homedir(), 'FrameJudge'));
}
