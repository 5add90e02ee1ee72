// A dataset that is being made, and the videos and pictures that it is made from.

import { basename, extname, join, resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import type { MediumRow, Playable } from '../../../shared/curation/make-api';
import { pageOf } from '../../../shared/datasets';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { isTestPoint } from '../../../shared/items';
import { some } from '../../../shared/text';
import { PICTURES } from '../../datasets/table/row';
import type { Services } from '../../eval/services';
import { gazeBeside } from '../../formats/gaze/beside';
import { isFile, statOf } from '../../formats/source';
import { safeName } from '../../formats/write';
import { gazeTrack } from '../../media/gaze-track';
import { originalsIn, VIDEO_EXTENSION } from '../../media/library';
import { freeName } from '../../store/database';
import type { Dataset, MediaFile } from '../../store/datasets';
import type { Store } from '../../store/store';
import { makingOf, wrongFormat } from '../benchmark';
import type { MediumRef } from './notes';

export const stemOf = (name: string): string => basename(name).replace(VIDEO_EXTENSION, '');
export const kindOf = ({ path }: Pick<MediaFile, 'path'>): MediumRow['kind'] =>
  PICTURES.includes(extname(path).toLowerCase()) ? 'image' : 'video';

/** Where the videos that are rendered for a dataset go. */
export const madeFolder = (store: Store, { name }: Pick<Dataset, 'name'>): string =>
  join(store.folder, 'made', safeName(name));

export function createDataset(store: Store, { name, benchmark }: Input<'make.create'>): Outputs['make.create'] {
  return store.db.write(() => {
    if (store.datasets.isTaken(name)) throw new AppError('input', `The name "${name}" is taken. Choose another.`);
    return { name: store.datasets.create(name, benchmark, madeFolder(store, { name })).name };
  });
}

const mediaKindsOf = (dataset: Dataset): MediumRow['kind'][] => makingOf(dataset).mediaKinds ?? ['video'];

export function aboutDataset({ datasets }: Store, name: string): Outputs['make.about'] {
  const dataset = datasets.named(name);
  const { sets = false, tableForm } = makingOf(dataset);
  return {
    format: dataset.benchmark,
    media: datasets.media(dataset.id).size,
    mediaKinds: mediaKindsOf(dataset),
    sets,
    table: tableForm?.(datasets.items(dataset.id).list) ?? null,
  };
}

/** For the methods of one benchmark. */
export function datasetOf(store: Store, name: string, format: string): Dataset {
  const dataset = store.datasets.named(name);
  if (dataset.benchmark !== format) throw wrongFormat(dataset, [format]);
  return dataset;
}

/** By its name, with or without its extension, or by its path. */
export function mediumOf(store: Store, dataset: Dataset, name: string): MediaFile {
  const exact = store.datasets.mediaNamed(dataset.id, name);
  if (exact) return exact;
  const all = [...store.datasets.media(dataset.id).values()];
  const found = all.find((file) => file.path === resolve(name)) ?? all.find((file) => stemOf(file.name) === name);
  if (found) return found;
  const has = all.length ? `It has: ${some(all.map((file) => file.name))}.` : '';
  throw new AppError(
    'not-found',
    `"${dataset.name}" has no video or picture named ${name}. Add it first. ${has}`.trim(),
  );
}

/** The one that is named, or else all of the dataset's videos and pictures. */
export const mediaOf = (store: Store, dataset: Dataset, name: string | undefined): MediaFile[] =>
  name === undefined ? [...store.datasets.media(dataset.id).values()] : [mediumOf(store, dataset, name)];

export const videosOf = (...which: Parameters<typeof mediaOf>): MediaFile[] =>
  mediaOf(...which).filter((file) => kindOf(file) === 'video');

export const refOf = (store: Store, { id }: Dataset, { name }: MediaFile): MediumRef => ({
  store,
  datasetId: id,
  media: name,
});

export function refNamed(store: Store, input: Input<'make.medium'>, format?: string): MediumRef {
  const dataset = format ? datasetOf(store, input.dataset, format) : store.datasets.named(input.dataset);
  return refOf(store, dataset, mediumOf(store, dataset, input.media));
}

const byMedia = new WeakMap<Item[], Map<string, Item[]>>();

export function itemsOn(store: Store, dataset: Dataset): (name: string) => Item[] {
  const { list } = store.datasets.items(dataset.id);
  const grouped = byMedia.get(list) ?? Map.groupBy(list, (item) => item.media.name);
  byMedia.set(list, grouped);
  return (name) => grouped.get(name) ?? [];
}

function filesAt(given: string, kinds: MediumRow['kind'][]): string[] {
  const path = resolve(given);
  const stats = statOf(path);
  if (!stats) throw new AppError('not-found', `${path} does not exist. Check the path.`);
  const all = stats.isDirectory() ? originalsIn(path).map((name) => join(path, name)) : [path];
  const fitting = all.filter(
    (path) => kinds.includes(kindOf({ path })) && (kindOf({ path }) === 'image' || VIDEO_EXTENSION.test(path)),
  );
  if (fitting.length) return fitting;
  const wanted = kinds
    .map((kind) => (kind === 'image' ? 'picture (JPEG, PNG, WebP...)' : 'video (MP4, MOV, MKV...)'))
    .join(' or ');
  throw new AppError(
    'input',
    `${path} ${stats.isDirectory() ? 'holds no' : 'is not a'} ${wanted}, which is what this dataset takes.`,
  );
}

function nameFor(path: string, taken: (name: string) => boolean, ending = extname(path)): string {
  return freeName(basename(path, extname(path)), (stem) => taken(stem + ending)) + ending;
}

/** The files stay where they are. Gaze that lies beside a video under its name comes with it. */
export async function addMedia({ store, media }: Services, input: Input<'make.add'>): Promise<Outputs['make.add']> {
  const dataset = store.datasets.named(input.dataset);
  const paths = [...new Set(input.paths.flatMap((path) => filesAt(path, mediaKindsOf(dataset))))];
  const { extension, findsGaze } = makingOf(dataset);
  const gaze = input.gaze && { ...input.gaze, path: resolve(input.gaze.path) };
  if (gaze && paths.length > 1)
    throw new AppError('input', 'A gaze file goes with one video. Add the videos one at a time.');
  // A folder's files are checked as they are used, since reading thousands here would take minutes.
  const [only] = paths.length === 1 ? paths : [];
  const video = only !== undefined && kindOf({ path: only }) === 'video' ? await media.video(only) : undefined;
  if (only !== undefined && !video) await media.pictures.open(only);
  const warnings = gaze && video ? (await gazeTrack(video, gaze)).warnings : [];
  return store.db.write(() => {
    const known = store.datasets.media(dataset.id);
    const byPath = new Map([...known.values()].map((file) => [file.path, file.name]));
    const added = new Set<string>();
    const names = paths.map((path) => {
      // A medium whose file is missing is given this one.
      const name =
        byPath.get(path) ?? nameFor(path, (name) => added.has(name) || isFile(known.get(name)?.path ?? ''), extension);
      added.add(name);
      store.datasets.linkMedia(dataset.id, new Map([[name, path]]));
      const beside = findsGaze && !known.get(name)?.info.gaze ? gazeBeside(path) : undefined;
      if (gaze || beside) store.datasets.setGaze(dataset.id, name, gaze ?? { path: beside as string });
      return name;
    });
    return { names, added: names.filter((name) => !known.has(name)), warnings };
  });
}

const rowOf = (file: MediaFile) => ({
  id: file.id,
  name: file.name,
  kind: kindOf(file),
  missing: !isFile(file.path),
  gaze: file.info.gaze !== undefined,
});

export function listMedia(store: Store, input: Input<'make.media'>): Outputs['make.media'] {
  const dataset = store.datasets.named(input.dataset);
  const items = itemsOn(store, dataset);
  const wanted = input.search?.trim().toLowerCase() ?? '';
  const files = [...store.datasets.media(dataset.id).values()].filter(({ name }) =>
    name.toLowerCase().includes(wanted),
  );
  return pageOf(files, input, (file) => ({ ...rowOf(file), items: items(file.name).length }));
}

export function mediumDetail(store: Store, input: Input<'make.medium'>) {
  const dataset = store.datasets.named(input.dataset);
  const file = mediumOf(store, dataset, input.media);
  return {
    ...rowOf(file),
    path: file.path,
    gazeSource: file.info.gaze ?? null,
    items: itemsOn(
      store,
      dataset,
    )(file.name).map(({ id, task, question, media, evidence, kind }) => ({
      id,
      task,
      question,
      media,
      target: evidence?.box,
      testPoint: isTestPoint({ kind, media }),
    })),
  };
}

/** The player asks for media by id, so clips and previews are given one, in a dataset that is never listed. */
export function looseMedium(store: Store, path: string, name = basename(path)): Playable {
  return store.db.write(() => {
    const id = store.datasets.looseMediaHolder();
    store.datasets.linkMedia(id, new Map([[path, path]]));
    return { name, mediaId: (store.datasets.mediaNamed(id, path) as MediaFile).id };
  });
}
