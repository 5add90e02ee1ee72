// An item after an edit. Wording that the edit does not touch stays as the source had it, byte for byte: the model's
// prompt is made from it, so any change there would make the stored replies stale.

import {
  editBetween,
  FIELD_TITLES,
  type FieldName,
  fieldsOf,
  type ItemEdit,
  labelAt,
} from '../../../shared/curation/edit';
import { AppError } from '../../../shared/errors';
import { askedOf, type Item, type Option, optionText, rightAnswer } from '../../../shared/items';
import { isTargetKind, TARGET_FORMS, targetKey } from '../../../shared/targets';
import type { EditFormat } from '../../datasets/format';

export const editableFields = (format: EditFormat, item: Item): FieldName[] => [
  'question',
  'key',
  ...format.fields(item),
];

const refuse = (item: Item, why: string): never => {
  throw new AppError('input', `${item.id}: ${why}`);
};

/** With new options and no new key, the key follows its text, or else stays in its place. */
function keyAfter(item: Item, kind: Item['kind'], options: Option[], given: string | null | undefined): string | null {
  if (given === undefined) {
    const text = rightAnswer(item);
    if (kind !== 'choice') return text;
    const inPlace = options.length === item.options.length ? item.key : null;
    if (inPlace !== null && optionText({ ...item, options }, inPlace) === text) return inPlace;
    return options.find((option) => option.text === text)?.label ?? inPlace;
  }
  const key = given?.trim() || null;
  if (key === null || kind === 'open') return key;
  if (isTargetKind(kind)) return targetKey(kind, key) ?? refuse(item, `the key must be ${TARGET_FORMS[kind]}.`);
  if (kind === 'yes-no')
    return /^(?:yes|no)$/i.test(key) ? key.toLowerCase() : refuse(item, `the key must be yes or no, not "${key}".`);
  const option = options.find(({ label }) => label === key.toUpperCase()) ?? options.find(({ text }) => text === key);
  const labels = options.map(({ label }) => label).join(', ');
  return option?.label ?? refuse(item, `the key "${key}" is not one of the options. Give one of ${labels}.`);
}

/** Writes an option as the item's source does: `A. text`, or `Caption A: text`. */
function lineWriter({ source, options: [first] }: Item): (option: Option) => string {
  const word = first && new RegExp(`^\\s*(\\w+) ${first.label}:`, 'm').exec(source.question)?.[1];
  return ({ label, text }) => (word ? `${word} ${label}: ${text}` : `${label}. ${text}`);
}

function wording(before: Item, { question, options }: Item): string {
  const old = before.source.question;
  if (options === before.options && before.question !== '' && old.includes(before.question))
    return old.replace(before.question, () => question);
  // Some sources put an instruction after the options.
  const last = before.options.at(-1)?.text;
  const tail = last ? old.slice(old.lastIndexOf(last) + last.length) : '';
  const lines = [question, ...options.map(lineWriter(before))].filter(Boolean);
  return lines.join('\n') + (last && old.includes(last) ? tail : '');
}

function kindAfter(format: EditFormat, item: Item, options: Option[], key: string | null | undefined): Item['kind'] {
  if (options.length > 0) return 'choice';
  if (isTargetKind(item.kind)) return item.kind;
  if (item.kind === 'open' && item.key !== null) return 'open';
  if (format.kindFromKey && key) return /^(?:yes|no)$/i.test(key.trim()) ? 'yes-no' : 'open';
  return item.kind === 'choice' ? 'open' : item.kind;
}

const listOrNone = (list: string[]): string[] | undefined => {
  const kept = [...new Set(list.map((text) => text.trim()).filter(Boolean))];
  return kept.length ? kept : undefined;
};

/** What the item's verdicts are ruled on. */
const gradedKey = (item: Item): string | null => askedOf(item).key;

/** Remembers the source's key for as long as the item's differs, as a results file's verdicts were ruled on that. */
export function withSourceKey(after: Item, before: Item): Item {
  const sourceKey = before.sourceKey === undefined ? gradedKey(before) : before.sourceKey;
  return { ...after, sourceKey: sourceKey === gradedKey(after) ? undefined : sourceKey };
}

export function applyEdit(format: EditFormat, item: Item, wanted: ItemEdit): Item {
  const given = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== undefined)) as ItemEdit;
  const edit = editBetween(fieldsOf(item), { ...fieldsOf(item), ...given });
  const names = Object.keys(edit) as FieldName[];
  if (names.length === 0) return item;
  const barred = names.find((name) => !editableFields(format, item).includes(name));
  if (barred) refuse(item, `this kind of item has no place for its ${FIELD_TITLES[barred]} in the benchmark's files.`);

  const question = edit.question?.trim() ?? item.question;
  const options = edit.options
    ? edit.options.map((text, index, all) => ({
        label: labelAt(item, index, all.length),
        text: text.replace(/\s*\n\s*/g, ' ').trim(),
      }))
    : item.options;
  if (question === '' && options.length === 0) refuse(item, 'the question cannot be empty.');
  if (options.length === 1 || (options.length === 0 && item.kind === 'choice' && format.keyAsLine && edit.options))
    refuse(item, 'a choice needs at least two options.');
  if (edit.options && options.some(({ text }) => text === '')) refuse(item, 'an option cannot be empty.');
  const kind = 'key' in edit ? kindAfter(format, item, options, given.key) : item.kind;
  const key = 'key' in edit ? keyAfter(item, kind, options, given.key) : item.key;
  const after: Item = { ...item, kind, question, options, key, media: { ...item.media }, source: { ...item.source } };

  if (question !== item.question || options !== item.options) after.source.question = wording(item, after);
  if (key !== item.key || optionText(after, key) !== optionText(item, item.key)) {
    const option = format.keyAsLine ? options.find(({ label }) => label === key) : undefined;
    after.source.answer = option ? lineWriter(item)(option) : (key ?? '');
  }
  for (const side of ['start', 'end'] as const) if (side in edit) after.media[side] = edit[side] ?? undefined;
  if (edit.end === null && !format.fields(item).includes('start'))
    refuse(item, 'it needs the time at which it is asked.');
  if ('target' in edit)
    after.evidence =
      edit.target || item.evidence?.spans ? { ...item.evidence, box: edit.target ?? undefined } : undefined;
  if ('persona' in edit) after.persona = edit.persona ?? '';
  if (edit.alsoRight) after.alsoRight = listOrNone(edit.alsoRight);
  if (edit.alwaysWrong) after.alwaysWrong = listOrNone(edit.alwaysWrong);
  if (edit.tags) after.groups = listOrNone(edit.tags) ?? [];

  const followed = format.follow?.(after, item) ?? after;
  const { start = 0, end = start } = followed.media;
  if (end < start && ('start' in edit || 'end' in edit))
    refuse(item, `its end (${end} s) comes before its start (${start} s).`);
  return withSourceKey(followed, item);
}
