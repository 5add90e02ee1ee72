// One long-lived Python process that holds a user's model.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { appendFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { bundledPath } from '../../formats/bundled';
import { statOf } from '../../formats/source';
import { makeFolder } from '../../formats/write';
import { Secrets } from '../secrets';

export interface HostOptions {
  python: string;
  module: string;
  className: string;
  logFile: string;
  secrets?: Secrets;
}

interface HostRequest {
  /** For `Run`, which gets as many as it takes. */
  arguments: unknown[];
  system: string | undefined;
}

export interface HostMessage {
  error?: string;
  parameters?: number;
  /** Modules and weights that have been loaded since the last message. */
  files?: string[];
  text?: string | null;
  seconds?: number | null;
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

export class PythonProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly ended: Promise<string>;
  private tail = '';
  alive = true;

  constructor({ python, module, className, logFile, secrets = new Secrets() }: HostOptions) {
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
    log(`--- ${new Date().toISOString()} starting ${className}\n`);
    // faulthandler prints where the code was on a segmentation fault, and on the abort that ends a hang.
    // Its own process group keeps Ctrl+C, which pauses the run, from killing the call in flight.
    this.child = spawn(
      python,
      ['-u', '-B', '-X', 'faulthandler', bundledPath('resources/python/host.py'), module, className],
      {
        env: { ...process.env, PYTHONIOENCODING: 'utf-8' },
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
      // A worker that it forked can hold the pipes open, so the last of its output gets a moment and no more.
      this.child.on('exit', (code, signal) =>
        setTimeout(() => resolve(`ended with ${signal ?? `status ${code}`}`), 100),
      );
    }).finally(() => {
      this.alive = false;
    });
  }

  /** Sends `request`, if any, and gives the next message. A crash or a hang comes back as an error with the last of the output. */
  async exchange(request: HostRequest | undefined, seconds: number, signal: AbortSignal): Promise<HostMessage> {
    this.tail = '';
    if (request) this.child.stdin.write(`${JSON.stringify(request)}\n`);
    let hung = false;
    const timer = setTimeout(() => {
      hung = true;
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
      return {
        error:
          `The Python process ${hung ? `gave no answer within ${seconds} s, and was ended` : ending}.\n${asOnTerminal(this.tail)}`.trim(),
      };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
  }

  stop(): void {
    this.alive = false;
    this.child.kill('SIGKILL');
  }
}
