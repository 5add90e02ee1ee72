// One download: a folder laid out as its source is, and a record of the commits that it is made from.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DownloadSource, RepoRef } from '../../../shared/benchmark-source';
import { fileSize } from '../../../shared/text';
import { cannotWrite, DiskError, freeBytes } from '../../formats/faults';
import { statOf } from '../../formats/source';
import { inside, makeFolder, sweepPartials, writeWhole } from '../../formats/write';
import { isOffline } from '../../models/hub-settings';
import type { DownloadRecord, Pin } from '../../store/downloads';
import { filesUnder } from '../../store/files';
import type { Transfer } from './http';
import type { ListedFile, RemoteFile } from './remote-file';
import { hubIds, listCached, listRepo, remoteFile, resolvePin } from './repo';
import { Staging } from './staging';

/** Importers pass over a folder whose name begins with a dot. */
const OWN_FOLDER = '.framejudge';
const RECORD = 'download';
/** A run needs this much to save its replies. */
const SPARE_BYTES = 16 * 2 ** 20;

export const isDownload = (folder: string): boolean => existsSync(join(folder, OWN_FOLDER, `${RECORD}.json`));

/** Of the disk on which `path` is or would be. Null where the system does not say. */
export function freeUnder(path: string): number | null {
  const free = existsSync(path) || dirname(path) === path ? freeBytes(path) : freeUnder(dirname(path));
  return Number.isFinite(free) ? free : null;
}

const bytesAt = (path: string): number => {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return filesUnder(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
};

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*' };

/** Only `*` and `**` are special, as file names hold brackets of every kind. */
function patternOf(patterns: string[]): RegExp {
  const sources = patterns.map((text) => text.replace(/\*\*\/?|[^\w/ ]/g, (sign) => WILDCARDS[sign] ?? `\\${sign}`));
  return new RegExp(`^(?:${sources.join('|')})$`);
}

/** An entry's own repository, or else its download's. */
export const repoOf = (source: DownloadSource, entry: RepoRef = {}): RepoRef => {
  const { hub, github, revision } = entry.hub || entry.github ? entry : source;
  return { hub, github, revision };
};

export const pinKey = (ref: RepoRef): string =>
  `${ref.github ? `github.com/${ref.github}` : hubIds(ref)[0]}${ref.revision ? `@${ref.revision}` : ''}`;

export class DownloadFolder {
  readonly staging: Staging;
  private readonly listings = new Map<string, Promise<{ pin: Pin; files: ListedFile[] }>>();
  /** Names every file that FrameJudge put here, so that freeing the space leaves the user's own. */
  private readonly ledger: string;

  constructor(
    readonly path: string,
    transfer: Transfer,
  ) {
    this.staging = new Staging(join(path, OWN_FOLDER), transfer);
    this.ledger = join(this.staging.folder, 'written.jsonl');
  }

  get record(): DownloadRecord {
    return this.staging.note<DownloadRecord>(RECORD) ?? { source: { questions: [] }, pins: {} };
  }

  update(changes: Partial<DownloadRecord>): void {
    this.staging.saveNote(RECORD, { ...this.record, ...changes });
  }

  /** Its files at the commit that was first used, which is then used for good. */
  listing(ref: RepoRef): Promise<{ pin: Pin; files: ListedFile[] }> {
    const key = pinKey(ref);
    const load = async () => {
      if (!this.record.pins[key]) {
        const resolved = await resolvePin(ref, this.staging.transfer);
        this.update({ pins: { [key]: resolved, ...this.record.pins } });
      }
      const pin = this.record.pins[key] as Pin;
      return { pin, files: await this.filesAt(pin) };
    };
    if (!this.listings.has(key)) this.listings.set(key, load());
    return this.listings.get(key) as ReturnType<typeof load>;
  }

  async filesAt(pin: Pin): Promise<ListedFile[]> {
    const note = `files-${pin.commit}`;
    const known = this.staging.note<ListedFile[]>(note);
    if (known) return known;
    if (isOffline() && pin.host === 'hub') return listCached(pin);
    const files = await listRepo(pin, this.staging.transfer);
    this.staging.saveNote(note, files);
    return files;
  }

  /** In the order of their names. */
  async matching(ref: RepoRef, patterns: string | string[]): Promise<RemoteFile[]> {
    const { pin, files } = await this.listing(ref);
    const pattern = patternOf([patterns].flat());
    return files
      .filter(({ path }) => pattern.test(path))
      .sort((a, b) => (a.path < b.path ? -1 : 1))
      .map((file) => remoteFile(pin, hubIds(ref), file));
  }

  checkRoom(bytes: number): void {
    const free = freeUnder(this.path);
    if (free === null || bytes + SPARE_BYTES <= free) return;
    throw new DiskError(
      'full',
      this.path,
      `The disk of ${this.path} is too full: the download needs ${fileSize(bytes + SPARE_BYTES)}, and ${fileSize(free)} is free. Free some space, choose fewer items, or set FRAMEJUDGE_DOWNLOADS to a folder on another disk.`,
    );
  }

  /** The whole path of a file that is about to be written here. */
  claim(name: string): string {
    const path = inside(this.path, name);
    try {
      makeFolder(this.staging.folder);
      if (!existsSync(path)) appendFileSync(this.ledger, `\n${JSON.stringify(name)}`);
    } catch (error) {
      throw cannotWrite(path, error);
    }
    return path;
  }

  /** Within the folder. */
  get written(): string[] {
    const lines = existsSync(this.ledger) ? readFileSync(this.ledger, 'utf8').split('\n') : [];
    return [...new Set(lines)].filter((line) => /^"(?:[^"\\]|\\.)+"$/.test(line)).map((line) => JSON.parse(line));
  }

  get bytes(): number {
    return this.written.reduce((sum, name) => sum + bytesAt(join(this.path, name)), bytesAt(this.staging.partials));
  }

  /** Deletes what was downloaded, or those of its files that are among `only`. The record stays. */
  free(only?: string[]): void {
    const chosen = new Set(only ?? this.written);
    const { gone = [], kept = [] } = Object.groupBy(this.written, (name) => (chosen.has(name) ? 'gone' : 'kept'));
    for (const path of [...gone.map((name) => inside(this.path, name)), ...(only ? [] : [this.staging.partials])])
      rmSync(path, { recursive: true, force: true });
    for (const folder of new Set(gone.map((name) => dirname(join(this.path, name))))) sweepPartials(folder);
    writeWhole(this.ledger, kept.map((name) => JSON.stringify(name)).join('\n'));
  }
}
