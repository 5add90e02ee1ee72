import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { AppError } from '../../shared/errors';
import { cannotWrite, DiskError, freeBytes } from './faults';
import { hashOf } from './hash';
import { Memo } from './memo';
import { renamePatiently } from './rename';

/** Node's recursive mkdir never returns where a folder exists but denies that anything can be in it, as /proc does. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}

/** Makes a rename into the folder outlast a power cut. */
export function syncFolder(path: string): void {
  try {
    const folder = openSync(path, 'r');
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  } catch {
    // Windows, and some network drives, cannot sync a folder.
  }
}

const MACHINE = hashOf(hostname()).slice(0, 6);
const PARTIAL = /\.([\da-f]{6})-(\d+)-[\da-f]{8}\.partial$/;
const SWEEP_MS = 10_000;
const NO_ROOM = 2 ** 16;
const swept = new Memo<string, number>(1024);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes what killed processes of this machine left half written in `folder`. */
export function sweepPartials(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const [, machine, pid] = PARTIAL.exec(name) ?? [];
      if (machine === MACHINE && !isAlive(Number(pid))) rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch {
    // What cannot be removed now is tried again by the next write.
  }
}

/** Where a file or folder is built before it becomes `path`. The name says whose it is, so that a leftover can be told. */
function partialFor(path: string): string {
  const folder = dirname(path);
  makeFolder(folder);
  // Listing a folder for each of its thousands of files would take quadratic time.
  swept.get(
    folder,
    () => {
      sweepPartials(folder);
      return Date.now();
    },
    (at) => Date.now() - at < SWEEP_MS,
  );
  return `${path}.${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}.partial`;
}

/** A new folder in which to build what is to become `path`. */
export function stagingFor(path: string): string {
  sweepPartials(dirname(path));
  const staging = partialFor(path);
  makeFolder(staging);
  return staging;
}

/** Writes beside the file and then renames, so that a reader or a crash never meets half of it. */
export function writeWhole(
  path: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: boolean } = { flush: true },
): void {
  try {
    const partial = partialFor(path);
    try {
      writeFileSync(partial, content, options);
      renamePatiently(partial, path);
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    }
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** The same for a file that another program writes: `write` is given the path to write to. */
export async function writeThrough(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  let partial: string | undefined;
  try {
    partial = partialFor(path);
    // ffmpeg reports a full disk in many ways, and sometimes not at all.
    await write(partial).finally(() => {
      if (freeBytes(dirname(path)) < NO_ROOM) throw new DiskError('full', path);
    });
    renamePatiently(partial, path);
  } catch (error) {
    if (partial && existsSync(partial)) rmSync(partial);
    throw cannotWrite(path, error);
  }
}

/** Of 255 bytes, this leaves room for a suffix and for the name of the partial file. */
const NAME_BYTES = 180;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))/i;

/** A name that stays one file name on every system. */
export function safeName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}._+@ -]+/gu, '_').replace(/^[. ]+/, '');
  const fitting =
    Buffer.byteLength(plain) > NAME_BYTES
      ? `${[...plain.slice(0, 80)].slice(0, 40).join('')}-${hashOf(name).slice(0, 8)}`
      : plain;
  return fitting.replace(/[. ]+$/, '').replace(WINDOWS_DEVICE, '$&_') || 'unnamed';
}

/** The path of `name` within `folder`. Every write whose name comes from a dataset goes through here or `safeName`. */
export function inside(folder: string, name: string): string {
  const path = join(folder, name);
  const way = relative(folder, path);
  if (way === '' || way.split(sep)[0] === '..' || isAbsolute(way))
    throw new AppError('input', `"${name}" would be written outside ${folder}. Rename it in the dataset.`);
  return path;
}
