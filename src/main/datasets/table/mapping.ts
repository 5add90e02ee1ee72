// Turns a row with any columns into one with the usual ones, and says what each column was taken for.
import type { TableReading } from '../../../shared/datasets';
import type { Mapping } from '../../../shared/files-api';
import { letter } from '../../../shared/items';
import { MAPPED_FIELDS, type MappedField } from '../../../shared/read-options';
import { Fields } from '../../formats/fields';
import { fieldName, isBlank, type Row } from '../../formats/records';
import { DETAILS_FIELD } from '../details';
import { optionFields } from './options';
import { declaredKind, KIND_FIELD, MEDIA_FIELDS, RESULT_FIELDS } from './row';

const PLACEHOLDER = /\{([^{}]+)\}/g;
/** These are read only where the user names their columns. */
const NEVER_GUESSED: MappedField[] = ['subtitles', 'evidence'];

const isTemplate = (source: string): boolean => /\{[^{}]+\}/.test(source);

/** The columns that a mapping's entry reads. */
export const columnsIn = (sources: string | string[] = []): string[] =>
  [sources]
    .flat()
    .flatMap((source) =>
      isTemplate(source) ? [...source.matchAll(PLACEHOLDER)].map(([, name]) => name as string) : source,
    );

/** A column's value, or a template filled in. A template with an empty column is empty. */
export function cellOf(fields: Fields, source: string): unknown {
  if (!isTemplate(source)) return fields.raw(source);
  if (columnsIn(source).some((name) => isBlank(fields.raw(name)))) return null;
  return source.replace(PLACEHOLDER, (_, name) => String(fields.raw(name)).trim());
}

/** The names under which a row's other columns would be taken for a mapped field. */
function rivalsOf(mapping: Mapping, fields: Fields): Set<string> {
  const letters = mapping.options ? Array.from({ length: 26 }, (_, index) => letter(index)) : [];
  const mapped = Object.keys(mapping).filter((field) => !NEVER_GUESSED.includes(field as MappedField));
  return new Set(
    [...mapped, ...letters, ...(mapping.media ? MEDIA_FIELDS : [])].filter((name) => fields.has(name)).map(fieldName),
  );
}

/** The source's other columns stay in the row, as `source_<name>` where their name is now taken. */
export function mapRow(row: Row, mapping: Mapping): Row {
  const fields = new Fields(row);
  const cell = (name: string, source: string): Row['fields'][number] => [
    name,
    cellOf(fields, source),
    fields.written(source),
  ];
  const direct = Object.entries(mapping).filter(([field]) => !NEVER_GUESSED.includes(field as MappedField));
  if (direct.length === 0) return row;
  const mapped = direct.flatMap(([field, given]): Row['fields'] => {
    const sources = [given].flat();
    if (sources.length === 1) return [cell(field, sources[0] as string)];
    if (field === 'options') return sources.map((source, index) => cell(letter(index), source));
    return [[field, sources.map((source) => cellOf(fields, source)).filter((value) => !isBlank(value))]];
  });
  const consumed = new Set(direct.flatMap(([, sources]) => sources).map(fieldName));
  const rivals = rivalsOf(mapping, fields);
  const others = row.fields
    .filter(([name]) => !consumed.has(fieldName(name)))
    .map(([name, ...rest]): Row['fields'][number] => [rivals.has(fieldName(name)) ? `source_${name}` : name, ...rest]);
  return { ...row, fields: [...mapped, ...others] };
}

export const columnsOf = (rows: Row[]): string[] => {
  const names = new Set<string>();
  for (const row of rows) for (const [name] of row.fields) names.add(name);
  return [...names];
};

/** `rows` are the mapped ones. `alsoUsed` are the columns that a benchmark's facets read. */
export function tableReading(columns: string[], rows: Fields[], given: Mapping, alsoUsed: string[]): TableReading {
  const spelt = (name: string) => columns.find((column) => fieldName(column) === fieldName(name));
  const taken = new Set(columnsIn(Object.values(given).flat()).map(fieldName));
  const free = (name: string) => (rows.some((fields) => fields.has(name)) ? spelt(name) : undefined);
  const optionColumns = () => {
    const found = rows.slice(0, 1000).map((fields) => {
      try {
        const { list, columns: several } = optionFields(fields);
        return list ? [list] : several;
      } catch {
        return [];
      }
    });
    const names = [...new Set(found.flat())].flatMap((name) => spelt(name) ?? []);
    return names.length > 1 ? names : (names[0] ?? free('options'));
  };
  const usual = (field: MappedField) =>
    field === 'options'
      ? optionColumns()
      : field === 'media'
        ? MEDIA_FIELDS.map(free).find(Boolean)
        : NEVER_GUESSED.includes(field)
          ? undefined
          : free(field);
  const mapping: Mapping = Object.fromEntries(
    MAPPED_FIELDS.map((field) => [field, given[field] ?? usual(field)]).filter(([, source]) => source),
  );
  const ours = [
    DETAILS_FIELD,
    ...(free('prediction') ? RESULT_FIELDS : []),
    ...(rows.some(declaredKind) ? [KIND_FIELD] : []),
  ];
  const used = new Set([
    ...taken,
    ...[...columnsIn(Object.values(mapping).flat()), ...alsoUsed, ...ours].map(fieldName),
  ]);
  return { columns, mapping, unused: columns.filter((name) => !used.has(fieldName(name))) };
}
