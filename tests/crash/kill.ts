import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../support/files';
import type { Orders } from './victim';

/** Bundled, because Node cannot follow the sources' imports as they are written. Test files run at once, so each has its own. */
export async function buildVictim(name: string): Promise<string> {
  const outDir = join(ROOT, 'out', `victim-${name}`);
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: ['yaml', 'zod'] },
    build: { ssr: 'tests/crash/victim.ts', outDir },
  });
  return join(outDir, 'victim.js');
}

export interface Life {
  acknowledged: number;
  /** It was killed after a call began and before that call was acknowledged. */
  midCall: boolean;
  /** From the start of the first call to the last acknowledgement. */
  ms: number;
}

/** Runs a victim, and sends it SIGKILL `killAfter` milliseconds into its first call. */
export async function live(victim: string, orders: Orders, killAfter?: number): Promise<Life> {
  const child = spawn(process.execPath, [victim], { stdio: ['pipe', 'pipe', 'inherit'] });
  let [said, began, ms] = ['', 0, 0];
  let timer: NodeJS.Timeout | undefined;
  child.stdout.on('data', (chunk) => {
    if (said === '' && killAfter !== undefined) timer = setTimeout(() => child.kill('SIGKILL'), killAfter);
    began ||= performance.now();
    ms = performance.now() - began;
    said += chunk;
  });
  child.stdin.end(JSON.stringify(orders));
  const [status, signal] = await once(child, 'close');
  clearTimeout(timer);
  if (status !== 0 && signal !== 'SIGKILL') throw new Error(`The victim ended by itself, with ${signal ?? status}.`);
  return { acknowledged: said.split(')').length - 1, midCall: said.endsWith('('), ms };
}
