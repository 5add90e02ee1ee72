// Items of any benchmark as rows of the custom format.

import type { ItemMedia } from '../../../shared/items';
import { askedMedia, furtherMedia, type Item, isWithheld, letter, optionText } from '../../../shared/items';
import { isTargetKind } from '../../../shared/targets';
import { Fields, RowFault } from '../../formats/fields';
import type { JsonObject } from '../../formats/json';
import { jsonLines } from '../../formats/json';
import type { MediaInfo } from '../../store/datasets';
import { detailsField } from '../details';
import type { Layout } from '../format';
import { baseName, mediaNames, placeMedia, staysInside } from '../writing';
import type { Details } from './details';
import { matchSiblings } from './read';
import { isPictureName, isReserved, KIND_FIELD, questionOf } from './row';

export const CUSTOM_FILE = 'items.jsonl';

/** Undefined for a row that cannot be read at all, such as one with an empty question. */
function readBack(row: JsonObject) {
  try {
    return questionOf(new Fields({ place: '', index: 0, fields: Object.entries(row) }));
  } catch (error) {
    if (error instanceof RowFault) return undefined;
    throw error;
  }
}

/** The options as lines of the question, for those that are numbered or that have no question before them. */
function inlineFields({ question, options, key }: Item): JsonObject {
  const lines = options.map(({ label, text }) => `Option ${label}: ${text}`);
  const right = options.find(({ label }) => label === key);
  return { question: [question, ...lines].join('\n').trim(), answer: /\d/.test(key ?? '') ? right?.text : (key ?? '') };
}

function choiceFields(item: Item): JsonObject {
  const lettered = item.options.every(({ label }) => /^[A-Z]$/.test(label));
  if (item.question === '' || (!lettered && item.task === 'custom')) return inlineFields(item);
  // An empty string holds the place of a letter that the item skips.
  const length = Math.max(0, ...item.options.map(({ label }) => label.charCodeAt(0) - 64));
  const slots = lettered
    ? Array.from({ length }, (_, index) => optionText(item, letter(index)) ?? '')
    : item.options.map(({ text }) => text);
  const texts = slots.slice(0, slots.findLastIndex(Boolean) + 1);
  const key =
    lettered || item.key === null ? item.key : letter(item.options.findIndex((option) => option.label === item.key));
  const { question, source } = item;
  const read = readBack({ question, options: texts, answer: source.answer });
  // Texts that begin with their own letters, such as "A. Smith" and "B. Jones", would lose them.
  const intact = read?.options.every(({ text }, index) => text === item.options[index]?.text);
  return {
    question,
    options: intact ? texts : texts.map((text, index) => text && `${letter(index)}. ${text}`),
    answer: intact && read?.key === key ? source.answer : (key ?? ''),
  };
}

function questionFields(item: Item): { fields: JsonObject; kind?: Details['kind'] } {
  if (item.kind === 'choice') return { fields: choiceFields(item) };
  const { question, source, key } = item;
  if (isTargetKind(item.kind)) return { fields: { question, answer: key ?? '', [KIND_FIELD]: item.kind } };
  const answer = readBack({ question, answer: source.answer })?.key === key ? source.answer : (key ?? '');
  const read = readBack({ question, answer });
  return read?.kind === item.kind && read.key === key
    ? { fields: { question, answer } }
    : { fields: { question, answer: key ?? '' }, kind: item.kind };
}

/** With `benchmark`, the row imports as that benchmark's. Without, a task becomes a tag, so that scores still break down by it. */
export function toRow(
  item: Item,
  placeOf = (name: string) => name,
  match?: string,
  benchmark?: string,
  subtitles?: Details['subtitles'],
): JsonObject {
  const { fields, kind } = questionFields(item);
  const { media, check, evidence, alsoRight, alwaysWrong, persona, subgroup, facets } = item;
  const illustration = item.moreMedia?.find(({ optional }) => optional);
  const others = furtherMedia(item);
  const isPlain = ({ name, kind, start, end }: ItemMedia) =>
    (start ?? end) === undefined && isPictureName(placeOf(name)) === (kind === 'image');
  const details: Details = {
    kind,
    check,
    picture: illustration && placeOf(illustration.name),
    moreMedia: others.every(isPlain) ? undefined : others.map(({ kind, start, end }) => ({ kind, start, end })),
    target: evidence?.box,
    evidenceSpans: evidence?.spans,
    facets,
    ...(benchmark && { benchmark, task: item.task }),
    meta: benchmark || item.task === 'custom' ? item.meta : undefined,
    alsoRight,
    alwaysWrong,
    persona,
    subgroup,
    match,
    subtitles,
    still: (media.kind === 'image' && !isPictureName(placeOf(media.name))) || undefined,
    withheld: isWithheld(item) || undefined,
  };
  const tags = [...new Set(item.task === 'custom' || benchmark ? item.groups : [...item.groups, item.task])];
  return {
    id: item.id,
    media: others.length ? askedMedia(item).map(({ name }) => placeOf(name)) : placeOf(media.name),
    ...fields,
    start: media.start,
    end: media.end,
    tags: tags.length ? tags : undefined,
    group: item.conflict?.set,
    ...Object.fromEntries(
      Object.entries(item.extra).map(([name, value]) => [isReserved(name) ? `source_${name}` : name, value]),
    ),
    ...detailsField(details),
  };
}

/** A question that is graded against several references keeps the first as its answer, and the rest as fields. */
export function onePerReply(items: Item[]): Item[] {
  return [...Map.groupBy(items, (item) => item.sharedReply ?? item.id).values()].map(([item, ...others]) => {
    const first = item as Item;
    const answers = others.map(({ task, key }) => [`${task} answer`, key]);
    return { ...first, extra: { ...first.extra, ...Object.fromEntries(answers) } };
  });
}

export function customLines(
  items: Item[],
  places: Map<string, string>,
  benchmark?: string,
  subtitlesOf?: (video: string) => Details['subtitles'],
): string {
  const asked = onePerReply(items);
  // Which questions match is written down only where reading the file would not arrive at it anyway.
  const guessed = asked.map((item) => ({ ...item, conflict: item.conflict && { ...item.conflict, match: '' } }));
  matchSiblings(guessed);
  const matchOf = ({ task, conflict }: Item) =>
    conflict && (task === 'custom' || benchmark ? conflict.match : `${task}/${conflict.match}`);
  const explicit = asked.some((item, index) => matchOf(item) !== guessed[index]?.conflict?.match);
  const rows = asked.map((item) =>
    toRow(
      item,
      (name) => places.get(name) ?? name,
      explicit ? matchOf(item) : undefined,
      benchmark,
      subtitlesOf?.(item.media.name),
    ),
  );
  return jsonLines(rows);
}

/** A place for each medium. `placed` are those that the benchmark's own layout has placed already. */
export const customPlaces = (items: Item[], placed = new Map<string, string>()): Map<string, string> =>
  placeMedia(
    [...placed.keys(), ...mediaNames(items)],
    (name) => placed.get(name) ?? (staysInside(name) ? name : `media/${baseName(name)}`),
  );

export function writeCustom(items: Item[]): Layout {
  const media = customPlaces(items);
  return { files: [{ name: CUSTOM_FILE, content: customLines(items, media) }], media };
}

/** For a benchmark whose source's layout cannot be written: the same rows, marked as that benchmark's. */
export function writeMarked(items: Item[], benchmark: string, info?: Map<string, MediaInfo>): Layout {
  const media = customPlaces(items);
  const sourceOf = (video: string) => info?.get(video)?.subtitles ?? '';
  const subtitles = placeMedia([...media.keys()].filter(sourceOf), (video) => `subtitles/${baseName(sourceOf(video))}`);
  const subtitlesOf = (video: string) => {
    const file = subtitles.get(video);
    return file === undefined ? undefined : { file, offset: info?.get(video)?.subtitleOffset };
  };
  return {
    files: [{ name: 'questions.jsonl', content: customLines(items, media, benchmark, subtitlesOf) }],
    media,
    subtitles,
  };
}
