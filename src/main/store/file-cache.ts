import { appendFileSync, existsSync, readFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freeBytes } from '../formats/faults';
import { writeWhole } from '../formats/write';
import { filesUnder } from './files';

/** After a trim the cache is this full, so that the next one is a while off. */
const TRIM_TO = 0.8;
const ABANDONED_MS = 3_600_000;
/** What can be made again must not take the room that paid replies need. */
const LEFT_FREE = 64 * 2 ** 20;
/**
 * This file is one byte long for each kilobyte in the cache. Appending is atomic, so every process that has the workspace
 * open keeps one count, and none has to list a full cache before its first frame.
 */
const TALLY = 'tally';
const TALLY_UNIT = 1000;
const END_OF_JPEG = Buffer.from([0xff, 0xd9]);

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

/** Files that can be made again, in a folder that holds nothing else. It may be deleted at any time, so no failure here is an error. */
export class FileCache {
  constructor(
    readonly folder: string,
    readonly maxBytes: number,
  ) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  /** Marks a file as used, which puts it last in line to be dropped. False if it is not there. */
  touch(name: string): boolean {
    if (!this.has(name)) return false;
    try {
      utimesSync(this.path(name), new Date(), new Date());
    } catch {
      // A cache that cannot be written can still be read.
    }
    return true;
  }

  /** Nothing here is synced to disk, so a power cut can leave half a picture, or half of some JSON. That counts as none. */
  read(name: string): Buffer | undefined {
    try {
      const content = this.touch(name) ? readFileSync(this.path(name)) : undefined;
      return name.endsWith('.jpg') && !content?.subarray(-2).equals(END_OF_JPEG) ? undefined : content;
    } catch {
      return undefined;
    }
  }

  readJson<T>(name: string): T | undefined {
    try {
      return JSON.parse(this.read(name)?.toString() ?? '');
    } catch {
      return undefined;
    }
  }

  write(name: string, content: Uint8Array | string): void {
    if (freeBytes(dirname(this.folder)) < LEFT_FREE) return;
    try {
      writeWhole(this.path(name), content, { flush: false });
      this.added(name);
    } catch {
      // The caller holds the content, and the next one makes it again.
    }
  }

  /** Accounts for a file that was put at `path(name)`, dropping the least recently used others if that passes the cap. */
  added(name: string): void {
    try {
      const tally = this.path(TALLY);
      const counted = sizeOf(tally);
      const units = Math.ceil((sizeOf(this.path(name)) ?? 0) / TALLY_UNIT);
      appendFileSync(tally, Buffer.alloc(units));
      // Each unit also takes up its byte of the tally.
      if (counted === undefined || (counted + units) * (TALLY_UNIT + 1) > this.maxBytes)
        truncateSync(tally, Math.ceil(this.trim(this.path(name)) / TALLY_UNIT));
    } catch {
      // The folder was deleted meanwhile, and its tally with it.
    }
  }

  /** Counts the files anew, drops some if the cache is nearly full, and returns the size of the rest. */
  private trim(spared: string): number {
    const files = filesUnder(this.folder).flatMap((name) => {
      const stats = statSync(this.path(name), { throwIfNoEntry: false });
      return stats && name !== TALLY ? { path: this.path(name), size: stats.size, used: stats.mtimeMs } : [];
    });
    let size = files.reduce((sum, file) => sum + file.size, 0);
    for (const file of files.sort((a, b) => a.used - b.used)) {
      if (size <= this.maxBytes * TRIM_TO) break;
      const beingWritten = file.path.includes('.partial') && Date.now() - file.used < ABANDONED_MS;
      if (beingWritten || file.path === spared) continue;
      try {
        rmSync(file.path, { force: true });
        size -= file.size;
      } catch {
        // Windows keeps a file that is being played.
      }
    }
    return size;
  }
}
