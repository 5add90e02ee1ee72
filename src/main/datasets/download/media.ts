// Finds the files that a dataset lacks among its source's loose files and archives, and fetches those alone.
import { existsSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import PQueue from 'p-queue';
import type { DownloadSource } from '../../../shared/benchmark-source';
import type { DownloadPlan } from '../../../shared/downloads';
import { count, some } from '../../../shared/text';
import { hashOf } from '../../formats/hash';
import { inside, writeWhole } from '../../formats/write';
import { joinFrames } from '../../media/frame-folder';
import { type Archive, looseMember, type Member, type Search } from './archive';
import { type DownloadFolder, repoOf } from './folder';
import { Wanted } from './matching';
import { DamagedDownload, type RemoteFile } from './remote-file';
import { tarArchive } from './tar';
import { besideTable } from './web';
import { zipArchive } from './zip';

type MediaEntry = NonNullable<DownloadSource['media']>[number];

const FILES_AT_ONCE = 4;
const TAR = /^(.+\.(?:tar(\.gz)?|(tgz)))(?:[._-]?part[._-]?\w+|\.(?:[a-z]{2}|\d+))?$/i;

const isUnder = (folder: string, name: string): boolean => !posix.relative(folder, name).startsWith('../');

/** Files that were unpacked with the questions can be had again from their zip. */
function entriesOf({ media = [], questions }: DownloadSource): MediaEntry[] {
  const unpacked = questions.flatMap((entry) =>
    typeof entry === 'object' && entry.unpack
      ? { ...entry, folder: entry.folder ?? posix.dirname([entry.files].flat()[0] as string) }
      : [],
  );
  return [...media, ...unpacked];
}

async function archivesOf(folder: DownloadFolder, entry: MediaEntry): Promise<Archive[]> {
  const { staging, record } = folder;
  const files = await folder.matching(repoOf(record.source, entry), entry.files);
  const kindOf = ({ listed: { path } }: RemoteFile) =>
    TAR.test(path) ? 'tar' : /\.zip$/i.test(path) ? 'zip' : 'loose';
  const { tar = [], zip = [], loose = [] } = Object.groupBy(files, kindOf);
  const tars = Map.groupBy(tar, ({ listed }) => TAR.exec(listed.path)?.[1] as string);
  return [
    { size: 0, list: async () => ({ members: loose.map((file) => looseMember(file, staging)) }) },
    ...zip.map((file) => zipArchive(file, staging)),
    ...[...tars].map(([name, parts]) => tarArchive(parts as [RemoteFile], /gz$/i.test(name), staging)),
  ];
}

type Listed = { archive: Archive } & Awaited<ReturnType<Archive['list']>>;

interface Visitor {
  /** `members` has the file itself under '', or a folder's frames under their names in it. */
  found(name: string, members: Map<string, Member>, perSecond?: number): void;
  /** Looks for the rest of `wanted` in archives whose contents are not all known. */
  unlisted(archives: Listed[], wanted: Wanted, entry: MediaEntry): Promise<void> | void;
}

/** Goes through the source's entries in their order, and gives the warnings about names that none of them has. */
async function locate(folder: DownloadFolder, names: string[], visitor: Visitor): Promise<Map<string, string>> {
  const { source, url } = folder.record;
  const entries = entriesOf(source);
  const listing = new PQueue({ concurrency: FILES_AT_ONCE });
  const lists = new Map<MediaEntry, Promise<Listed[]>>();
  const listsOf = async (entry: MediaEntry, wanted: Wanted) => {
    const archives = url ? besideTable(url, wanted.left, folder.staging) : await archivesOf(folder, entry);
    return listing.addAll(archives.map((archive) => async () => ({ archive, ...(await archive.list()) })));
  };
  const absent = new Map<string, string>();
  const fitting = (name: string) => entries.filter((entry) => isUnder(entry.folder, name));
  // Videos and their subtitles lie in different archives, and an item needs both.
  const groups = Map.groupBy(names, (name) =>
    fitting(name)
      .map((entry) => entries.indexOf(entry))
      .join(),
  );
  await settleAll(
    [...groups.values()].map(async (group) => {
      let left = group;
      for (const entry of fitting(group[0] as string)) {
        if (left.length === 0) return;
        const wanted = new Wanted(entry.folder, left, entry.frames_per_second !== undefined);
        if (!lists.has(entry)) lists.set(entry, listsOf(entry, wanted));
        const listed = (await lists.get(entry)) as Listed[];
        const { found, ambiguous } = wanted.takeAmong(listed.flatMap(({ members }) => members));
        for (const [name, members] of found) visitor.found(name, members, entry.frames_per_second);
        for (const name of ambiguous) absent.set(name, 'Several different files of the source have these names.');
        const unlisted = listed.filter(
          ({ rest, names }) => rest && (names?.some((name) => wanted.fitting(name)) ?? true),
        );
        if (unlisted.length && wanted.left.length) await visitor.unlisted(unlisted, wanted, entry);
        left = wanted.left;
      }
      for (const name of left) {
        const withheld = source.withheld?.find((entry) => isUnder(entry.folder, name));
        absent.set(
          name,
          withheld
            ? `${withheld.note.replace(/\.?$/, '.')} Put them in ${join(folder.path, withheld.folder)}.`
            : 'The source has no such file.',
        );
      }
    }),
  );
  return absent;
}

/** Waits for all, so that nothing is still being written when the first failure is thrown. */
async function settleAll(work: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}

/** A sentence for each reason why some files cannot be had. */
export function absenceWarnings(absent: Iterable<[name: string, reason: string]>): string[] {
  return [...Map.groupBy(absent, ([, reason]) => reason)].map(([reason, all]) => {
    const names = all.map(([name]) => name);
    return `${count(names.length, 'file')} cannot be downloaded (${some(names, 3)}). ${reason}`;
  });
}

/** `names` are within the folder, and `all` are those of the whole dataset. Only lists and zip directories are fetched. */
export async function planMedia(folder: DownloadFolder, names: string[], all: string[]) {
  const plan: Omit<DownloadPlan, 'free' | 'warnings'> = { files: 0, bytes: 0, transfer: 0, isEstimate: false };
  const absent = await locate(folder, names, {
    found(_, members) {
      plan.files += 1;
      for (const { size, transfer } of members.values()) {
        plan.bytes += size;
        plan.transfer += transfer;
      }
    },
    unlisted(archives, wanted, entry) {
      const files = wanted.takeAll().length;
      const share = files / Math.max(files, all.filter((name) => isUnder(entry.folder, name)).length);
      for (const { archive, rest } of archives) {
        plan.bytes += Math.round(share * archive.size);
        plan.transfer += Math.round((rest === 'whole' ? 1 : share) * archive.size);
      }
      plan.files += files;
      plan.isEstimate = true;
    },
  });
  return { ...plan, absent };
}

/** Fetches `names` in their order, as far as their archives allow. A damaged file is reported once the others are in. */
export async function fetchMedia(
  folder: DownloadFolder,
  names: string[],
  onFile: (name: string) => void,
  onFatal: (error: unknown) => void,
): Promise<Map<string, string>> {
  const { staging } = folder;
  const [queue, folderQueue] = [new PQueue({ concurrency: FILES_AT_ONCE }), new PQueue({ concurrency: FILES_AT_ONCE })];
  const positions = new Map(names.map((name, index) => [name, index]));
  const damaged: DamagedDownload[] = [];
  const fail = (error: unknown) => void (error instanceof DamagedDownload ? damaged.push(error) : onFatal(error));

  const saveFrames = async (name: string, members: Map<string, Member>, perSecond: number) => {
    const key = `folder-${hashOf(name).slice(0, 24)}`;
    const built = join(staging.partials, key);
    await staging.whileLocked(key.slice(0, 9), async () => {
      if (existsSync(join(folder.path, name))) return;
      await settleAll([...members].map(([inner, { save }]) => folderQueue.add(() => save(inside(built, inner)))));
      writeWhole(folder.claim(name), joinFrames(built, perSecond));
      rmSync(built, { recursive: true });
    });
  };
  const found: Visitor['found'] = (name, members, perSecond = 1) => {
    const save = async () => {
      staging.transfer.signal.throwIfAborted();
      await (members.get('')?.save(folder.claim(name)) ?? saveFrames(name, members, perSecond));
      onFile(name);
    };
    void queue.add(() => save().catch(fail), { priority: -(positions.get(name) ?? 0) });
  };
  const searchFor = (wanted: Wanted): Search => ({
    wants: (name) => wanted.fitting(name) !== undefined,
    isDone() {
      // Another run may have fetched them while this one waited for the archive.
      for (const name of wanted.takeFirst((first) => existsSync(join(folder.path, first)))) onFile(name);
      return wanted.isEmpty;
    },
    queue: (member) => found(wanted.take(member.name), new Map([['', member]])),
    async saveNow(member) {
      const name = wanted.take(member.name);
      const path = folder.claim(name);
      const isNew = !existsSync(path);
      if (isNew) await member.save(path);
      onFile(name);
      return isNew ? [path] : [];
    },
  });
  const absent = await locate(folder, names, {
    found,
    async unlisted(archives, wanted) {
      const search = searchFor(wanted);
      for (const { archive } of archives) if (!search.isDone()) await archive.search?.(search).catch(fail);
    },
  }).catch(fail);
  await queue.onIdle();
  staging.transfer.signal.throwIfAborted();
  const [first, ...others] = damaged;
  if (first && others.length) first.message += ` So did ${count(others.length, 'other file')}.`;
  if (first) throw first;
  return absent ?? new Map();
}
