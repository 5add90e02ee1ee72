// Items as questions/<task>.json and meta_info.json.
import { isDeepStrictEqual } from 'node:util';
import { type Item, keyText, type Option, optionLines } from '../../../shared/items';
import { detailsField } from '../../datasets/details';
import type { OutputFile } from '../../datasets/format';
import { setsOf } from '../../datasets/sets';
import { baseName, placeMedia, sameQuestion, staysInside, without } from '../../datasets/writing';
import type { Benchmark } from '../../eval/benchmark';
import { entriesInOrder, isObject, type JsonObject, orderedJson, parseJson } from '../../formats/json';
import type { MediaInfo } from '../../store/datasets';
import type { Details } from './details';
import { fineType, gradingQuestions, impliedConflict, KNOWN_FIELDS, topicOf, toQuestion } from './items';
import { META_FILE, TASKS, type Task } from './layout';

const NO_ASPECT = 'other';
const aspectOf = (item: Item): string => item.groups[0] ?? NO_ASPECT;

/** Task, then video, then aspect, in the rows' order. `moreDetails` adds to what each record says outright. */
export function nest<Row>(
  rows: Row[],
  itemOf: (row: Row) => Item,
  toRecord: (row: Row) => object,
  videoOf = ({ media }: Item) => media.name.replace(/\.mp4$/, ''),
  moreDetails = (_: Item): Details => ({}),
): Map<string, Map<string, Map<string, object[]>>> {
  const items = rows.map(itemOf);
  const videos = new Set(items.map(videoOf));
  const sets = setsOf(items);
  const record = (row: Row, index: number) => {
    const item = itemOf(row);
    const position = { video: videoOf(item), aspect: aspectOf(item), index };
    const implied = impliedConflict(taskOf(item), position, item.source.question, videos);
    const isAlone = item.conflict && !implied && !sets.has(item.conflict.set);
    const conflict = isAlone || isDeepStrictEqual(implied, item.conflict) ? undefined : (item.conflict ?? null);
    return { ...toRecord(row), ...detailsField({ conflict, ...moreDetails(item) }) };
  };
  const within = <V>(subset: Row[], key: (item: Item) => string, then: (members: Row[]) => V) =>
    new Map([...Map.groupBy(subset, (row) => key(itemOf(row)))].map(([name, members]) => [name, then(members)]));
  const byAspect = (subset: Row[]) => within(subset, aspectOf, (members) => members.map(record));
  return within(rows, taskOf, (subset) => within(subset, videoOf, byAspect));
}

const TASK_OF_KIND: Partial<Record<Item['kind'], Task>> = { choice: 'multi-choice', 'yes-no': 'yes_no' };
const taskOf = ({ task, kind }: Item): Task =>
  TASKS.find((other) => other === task) ?? TASK_OF_KIND[kind] ?? 'captioning';

function matchingWording(item: Item): Item['source'] {
  const style = /^(Caption|Sentence) [A-Z]:/m.exec(item.source.question)?.[1] ?? 'Caption';
  const line = ({ label, text }: Option) => `${/\d/.test(label) ? 'Option' : style} ${label}: ${text}`;
  const right = item.options.find(({ label }) => label === item.key);
  return { question: [item.question, ...item.options.map(line)].join('\n'), answer: right ? line(right) : '' };
}

/** The answer is the true fact, after the letter of the line that states it. */
function captionWording({ question, key }: Item): Item['source'] {
  const facts = [...question.matchAll(/^Information ([A-Z]):(.*)$/gm)];
  const stating = (text: string) => facts.find(([, , fact]) => fact?.includes(text));
  const label = key && (stating(`'${key}'`) ?? stating(key))?.[1];
  return { question: `${question}\nGenerated Caption:`, answer: label ? `${label}. ${key}` : (key ?? '') };
}

function wording(item: Item): Item['source'] {
  const task = taskOf(item);
  if (sameQuestion(toQuestion(task, item.source.question, item.source.answer), item)) return item.source;
  if (task === 'captioning') return captionWording(item);
  if (task === 'caption_matching') return matchingWording(item);
  return { question: [item.question, optionLines(item)].join('\n').trim(), answer: keyText(item) };
}

/** The source's record of a video, with the fine types that its items have now. */
function metaRecord(items: Item[], info: MediaInfo | undefined): Map<string, unknown> | undefined {
  const kept = info?.record === undefined ? undefined : parseJson(info.record, META_FILE);
  const typed = items.filter((item) => item.subgroup !== undefined);
  if (!isObject(kept) && typed.length === 0) return undefined;
  const fieldsOf = (value: unknown) => new Map(isObject(value) ? entriesInOrder(value) : []);
  const record = fieldsOf(kept);
  const aspects = fieldsOf(record.get('eval_dim'));
  // The fine type of order is always order, and is not written down.
  for (const item of typed.filter((item) => aspectOf(item) !== 'order'))
    aspects.set(aspectOf(item), { ...(aspects.get(aspectOf(item)) as JsonObject), type: item.subgroup });
  return record.set('eval_dim', aspects);
}

export const writeQuestions: NonNullable<Benchmark['write']> = (items, info) => {
  const media = placeMedia(
    items.map((item) => item.media.name),
    (name) =>
      `videos/${staysInside(name) && name.endsWith('.mp4') ? name : `${baseName(name).replace(/\.\w+$/, '')}.mp4`}`,
  );
  const videoId = (name: string) => (media.get(name) as string).slice('videos/'.length, -'.mp4'.length);
  const file = (name: string, content: unknown): OutputFile => ({ name, content: `${orderedJson(content)}\n` });
  const meta = [...Map.groupBy(items, (item) => item.media.name)].flatMap(([name, items]) => {
    const record = metaRecord(items, info?.get(name));
    return record ? [[videoId(name), record] as const] : [];
  });
  const metaAsRead = meta.length ? JSON.parse(orderedJson(new Map(meta))) : undefined;
  const graders = gradingQuestions(items);
  const moreDetails = (item: Item): Details => {
    const [said, implied] = [item.check, graders.get(topicOf(item)) ?? null];
    const isImplied = said && implied ? sameQuestion(said, implied) : said === implied;
    const type = fineType(metaAsRead, { video: videoId(item.media.name), aspect: aspectOf(item) });
    return {
      check: isImplied ? undefined : said,
      subgroup: type === item.subgroup ? undefined : (item.subgroup ?? null),
    };
  };
  const tasks = nest(
    items,
    (item) => item,
    (item) => ({ ...wording(item), ...without(item.extra, [...KNOWN_FIELDS]) }),
    (item) => videoId(item.media.name),
    moreDetails,
  );
  const files = [...tasks].map(([task, content]) => file(`questions/${task}.json`, content));
  return { files: meta.length ? [...files, file(META_FILE, new Map(meta))] : files, media };
};
