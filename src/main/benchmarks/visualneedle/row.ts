// One line of a VisualNeedle file, to an item and back.
import { z } from 'zod';
import type { Box } from '../../../shared/geometry';
import type { Item } from '../../../shared/items';
import { clip } from '../../../shared/text';
import { DETAILS_FIELD, detailsField, readDetails } from '../../datasets/details';
import { Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { fieldName, isBlank } from '../../formats/records';
import { parseList } from '../../formats/values';

export const TASK = 'visualneedle';
export const PICTURE_FIELDS = ['image', 'imagepath', 'imageurl'];
const OTHER_FIELDS = ['answerletter', 'category', 'altanswers', 'neganswers', 'bbox', DETAILS_FIELD];
/** A line has one category. These are the item's other tags. */
const detailsSchema = z.object({ moreTags: z.array(z.string()).default([]) });
const DATA_URI = /^data:(?:image\/(\w+))?[^,]{0,100};base64,/i;
const WEB_ADDRESS = /^https?:\/\//i;

export interface NeedleRow {
  item: Item;
  /** Set where the line holds the picture itself. */
  bytes?: () => Buffer;
}

const firstFilled = (fields: Fields, names: string[]) => names.find((name) => !isBlank(fields.raw(name)));

function listOf(fields: Fields, name: string): string[] | undefined {
  const list = isBlank(fields.raw(name))
    ? []
    : parseList(fields.written(name) || fields.raw(name), ['|']).filter(Boolean);
  return list.length ? list : undefined;
}

/** For a question that lists options: the letter of the right one. */
export const metaOf = (keyLetter: string | undefined): Item['meta'] => (keyLetter ? { keyLetter } : undefined);
export const keyLetterOf = ({ meta }: Item): string | undefined => z.string().safeParse(meta?.keyLetter).data;

function targetOf(fields: Fields): Box | undefined {
  const given = fields.raw('bbox');
  const only = Array.isArray(given) && given.length === 1 ? given[0] : given;
  const parts = isBlank(only) ? [] : parseList(only, [',', ';', ' ']);
  if (parts.length === 0) return undefined;
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = parts.map((part) => (part === '' ? Number.NaN : Number(part)));
  if (parts.length === 4 && x1 < x2 && y1 < y2 && Number.isFinite(x2 - x1 + y2 - y1)) return [x1, y1, x2, y2];
  throw new RowFault(
    `bbox is ${clip(JSON.stringify(given), 60)}. Write [x1, y1, x2, y2] in pixels, with the top left corner first`,
  );
}

function pictureOf(fields: Fields): Pick<NeedleRow, 'bytes'> & { media: Item['media'] } {
  const given = PICTURE_FIELDS.flatMap((name) => fields.text(name) ?? []);
  const url = given.find((value) => WEB_ADDRESS.test(value));
  const local = given.find((value) => !WEB_ADDRESS.test(value));
  if (url !== undefined && !URL.canParse(url))
    throw new RowFault(`"${clip(url, 80)}" is not a web address. Correct it`);
  if (local === undefined) {
    if (url === undefined) throw new RowFault('there is no picture. Give image, image_path or image_url');
    return { media: { name: url, kind: 'image', url } };
  }
  const [head, type] = DATA_URI.exec(local) ?? [];
  if (head) {
    const name = `embedded/${hashOf(local).slice(0, 24)}.${type?.toLowerCase().replace('jpeg', 'jpg') ?? 'png'}`;
    return { media: { name, kind: 'image', url }, bytes: () => Buffer.from(local.slice(head.length), 'base64') };
  }
  if (/^(?:data:|[a-z][a-z\d+.-]+:\/\/)/i.test(local))
    throw new RowFault(
      `the picture "${clip(local, 40)}" is none of a path, a base64 data URI or an http address. Correct it`,
    );
  return { media: { name: local.replaceAll('\\', '/'), kind: 'image', url } };
}

export function readRow(fields: Fields): NeedleRow {
  const used = [
    ['question', 'questionen'],
    ['answer', 'answeren'],
    ['promptsn', 'id'],
  ].map((names) => firstFilled(fields, names));
  const [question, answer = ''] = used.map((name) => name && fields.shown(name));
  const id = used[2] && fields.text(used[2]);
  if (question === undefined) throw new RowFault('the question is empty. Give question or question_en');
  const { media, bytes } = pictureOf(fields);
  const known = new Set([...used, 'question', 'answer', 'promptsn', ...PICTURE_FIELDS, ...OTHER_FIELDS]);
  const category = fields.text('category');
  const { moreTags } = readDetails(detailsSchema, fields.raw(DETAILS_FIELD));
  const box = targetOf(fields);
  const item: Item = {
    id: id ?? String(fields.row.index),
    task: TASK,
    kind: 'open',
    question,
    options: [],
    key: answer || null,
    source: { question, answer },
    media,
    evidence: box && { box },
    alsoRight: listOf(fields, 'altanswers'),
    alwaysWrong: listOf(fields, 'neganswers'),
    meta: metaOf(fields.text('answerletter')?.toUpperCase()),
    groups: category === undefined ? [] : [category, ...moreTags],
    // `image_bbox_path` shows the answer. It stays here, where no request is built from.
    extra: Object.fromEntries(fields.row.fields.filter(([name]) => !known.has(fieldName(name)))),
  };
  return { item, bytes };
}

/** An item from the fields of a line. */
export function needleItem(row: Record<string, unknown>, index = 0): Item {
  return readRow(new Fields({ place: '', index, fields: Object.entries(row) })).item;
}

/** `path` is where the picture is, from the file; a picture that is only on the web has none. */
export function toRow(item: Item, path: string | undefined): Record<string, unknown> {
  return {
    ...item.extra,
    [Object.keys(item.extra).some((name) => fieldName(name) === 'id') ? 'prompt_sn' : 'id']: item.id,
    question: item.source.question,
    answer: item.kind === 'choice' ? item.source.answer : item.key,
    answer_letter: keyLetterOf(item),
    alt_answers: item.alsoRight,
    neg_answers: item.alwaysWrong,
    category: item.groups[0],
    bbox: item.evidence?.box,
    image_path: path,
    image_url: item.media.url,
    ...detailsField({ moreTags: item.groups.length > 1 ? item.groups.slice(1) : undefined }),
  };
}
