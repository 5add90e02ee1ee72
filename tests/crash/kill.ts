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
  /** From the start of the clock to the last acknowledgement. */
  ms: number;
}

export interface Timing {
  /** Milliseconds on the clock at which SIGKILL is sent. */
  killAt?: number;
  /** The clock starts once this holds, and without it at the first call. */
  from?(): boolean;
}

export async function live(victim: string, orders: Orders, { killAt, from }: Timing = {}): Promise<Life> {
  const child = spawn(process.execPath, [victim], { stdio: ['pipe', 'pipe', 'inherit'] });
  let [said, began, ended] = ['', 0, 0];
  child.stdout.on('data', (chunk) => {
    said += chunk;
    ended = performance.now();
  });
  const clock = setInterval(() => {
    if (!began && said && (from?.() ?? true)) began = performance.now();
    if (began && killAt !== undefined && performance.now() - began >= killAt) child.kill('SIGKILL');
  }, 1);
  child.stdin.end(JSON.stringify(orders));
  const [status, signal] = await once(child, 'close');
  clearInterval(clock);
  if (status !== 0 && signal !== 'SIGKILL') throw new Error(`The victim ended by itself, with ${signal ?? status}.`);
  return { acknowledged: said.split(')').length - 1, midCall: said.endsWith('('), ms: began && ended - began };
}
