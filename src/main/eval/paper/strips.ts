// The frames and pictures of one item in a figure, with what is marked on them.
import type { SentMedia } from '../../../shared/calls';
import { AppError } from '../../../shared/errors';
import { ringRadius } from '../../../shared/gaze';
import {
  areaOf,
  type Box,
  cornersOf,
  fitInside,
  outlineOf,
  overlapOf,
  type Point,
  type Size,
  sizeOfBox,
  type View,
  viewOf,
  wholeOf,
} from '../../../shared/geometry';
import { askedMedia, clipName, type ItemMedia, mediaLabels } from '../../../shared/items';
import type { FrameChoice } from '../../../shared/paper/figure';
import { DEFAULT_FRAME_SIDE, type ResultDetail } from '../../../shared/runs';
import { holdsTarget } from '../../../shared/search';
import { sentByMedium } from '../../../shared/sent';
import { parseBox } from '../../../shared/targets';
import { frameAt, sampleFrames } from '../../../shared/timeline';
import { revisionOf } from '../../media/corrections';
import type { Video } from '../../media/frame-source';
import { gazeTrack } from '../../media/gaze-track';
import { shownFile } from '../item-media';
import type { Services } from '../services';
import type { Outline, Still, Strip } from './content';
import type { Answers } from './items';

export interface StripRequest {
  answers: Answers;
  /** How many frames a video of this size gets. */
  count(size: Size): number;
  timesFor(strip: string): number[] | undefined;
  warn(message: string): void;
}

export interface LoadedStrip extends Strip {
  choice?: FrameChoice;
}

const PICTURE_SIDE = 1400;
const ZOOM_SIDE = 700;
/** Where no frames are on record, each gap between the usual ones is divided until there are about this many to choose from. */
const OFFERED = 12;
/** A time this near to a frame that was sent means that frame, as times are printed rounded. */
const SAME_FRAME_S = 0.006;
const MOST_ZOOMS = 3;

const isMediaFault = (error: unknown): error is AppError => error instanceof AppError && error.kind === 'media';

const sharesOf = (corners: Point[], { width, height }: Size): Point[] =>
  corners.map(([x, y]) => [x / width, y / height]);

/** The key's box or the target, then each box that was predicted. */
function boxesOf({ answers }: StripRequest, size: Size): (Outline & { box: Box })[] {
  const { kind, key, evidence } = answers[0].result.item;
  const outline = (box: Box | undefined, label: string, answer?: number) =>
    box ? { box, corners: sharesOf(cornersOf(box), size), label, answer } : [];
  if (kind !== 'box') return [outline(evidence?.box, 'Target')].flat();
  const predicted = answers.flatMap(({ name, result }, index) =>
    outline(parseBox(result.score.read ?? ''), name, index),
  );
  return [outline(parseBox(key ?? ''), 'Key'), predicted].flat();
}

/** The crop that held the target, or else the last. */
function zoomOf({ trace }: ResultDetail): View | undefined {
  const steps = trace?.turns.flatMap((turn) => turn.steps).filter(({ picture }) => picture) ?? [];
  return (steps.findLast(({ found }) => found) ?? steps.at(-1))?.picture?.view;
}

async function pictureStills(
  { media }: Services,
  request: StripRequest,
  path: string,
  isFirst: boolean,
): Promise<Still[]> {
  const file = await media.pictures.open(path);
  const boxes = isFirst ? boxesOf(request, file) : [];
  const zooms = request.answers.flatMap(({ name, result }, answer) => {
    const view = isFirst && zoomOf(result);
    return view ? { view, label: name, answer, corners: sharesOf(outlineOf(view), file) } : [];
  });
  const target = boxes.find(({ answer }) => answer === undefined);
  const parts: (Outline & { view: View })[] = zooms.slice(0, MOST_ZOOMS);
  // A target too small to see is enlarged, with a margin around it, unless a zoom shows it.
  if (
    target &&
    !parts.some(({ view }) => holdsTarget(view, target.box, file)) &&
    areaOf(target.box) < areaOf(wholeOf(file)) / 100
  ) {
    const [[x1, y1, x2, y2], { width, height }] = [target.box, sizeOfBox(target.box)];
    const [x, y, reach] = [(x1 + x2) / 2, (y1 + y2) / 2, 0.75 * Math.max(width, height)];
    const around = overlapOf([x - reach, y - reach, x + reach, y + reach], wholeOf(file));
    if (areaOf(around) >= 1) parts.unshift({ ...target, view: viewOf(around, ZOOM_SIDE) });
  }
  const stills: Still[] = [
    { ...(await media.pictures.get({ path, maxSide: PICTURE_SIDE })), caption: '', outlines: [...boxes, ...zooms] },
  ];
  for (const part of parts) {
    const picture = await media.pictures.get({ path, maxSide: ZOOM_SIDE, view: part.view });
    stills.push({
      ...picture,
      caption: part.answer === undefined ? part.label : `Zoom of ${part.label}`,
      outlines: [],
      enlarges: part,
    });
  }
  return stills;
}

/** The frames that a run sent of this medium, with the address of each. A run with gaze comes first. */
function recordOf({ answers }: StripRequest, index: number) {
  const records = answers.flatMap(({ name, result }) => {
    const all = sentByMedium(result);
    const at = all.findIndex((sent) => sent.index === index && sent.record.frames.length > 0);
    const { record, mediaId } = all[at] ?? {};
    if (!record) return [];
    const before = all.slice(0, at).reduce((sum, sent) => sum + (sent.record.frames.length || 1), 0);
    const frames = record.frames.map((frame, place) => ({
      ...frame,
      address: `/media/sent/${mediaId}/${result.answer.id}/${before + place}`,
    }));
    return { name, record, frames: frames.sort((a, b) => a.time - b.time) };
  });
  const withGaze = answers.filter(({ run }) => run.settings.gaze).map(({ name }) => name);
  const pool = withGaze.length ? records.filter(({ name }) => withGaze.includes(name)) : records;
  const chosen = pool.toSorted((a, b) => b.frames.length - a.frames.length)[0];
  const timesOf = ({ frames }: { frames: { time: number }[] }) => frames.map(({ time }) => time).join();
  return (
    chosen && {
      ...chosen,
      isCommon: records.length === answers.length && records.every((other) => timesOf(other) === timesOf(chosen)),
    }
  );
}

/** Frames of a video as a record of what was sent, which the media service can draw. */
async function asSent(
  { media }: Services,
  video: Video,
  overlay?: Omit<NonNullable<SentMedia['overlay']>, 'key'>,
): Promise<SentMedia> {
  const { path, fingerprint, probe } = video;
  return {
    ...{ path, fingerprint, maxSide: DEFAULT_FRAME_SIDE, revision: revisionOf(probe), frames: [] },
    ...fitInside(probe, DEFAULT_FRAME_SIDE),
    overlay: overlay && { ...overlay, key: await media.overlayKey(video, overlay) },
  };
}

/** For choosing among frames that no model was sent. */
export async function frameOf(services: Services, mediaId: number, [index = 0]: number[]): Promise<Buffer | undefined> {
  const video = await services.media.video(services.store.datasets.mediaById(mediaId).path);
  const time = video.probe.times[index];
  if (time === undefined) return undefined;
  return services.media.resend(video.path, { ...(await asSent(services, video)), frames: [{ index, time }] }, 0);
}

const spread = <T>(all: T[], count: number): T[] =>
  count >= all.length
    ? all
    : Array.from(
        { length: count },
        (_, n) => all[Math.round((count > 1 ? n / (count - 1) : 0.5) * (all.length - 1))] as T,
      );

async function videoStrip(
  services: Services,
  request: StripRequest,
  medium: ItemMedia,
  index: number,
  mediaId: number,
): Promise<LoadedStrip> {
  const { media, store } = services;
  const { item } = request.answers[0].result;
  const [file, sent, key] = [
    store.datasets.mediaById(mediaId),
    recordOf(request, index),
    index ? `${item.id}#${index + 1}` : item.id,
  ];
  const gaze = request.answers.find(({ run }) => run.settings.gaze)?.run.settings.gaze;
  const shown = sent
    ? { path: await media.fingerprints.placeNow(sent.record, file.path) }
    : (gaze && shownFile(file, gaze)) || { path: file.path };
  // Frames that were sent may be in the cache, though their video is gone.
  const video = await media
    .video(shown.path)
    .catch((error) => (sent && isMediaFault(error) ? undefined : Promise.reject(error)));
  const record = sent?.record ?? (await asSent(services, video as Video, shown.overlay));
  const times = video?.fingerprint === record.fingerprint ? video.probe.times : undefined;
  const frame = (index: number) => ({ index, time: times?.[index] ?? 0, address: `/media/frame/${mediaId}/${index}` });
  const sampled = (count: number) => sampleFrames(times ?? [], count, medium.start, medium.end).map(frame);
  const frameFor = (time: number) => {
    const same = sent?.frames.find((other) => Math.abs(other.time - time) < SAME_FRAME_S);
    if (same) return same;
    if (!video || !times)
      throw new AppError('media', `${shown.path} is missing or has changed, so it has no frame at ${time} s.`);
    if (time <= video.probe.duration + SAME_FRAME_S) return frame(frameAt(times, time + SAME_FRAME_S));
    throw new AppError(
      'input',
      `${medium.name} ends at ${video.probe.duration.toFixed(2)} s, so ${item.id} has no frame at ${time} s.`,
    );
  };
  const [asked, count] = [request.timesFor(key), request.count(record)];
  const picked = asked?.map(frameFor) ?? (sent ? spread(sent.frames, count) : sampled(count));
  const distinct = <T extends { index: number }>(all: T[]) =>
    [...new Map(all.map((own) => [own.index, own])).values()].sort((a, b) => a.index - b.index);
  const frames = distinct(picked);
  if (!sent)
    request.warn(
      'Where no frames are on record, as for imported results, the strip is taken from the video. The model may have seen other frames.',
    );
  else if (!sent.isCommon)
    request.warn(`The runs were not all sent the same frames. The strip is taken from those of ${sent.name}.`);
  if (sent && frames.some(({ index }) => !sent.frames.some((other) => other.index === index)))
    request.warn(`${key} shows a frame that ${sent.name} was not sent.`);
  const points = times && video && record.overlay ? (await gazeTrack(video, record.overlay.source)).points : [];
  const outlines = index === 0 && video ? boxesOf(request, video.probe) : [];
  const decimals = frames.some(({ time }, place) => time - (frames[place - 1]?.time ?? -1) < 0.1) ? 2 : 1;
  const stills: Still[] = [];
  for (const [place, { index, time }] of frames.entries()) {
    const [centre, width] = [points[index], video?.probe.width ?? 1];
    stills.push({
      ...{ width: record.width, height: record.height, caption: `${time.toFixed(decimals)} s` },
      jpeg: await media.resend(file.path, { ...record, frames }, place),
      outlines: outlines.map((outline) => ({ ...outline, label: place ? '' : outline.label })),
      gaze: centre && record.overlay ? { centre, radius: ringRadius(record.overlay.ring, width) / width } : undefined,
    });
  }
  const gaps = Math.max(1, count - 1);
  const offered = distinct([...(sent?.frames ?? sampled(gaps * Math.ceil((OFFERED - 2) / gaps) + 1)), ...frames]).map(
    ({ time, address }) => ({
      time,
      address,
    }),
  );
  const choice = {
    key,
    name: clipName(medium),
    offered,
    chosen: frames.map(({ time }) => time),
    duration: times && video?.probe.duration,
  };
  return { stills, isVideo: true, choice };
}

/** A medium that cannot be read becomes a grey box that names it. */
export async function stripsOf(services: Services, request: StripRequest): Promise<LoadedStrip[]> {
  const { item, mediaId, moreMediaIds } = request.answers[0].result;
  const strips: LoadedStrip[] = [];
  for (const [index, medium] of askedMedia(item).entries()) {
    const [id, label] = [[mediaId, ...moreMediaIds][index] ?? 0, mediaLabels(item)[index]];
    const isVideo = medium.kind === 'video' || recordOf(request, index) !== undefined;
    try {
      const strip = isVideo
        ? await videoStrip(services, request, medium, index, id)
        : {
            stills: await pictureStills(services, request, services.store.datasets.mediaById(id).path, index === 0),
            isVideo,
          };
      strips.push({ ...strip, label });
    } catch (error) {
      if (!isMediaFault(error)) throw error;
      request.warn(`${medium.name} is not in the figure. ${error.message}`);
      strips.push({
        label,
        isVideo,
        stills: [{ jpeg: null, width: 4, height: 3, caption: `${medium.name} is not available`, outlines: [] }],
      });
    }
  }
  return strips;
}
