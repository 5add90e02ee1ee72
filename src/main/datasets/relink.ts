// Finds media that have moved. A name only suggests a file; where the content is known, that decides.

import { basename, join, parse, resolve } from 'node:path';
import type { Outputs } from '../../shared/api';
import { withoutClip } from '../../shared/arena/clips';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { allMedia, askedMedia } from '../../shared/items';
import { count, some } from '../../shared/text';
import { isFile, statOf } from '../formats/source';
import { checkpoint } from '../formats/task';
import { originalsIn, scanVideos, VIDEO_EXTENSION } from '../media/library';
import type { MediaFile } from '../store/datasets';
import type { Store } from '../store/store';
import type { WorkspaceServices } from '../workspace/services';
import { hasMediaExtension, isPictureName } from './table/row';

type Relinked = Omit<Outputs['datasets.relink'], 'missing'>;

export function missingMedia(store: Store, datasetId: number): MediaFile[] {
  const used = new Set(
    store.datasets
      .items(datasetId)
      .list.flatMap(askedMedia)
      .map(({ name }) => name),
  );
  return [...store.datasets.media(datasetId).values()].filter((file) => used.has(file.name) && !isFile(file.path));
}

/** Whether an item's file is there, as of now. */
export function presenceIn(store: Store, datasetId: number): (item: Item) => boolean {
  const missing = new Set(missingMedia(store, datasetId).map((file) => file.name));
  return (item) => !askedMedia(item).some(({ name }) => missing.has(name));
}

/**
 * Whether the file at `path` is this medium: by the content that models were shown, or else by the size that it had when
 * it was linked. Undefined where neither tells, as for a file that has never been seen here.
 */
export async function isMedium(
  { media }: WorkspaceServices,
  file: MediaFile,
  path: string,
): Promise<boolean | undefined> {
  if (file.size !== null && statOf(path)?.size !== file.size) return false;
  return file.fingerprint === null ? undefined : (await media.fingerprints.ifPresent(path)) === file.fingerprint;
}

function pictureTest(store: Store, datasetId: number): (name: string) => boolean {
  const pictures = store.datasets
    .items(datasetId)
    .list.flatMap(allMedia)
    .filter(({ kind }) => kind === 'image');
  const names = new Set(pictures.map(({ name }) => name));
  return (name) => names.has(name);
}

const plain = (name: string): string => name.normalize('NFC').toLowerCase();
const stem = (name: string): string => plain(basename(name)).replace(VIDEO_EXTENSION, '.video');

/** Of the files with a medium's name, those whose folders agree with its own the furthest up. */
function closest(name: string, candidates: string[]): string[] {
  const partsOf = (path: string) =>
    plain(hasMediaExtension(path) ? path.replace(/\.\w+$/, '') : path)
      .split('/')
      .reverse();
  const wanted = partsOf(name);
  const agreement = (candidate: string) => {
    const parts = partsOf(candidate);
    const differs = wanted.findIndex((part, depth) => part !== parts[depth]);
    return differs < 0 ? wanted.length + Number(parts.length === wanted.length) : differs;
  };
  // The very name, extension included, comes before any other.
  const rank = (candidate: string) =>
    agreement(candidate) + 1000 * Number(plain(basename(candidate)) === plain(basename(name)));
  const best = Math.max(...candidates.map(rank));
  return candidates.filter((candidate) => rank(candidate) === best);
}

function otherContent(paths: string[], linked = 0): AppError {
  const text = `${linked ? `${count(linked, 'file was', 'files were')} found. ` : ''}${some(paths, 3)} ${paths.length === 1 ? 'is not the file that was' : 'are not the files that were'} used here: the content differs.`;
  return new AppError(
    'input',
    `${text} Look in another place, or give --force to use ${paths.length === 1 ? 'it' : 'them'} from now on.`,
    {
      title: 'Use a different file?',
      text: `${text} Stored replies are about the earlier content, and a resume asks for them again.`,
      answers: [{ label: 'Use it anyway', input: { force: true } }],
    },
  );
}

/** The file in a folder that has a medium's name, where just one does. */
function namesakesIn(folder: string, names: string[], wanted: MediaFile[], isPicture: (name: string) => boolean) {
  const byStem = Map.groupBy(names, stem);
  const pictures = Map.groupBy(names.filter(isPictureName), (name) => stem(parse(name).name));
  const claims = Map.groupBy(new Set(wanted.map(({ name }) => withoutClip(name))), stem);
  return (name: string, fits: (path: string) => boolean): { path?: string; isAmbiguous?: boolean } => {
    // A name with no extension is that of a video or a picture with any.
    const withExtension = hasMediaExtension(name)
      ? undefined
      : isPicture(name)
        ? pictures.get(stem(name))
        : byStem.get(`${stem(name)}.video`);
    const all = byStem.get(stem(name)) ?? withExtension ?? [];
    const fitting = all.filter((candidate) => fits(join(folder, candidate)));
    const [found, rival] = closest(name, fitting.length ? fitting : all);
    if (!found) return {};
    // `a/clip.mp4` and `b/clip.mp4` must not both be linked to a lone `clip.mp4`.
    const [claimant, other] = closest(found, claims.get(stem(name)) ?? []);
    return rival || other ? { isAmbiguous: true } : claimant === name ? { path: join(folder, found) } : {};
  };
}

/** Looks under `path` for the `wanted` media. Two equally good files are reported, never guessed between. Files with other content are refused, unless `force` says to use them or to pass them over. */
export async function relinkFolder(
  services: WorkspaceServices,
  datasetId: number,
  path: string,
  wanted: MediaFile[],
  force?: boolean,
  dryRun = false,
): Promise<Relinked> {
  const { datasets, db } = services.store;
  const folder = resolve(path);
  if (!statOf(folder)?.isDirectory())
    throw new AppError('not-found', `${folder} is not a folder. Choose the one that holds the videos.`);
  const names = originalsIn(folder);
  const namesake = namesakesIn(folder, names, wanted, pictureTest(services.store, datasetId));
  const bySize = Map.groupBy(
    wanted.some((file) => file.fingerprint) ? names : [],
    (name) => statOf(join(folder, name))?.size ?? null,
  );
  // Some benchmarks name a video by an id, and take its subtitles from the same folder.
  const library = wanted.some(({ name }) => !VIDEO_EXTENSION.test(name)) ? scanVideos(folder) : undefined;
  const links = new Map<string, string>();
  const [ambiguous, different, replaced]: [string[], string[], string[]] = [[], [], []];
  for (const [index, file] of wanted.entries()) {
    await checkpoint(index / wanted.length);
    const listed = library?.get(file.name);
    const named =
      listed && isFile(listed.path)
        ? listed
        : namesake(withoutClip(file.name), (candidate) => statOf(candidate)?.size === file.size);
    const candidates = [named.path, ...(bySize.get(file.size) ?? []).map((name) => join(folder, name))];
    let same: string | undefined;
    for (const candidate of file.fingerprint ? candidates : [])
      if (!same && candidate && (await isMedium(services, file, candidate))) same = candidate;
    const found = same ?? named.path;
    if (!found) {
      if ('isAmbiguous' in named) ambiguous.push(file.name);
      continue;
    }
    // A file that is at hand, and that no model has seen, may be swapped for another copy.
    const isOther =
      !same &&
      found !== file.path &&
      (file.fingerprint !== null || !isFile(file.path)) &&
      (await isMedium(services, file, found)) === false;
    if (isOther) (force ? replaced : different).push(force ? file.name : found);
    if (!isOther || force) links.set(file.name, found);
  }
  const relinked = {
    found: links.size,
    ambiguous,
    different,
    links: [...links].map(([name, to]) => ({ name, path: to })),
  };
  if (dryRun) return relinked;
  db.write(() => {
    const changed = wanted.filter(({ name, path: before }) => (links.get(name) ?? before) !== before);
    datasets.beforeRelink(
      datasetId,
      changed.map(({ name }) => name),
    );
    datasets.forgetContent(datasetId, replaced);
    datasets.linkMedia(datasetId, links);
    for (const [name, found] of links) {
      const listed = library?.get(name);
      if (listed?.path === found) datasets.describeMedia(datasetId, name, listed.info);
    }
  });
  if (different.length && force === undefined) throw otherContent(different, links.size);
  return relinked;
}

export async function relinkFile(
  services: WorkspaceServices,
  datasetId: number,
  name: string,
  given: string,
  force = false,
): Promise<Relinked> {
  const { store, media } = services;
  const [file, path] = [store.datasets.mediaNamed(datasetId, name), resolve(given)];
  if (!file) throw new AppError('not-found', `The dataset has no media named ${name}.`);
  if (!isFile(path)) throw new AppError('not-found', `${path} is not a file. Choose the file for ${name}.`);
  await (pictureTest(store, datasetId)(name) ? media.pictures.open(path) : media.video(path));
  const isOther = (await isMedium(services, file, path)) === false;
  if (isOther && !force) throw otherContent([path]);
  store.db.write(() => {
    store.datasets.beforeRelink(datasetId, [name]);
    store.datasets.forgetContent(datasetId, isOther ? [name] : []);
    store.datasets.linkMedia(datasetId, new Map([[name, path]]));
  });
  return { found: 1, ambiguous: [], different: [], links: [{ name, path }] };
}
