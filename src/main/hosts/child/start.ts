// Starts a process that has a core of its own: for `evaluate()`, and for an app's long calls.
import { fork } from 'node:child_process';
import { ALLOCATOR } from '../../../../bin/setup/allocator.js';
import type { EvaluateOptions, Evaluation } from '../../../../library';
import type { ApiEvent } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { StartSecond, WorkspacePaths } from '../../api/second-core';
import { bundledPath } from '../../formats/bundled';
import { Link, type Message } from '../link';

export interface ChildSide {
  handle(paths: WorkspacePaths, method: string, input: unknown): Promise<unknown>;
  evaluate(options: EvaluateOptions): Promise<Evaluation>;
  abort(): Promise<void>;
}

export interface ParentSide {
  event(event: ApiEvent): Promise<void>;
  sample(text: string): Promise<void>;
}

/** One that is still computing then is killed. Its transaction is rolled back, and its files are written whole or not at all. */
const CLOSING_MS = 3000;

export function startChild(parent: ParentSide) {
  const child = fork(bundledPath('out/main/child.js'), {
    env: { ...ALLOCATOR, ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const stopped = (why: unknown) =>
    link.sever(new AppError('internal', `A process of FrameJudge’s stopped (${why}). Saved work is safe: try again.`));
  const link = new Link<ParentSide, ChildSide>(parent, (message) =>
    child.send(message, (error) => error && stopped(error.message)),
  );
  child.on('message', (message) => void link.receive(message as Message));
  const ended = new Promise((resolve) =>
    child
      .on('error', ({ message }) => resolve(message))
      .on('exit', (code, signal) => resolve(signal ?? `code ${code}`)),
  ).then(stopped);
  const end = async () => {
    if (child.connected) child.disconnect();
    const patience = setTimeout(() => child.kill('SIGKILL'), CLOSING_MS);
    await ended;
    clearTimeout(patience);
  };
  return { link, end, ended };
}

export const startSecondCore: StartSecond = (paths, emit) => {
  const { link, ...process } = startChild({ event: async (event) => emit(event), sample: async () => undefined });
  return { ...process, handle: (method, input) => link.call('handle', paths, method, input) };
};
