import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './files';

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

type Env = Record<string, string | undefined>;

/** The real command, through its launcher. */
export function startCli(
  args: string[],
  env: Env = {},
  cwd?: string,
): { child: ChildProcess; done: Promise<Finished> } {
  const child = spawn(process.execPath, [join(ROOT, 'bin/framejudge.js'), ...args], {
    cwd,
    env: { ...process.env, FRAMEJUDGE_CONFIG: '', VISUALNEEDLE_MODEL_CONFIG: '', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      output[name] += chunk;
    });
  }
  return { child, done: new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output }))) };
}

export const cli = (args: string[], env?: Env, cwd?: string): Promise<Finished> => startCli(args, env, cwd).done;

/** With `--json`. Parsing the whole of stdout also proves that it holds nothing else. */
export async function cliJson(args: string[], env?: Env) {
  const finished = await cli([...args, '--json'], env);
  return { ...finished, json: JSON.parse(finished.stdout) };
}

/** Starts a command that serves the app, and waits for its address. */
export async function startServing(args: string[], env?: Env) {
  const started = startCli(args, env);
  const url = await new Promise<string>((resolve, reject) => {
    started.child.stdout?.on('data', (chunk: string) => {
      const address = /http:\/\/\S+token=\w+/.exec(chunk)?.[0];
      if (address) resolve(address);
    });
    void started.done.then(({ stderr }) => reject(new Error(stderr)));
  });
  const stop = () => {
    started.child.kill();
    return started.done;
  };
  return { url, stop };
}
