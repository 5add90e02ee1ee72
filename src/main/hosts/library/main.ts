// FrameJudge as a library. Its public types are in library.d.ts, and the compiler holds this file to them.

import type * as Library from '../../../../library';
import { AppError } from '../../../shared/errors';
import { startChild } from '../child/start';

/** On an older Node, loading SQLite would crash, and say nothing of why. */
function checkNode(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 22 || (major === 22 && minor < 15))
    throw new AppError(
      'config',
      `evaluate() needs Node 22.15 or later, and this is ${process.version}. The framejudge command runs on Node 20 too.`,
    );
}

/** The run has a process of its own, since only a new one can be given the command line's memory settings. */
export const evaluate: typeof Library.evaluate = async ({ signal, ...options }) => {
  checkNode();
  const failed = new AbortController();
  const stop = AbortSignal.any([failed.signal, signal ?? []].flat());
  const { link, end } = startChild({
    async sample(text) {
      try {
        if (!failed.signal.aborted) options.onSample?.(text);
      } catch (error) {
        failed.abort(error);
      }
    },
    event: async () => undefined,
  });
  const abort = () => void link.call('abort').catch(() => undefined);
  if (stop.aborted) abort();
  stop.addEventListener('abort', abort);
  // A function cannot be sent, but its name is still checked.
  const sent = Object.entries(options).map(([name, value]) => [name, typeof value === 'function' || value]);
  try {
    const evaluation = await link.call('evaluate', Object.fromEntries(sent));
    failed.signal.throwIfAborted();
    return evaluation;
  } catch (error) {
    throw stop.reason ?? error;
  } finally {
    stop.removeEventListener('abort', abort);
    await end();
  }
};
