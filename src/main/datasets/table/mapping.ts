// Turns a row with any columns into one with the usual ones, and says what each column was taken for.
import type { TableReading } from '../../../shared/datasets';
import type { Mapping } from '../../../shared/files-api';
import { letter } from '../../../shared/items';
import { columnsIn, isTemplate, MAPPED_FIELDS, type MappedField, PLACEHOLDER } from '../../../shared/read-options';
import { clip } from '../../../shared/text';
import { Fields, RowFault } from '../../formats/fields';
import type { Table } from '../../formats/find-table';
import { fieldName, isBlank, type Row } from '../../formats/records';
import { each, mapLazily, type Rows } from '../../formats/rows';
import { DETAILS_FIELD } from '../details';
import { OPTION_FIELDS, optionFields } from './options';
import { declaredKind, KIND_FIELD, MEDIA_FIELDS, RESULT_FIELDS } from './row';

/** These are read only where the user names their columns. */
const NEVER_GUESSED: string[] = ['subtitles', 'evidence'];
const LETTERS = Array.from({ length: 26 }, (_, index) => letter(index));
export const ROWS_SHOWN = 5;

/** A column's value, or a template filled in. A template with an empty column is empty. */
export function cellOf(fields: Fields, source: string): unknown {
  if (!isTemplate(source)) return fields.raw(source);
  if (columnsIn(source).some((name) => isBlank(fields.raw(name)))) return null;
  return source.replace(PLACEHOLDER, (_, name) => String(fields.raw(name)).trim());
}

/** Columns called start and end that make up the answer are not also the window, which would give the answer away. */
export function withoutGiveaways(mapping: Mapping): Mapping {
  const hidden = columnsIn(mapping.answer, mapping.evidence).map(fieldName);
  return {
    ...Object.fromEntries(['start', 'end'].filter((field) => hidden.includes(field)).map((field) => [field, null])),
    ...mapping,
  };
}

const usualNames = (field: string): string[] =>
  field === 'media' ? MEDIA_FIELDS : field === 'options' ? [...OPTION_FIELDS, ...LETTERS] : [field];

/** The source's other columns stay in each row, as `source_<name>` where they would be taken for a mapped field. */
export function mapRows(rows: Rows<Row>, mapping: Mapping): Rows<Row> {
  const entries = Object.entries(mapping)
    .filter(([field]) => !NEVER_GUESSED.includes(field))
    .map(([field, given]) => ({ field, sources: [given ?? []].flat() }));
  if (entries.length === 0) return rows;
  const rivals = new Set(entries.flatMap(({ field }) => usualNames(field)).map(fieldName));
  const consumed = new Set(entries.flatMap(({ sources }) => sources).map(fieldName));
  // With `group=video`, that column still holds the media.
  for (const name of ['question', ...MEDIA_FIELDS]) if (!rivals.has(name)) consumed.delete(name);
  return mapLazily(rows, (row) => {
    const fields = new Fields(row);
    const cell = (name: string, source: string): Row['fields'][number] => [
      name,
      cellOf(fields, source),
      fields.written(source),
    ];
    const mapped = entries.flatMap(({ field, sources }): Row['fields'] => {
      if (sources.length < 2) return sources.map((source) => cell(field, source));
      if (field === 'options') return sources.map((source, index) => cell(letter(index), source));
      return [[field, sources.map((source) => cellOf(fields, source)).filter((value) => !isBlank(value))]];
    });
    const others = row.fields
      .filter(([name]) => !consumed.has(fieldName(name)))
      .map(([name, ...rest]): Row['fields'][number] => [
        rivals.has(fieldName(name)) ? `source_${name}` : name,
        ...rest,
      ]);
    return { ...row, fields: [...mapped, ...others], unmapped: row };
  });
}

const knownColumns = new WeakMap<Rows<Row>, string[]>();

/** Each benchmark's reader asks this in turn, and it takes a pass over the table. */
export function columnsOf(rows: Rows<Row>): string[] {
  const names = new Set(knownColumns.get(rows));
  if (names.size === 0) for (const row of rows) for (const [name] of row.fields) names.add(name);
  knownColumns.set(rows, [...names]);
  return [...names];
}

function optionColumns(rows: Rows<Row>): string[] {
  return [...each(rows).take(1000)].flatMap((row) => {
    try {
      const { list, columns } = optionFields(new Fields(row));
      return list ?? columns;
    } catch (error) {
      if (error instanceof RowFault) return [];
      throw error;
    }
  });
}

function cellText(fields: Fields, column: string): string {
  const value = fields.raw(column) ?? '';
  return clip(fields.written(column) ?? (typeof value === 'object' ? JSON.stringify(value) : String(value)), 200);
}

/** `mapped` are the table's rows after `mapRows`. `alsoUsed` are the columns that a benchmark's facets read. */
export function tableReading(
  { file, records }: Table,
  mapped: Rows<Row>,
  given: Mapping,
  alsoUsed: string[] = [],
): TableReading {
  const columns = columnsOf(records.rows);
  const spellings = new Map(columns.map((name) => [fieldName(name), name]));
  const present = new Set((mapped === records.rows ? columns : columnsOf(mapped)).map(fieldName));
  const spelt = (names: string[]) =>
    [...new Set(names.map(fieldName))].flatMap((name) => (present.has(name) && spellings.get(name)) || []);
  const usual = (field: MappedField): string[] => {
    const found = field === 'options' ? spelt(optionColumns(mapped)) : [];
    return found.length ? found : spelt(field === 'media' ? MEDIA_FIELDS : [field]).slice(0, 1);
  };
  const entries = MAPPED_FIELDS.flatMap((field) => {
    const guessed = field in given || NEVER_GUESSED.includes(field) ? [] : usual(field);
    const sources = [given[field] ?? guessed].flat().map((name) => spellings.get(fieldName(name)) ?? name);
    return sources.length ? [[field, sources.length > 1 ? sources : sources[0]]] : [];
  });
  const mapping: Mapping = Object.fromEntries(entries);
  // A row takes its medium from the first of these that it fills.
  const mediaColumns = 'media' in given ? [] : spelt(MEDIA_FIELDS);
  const firstFilled = (row: Row) => mediaColumns.find((name) => !isBlank(new Fields(row).raw(name))) ?? [];
  const reserved = [
    DETAILS_FIELD,
    ...(present.has('prediction') ? RESULT_FIELDS : []),
    ...(present.has(fieldName(KIND_FIELD)) && each(mapped).some((row) => declaredKind(new Fields(row)))
      ? [KIND_FIELD]
      : []),
    ...(mediaColumns.length > 1 ? new Set(each(mapped).flatMap((row) => [firstFilled(row)].flat())) : []),
  ];
  const used = new Set([...columnsIn(...Object.values(mapping)), ...alsoUsed, ...reserved].map(fieldName));
  const rows = [...each(records.rows).take(ROWS_SHOWN)]
    .map((row) => new Fields(row))
    .map((fields) => columns.map((column) => cellText(fields, column)));
  return { file: file.path, columns, rows, mapping, unused: columns.filter((name) => !used.has(fieldName(name))) };
}
