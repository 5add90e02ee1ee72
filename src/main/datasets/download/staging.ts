// Where files are built until they are whole and checked. What a cut or a kill leaves here is continued.
import { createReadStream, existsSync, linkSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotWrite, faultOf } from '../../formats/faults';
import { hashOf } from '../../formats/hash';
import { renamePatiently } from '../../formats/rename';
import { statOf } from '../../formats/source';
import { makeFolder, writeWhole } from '../../formats/write';
import { entriesOf } from '../../store/files';
import { isLocked, takeLock } from '../../store/lock';
import type { Transfer } from './http';
import { DamagedDownload, type RemoteFile } from './remote-file';

const LOCK_POLL_MS = 50;

/** Bytes of a source, which become a file. */
export interface Fetchable {
  /** The same for the same bytes. */
  key: string;
  size: number;
  read(from: number): AsyncIterable<Buffer>;
  /** Checks the bytes at `fetched`, and makes `path` of them. */
  finish(fetched: string, path: string): Promise<void> | void;
}

export function moveTo(from: string, path: string): void {
  makeFolder(dirname(path));
  renamePatiently(from, path);
}

export class Staging {
  /** Of the files that are not whole yet, and of archives that had to be fetched whole. */
  readonly partials: string;

  constructor(
    readonly folder: string,
    readonly transfer: Transfer,
  ) {
    this.partials = join(folder, 'partial');
  }

  /** What has been learnt of a repository or an archive. It can be learnt again, so a damaged note is no fault. */
  note<T>(name: string): T | undefined {
    try {
      return JSON.parse(readFileSync(join(this.folder, `${name}.json`), 'utf8'));
    } catch {
      return undefined;
    }
  }

  saveNote(name: string, value: unknown): void {
    writeWhole(join(this.folder, `${name}.json`), JSON.stringify(value));
  }

  /** Waits for any other run or process that holds this lock. */
  async whileLocked<T>(name: string, work: () => Promise<T>): Promise<T> {
    for (;;) {
      this.transfer.signal.throwIfAborted();
      const release = takeLock(join(this.folder, 'locks', name), 0);
      if (release) return work().finally(release);
      await sleep(LOCK_POLL_MS);
    }
  }

  get isInUse(): boolean {
    const locks = join(this.folder, 'locks');
    return entriesOf(locks).some(({ name }) => isLocked(join(locks, name)));
  }

  /** Does nothing if `path` exists. */
  save({ key, size, read, finish }: Fetchable, path: string): Promise<void> {
    const name = hashOf(key).slice(0, 24);
    const partial = join(this.partials, name);
    const attempt = async (): Promise<void> => {
      if (existsSync(path)) return;
      const kept = statOf(partial)?.size ?? 0;
      const from = kept > size ? 0 : kept;
      try {
        makeFolder(this.partials);
        await appendTo(partial, from, read(from));
        await finish(partial, path);
        rmSync(partial, { force: true });
      } catch (error) {
        if (error instanceof DamagedDownload || faultOf(error) === 'full' || !statOf(partial)?.size)
          rmSync(partial, { force: true });
        // What a power cut left may be the cause.
        if (error instanceof DamagedDownload && from > 0) return attempt();
        throw cannotWrite(path, error);
      }
    };
    // Files share 256 locks, as a lock's file is never removed.
    return this.whileLocked(name.slice(0, 2), attempt);
  }

  /** A copy in the user's cache is linked where the disk allows that, and is passed over if it is damaged. */
  async saveWhole(file: RemoteFile, path: string): Promise<void> {
    const { size } = file.listed;
    const check = (copy: string) =>
      pipeline(file.checked(createReadStream(copy)), new Writable({ write: (_, __, done) => done() }), {
        signal: this.transfer.signal,
      });
    if (file.local) {
      try {
        await check(file.local);
        makeFolder(dirname(path));
        return linkSync(realpathSync(file.local), path);
      } catch (error) {
        if (error instanceof DamagedDownload) file.local = undefined;
      }
    }
    const finish = (fetched: string) => check(fetched).then(() => moveTo(fetched, path));
    return this.save({ key: file.key, size, read: (from) => file.read(from, size, this.transfer), finish }, path);
  }
}

/** Every piece that has arrived is written, also where the source then fails. */
async function appendTo(path: string, from: number, pieces: AsyncIterable<Buffer>): Promise<void> {
  const file = await open(path, from ? 'a' : 'w');
  try {
    for await (const piece of pieces) await file.writeFile(piece);
    await file.sync();
  } finally {
    await file.close();
  }
}
