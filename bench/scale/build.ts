// A checkout of FrameJudge, driven as its users drive it: by its command line, and by the calls that its page makes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run, timed } from '../speed/measure';

const ENV = { ...process.env, FRAMEJUDGE_CONFIG: '', VISUALNEEDLE_MODEL_CONFIG: '' };
const REPORT_USE =
  "data:text/javascript,process.on('exit',()=>console.error('use',JSON.stringify(process.resourceUsage())))";
const ASK_MS = 20;

export interface App {
  call<T>(method: string, input?: object): Promise<T>;
  /** How long `job` takes, and the longest wait meanwhile for a call that does next to nothing. Both in seconds. */
  watch(job: () => Promise<unknown>): Promise<{ seconds: number; wait: number }>;
}

export class Build {
  constructor(readonly root: string) {}

  private args(workspace: string, args: string[]): string[] {
    return [join(this.root, 'bin/framejudge.js'), ...args, '--workspace', workspace, '--json'];
  }

  /** From the command's start to its exit. */
  async command(workspace: string, args: string[]): Promise<{ seconds: number; cpu: number; megabytes: number }> {
    let stderr = '';
    const seconds = await timed(async () => {
      ({ stderr } = await run(process.execPath, ['--import', REPORT_USE, ...this.args(workspace, args)], ENV));
    });
    const use: NodeJS.ResourceUsage = JSON.parse(/^use (.*)/m.exec(stderr)?.[1] ?? '');
    return { seconds, cpu: (use.userCPUTime + use.systemCPUTime) / 1e6, megabytes: use.maxRSS / 1024 };
  }

  /** Starts the app's core, and ends it after `use`. */
  async app<T>(workspace: string, use: (app: App) => Promise<T>): Promise<T> {
    const child = spawn(process.execPath, this.args(workspace, ['serve']), { env: ENV, stdio: ['ignore', 'pipe', 2] });
    const url = new URL(JSON.parse(`${await once(child.stdout as NodeJS.ReadableStream, 'data')}`).url);
    const headers = { authorization: `Bearer ${url.searchParams.get('token')}`, connection: 'close' };
    const call = async <R>(method: string, input = {}): Promise<R> => {
      const body = JSON.stringify(input);
      const response = await fetch(new URL(`/api/${method}`, url), { method: 'POST', headers, body });
      const { ok, value, error } = await response.json();
      // An older build does without some of the calls that a screen now makes.
      if (!ok && !error.message.startsWith('There is no method')) throw new Error(`${method}: ${error.message}`);
      return value;
    };
    const watch: App['watch'] = async (job) => {
      const ended = timed(job);
      let wait = 0;
      do wait = Math.max(wait, await timed(() => call('runs.going')));
      while ((await Promise.race([ended, sleep(ASK_MS)])) === undefined);
      return { seconds: await ended, wait };
    };
    try {
      await call('runs.going');
      return await use({ call, watch });
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  }
}
