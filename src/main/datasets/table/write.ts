// Items of any benchmark as rows of the custom format.
import { type Item, letter, optionText } from '../../../shared/items';
import type { Benchmark } from '../../eval/benchmark';
import { Fields, RowFault } from '../../formats/fields';
import type { JsonObject } from '../../formats/json';
import { jsonLines } from '../../formats/json';
import { detailsField } from '../details';
import { baseName, mediaNames, placeMedia, staysInside } from '../writing';
import type { Details } from './details';
import { matchSiblings } from './read';
import { isPictureName, isReserved, questionOf } from './row';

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
  const slots = lettered
    ? Array.from({ length: 26 }, (_, index) => optionText(item, letter(index)) ?? '')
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
  const answer = readBack({ question, answer: source.answer })?.key === key ? source.answer : (key ?? '');
  const read = readBack({ question, answer });
  return read?.kind === item.kind && read.key === key
    ? { fields: { question, answer } }
    : { fields: { question, answer: key ?? '' }, kind: item.kind };
}

/** Another benchmark's task becomes a tag, so that scores still break down by it. */
export function toRow(item: Item, placeOf = (name: string) => name, match?: string): JsonObject {
  const { fields, kind } = questionFields(item);
  const { media, check, testPoint, target, alsoRight, alwaysWrong, persona, subgroup } = item;
  const picture = item.picture && placeOf(item.picture);
  const details: Details = {
    kind,
    check,
    picture,
    testPoint,
    target,
    alsoRight,
    alwaysWrong,
    persona,
    subgroup,
    match,
    still: (media.kind === 'image' && !isPictureName(placeOf(media.name))) || undefined,
  };
  const tags = [...new Set(item.task === 'custom' ? item.groups : [...item.groups, item.task])];
  return {
    id: item.id,
    media: placeOf(media.name),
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

export function customLines(items: Item[], places: Map<string, string>): string {
  const asked = onePerReply(items);
  // Which questions match is written down only where reading the file would not arrive at it anyway.
  const guessed = asked.map((item) => ({ ...item, conflict: item.conflict && { ...item.conflict, match: '' } }));
  matchSiblings(guessed);
  const matchOf = ({ task, conflict }: Item) =>
    conflict && (task === 'custom' ? conflict.match : `${task}/${conflict.match}`);
  const explicit = asked.some((item, index) => matchOf(item) !== guessed[index]?.conflict?.match);
  const rows = asked.map((item) =>
    toRow(item, (name) => places.get(name) ?? name, explicit ? matchOf(item) : undefined),
  );
  return jsonLines(rows);
}

/** A place for each medium. `placed` are those that the benchmark's own layout has placed already. */
export const customPlaces = (items: Item[], placed = new Map<string, string>()): Map<string, string> =>
  placeMedia(
    [...placed.keys(), ...mediaNames(items)],
    (name) => placed.get(name) ?? (staysInside(name) ? name : `media/${baseName(name)}`),
  );

export const writeQuestions: NonNullable<Benchmark['write']> = (items) => {
  const media = customPlaces(items);
  return { files: [{ name: CUSTOM_FILE, content: customLines(items, media) }], media };
};
