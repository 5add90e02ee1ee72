// Which option an answer names: by its letter, by its text, or by its position.

import { type Finding, letter, type Option, splitOptions } from '../../../shared/items';
import type { AnswerForm } from '../../../shared/read-options';
import { ANSWER_MEANINGS } from '../../../shared/read-options';
import { exactOption } from '../../../shared/reading/option-text';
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

/** For answers that fit several forms. */
export interface Doubt {
  /** A row that the forms read differently. */
  fields: Fields;
  forms: AnswerForm[];
}

/** The form of a file whose choice questions all have a number for an answer. Undefined for any other file. */
function numberForm(rows: Iterable<Fields>, earlier: AnswerForm | undefined): AnswerForm | Doubt | undefined {
  const isNumbered = (fields: Fields) => WHOLE_NUMBER.test(String(fields.raw('answer')).trim());
  // The first of each kind of row stands for the others. An answer that fits in no way is a fault of its row, and says nothing.
  const kinds = new Map<string, { fields: Fields; keys: Map<AnswerForm, string | null> }>();
  for (const fields of rows) {
    const options = answeredOptions(fields);
    if (options.length === 0) continue;
    if (!isNumbered(fields)) return undefined;
    const keys = new Map<AnswerForm, string | null>(
      NUMBER_FORMS.map((form) => [form, keyAmong(options, fields, form)]),
    );
    const kind = JSON.stringify([...keys.values(), isPlainlyText(fields)]);
    if ([...keys.values()].some(Boolean) && !kinds.has(kind)) kinds.set(kind, { fields, keys });
  }
  const read = [...kinds.values()];
  if (read.length === 0) return undefined;
  const fitting: AnswerForm[] = NUMBER_FORMS.filter((form) => read.every(({ keys }) => keys.get(form)));
  if (earlier && (fitting.length === 0 || fitting.includes(earlier))) return earlier;
  // A file that no longer fits what the user said of it is asked about again.
  const forms = earlier ? [earlier, ...fitting] : fitting.length ? fitting : [...NUMBER_FORMS];
  const doubtful = read.find(({ keys }) => new Set(forms.map((form) => keys.get(form))).size > 1);
  if (!doubtful) return fitting[0];
  if (!earlier && fitting.includes('text') && read.every(({ fields }) => isPlainlyText(fields))) return 'text';
  return { fields: doubtful.fields, forms };
}

/** What a file's answers are: as the user says now or said before, else as its benchmark says, else as the file settles. */
export function answerFormOf(rows: Iterable<Fields>, ofBenchmark?: AnswerForm): AnswerForm | Doubt | undefined {
  const { answerIs, earlierAnswerIs: earlier } = readOptions();
  if (answerIs && answerIs !== 'auto') return answerIs;
  if (earlier && !NUMBER_FORMS.some((form) => form === earlier)) return earlier;
  return (earlier ? undefined : ofBenchmark) ?? numberForm(rows, earlier) ?? earlier;
}

export function doubtText(path: string, { fields, forms }: Doubt): Pick<Finding, 'message' | 'brief'> {
  const meanings = new Intl.ListFormat('en', { type: 'disjunction' }).format(
    forms.map((form) => ANSWER_MEANINGS[form]),
  );
  const doubt = `answer ${fields.text('answer')} may be ${meanings}, and the other rows do not settle it`;
  return {
    message: `${path}, ${fields.row.place}: the ${doubt}. Write letters, or say which with --answer-is ${forms.join('|')}.`,
    brief: `On ${fields.row.place}, the ${doubt}. Say what the answers are.`,
  };
}
