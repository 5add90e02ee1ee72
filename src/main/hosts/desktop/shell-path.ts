// An app opened from Finder or a launcher has a short PATH, without the Python that a terminal would find.
import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';
import { isPackaged } from '../../formats/bundled';

const LIMIT_MS = 10_000;

/** Puts the PATH of the user's shell before this process's, once the shell answers. Nothing waits for it. */
export function adoptShellPath(): void {
  const { SHELL, TERM } = process.env;
  if (!isPackaged || TERM || !SHELL || process.platform === 'win32') return;
  // Interactive, as conda and pyenv set themselves up in .zshrc or .bashrc. What those print comes before the mark.
  const args = ['-i', '-l', '-c', 'echo; echo FRAMEJUDGE_PATH; /usr/bin/printenv PATH'];
  const shell = execFile(SHELL, args, { timeout: LIMIT_MS, killSignal: 'SIGKILL' }, (_error, output) => {
    const path = /^FRAMEJUDGE_PATH\n(.+)$/m.exec(output)?.[1];
    if (path) process.env.PATH = [path, process.env.PATH].filter(Boolean).join(delimiter);
  });
  shell.stdin?.end();
}
