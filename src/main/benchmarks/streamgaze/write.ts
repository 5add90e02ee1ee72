// Items as qa/<task>.json. The source's records are kept, with only what has been edited written anew.

import { posix } from 'node:path';
import { type Item, letter } from '../../../shared/items';
import { baseName, placeMedia, sameQuestion, staysInside, without } from '../../datasets/writing';
import type { Benchmark } from '../../eval/benchmark';
import { fieldsOf, type JsonObject } from '../../formats/json';
import { parseTime } from '../../formats/values';
import { OVERLAY_FOLDER } from '../../media/library';
import { choiceIn } from './items';

export const VIDEO_FOLDER = 'videos/original_video';
const PARTS = ['entry', 'question', 'point'];
const KNOWN_FIELDS = [
  ...['video_path', 'video', 'question', 'time_stamp', 'options', 'answer'],
  ...['realtime', 'type', 'salience_map_path'],
];

export const clock = (seconds: number): string =>
  [Math.floor(seconds / 60), Math.floor(seconds % 60)].map((part) => String(part).padStart(2, '0')).join(':');

/** Between two whole seconds it stays a number: rounding it could move the question off its episode. */
export const stamp = (seconds: number): string | number => (Number.isInteger(seconds) ? clock(seconds) : seconds);

const part = ({ extra }: Item, name: string): JsonObject => fieldsOf(extra[name]);

export function unknownFields(item: Item): JsonObject {
  const all = Object.assign(without(item.extra, PARTS), ...PARTS.map((name) => part(item, name)));
  return without(all, KNOWN_FIELDS);
}

/** As the source wrote it, if that is still the time. */
function timeOf({ media: { end = 0 } }: Item, written?: unknown): unknown {
  return parseTime(written) === end ? written : stamp(end);
}

function choiceRecord(item: Item): JsonObject {
  const kept = { ...part(item, 'question'), ...without(item.extra, PARTS) };
  const record = { ...kept, time_stamp: timeOf(item, kept.time_stamp) };
  if (sameQuestion(choiceIn(kept, String(kept.question).trim()), item)) return record;
  const right = item.options.findIndex(({ label }) => label === item.key);
  return {
    ...record,
    question: item.question,
    options: item.options.length ? item.options.map(({ text }, index) => `${letter(index)}. ${text}`) : undefined,
    answer: right < 0 ? (item.key ?? '') : letter(right),
  };
}

function alertRecord(points: Item[], paths: Map<string, string>): JsonObject {
  const first = points[0] as Item;
  const kept = part(first, 'question');
  const testInfo = points.map((item) => {
    const point = { ...part(item, 'point'), ...without(item.extra, PARTS) };
    const type = Number(item.key === 'yes');
    return {
      ...point,
      realtime: timeOf(item, point.realtime),
      type: point.type === String(type) ? point.type : type,
      ...(item.moreMedia?.[0] && { salience_map_path: paths.get(item.moreMedia[0].name) }),
    };
  });
  return {
    ...('question' in kept ? kept : { time_stamp: clock(0), ...kept }),
    question: String(kept.question).trim() === first.question ? kept.question : first.question,
    test_info: testInfo,
  };
}

const grouped = (items: Item[], key: (item: Item) => unknown[]): Item[][] => [
  ...Map.groupBy(items, (item) => JSON.stringify(key(item))).values(),
];

function entryRecord(items: Item[], paths: Map<string, string>): JsonObject {
  const first = items[0] as Item;
  const kept = part(first, 'entry');
  const video = baseName(paths.get(first.media.name) as string);
  const named = kept.video_path ?? kept.video;
  const latest = items.reduce((time, { media }) => Math.max(time, media.end ?? 0), 0);
  const questions = grouped(items, (item) =>
    item.kind === 'yes-no' ? [item.id.replace(/\/[^/]*$/, ''), item.question, part(item, 'question')] : [item.id],
  );
  return {
    ...(named === undefined && { response_time: `[${clock(0)} - ${clock(Math.ceil(latest))}]` }),
    ...kept,
    ...(!(typeof named === 'string' && baseName(named) === video) && { video_path: video }),
    questions: questions.map((question) =>
      question[0]?.kind === 'yes-no' ? alertRecord(question, paths) : choiceRecord(question[0] as Item),
    ),
  };
}

export const writeQuestions: NonNullable<Benchmark['write']> = (items) => {
  const videos = placeMedia(
    items.map(({ media }) => media.name),
    (name) => `${VIDEO_FOLDER}/${baseName(name)}`,
  );
  const maps = placeMedia(
    items.flatMap(({ moreMedia }) => moreMedia?.[0]?.name ?? []),
    (name) => (staysInside(name) ? name : `salience_maps/${baseName(name)}`),
  );
  const media = new Map([...videos, ...maps]);
  const files = [...Map.groupBy(items, ({ task }) => task)].map(([task, items]) => {
    const entries = grouped(items, (item) => [item.id.split('/', 2), item.media.name, part(item, 'entry')]);
    const content = entries.map((members) => entryRecord(members, media));
    return { name: `qa/${task}.json`, content: `${JSON.stringify(content, null, 2)}\n` };
  });
  const gaze = [...videos].map(([video, path]) => {
    const { name, base } = posix.parse(path);
    return [video, { stem: `gaze/${name}`, overlayVideo: `videos/${OVERLAY_FOLDER}/${base}` }] as const;
  });
  return { files, media, gaze: new Map(gaze) };
};
