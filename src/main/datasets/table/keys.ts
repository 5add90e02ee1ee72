// Which option an answer names: by its letter, by its text, or by its position.

import { AppError } from '../../../shared/errors';
import { letter, type Option, splitOptions } from '../../../shared/items';
import type { AnswerForm } from '../../../shared/read-options';
import { ANSWER_MEANINGS } from '../../../shared/read-options';
import { exactOption } from '../../../shared/reading/option-text';
import { isTargetKind } from '../../../shared/targets';
import { type Fields, RowFault } from '../../formats/fields';
import { readOptions } from '../../formats/read-options';
import { labelByValue, optionFields, optionsOf } from './options';

/** pandas writes whole numbers as `2.0` in a column that has a gap. */
const WHOLE_NUMBER = /^\d+(?:\.0+)?$/;
const NUMBER_FORMS = ['text', 'index0', 'index1'] as const;

/** With no `form`, a letter or a text. An answer that is not a number is never a position. */
export function keyAmong(options: Option[], fields: Fields, form?: AnswerForm): string | null {
  const answer = fields.shown('answer') ?? '';
  const labelled = (label?: string) => options.find((option) => option.label === label);
  if ((form === 'index0' || form === 'index1') && WHOLE_NUMBER.test(answer)) {
    const index = Number(answer) - Number(form === 'index1');
    return index < 0 || index > 99 ? null : ((labelled(letter(index)) ?? labelled(String(index + 1)))?.label ?? null);
  }
  const [, label, rest] = /^\(?([A-Za-z])(?:[.):]\s*(.*))?$/s.exec(answer) ?? [];
  const byLabel = form === 'text' ? undefined : labelled(label?.toUpperCase());
  if (byLabel && (!rest || exactOption(rest, [byLabel]))) return byLabel.label;
  if (form === 'letter') return labelled(answer)?.label ?? null;
  if (answer === '') return options.find(({ text }) => text === fields.written('answer'))?.label ?? null;
  const byText = options.find(({ text }) => text === answer) ?? exactOption(answer, options);
  // In a workbook, the answer 0.25 names the option that is shown as 25%.
  return (byText ?? labelled(labelByValue(fields)))?.label ?? null;
}

/** Empty for a row that is not a choice, has no answer, or cannot be read. */
function answeredOptions(fields: Fields): Option[] {
  try {
    if (fields.text('answer') === undefined) return [];
    const options = optionsOf(fields);
    return options.length ? options : splitOptions(fields.text('question') ?? '').options;
  } catch (error) {
    if (error instanceof RowFault) return [];
    throw error;
  }
}

/** In JSON, the number 3 is not plainly the option "3". */
const isPlainlyText = (fields: Fields): boolean =>
  typeof fields.raw('answer') === 'string' ||
  !Array.isArray(fields.raw(optionFields(fields).list ?? '')) ||
  labelByValue(fields) !== undefined;

/** The form of a file whose choice questions all have a number for an answer. Undefined for any other file. */
function numberForm(path: string, rows: Fields[], remembered: AnswerForm | undefined): AnswerForm | undefined {
  const isNumbered = (fields: Fields) => WHOLE_NUMBER.test(String(fields.raw('answer')).trim());
  if (!rows.some(isNumbered)) return undefined;
  if (rows.some((fields) => !isNumbered(fields) && answeredOptions(fields).length)) return undefined;
  // An answer that fits in no way is a fault of its row, and says nothing about the others.
  const read = rows.flatMap((fields) => {
    const options = answeredOptions(fields);
    const keys = new Map(NUMBER_FORMS.map((form) => [form, options.length ? keyAmong(options, fields, form) : null]));
    return [...keys.values()].some(Boolean) ? { fields, keys } : [];
  });
  const fitting = NUMBER_FORMS.filter((form) => read.every(({ keys }) => keys.get(form)));
  const rivals = fitting.length ? fitting : NUMBER_FORMS;
  const doubtful = read.find(({ keys }) => new Set(rivals.map((form) => keys.get(form))).size > 1);
  if (!doubtful) return fitting[0];
  if (remembered) return remembered;
  if (fitting.includes('text') && read.every(({ fields }) => isPlainlyText(fields))) return 'text';
  const meanings = new Intl.ListFormat('en', { type: 'disjunction' }).format(
    rivals.map((form) => ANSWER_MEANINGS[form]),
  );
  throw new AppError(
    'input',
    `${path}, ${doubtful.fields.row.place}: the answer ${doubtful.fields.text('answer')} may be ${meanings}, and the other rows do not settle it. Write letters, or say which with --answer-is ${rivals.join('|')}.`,
  );
}

/** What a file's answers are: as the user says now, else as its benchmark says, else as the file settles, else as the user said of it before. */
export function answerFormOf(path: string, rows: Fields[], ofBenchmark?: AnswerForm): AnswerForm | undefined {
  const { answerIs, memory } = readOptions();
  if (answerIs) {
    memory?.()?.saveAnswerForm(path, answerIs);
    return answerIs;
  }
  const remembered = memory?.()?.answerFormOf(path);
  if (ofBenchmark || isTargetKind(remembered)) return ofBenchmark ?? remembered;
  return numberForm(path, rows, remembered) ?? remembered;
}
