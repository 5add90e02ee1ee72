// A row's options, from one field or from a column each.
import { letter, type Option } from '../../../shared/items';
import { type Fields, optionTexts, RowFault } from '../../formats/fields';
import { fieldName, isBlank } from '../../formats/records';

const MOST_OPTIONS = 26;
const SEPARATORS = ['\n', '|', ';'];
const LIST_ALIASES = ['choices', 'candidates'];

/** Each way to name the columns, as the spellings of each column in turn. */
const COLUMN_SERIES = [
  (index: number) => ['', 'option', 'choice'].map((word) => word + letter(index)),
  (index: number) => ['a', 'option', 'choice'].map((word) => word + index),
  (index: number) => ['option', 'choice'].map((word) => word + (index + 1)),
].map((spellings) => Array.from({ length: MOST_OPTIONS }, (_, index) => spellings(index).map(fieldName)));

/** A file with one of these fields has options. */
export const OPTION_FIELDS = ['options', ...LIST_ALIASES, ...COLUMN_SERIES.flatMap(([first = []]) => first)];

/** The columns of one series that the row has, up to the first that it lacks. */
function columnsOf(fields: Fields, series: string[][] = []): string[] {
  const names: string[] = [];
  for (const spellings of series) {
    const name = spellings.find((spelling) => fields.has(spelling));
    if (!name) break;
    names.push(name);
  }
  return names;
}

/** The fields that a row's options are in. One with a less usual name counts only if it gives several options. */
export function optionFields(fields: Fields): { list?: string; columns: string[] } {
  const [lettered = [], ...numbered] = COLUMN_SERIES.map((series) => columnsOf(fields, series));
  if (!isBlank(fields.raw('options'))) return { list: 'options', columns: lettered };
  if (lettered.length) return { columns: lettered };
  const list = LIST_ALIASES.find((name) => optionTexts(fields.raw(name), SEPARATORS).length > 1);
  return { list, columns: list ? [] : (numbered.find((names) => names.length > 1) ?? []) };
}

/** Python writes a missing cell as `nan`. It is an option if the key names it, or if it is `NaN` before another option. */
function columnTexts(fields: Fields, columns: string[]): string[] {
  const texts = columns.map((name) => fields.shown(name) ?? '');
  const last = texts.findLastIndex(Boolean);
  return texts.map((text, index) => {
    const written = text || fields.written(columns[index] as string);
    if (text || !written) return text;
    const isKey = fields.text('answer')?.toUpperCase() === letter(index);
    return isKey || (written === 'NaN' && index < last) ? written : '';
  });
}

export function optionsOf(fields: Fields): Option[] {
  const { list, columns } = optionFields(fields);
  const texts = list ? optionTexts(fields.raw(list), SEPARATORS) : columnTexts(fields, columns);
  const labelled = texts.every(
    (text, index) => text === '' || /^\(?([A-Z])[.):] ?\S/.exec(text)?.[1] === letter(index),
  );
  const options = texts
    .map((text, index) => ({ label: letter(index), text: labelled ? text.replace(/^\(?[A-Z][.):] ?/, '') : text }))
    .filter(({ text }) => text !== '');
  // A list of one that is written with its letter is meant so.
  if (options.length === 1 && !(labelled && Array.isArray(fields.raw(list ?? ''))))
    throw new RowFault(
      'there is only one option. Give options as a list, as columns A, B, ..., or with | between them',
    );
  if (options.length > MOST_OPTIONS)
    throw new RowFault(`there are ${options.length} options, and at most ${MOST_OPTIONS} can be lettered`);
  return options;
}

/** The option whose field holds the very value that the answer does: the same number, or the same text. */
export function labelByValue(fields: Fields): string | undefined {
  const { list, columns } = optionFields(fields);
  const values = list ? fields.raw(list) : columns.map((name) => fields.raw(name));
  const index = Array.isArray(values) ? values.indexOf(fields.raw('answer')) : -1;
  return index < 0 ? undefined : letter(index);
}
