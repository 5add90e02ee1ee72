// Writes packs' folders: the page, its content, and the media.

import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { mediumFile, type PackContent } from '../../../shared/packs/content';
import { bundledPath } from '../../formats/bundled';
import { guardOutputs } from '../../formats/outputs';
import { statOf } from '../../formats/source';
import { checkpoint, currentTask } from '../../formats/task';
import { stagingFor, writeThrough, writeWhole } from '../../formats/write';
import type { MediaService } from '../../media/service';
import { type Encoded, encode, type Source } from './media';

const PAGE_FILES = ['page.js', 'page.css', 'licenses.md', 'index.html'];
const CONTENT_FILE = 'content.js';

export interface PackFolder {
  path: string;
  content: PackContent;
  /** A medium's id in the pack is its place here, from 1. */
  media: Source[];
}

/** A page that is opened from disk can load data only as a script. */
const script = (name: string, value: unknown): string =>
  `(window.framejudgePack ??= {})[${JSON.stringify(name)}] = JSON.parse(${JSON.stringify(JSON.stringify(value))});\n`;

const mediaPaths = ({ path, content, media }: PackFolder): string[] =>
  media.flatMap((_, index) =>
    (['mp4', 'jpg', 'js'] as const).map((ending) => join(path, mediumFile(content.uid, index + 1, ending))),
  );

/** Returns its size in bytes. */
async function writeFolder({ path, content, media }: PackFolder, encodedOf: (source: Source) => Encoded) {
  const written = new Set<string>();
  const place = (name: string) => {
    written.add(join(path, name));
    return join(path, name);
  };
  for (const [index, source] of media.entries()) {
    const { facts, files } = encodedOf(source);
    for (const file of files)
      await writeThrough(place(mediumFile(content.uid, index + 1, file.ending)), (to) => copyFile(file.path, to));
    writeWhole(place(mediumFile(content.uid, index + 1, 'js')), script(String(index + 1), facts), {});
  }
  writeWhole(place(CONTENT_FILE), script('content', content));
  for (const name of PAGE_FILES) writeWhole(place(name), readFileSync(bundledPath('out/renderer/pack', name)));
  // An earlier pack for this person may have had more media.
  const ownPrefix = basename(mediumFile(content.uid, '', 'js'), '.js');
  for (const name of statOf(join(path, 'media')) ? readdirSync(join(path, 'media')) : [])
    if (name.startsWith(ownPrefix) && !written.has(join(path, 'media', name))) rmSync(join(path, 'media', name));
  return [...written].reduce((bytes, file) => bytes + (statOf(file)?.size ?? 0), 0);
}

/**
 * Encodes each medium once, whoever gets it. No folder is touched, and `beforeWriting` is not called, until all have been
 * encoded. Returns each folder's size.
 */
export function writePacks(
  media: MediaService,
  folders: PackFolder[],
  force: boolean | undefined,
  beforeWriting: () => void,
): Promise<number[]> {
  const write = async () => {
    const staging = stagingFor((folders[0] as PackFolder).path);
    try {
      const sources = new Map(folders.flatMap((folder) => folder.media).map((one) => [JSON.stringify(one), one]));
      const encoded = new Map<string, Encoded>();
      for (const [key, source] of sources) {
        await checkpoint(encoded.size / sources.size);
        const onProgress = (share: number) => currentTask().report((encoded.size + share) / sources.size);
        encoded.set(key, await encode(media, source, staging, String(encoded.size), onProgress));
      }
      beforeWriting();
      const sizes: number[] = [];
      for (const folder of folders)
        sizes.push(await writeFolder(folder, (source) => encoded.get(JSON.stringify(source)) as Encoded));
      return sizes;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  };
  // Each folder has a guard of its own, so that one person's pack never takes the place of another's unasked.
  const guarded = (inner: typeof write, folder: PackFolder) => () => {
    const paths = [...[...PAGE_FILES, CONTENT_FILE].map((name) => join(folder.path, name)), ...mediaPaths(folder)];
    const outputs = paths.map((path) => ({ path }));
    return guardOutputs(outputs, { purpose: ['pack', folder.content.uid], force }, inner);
  };
  return folders.reduce(guarded, write)();
}
