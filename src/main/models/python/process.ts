// One long-lived Python process that holds a model.

import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { appendFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { bundledPath } from '../../formats/bundled';
import { statOf } from '../../formats/source';
import { makeFolder } from '../../formats/write';
import { Secrets } from '../secrets';

export interface ProcessOptions {
  python: string;
  /** In resources/python. */
  script: string;
  args?: string[];
  /** Names the model in the log. */
  title: string;
  logFile: string;
  secrets?: Secrets;
  /** Where compiled modules are kept, which makes large imports three times as fast. Without it, none are written. */
  bytecodeFolder?: string;
  env?: Record<string, string>;
}

export interface Ended {
  error?: string;
  /** Set where the process is gone: by itself or by the system, or ended for giving no answer. */
  ended?: 'died' | 'hung';
}

const LOG_BYTES = 20 * 2 ** 20;
const TAIL = 3000;

/** A progress bar redraws its line, of which only the last state is worth showing. */
export function asOnTerminal(output: string): string {
  return stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

/** Workers that a model has started, as vLLM does, would otherwise live on and keep its memory. */
function endWithWorkers(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    if (process.platform === 'win32')
      spawnSync('taskkill', ['/pid', `${child.pid}`, '/t', '/f'], { windowsHide: true });
    else process.kill(-child.pid, 'SIGKILL');
  } catch {
    // None is left.
  }
  child.kill('SIGKILL');
}

export class PythonProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly ended: Promise<string>;
  private tail = '';
  alive = true;

  constructor({
    python,
    script,
    args = [],
    title,
    logFile,
    secrets = new Secrets(),
    bytecodeFolder,
    env,
  }: ProcessOptions) {
    makeFolder(dirname(logFile));
    if ((statOf(logFile)?.size ?? 0) > LOG_BYTES) renameSync(logFile, `${logFile}.old`);
    const log = (text: string) => {
      this.tail = (this.tail + text).slice(-TAIL);
      try {
        appendFileSync(logFile, text);
      } catch {
        // A log that cannot be written is no reason to lose a reply.
      }
    };
    log(`--- ${new Date().toISOString()} starting ${title}\n`);
    const bytecode = bytecodeFolder ? ['-X', `pycache_prefix=${bytecodeFolder}`] : ['-B'];
    // faulthandler prints where the code was on a segmentation fault, and on the abort that ends a hang.
    // Its own process group keeps Ctrl+C, which pauses the run, from killing the call in flight.
    this.child = spawn(
      python,
      ['-u', ...bytecode, '-X', 'faulthandler', bundledPath('resources/python', script), ...args],
      {
        env: {
          ...process.env,
          PYTHONIOENCODING: 'utf-8',
          ...(bytecodeFolder && { PYTHONDONTWRITEBYTECODE: '' }),
          ...env,
        },
        detached: process.platform !== 'win32',
        windowsHide: true,
      },
    );
    this.child.stdin.on('error', () => undefined);
    const output = secrets.stream(log);
    this.child.stderr.setEncoding('utf8').on('data', output.push).on('end', output.end);
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    this.ended = new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(`could not be started (${error.message})`));
      this.child.on('exit', (code, signal) => {
        if (process.platform !== 'win32') endWithWorkers(this.child);
        // A worker that has left the group can hold the pipes open, so the last of the output gets a moment and no more.
        setTimeout(() => resolve(`ended with ${signal ?? `status ${code}`}`), 100);
      });
    }).finally(() => {
      this.alive = false;
    });
  }

  /** Sends `request`, if any, and gives the next message. A crash or a hang comes back as an error with the last of the output. */
  async exchange<Message>(
    request: object | undefined,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Partial<Message> & Ended> {
    this.tail = '';
    if (request) this.child.stdin.write(`${JSON.stringify(request)}\n`);
    let hung = false;
    const timer = setTimeout(() => {
      hung = true;
      if (process.platform === 'win32') return this.stop();
      this.child.kill('SIGABRT');
      setTimeout(() => this.stop(), 2000).unref();
    }, seconds * 1000);
    const stop = () => this.stop();
    signal.addEventListener('abort', stop);
    try {
      const line = await Promise.race([this.lines.next(), this.ended]);
      if (typeof line !== 'string' && !line.done) return JSON.parse(line.value);
      const ending = await this.ended;
      signal.throwIfAborted();
      const failure: Ended = {
        ended: hung ? 'hung' : 'died',
        error:
          `The Python process ${hung ? `gave no answer within ${seconds} s, and was ended` : ending}.\n${asOnTerminal(this.tail)}`.trim(),
      };
      return failure as Partial<Message> & Ended;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
  }

  stop(): void {
    this.alive = false;
    if (this.child.exitCode === null && this.child.signalCode === null) endWithWorkers(this.child);
  }
}
