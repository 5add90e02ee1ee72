// One row of the user's own questions, as an item.

import { extname } from 'node:path';
import { type Item, optionLines, type Question, splitOptions } from '../../../shared/items';
import type { AnswerForm } from '../../../shared/read-options';
import { type Fields, RowFault } from '../../formats/fields';
import { fieldName, isBlank } from '../../formats/records';
import { parseList } from '../../formats/values';
import { DETAILS_FIELD } from '../details';
import { type Details, detailsOf } from './details';
import { keyAmong } from './keys';
import { optionFields, optionsOf } from './options';

export const PICTURES = ['.jpg', '.jpeg', '.png', '.webp', '.gif', '.tif', '.tiff', '.avif'];
export const isPictureName = (name: string): boolean => PICTURES.includes(extname(name).toLowerCase());
const MEDIA_FIELDS = ['media', 'video', 'image', 'videopath', 'imagepath'];
const RESULT_FIELDS = ['prediction', 'outcome', 'read', 'judge'];
const KNOWN_FIELDS = [
  'id',
  'question',
  'options',
  'answer',
  'start',
  'end',
  'tags',
  'group',
  DETAILS_FIELD,
  ...MEDIA_FIELDS,
];
const YES_NO: Record<string, string> = { yes: 'yes', no: 'no', true: 'yes', false: 'no' };

/** Whether a field of this name would be read as part of the item, or would make its file a model's results. */
export function isReserved(name: string): boolean {
  return [...KNOWN_FIELDS, 'prediction'].includes(fieldName(name));
}

export function questionOf(
  fields: Fields,
  kind?: Details['kind'],
  form?: AnswerForm,
): Question & { source: Item['source'] } {
  const text = fields.shown('question');
  if (text === undefined) throw new RowFault('the question is empty');
  const answer = fields.shown('answer') ?? '';
  if (kind) return { kind, question: text, options: [], key: answer || null, source: { question: text, answer } };
  const own = optionsOf(fields);
  const { question, options } = own.length ? { question: text, options: own } : splitOptions(text);
  const yesNo = Object.hasOwn(YES_NO, answer.toLowerCase().replace(/\.$/, ''))
    ? YES_NO[answer.toLowerCase().replace(/\.$/, '')]
    : undefined;
  if (options.length === 0)
    return {
      kind: yesNo ? 'yes-no' : 'open',
      question,
      options,
      key: yesNo ?? (answer || null),
      source: { question, answer },
    };
  const choice: Question = { kind: 'choice', question, options, key: keyAmong(options, fields, form) };
  return { ...choice, source: { question: `${question}\n${optionLines(choice)}`, answer } };
}

export function toItem(fields: Fields, hasResults: boolean, form?: AnswerForm): Item {
  const name = MEDIA_FIELDS.map((field) => fields.text(field)).find(Boolean);
  if (name === undefined) throw new RowFault('media is empty. Name a video or a picture, relative to this file');
  if (/^https?:\/\//i.test(name))
    throw new RowFault('media is a web address, and nothing is fetched. Download it and name the file');
  if (/\p{Cc}/u.test(name))
    throw new RowFault(
      `media is ${JSON.stringify(name)}, in which a backslash was taken for an escape. Write / between folders`,
    );
  const [start, end] = [fields.time('start'), fields.time('end')];
  if (start !== undefined && end !== undefined && end < start)
    throw new RowFault(`end (${end} s) comes before start (${start} s)`);
  const { list, columns } = optionFields(fields);
  const known = new Set([...KNOWN_FIELDS, list, ...columns, ...(hasResults ? RESULT_FIELDS : [])]);
  const set = fields.text('group');
  const { kind, match = '', still, ...details } = detailsOf(fields);
  return {
    id: fields.text('id') ?? String(fields.row.index),
    task: 'custom',
    ...questionOf(fields, kind, form),
    ...details,
    media: {
      name: name.replaceAll('\\', '/'),
      kind: still || isPictureName(name) ? 'image' : 'video',
      start,
      end,
    },
    groups: isBlank(fields.raw('tags')) ? [] : [...new Set(parseList(fields.raw('tags'), [';', '|', ',']))],
    conflict: set === undefined ? undefined : { set, match },
    extra: Object.fromEntries(fields.row.fields.filter(([field]) => !known.has(fieldName(field)))),
  };
}
