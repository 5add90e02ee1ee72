import { basename, join, resolve } from 'node:path';
import type { Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { isFile, statOf } from '../../formats/source';
import { originalsIn, scanVideos, VIDEO_EXTENSION } from '../../media/library';
import type { MediaFile } from '../../store/datasets';
import type { Store } from '../../store/store';

export function missingMedia(store: Store, datasetId: number): MediaFile[] {
  const used = new Set(store.datasets.items(datasetId).list.map((item) => item.media.name));
  return [...store.datasets.media(datasetId).values()].filter((file) => used.has(file.name) && !isFile(file.path));
}

/** Whether an item's file is there, as of now. */
export function presenceIn(store: Store, datasetId: number): (item: Item) => boolean {
  const missing = new Set(missingMedia(store, datasetId).map((file) => file.name));
  return (item) => !missing.has(item.media.name);
}

const plain = (name: string): string => name.normalize('NFC').toLowerCase();
const stem = (name: string): string => plain(basename(name)).replace(VIDEO_EXTENSION, '.video');

/** Of the files with a medium's name, those whose folders agree with its own the furthest up. */
function closest(name: string, candidates: string[]): string[] {
  const wanted = plain(name).split('/').reverse();
  const agreement = (candidate: string) => {
    const parts = plain(candidate).split('/').reverse();
    const differs = wanted.findIndex((part, depth) => part !== parts[depth]);
    return differs < 0 ? wanted.length + Number(parts.length === wanted.length) : differs;
  };
  const best = Math.max(...candidates.map(agreement));
  return candidates.filter((candidate) => agreement(candidate) === best);
}

/** Looks under `path` for the `wanted` media by name. Two equally good files are reported, never guessed between. */
export function relinkFolder(
  store: Store,
  datasetId: number,
  path: string,
  wanted: MediaFile[],
): Outputs['datasets.relink'] {
  const folder = resolve(path);
  if (!statOf(folder)?.isDirectory())
    throw new AppError('not-found', `${folder} is not a folder. Choose the one that holds the videos.`);
  const byStem = Map.groupBy(originalsIn(folder), stem);
  const links = new Map<string, string>();
  const ambiguous: string[] = [];
  const claims = Map.groupBy(wanted, ({ name }) => stem(name));
  // Some benchmarks name a video by an id, and take its subtitles from the same folder.
  const library = wanted.some(({ name }) => !VIDEO_EXTENSION.test(name)) ? scanVideos(folder) : undefined;
  for (const { name } of wanted) {
    const listed = library?.get(name);
    if (listed && isFile(listed.path)) {
      links.set(name, listed.path);
      store.datasets.describeMedia(datasetId, name, listed.info);
      continue;
    }
    const [found, rival] = closest(name, byStem.get(stem(name)) ?? []);
    if (!found) continue;
    // `a/clip.mp4` and `b/clip.mp4` must not both be linked to a lone `clip.mp4`.
    const [claimant, other] = closest(found, claims.get(stem(name))?.map((file) => file.name) ?? []);
    if (rival || other) ambiguous.push(name);
    else if (claimant === name) links.set(name, join(folder, found));
  }
  store.datasets.linkMedia(datasetId, links);
  return { found: links.size, missing: missingMedia(store, datasetId).length, ambiguous };
}

export function relinkFile(store: Store, datasetId: number, name: string, path: string): Outputs['datasets.relink'] {
  if (!store.datasets.media(datasetId).has(name))
    throw new AppError('not-found', `The dataset has no media named ${name}.`);
  if (!isFile(path)) throw new AppError('not-found', `${resolve(path)} is not a file. Choose the file for ${name}.`);
  store.datasets.linkMedia(datasetId, new Map([[name, resolve(path)]]));
  return { found: 1, missing: missingMedia(store, datasetId).length, ambiguous: [] };
}
