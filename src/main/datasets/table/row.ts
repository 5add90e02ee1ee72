// One row of the user's own questions, as an item.

import { extname } from 'node:path';
import type { ItemMedia } from '../../../shared/items';
import { type Item, optionLines, type Question, splitOptions } from '../../../shared/items';
import type { AnswerForm } from '../../../shared/read-options';
import type { TargetKind } from '../../../shared/targets';
import { isTargetKind, targetKey } from '../../../shared/targets';
import { type Fields, RowFault } from '../../formats/fields';
import { fieldName, isBlank } from '../../formats/records';
import { parseList } from '../../formats/values';
import { VIDEO_EXTENSION } from '../../media/library';
import { DETAILS_FIELD } from '../details';
import { type Details, detailsOf } from './details';
import { keyAmong } from './keys';
import { optionFields, optionsOf } from './options';

export const PICTURES = ['.jpg', '.jpeg', '.png', '.webp', '.gif', '.tif', '.tiff', '.avif'];
export const isPictureName = (name: string): boolean => PICTURES.includes(extname(name).toLowerCase());
export const hasMediaExtension = (name: string): boolean => VIDEO_EXTENSION.test(name) || isPictureName(name);
export const MEDIA_FIELDS = ['media', 'video', 'image', 'videopath', 'imagepath'];
export const RESULT_FIELDS = ['prediction', 'outcome', 'read', 'judge'];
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
export const KIND_FIELD = 'answer_type';
const YES_NO = new Map(Object.entries({ yes: 'yes', no: 'no', true: 'yes', false: 'no' }));
const yesOrNo = (answer: string) => YES_NO.get(answer.toLowerCase().replace(/\.$/, ''));

/** Whether a field of this name would be read as part of the item, or would make its file a model's results. */
export function isReserved(name: string): boolean {
  return [...KNOWN_FIELDS, 'prediction'].includes(fieldName(name));
}

/** As the row's `answer_type` or the user says. An answer that is a JSON list says so by its shape. */
function targetKindOf(fields: Fields, kind: Details['kind'], form?: AnswerForm): TargetKind | undefined {
  const named = [kind, declaredKind(fields), form].find(isTargetKind);
  const answer = fields.raw('answer');
  if (named || kind || !Array.isArray(answer) || optionsOf(fields).length) return named;
  return (['spans', 'box'] as const).find((shape) => targetKey(shape, JSON.stringify(answer)) !== null);
}

export function declaredKind(fields: Fields): TargetKind | undefined {
  const word = String(fields.raw(KIND_FIELD))
    .trim()
    .toLowerCase()
    .replace(/^span$/, 'spans');
  return isTargetKind(word) ? word : undefined;
}

function mediumNamed(name: string, still = false): ItemMedia {
  if (/^https?:\/\//i.test(name))
    throw new RowFault('media is a web address, and nothing is fetched. Download it and name the file');
  if (/\p{Cc}/u.test(name))
    throw new RowFault(
      `media is ${JSON.stringify(name)}, in which a backslash was taken for an escape. Write / between folders`,
    );
  return { name: name.replaceAll('\\', '/'), kind: still || isPictureName(name) ? 'image' : 'video' };
}

function mediaNamesOf(fields: Fields): string[] {
  const field = MEDIA_FIELDS.find((name) => !isBlank(fields.raw(name))) ?? 'media';
  const given = Array.isArray(fields.raw(field)) ? fields.raw(field) : (fields.text(field) ?? '');
  const names = parseList(given, ['|']).filter(Boolean);
  // A downloaded video may be called "Talk | Channel.mp4".
  const isOneName = typeof given === 'string' && hasMediaExtension(given) && !names.every((name) => extname(name));
  return isOneName ? [given] : names;
}

export function questionOf(
  fields: Fields,
  kind?: Details['kind'],
  form?: AnswerForm,
): Question & { source: Item['source'] } {
  const text = fields.shown('question');
  if (text === undefined) throw new RowFault('the question is empty');
  const target = targetKindOf(fields, kind, form);
  if (target) {
    const raw = fields.raw('answer');
    const answer = Array.isArray(raw) ? JSON.stringify(raw) : (fields.text('answer') ?? '');
    return {
      kind: target,
      question: text,
      options: [],
      key: targetKey(target, answer),
      source: { question: text, answer },
    };
  }
  const answer = fields.shown('answer') ?? '';
  if (kind)
    return {
      kind,
      question: text,
      options: [],
      key: (kind === 'yes-no' ? yesOrNo(answer) : answer) || null,
      source: { question: text, answer },
    };
  const listed = optionsOf(fields);
  const { question, options } = listed.length ? { question: text, options: listed } : splitOptions(text);
  const yesNo = yesOrNo(answer);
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

export function toItem(fields: Fields, hasResults: boolean, form?: AnswerForm, usualKind?: Details['kind']): Item {
  const [name, ...others] = mediaNamesOf(fields);
  if (name === undefined) throw new RowFault('media is empty. Name a video or a picture, relative to this file');
  const [start, end] = [fields.time('start'), fields.time('end')];
  if (start !== undefined && end !== undefined && end < start)
    throw new RowFault(`end (${end} s) comes before start (${start} s)`);
  const { list, columns } = optionFields(fields);
  const known = new Set([
    ...KNOWN_FIELDS,
    list,
    ...columns,
    declaredKind(fields) && fieldName(KIND_FIELD),
    ...(hasResults ? RESULT_FIELDS : []),
  ]);
  const set = fields.text('group');
  const {
    kind = usualKind,
    match = '',
    still,
    picture,
    moreMedia: windows,
    target: box,
    evidenceSpans: spans,
    benchmark,
    subtitles,
    exact,
    gaze,
    task = 'custom',
    ...details
  } = detailsOf(fields);
  const moreMedia: ItemMedia[] = [
    ...others.map((other, index) => ({ ...mediumNamed(other), ...windows?.[index] })),
    ...(picture ? [{ name: picture, kind: 'image', optional: true } as const] : []),
  ];
  return {
    id: fields.text('id') ?? String(fields.row.index),
    task,
    ...questionOf(fields, kind, form),
    ...details,
    moreMedia: moreMedia.length ? moreMedia : undefined,
    evidence: box || spans ? { box, spans } : undefined,
    media: { ...mediumNamed(name, still), start, end },
    groups: isBlank(fields.raw('tags')) ? [] : [...new Set(parseList(fields.raw('tags'), [';', '|', ',']))],
    conflict: set === undefined ? undefined : { set, match },
    extra: Object.fromEntries(fields.row.fields.filter(([field]) => !known.has(fieldName(field)))),
  };
}
