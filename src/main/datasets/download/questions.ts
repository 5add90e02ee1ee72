// A download's question files, which are fetched whole.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import PQueue from 'p-queue';
import { AppError } from '../../../shared/errors';
import { inside, makeFolder } from '../../formats/write';
import { isOffline } from '../../models/hub-settings';
import { type DownloadFolder, pinKey, repoOf } from './folder';
import type { RemoteFile } from './remote-file';
import { zipArchive } from './zip';

/** Throws unless the user has agreed to these many files and bytes. */
export type Agree = (files: number, bytes: number | null) => void;

interface QuestionFile {
  file: RemoteFile;
  /** Within the download. */
  name: string;
  unpack?: boolean;
}

/** Those that are not here yet. */
async function lackingQuestions(folder: DownloadFolder): Promise<QuestionFile[]> {
  const { source } = folder.record;
  const files: QuestionFile[] = [];
  for (const given of source.questions) {
    const entry = typeof given === 'string' ? { files: given } : given;
    const repo = repoOf(source, entry);
    for (const pattern of [entry.files].flat()) {
      const matched = await folder.matching(repo, pattern);
      if (matched.length === 0)
        throw new AppError(
          'not-found',
          isOffline()
            ? `${pattern} of ${pinKey(repo)} is not on this machine, and HF_HUB_OFFLINE is set. Unset it.`
            : `${pinKey(repo)} has no file ${pattern}. Get the files from their authors, and import their folder.`,
        );
      for (const file of matched) {
        const { path } = file.listed;
        files.push({
          file,
          name: entry.folder ? posix.join(entry.folder, posix.basename(path)) : path,
          unpack: entry.unpack,
        });
      }
    }
  }
  return files.filter(({ name }) => !existsSync(inside(folder.path, name)));
}

/** Unpacks the zip at `file.local` into the folder `into` of the download. */
export async function unpackZip(folder: DownloadFolder, file: RemoteFile, into: string): Promise<void> {
  const { members } = await zipArchive(file, folder.staging).list();
  // All the names are checked before any file is written.
  for (const { name } of members) inside(join(folder.path, into), name);
  folder.checkRoom(members.reduce((sum, { size }) => sum + size, 0));
  for (const { name, save } of members) await save(folder.claim(posix.join(into, name)));
}

export async function fetchQuestions(folder: DownloadFolder, agree: Agree): Promise<void> {
  const { staging } = folder;
  const files = await lackingQuestions(folder);
  agree(
    files.length,
    files.reduce((sum, { file }) => sum + file.listed.size, 0),
  );
  const fetchOne = async ({ file, name, unpack }: QuestionFile) => {
    if (!unpack) return staging.saveWhole(file, folder.claim(name));
    const copy = join(staging.partials, `${file.key}.zip`);
    if (!existsSync(copy)) await staging.saveWhole(file, copy);
    file.local = copy;
    await unpackZip(folder, file, posix.dirname(name));
  };
  const queue = new PQueue({ concurrency: 4 });
  await queue.addAll(files.map((file) => () => fetchOne(file))).finally(() => {
    queue.clear();
    return queue.onIdle();
  });
  // An importer expects a missing file in the media folder that exists.
  for (const { folder: name } of folder.record.source.media ?? []) makeFolder(join(folder.path, name));
}
