// One row of the user's own questions, as an item.

import { extname } from 'node:path';
import { type Item, letter, type Option, optionLines, type Question, splitOptions } from '../../../shared/items';
import { exactOption } from '../../../shared/reading/option-text';
import { type Fields, optionTexts, RowFault } from '../../formats/fields';
import { fieldName, isBlank } from '../../formats/records';
import { parseList } from '../../formats/values';
import { DETAILS_FIELD, type Details, detailsOf } from './details';

export const PICTURES = ['.jpg', '.jpeg', '.png', '.webp', '.gif', '.tif', '.tiff', '.avif'];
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
const LETTERS = Array.from({ length: 26 }, (_, index) => letter(index));

/** Whether a field of this name would be read as part of the item, or would make its file a model's results. */
export function isReserved(name: string): boolean {
  return [...KNOWN_FIELDS, 'prediction'].includes(fieldName(name));
}

/** The columns A, B, ... (or Option A, ...) that the row has, up to the first that it lacks. */
function optionColumns(fields: Fields): string[] {
  const names = LETTERS.map((label) => [label, `option${label}`].map(fieldName).find((name) => fields.has(name)));
  const end = names.indexOf(undefined);
  return names.slice(0, end < 0 ? undefined : end) as string[];
}

function optionsOf(fields: Fields): Option[] {
  const given = fields.raw('options');
  const texts = isBlank(given)
    ? optionColumns(fields).map((name) => fields.text(name) ?? '')
    : optionTexts(given, ['\n', '|', ';']);
  const labelled = texts.every(
    (text, index) => text === '' || new RegExp(`^\\(?${letter(index)}[.):] ?\\S`).test(text),
  );
  const options = texts
    .map((text, index) => ({ label: letter(index), text: labelled ? text.replace(/^\(?[A-Z][.):] ?/, '') : text }))
    .filter(({ text }) => text !== '');
  if (options.length === 1)
    throw new RowFault(
      'there is only one option. Give options as a list, as columns A, B, ..., or with | between them',
    );
  if (options.length > LETTERS.length)
    throw new RowFault(`there are ${options.length} options, and at most ${LETTERS.length} can be lettered`);
  return options;
}

function keyAmong(options: Option[], answer: string): string | null {
  const [, label, rest] = /^\(?([A-Za-z])(?:[.):]\s*(.*))?$/s.exec(answer) ?? [];
  const byLabel = options.find((option) => option.label === label?.toUpperCase());
  const byText = options.find((option) => option.text === answer) ?? exactOption(answer, options);
  if (byLabel && !rest) return byLabel.label;
  if (byLabel && rest && exactOption(rest, [byLabel])) return byLabel.label;
  return byText?.label ?? null;
}

export function questionOf(fields: Fields, kind?: Details['kind']): Question & { source: Item['source'] } {
  const text = fields.text('question');
  if (text === undefined) throw new RowFault('the question is empty');
  const answer = fields.text('answer') ?? '';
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
  const choice: Question = { kind: 'choice', question, options, key: answer ? keyAmong(options, answer) : null };
  return { ...choice, source: { question: `${question}\n${optionLines(choice)}`, answer } };
}

export function toItem(fields: Fields, hasResults: boolean): Item {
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
  const known = new Set([...KNOWN_FIELDS, ...optionColumns(fields), ...(hasResults ? RESULT_FIELDS : [])]);
  const set = fields.text('group');
  const { kind, match = '', ...details } = detailsOf(fields);
  return {
    id: fields.text('id') ?? String(fields.row.index),
    task: 'custom',
    ...questionOf(fields, kind),
    ...details,
    media: {
      name: name.replaceAll('\\', '/'),
      kind: PICTURES.includes(extname(name).toLowerCase()) ? 'image' : 'video',
      start,
      end,
    },
    groups: isBlank(fields.raw('tags')) ? [] : [...new Set(parseList(fields.raw('tags'), [';', '|', ',']))],
    conflict: set === undefined ? undefined : { set, match },
    extra: Object.fromEntries(fields.row.fields.filter(([field]) => !known.has(fieldName(field)))),
  };
}
