// A backup or a restore that is interrupted leaves nothing behind.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { AppError } from '../../../shared/errors';
import { hashOf } from '../../formats/hash';
import { makeFolder, stagingFor, sweepPartials } from '../../formats/write';
import { entriesOf } from '../../store/files';
import { backupsIn, statePath } from '../../store/location';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const NOTE = 'backup-';

/** Aborts `work` at a signal. Once it has tidied up, a signal that nothing else listens for ends the process as usual. */
export async function untilSignal<T>(what: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  let unhandled: NodeJS.Signals | undefined;
  const abort = (name: NodeJS.Signals) => {
    if (process.listenerCount(name) === 1) unhandled = name;
    stop.abort(new AppError('cancelled', `The ${what} was interrupted. Nothing was changed.`));
  };
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await work(stop.signal);
  } catch (error) {
    throw stop.signal.reason ?? error;
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
    if (unhandled) process.kill(process.pid, unhandled);
  }
}

/** Gives `work` a folder beside `path`. The workspace keeps a note of it, for the next start after a kill. */
export async function withStaging<T>(folder: string, path: string, work: (staging: string) => Promise<T>): Promise<T> {
  const staging = stagingFor(path);
  const note = statePath(folder, NOTE + hashOf(staging));
  try {
    makeFolder(dirname(note));
    writeFileSync(note, staging);
  } catch {
    // A read-only workspace takes no note. The next backup into the same folder still removes the leftover.
  }
  try {
    return await work(staging);
  } finally {
    for (const leftover of [staging, note])
      if (existsSync(leftover)) rmSync(leftover, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Removes what killed backups left, in `backups/` and wherever else they were being written. */
export function removePartialBackups(folder: string): void {
  try {
    if (entriesOf(backupsIn(folder)).some(({ name }) => name.endsWith('.partial'))) sweepPartials(backupsIn(folder));
    for (const { name } of entriesOf(statePath(folder)).filter((entry) => entry.name.startsWith(NOTE))) {
      const staging = readFileSync(statePath(folder, name), 'utf8');
      if (existsSync(staging)) sweepPartials(dirname(staging));
      // The note stays while the backup is being written, or its drive is unplugged.
      if (!existsSync(staging) && existsSync(dirname(staging))) rmSync(statePath(folder, name));
    }
  } catch {
    // What cannot be removed now is tried again at the next start.
  }
}
