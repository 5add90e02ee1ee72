// Where downloads lie, and the rule that a downloaded set names no file outside its own folder.

import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { AppError } from '../../../shared/errors';
import { allMedia, type Finding, type Item } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import { SHARD } from '../../formats/find-table';
import { currentTask } from '../../formats/task';
import type { Library } from '../../media/library';
import type { MediaInfo } from '../../store/datasets';
import type { Store } from '../../store/store';
import type { Contents } from '../format';
import { DownloadFolder, isDownload } from './folder';

export const downloadsIn = (workspace: string): string =>
  resolve(process.env.FRAMEJUDGE_DOWNLOADS || join(workspace, 'downloads'));

/** The name of `path` within `folder`, with slashes. Undefined for a path outside it. */
export function nameWithin(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : parts.join('/');
}

export function downloadHolding({ folder: workspace }: Store, path: string): DownloadFolder | undefined {
  const root = downloadsIn(workspace);
  const [name] = nameWithin(root, path)?.split('/') ?? [];
  return name && isDownload(join(root, name)) ? new DownloadFolder(join(root, name), currentTask()) : undefined;
}

/** If `source` lies in a download, the dataset's missing media can be fetched from then on. */
export function linkToDownload(store: Store, datasetId: number, source: string): void {
  const folder = downloadHolding(store, source);
  if (folder) store.downloads.link(datasetId, basename(folder.path), folder.path, folder.record);
}

/** A hub data set's tables are called `test` or `metadata`, so the dataset is named after the repository as well. */
export function nameAfterRepo(store: Store, source: string, { dataset }: Contents): void {
  const folder = downloadHolding(store, source)?.path;
  const [, repo] = basename(folder ?? '').split('--');
  if (!folder || !repo || !dataset) return;
  const parts = (nameWithin(folder, source) ?? '')
    .replace(SHARD, '')
    .replace(/\.\w+$/, '')
    .split('/');
  dataset.name = [repo, ...parts.filter((part) => !/^(?:|data|metadata|questions)$/i.test(part))].join('-');
}

const filesIn = (info: MediaInfo = {}) => [info.subtitles, info.overlayVideo, info.gaze?.path];
const leaves = (folder: string) => (path: string | undefined) =>
  path !== undefined && nameWithin(folder, path) === undefined;

export const confineMedia = (folder: string, library: Library): Library =>
  new Map([...library].filter(([, { path, info }]) => ![path, ...filesIn(info)].some(leaves(folder))));

/** If `source` lies in a download, leaves out and reports the items that would have one of the user's own files sent to a model. */
export function confine(store: Store, source: string, { dataset, results }: Contents): void {
  const folder = downloadHolding(store, source)?.path;
  if (folder === undefined) return;
  const isOutside = leaves(folder);
  for (const { media } of results) for (const [name, path] of media ?? []) if (isOutside(path)) media?.delete(name);
  if (!dataset) return;
  const { media, mediaInfo, embedded, joinedFrom } = dataset;
  const outside = [...media]
    .filter(
      ([name, path]) =>
        isOutside(embedded?.has(name) ? joinedFrom?.get(name) : path) || filesIn(mediaInfo?.get(name)).some(isOutside),
    )
    .map(([name]) => name);
  for (const name of outside) for (const map of [media, mediaInfo, embedded]) map?.delete(name);
  const isKept = (item: Item) => allMedia(item).every(({ name }) => media.has(name));
  const kept = outside.length ? dataset.items.filter(isKept) : dataset.items;
  const fault = `A downloaded set may name no file outside ${folder}`;
  if (kept.length === 0 || isOutside(dataset.file))
    throw new AppError('input', `${fault}, and this one names only such files (${some(outside, 3) || dataset.file}).`);
  if (outside.length === 0) return;
  const message = `${fault}, so ${count(dataset.items.length - kept.length, 'question was', 'questions were')} left out (${some(outside, 3)}).`;
  dataset.findings.push({ item: null, rule: 'outside-download', severity: 'error', message } satisfies Finding);
  dataset.items = kept;
}
