// Faults that only an item's files can show. Each file is looked at once, and several at a time.

import PQueue from 'p-queue';
import type { Fault } from '../../../shared/curation/findings';
import { AppError } from '../../../shared/errors';
import { askedMedia, type Item, type ItemMedia } from '../../../shared/items';
import { parseBox, parseSpans } from '../../../shared/targets';
import { isMedium } from '../../datasets/relink';
import type { Services } from '../../eval/services';
import { hashOf } from '../../formats/hash';
import { isFile, statOf } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { ffmpegPath } from '../../media/ffmpeg';
import { headerSeconds } from '../../media/probe';

import type { MediaFile } from '../../store/datasets';
import { error, warning } from './fault';

const FILES_AT_ONCE = 8;
/** Times are often rounded to whole seconds. */
const SLACK_SECONDS = 0.5;

/** One of an item's media. */
interface Use {
  item: Item;
  medium: ItemMedia;
}

const isTimed = ({ medium }: Use): boolean => medium.start !== undefined || medium.end !== undefined;

const overruns = ({ medium: { start = 0, end = 0 } }: Use, seconds: number): boolean =>
  (start > 0 && start >= seconds) || end > seconds + SLACK_SECONDS;

/** A key's spans and the evidence are times in the item's first video. */
function spanFaults({ item, medium }: Use, duration: number): Fault[] {
  if (medium !== askedMedia(item).find(({ kind }) => kind === 'video')) return [];
  const { name, start: from = 0, end: until = duration } = medium;
  const spans = { key: item.kind === 'spans' ? parseSpans(item.key ?? '') : undefined, evidence: item.evidence?.spans };
  return Object.entries(spans).flatMap(([what, list = []]) =>
    list.flatMap(([start, end]) => {
      const [span, last] = [`The ${what}'s span ${start}-${end}`, Math.min(until, duration)];
      if (what === 'key' && start === end)
        return error(item, 'invalid-answer', `${span} has no length, so nothing overlaps it. Correct it.`);
      if (
        start >= from - SLACK_SECONDS &&
        start < last + Number(start === end) * SLACK_SECONDS &&
        end <= last + SLACK_SECONDS
      )
        return [];
      const shown =
        medium.start === undefined && until >= duration
          ? `${name} ends at ${duration.toFixed(2)} s`
          : `a model sees ${name} from ${from} to ${Number(last.toFixed(2))} s`;
      // Published keys often run a little past the end, and can still be met.
      const isOutside = what === 'key' && (start >= last || end <= from);
      return (isOutside ? error : warning)(
        item,
        'time-outside-video',
        `${span} does not fit: ${shown}. Correct the times.`,
      );
    }),
  );
}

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

async function videoFaults(services: Services, path: string, uses: Use[], quick: boolean): Promise<Fault[]> {
  if (quick) {
    if (!uses.some(isTimed)) return [];
    const stated = await measured(services, path, 'header', () => headerSeconds(path));
    if (stated && !uses.some((use) => overruns(use, stated))) return [];
  }
  const duration = await measured(
    services,
    path,
    'duration',
    async () => (await services.media.video(path)).probe.duration,
  );
  const late = uses
    .filter((use) => overruns(use, duration))
    .map(({ item, medium: { name, start = 0, end = start } }) => {
      const message = `It asks about ${start >= duration ? start : end} s, but ${name} ends at ${duration.toFixed(2)} s. Correct the time.`;
      return error(item, 'time-outside-video', message);
    });
  // Spans are never shown to the model, so a run need not wait for them.
  return quick ? late : [...late, ...uses.flatMap((use) => spanFaults(use, duration))];
}

async function pictureFaults(services: Services, path: string, uses: Use[], quick: boolean): Promise<Fault[]> {
  // A target is never shown to the model, so a run need not wait for it.
  if (quick) return [];
  const { width, height } = await measured(services, path, 'size', () => services.media.pictures.open(path));
  return uses.flatMap(({ item, medium }) => {
    const box = item.kind === 'box' ? parseBox(item.key ?? '') : item.evidence?.box;
    if (!box || medium !== item.media) return [];
    const [x1, y1, x2, y2] = box;
    if (x1 >= 0 && y1 >= 0 && x2 > x1 && y2 > y1 && x2 <= width && y2 <= height) return [];
    const message = `The ${item.kind === 'box' ? 'key' : 'target'} ${box.join(', ')} is not a box inside the ${width} x ${height} picture. Draw it again.`;
    return error(item, 'target-outside-picture', message);
  });
}

async function fileFaults(
  services: Services,
  file: MediaFile | undefined,
  uses: Use[],
  quick: boolean,
): Promise<Fault[]> {
  const { name, kind, url } = (uses[0] as Use).medium;
  const items = [...new Set(uses.map(({ item }) => item))];
  // An overlay video has the timing of its original, and is enough for a run with gaze.
  const path = [file?.path, file?.info.overlayVideo].find((candidate) => candidate && isFile(candidate));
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
  if (kind === 'video' && (!quick || uses.some(isTimed))) ffmpegPath();
  try {
    const faults =
      kind === 'video' ? videoFaults(services, path, uses, quick) : pictureFaults(services, path, uses, quick);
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
  const uses = items.flatMap((item) => askedMedia(item).map((medium) => ({ item, medium })));
  const checks = [...Map.groupBy(uses, ({ medium }) => medium.name)].map(([name, ofFile], index, all) => async () => {
    signal.throwIfAborted();
    report(index / all.length);
    return fileFaults(services, services.store.datasets.mediaNamed(datasetId, name), ofFile, quick);
  });
  return (await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(checks)).flat();
}
