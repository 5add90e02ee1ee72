// A workspace's downloads: asks before each, shows its progress, and keeps a dataset joined to its folder.

import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DownloadSource } from '../../../shared/benchmark-source';
import { type DownloadPlan, type DownloadProgress, downloadText } from '../../../shared/downloads';
import { AppError } from '../../../shared/errors';
import { faultOf } from '../../formats/faults';
import { currentTask } from '../../formats/task';
import { hubUrl, usersToken } from '../../models/hub-settings';
import type { Keys } from '../../models/keys';
import type { Store } from '../../store/store';
import { parseAddress } from './address';
import { DownloadFolder, freeUnder, isDownload } from './folder';
import type { Transfer } from './http';
import { absenceWarnings, fetchMedia, planMedia } from './media';
import { downloadsIn, nameWithin } from './place';
import { type Agree, fetchQuestions } from './questions';

export interface Consent {
  download?: boolean;
  /** This many bytes need none. */
  upTo?: number;
}

/** The media that a dataset lacks and its download can give. */
export interface MediaPlan extends DownloadPlan {
  /** Whole paths, in the order in which they are wanted. */
  paths: string[];
}

const ANNOUNCE_MS = 1000;

export function askToDownload(text: string): AppError {
  const answers = [{ label: 'Download', input: { download: true } }];
  const message = `${text} Fetch that with "framejudge get", or agree with download: true.`;
  return new AppError('input', message, { title: 'Download?', text, answers }).coded('needs-download');
}

export class Downloads {
  /** By the name of the download. */
  private readonly going = new Map<DownloadProgress, string>();

  constructor(
    private readonly store: Store,
    private readonly keys: Keys,
    private readonly onArrival: () => void,
  ) {
    try {
      store.downloads.followTo(this.root);
    } catch (error) {
      // A workspace that is read-only, full or damaged must still open.
      if (!faultOf(error)) throw error;
    }
  }

  get root(): string {
    return downloadsIn(this.store.folder);
  }

  /** A token that was typed for one endpoint is never sent to another. */
  private get tokenId(): string {
    return `hub ${new URL(hubUrl()).origin}`;
  }

  async token() {
    return (await this.keys.find(this.tokenId)) ?? usersToken();
  }

  setToken(token: string | null, keep: boolean): Promise<void> {
    return this.keys.set(this.tokenId, token, keep);
  }

  cannotKeepToken(): Promise<string | null> {
    return this.keys.vault.obstacle();
  }

  /** To look at, or to free. */
  folder(name: string, transfer: Transfer = currentTask()): DownloadFolder {
    return new DownloadFolder(join(this.root, name), transfer);
  }

  private async open(name: string, transfer: Transfer = currentTask()): Promise<DownloadFolder> {
    return this.folder(name, { ...transfer, token: (await this.token())?.key });
  }

  /** The name of the download that a dataset was made of. A folder that has lost its record gets it back. */
  nameOf(datasetId: number): string | undefined {
    const link = this.store.downloads.of(datasetId);
    if (!link) return undefined;
    const folder = this.folder(link.name);
    if (!isDownload(folder.path)) folder.update(link.record);
    return link.name;
  }

  /** Throws unless the download fits the disk and the user has agreed to it. */
  private check(what: string, folder: DownloadFolder, plan: DownloadPlan, { download, upTo = -1 }: Consent): void {
    if (plan.files === 0) return;
    if (!plan.isEstimate) folder.checkRoom(plan.bytes);
    if (!download && plan.bytes > upTo) throw askToDownload(`${what}: ${downloadText(plan)}`);
  }

  /** Opens the folder for fetching question files, with a way to ask first. */
  private async forQuestions<T>(
    name: string,
    consent: Consent,
    work: (folder: DownloadFolder, agree: Agree) => Promise<T>,
  ) {
    const { signal, report } = currentTask();
    let [done, total] = [0, 0];
    const onBytes = (bytes: number) => {
      done += bytes;
      if (total) report(done / total);
    };
    const folder = await this.open(name, { signal, onBytes });
    return work(folder, (files, bytes) => {
      if (bytes === null) {
        if (!consent.download)
          throw askToDownload('Questions: 1 file to download. Its server does not say how large it is.');
        return;
      }
      total = bytes;
      const free = freeUnder(folder.path);
      this.check(
        'Questions',
        folder,
        { files, bytes, transfer: bytes, isEstimate: false, free, warnings: [] },
        consent,
      );
    });
  }

  /** Fetches a benchmark's question files, and gives the path to import. */
  questions(name: string, source: DownloadSource, consent: Consent): Promise<string> {
    return this.forQuestions(name, consent, async (folder, agree) => {
      folder.update({ source });
      await fetchQuestions(folder, agree);
      return join(folder.path, source.read ?? '');
    });
  }

  address(given: string, table: string | undefined, consent: Consent): Promise<string> {
    const { name, fetch } = parseAddress(given);
    return this.forQuestions(name, consent, (folder, agree) => fetch(folder, agree, table));
  }

  /** Null for a dataset that is no download's, or where none of `wanted` is missing from its folder. */
  async plan(datasetId: number, wanted: () => string[]): Promise<MediaPlan | null> {
    const name = this.nameOf(datasetId);
    if (name === undefined) return null;
    const folder = await this.open(name);
    const within = (paths: string[]) => paths.flatMap((path) => nameWithin(folder.path, path) || []);
    const names = within([...new Set(wanted())].filter((path) => !existsSync(path)));
    if (names.length === 0) return null;
    const files = [...this.store.datasets.media(datasetId).values()];
    const subtitles = new Set(within(files.flatMap(({ info }) => info.subtitles ?? [])));
    const all = within(files.flatMap(({ path, info }) => [path, info.overlayVideo ?? []].flat()));
    const { absent, ...plan } = await planMedia(folder, names, [...all, ...subtitles]);
    this.store.downloads.link(datasetId, name, folder.path, folder.record);
    return {
      ...plan,
      free: freeUnder(folder.path),
      warnings: absenceWarnings([...absent].filter(([name]) => !subtitles.has(name))),
      paths: names.filter((name) => !absent.has(name)).map((name) => join(folder.path, name)),
    };
  }

  agreeTo(datasetId: number, plan: DownloadPlan, consent: Consent): void {
    this.check('Media', this.folder(this.nameOf(datasetId) as string), plan, consent);
  }

  /** Gives what arrived, and warnings about files that turned out not to be in the source. */
  async fetch(
    datasetId: number,
    plan: MediaPlan,
    { signal, report, onFile }: { signal: AbortSignal; report?(share: number): void; onFile?(path: string): void },
  ): Promise<Pick<DownloadPlan, 'files' | 'bytes' | 'warnings'>> {
    const name = this.nameOf(datasetId) as string;
    const stop = new AbortController();
    let [waitEnds, announced] = [0, 0];
    const progress: DownloadProgress = {
      ...{ files: 0, totalFiles: plan.files, bytes: 0 },
      get waiting() {
        return Math.max(0, Math.ceil((waitEnds - Date.now()) / 1000));
      },
    };
    const changed = () => {
      report?.(Math.max(progress.files / plan.files, Math.min(0.99, progress.bytes / (plan.transfer || 1))));
      if (Date.now() - announced < ANNOUNCE_MS) return;
      announced = Date.now();
      this.onArrival();
    };
    const transfer: Transfer = {
      signal: AbortSignal.any([signal, stop.signal]),
      onBytes(bytes) {
        progress.bytes += bytes;
        changed();
      },
      onWait(seconds) {
        waitEnds = Date.now() + 1000 * seconds;
        changed();
      },
    };
    setMaxListeners(0, transfer.signal);
    this.going.set(progress, name);
    try {
      const folder = await this.open(name, transfer);
      const arrived = (file: string) => {
        progress.files += 1;
        onFile?.(join(folder.path, file));
        changed();
      };
      const names = plan.paths.map((path) => nameWithin(folder.path, path) as string);
      const absent = await fetchMedia(folder, names, arrived, (error) => stop.abort(error));
      return { files: progress.files, bytes: progress.bytes, warnings: absenceWarnings(absent) };
    } finally {
      this.going.delete(progress);
      this.onArrival();
    }
  }

  /** Of the media that this process is fetching for a download. */
  progressOf(name: string | undefined): DownloadProgress | null {
    const [progress] = [...this.going].findLast(([, going]) => going === name) ?? [];
    return progress ? { ...progress } : null;
  }
}
