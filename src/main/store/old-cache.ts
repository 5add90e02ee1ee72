// Version 0.1.0 put its files straight into cache/, among any of the user's. They are told by name and content together.
import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, startOf } from './files';

const FOLDERS = /^(?:[\da-f]{32}|derived|measures|previews)$/;
const MP4 = /^.{4}ftypisom/s;
/** Each kind of name, and how its content begins. Those JPEGs lack the JFIF or Exif header that other programs write. */
const KINDS: [name: RegExp, start: RegExp][] = [
  [/^[\da-f]{32}\/(?:\d+|view|inside|outside)-[\w-]+\.jpg$/, /^\xff\xd8\xff\xdb/],
  [/^[\da-f]{32}\/probe(?:-2)?\.json$/, /^\{"times":\[/],
  [/^[\da-f]{32}\/(?:playback|clip-[\w-]+)\.mp4$/, MP4],
  [/^previews\/[\da-f]{32}-\d+\.mp4$/, MP4],
  [/^derived\/(?:run|dataset)-\d+\.json$/, /^\{"stamp":"[\da-f]{32}"/],
  [/^measures\/[\da-f]{32}$/, /^(?:[\d[{-]|null$|$)/],
];
const PARTIAL = /\.[\da-f]{6}-\d+-[\da-f]{8}\.partial$/;

/** None unless that version's tally, a file of zeros, is there too. */
export function oldCacheFiles(workspace: string): string[] {
  const cache = join(workspace, 'cache');
  if (!/^\0+$/.test(startOf(join(cache, 'tally'), 4096))) return [];
  const folders = entriesOf(cache).filter((entry) => entry.isDirectory() && FOLDERS.test(entry.name));
  return folders.flatMap((folder) =>
    entriesOf(join(cache, folder.name)).flatMap((file) => {
      const path = join(cache, folder.name, file.name);
      const start = KINDS.find(([name]) => name.test(`${folder.name}/${file.name.replace(PARTIAL, '')}`))?.[1];
      return file.isFile() && start?.test(startOf(path, 64)) ? path : [];
    }),
  );
}

export function removeOldCache(workspace: string): void {
  const files = oldCacheFiles(workspace);
  if (files.length === 0) return;
  for (const path of [...files, join(workspace, 'cache', 'tally')]) rmSync(path, { force: true });
  for (const folder of new Set(files.map(dirname))) if (entriesOf(folder).length === 0) rmdirSync(folder);
}
