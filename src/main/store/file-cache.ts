import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../formats/write';

/** After a trim the cache is this full, so that the next one is a while off. */
const TRIM_TO = 0.8;
const ABANDONED_MS = 3_600_000;

/** Files that can be made again. The folder may be deleted at any time, so no failure here is an error. */
export class FileCache {
  private size: number | undefined;

  constructor(
    readonly folder: string,
    private readonly maxBytes: number,
  ) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  /** Marks a file as used, which puts it last in line to be dropped. False if it is not there. */
  touch(name: string): boolean {
    try {
      utimesSync(this.path(name), new Date(), new Date());
      return true;
    } catch {
      return this.has(name);
    }
  }

  read(name: string): Buffer | undefined {
    try {
      return this.touch(name) ? readFileSync(this.path(name)) : undefined;
    } catch {
      return undefined;
    }
  }

  write(name: string, content: Uint8Array | string): void {
    try {
      writeWhole(this.path(name), content, { flush: false });
      this.added(name);
    } catch {
      // The caller holds the content, and the next one makes it again.
    }
  }

  /** Accounts for a file that was put at `path(name)`, dropping the least recently used others if that passes the cap. */
  added(name: string): void {
    const size = statSync(this.path(name), { throwIfNoEntry: false })?.size ?? 0;
    this.size = this.size === undefined ? this.files().reduce((sum, file) => sum + file.size, 0) : this.size + size;
    if (this.size <= this.maxBytes) return;
    const files = this.files().sort((a, b) => a.used - b.used);
    this.size = files.reduce((sum, file) => sum + file.size, 0);
    for (const file of files) {
      if (this.size <= this.maxBytes * TRIM_TO) break;
      const beingWritten = file.path.includes('.partial') && Date.now() - file.used < ABANDONED_MS;
      if (beingWritten || file.path === this.path(name)) continue;
      rmSync(file.path, { force: true });
      this.size -= file.size;
    }
  }

  private files(): { path: string; size: number; used: number }[] {
    if (!existsSync(this.folder)) return [];
    return readdirSync(this.folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
      const stats = statSync(this.path(name), { throwIfNoEntry: false });
      return stats?.isFile() ? { path: this.path(name), size: stats.size, used: stats.mtimeMs } : [];
    });
  }
}
