import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { root } from './shell.js';

/** The Electron binary, or undefined. Asked in a child process, because importing the package starts its download. */
export function findElectron() {
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: root,
    encoding: 'utf8',
    timeout: 600_000,
  });
  const binary = asked.status === 0 ? asked.stdout.trim().split('\n').at(-1) : undefined;
  return binary && existsSync(binary) ? binary : undefined;
}
