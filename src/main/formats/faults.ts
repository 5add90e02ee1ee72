// What the system's and SQLite's errors mean to a user. Every host gets its words from here.
import { statfsSync } from 'node:fs';
import { AppError, messageOf } from '../../shared/errors';

type Fault = 'full' | 'read-only' | 'forbidden' | 'busy' | 'damaged' | 'unreachable';

const CODES: [RegExp, Fault][] = [
  [/^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/, 'full'],
  [/^(?:EROFS|SQLITE_READONLY)/, 'read-only'],
  [/^(?:EACCES|EPERM|SQLITE_PERM)$/, 'forbidden'],
  [/^(?:EBUSY|SQLITE_BUSY|SQLITE_LOCKED|SQLITE_PROTOCOL)/, 'busy'],
  [/^SQLITE_(?:CORRUPT|NOTADB)/, 'damaged'],
  [/^(?:EIO|ENODEV|ENXIO|ESTALE|ENOTCONN|SQLITE_IOERR)/, 'unreachable'],
];

export const RESTORE_IT =
  'Restore a backup on the Workspace screen, or see "framejudge backup --list". With none, "framejudge restore --empty" starts again.';

const WORDS: Record<Fault, string> = {
  full: 'cannot be written: its disk is full. Free some space, then try again.',
  'read-only': 'cannot be written: it is read-only. Make it writable, or use another place.',
  forbidden: 'cannot be used: permission is denied. Change the permissions, or use another place.',
  busy: 'is busy: another program, or another FrameJudge, is writing to it. Try again when that is done.',
  damaged: `is damaged. ${RESTORE_IT}`,
  unreachable: 'cannot be read or written. Check that its drive is connected and has room, then try again.',
};

/** A fault of the place, and not of what was asked. It stops a run, where bad input fails one item. */
export class DiskError extends AppError {
  constructor(
    readonly fault: Fault,
    place: string,
    message = `${place} ${WORDS[fault]}`,
  ) {
    super(fault === 'busy' ? 'busy' : 'input', message);
  }
}

export function faultOf(error: unknown): Fault | undefined {
  if (error instanceof DiskError) return error.fault;
  const code = String((error as NodeJS.ErrnoException | undefined)?.code);
  return CODES.find(([codes]) => codes.test(code))?.[1];
}

/** The error in a user's words, if it is one of these; else itself. Without a `place`, the one that it names is used. */
export function explained(error: unknown, place?: string): unknown {
  const fault = faultOf(error);
  if (!fault || error instanceof AppError) return error;
  return new DiskError(fault, place ?? (error as NodeJS.ErrnoException).path ?? 'A file');
}

/** For whatever went wrong in writing `path`. */
export function cannotWrite(path: string, error: unknown): unknown {
  const known = explained(error, path);
  if (known instanceof AppError || !(error instanceof Error && 'syscall' in error)) return known;
  return new AppError('input', `${path} cannot be written (${messageOf(error)}). Check the path, or choose another.`);
}

/** Bytes left on the disk of `folder`. Infinite where the system does not say, as for some network drives. */
export function freeBytes(folder: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}
