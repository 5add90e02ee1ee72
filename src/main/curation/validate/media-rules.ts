// Faults that only an item's files can show. Each file is looked at once, and several at a time.

import PQueue from 'p-queue';
import type { Fault } from '../../../shared/curation/findings';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { parseBox } from '../../../shared/targets';
import { isMedium } from '../../datasets/relink';
import type { Services } from '../../eval/services';
import { hashOf } from '../../formats/hash';
import { isFile, statOf } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { ffmpegPath } from '../../media/ffmpeg';
import { headerSeconds } from '../../media/library';

import type { MediaFile } from '../../store/datasets';
import { error, warning } from './fault';

const FILES_AT_ONCE = 8;
/** Times are often rounded to whole seconds. */
const SLACK_SECONDS = 0.5;

const isTimed = ({ media }: Item): boolean => media.start !== undefined || media.end !== undefined;

const overruns = ({ media: { start = 0, end = 0 } }: Item, seconds: number): boolean =>
  (start > 0 && start >= seconds) || end > seconds + SLACK_SECONDS;

/** Kept by the file's size and times, as a fingerprint would read all of it. */
async function measured<T>({ store }: Services, path: string, what: string, measure: () => Promise<T>): Promise<T> {
  const stats = statOf(path);
  const name = `measures-2/${hashOf([what, path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs])}`;
  const kept = store.cache.readJson<T>(name);
  if (kept !== undefined) return kept;
  const value = await measure();
  store.cache.write(name, JSON.stringify(value) ?? '');
  return value;
}

async function videoFaults(services: Services, path: string, items: Item[], quick: boolean): Promise<Fault[]> {
  if (quick) {
    if (!items.some(isTimed)) return [];
    const stated = await measured(services, path, 'header', () => headerSeconds(path));
    if (stated && !items.some((item) => overruns(item, stated))) return [];
  }
  const duration = await measured(
    services,
    path,
    'duration',
    async () => (await services.media.video(path)).probe.duration,
  );
  return items
    .filter((item) => overruns(item, duration))
    .map((item) => {
      const { name, start = 0, end = start } = item.media;
      const message = `It asks about ${start >= duration ? start : end} s, but ${name} ends at ${duration.toFixed(2)} s. Correct the time.`;
      return error(item, 'time-outside-video', message);
    });
}

async function pictureFaults(services: Services, path: string, items: Item[], quick: boolean): Promise<Fault[]> {
  // A target is never shown to the model, so a run need not wait for it.
  if (quick) return [];
  const { width, height } = await measured(services, path, 'size', () => services.media.pictures.open(path));
  return items.flatMap((item) => {
    const box = item.kind === 'box' ? parseBox(item.key ?? '') : item.evidence?.box;
    if (!box) return [];
    const [x1, y1, x2, y2] = box;
    if (x1 >= 0 && y1 >= 0 && x2 > x1 && y2 > y1 && x2 <= width && y2 <= height) return [];
    const message = `The target ${box.join(', ')} is not a box inside the ${width} x ${height} picture. Draw it again.`;
    return error(item, 'target-outside-picture', message);
  });
}

async function fileFaults(
  services: Services,
  file: MediaFile | undefined,
  items: Item[],
  quick: boolean,
): Promise<Fault[]> {
  const { name, kind, url } = (items[0] as Item).media;
  // An overlay video has the timing of its original, and is enough for a run with gaze.
  const path = [file?.path, file?.info.overlayVideo].find((own) => own && isFile(own));
  // A picture on the web is fetched only when a run is allowed to.
  if (!path && url) return [];
  if (!path)
    return items.map((item) =>
      error(item, 'missing-media', `${file?.path ?? name} is missing. Connect its drive, or relink it.`),
    );
  const onlyOverlay =
    path === file?.path
      ? []
      : items.map((item) =>
          warning(item, 'missing-media', `${file?.path} is missing, so it can only be run with gaze.`),
        );
  // A lack of ffmpeg is not the file's fault.
  if (kind === 'video' && (!quick || items.some(isTimed))) ffmpegPath();
  try {
    const faults =
      kind === 'video' ? videoFaults(services, path, items, quick) : pictureFaults(services, path, items, quick);
    const found = await faults;
    // A run says this itself, of the replies that it has.
    const hasChanged =
      !quick && file?.fingerprint && path === file.path && (await isMedium(services, file, path)) === false;
    const message = `${path} has changed since models were asked about it. Check that the question still fits, then resume its runs.`;
    return [
      ...onlyOverlay,
      ...found,
      ...(hasChanged ? items.map((item) => warning(item, 'media-changed', message)) : []),
    ];
  } catch (cause) {
    if (!(cause instanceof AppError)) throw cause;
    return items.map((item) => error(item, 'unreadable-media', cause.message));
  }
}

/** `quick` opens only the videos that an item gives a time in, and of those only the header if all is well. */
export async function mediaFaults(
  services: Services,
  datasetId: number,
  items: Item[],
  quick: boolean,
): Promise<Fault[]> {
  const { signal, report } = currentTask();
  const checks = [...Map.groupBy(items, (item) => item.media.name)].map(([name, items], index, all) => async () => {
    signal.throwIfAborted();
    report(index / all.length);
    return fileFaults(services, services.store.datasets.mediaNamed(datasetId, name), items, quick);
  });
  return (await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(checks)).flat();
}
