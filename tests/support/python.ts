import { spawnSync } from 'node:child_process';

/** What a Python model runs on, unless its entry names another. */
export const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
export const HAS_PYTHON = spawnSync(PYTHON, ['--version']).status === 0;
