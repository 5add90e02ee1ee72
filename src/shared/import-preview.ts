// What the app and the command line say of an import's preview, and how a column is given another role.
import type { ImportPreview } from './datasets';
import type { Mapping } from './files-api';
import type { Item } from './items';
import { columnsIn, MAPPED_FIELDS, type MappedField } from './read-options';
import { count } from './text';

const KIND_NAMES: Record<Item['kind'], string> = {
  choice: 'choice',
  'yes-no': 'yes/no',
  open: 'open',
  number: 'number',
  spans: 'time span',
  box: 'box',
};

export function previewSummary({ items, kinds, ungradable, media, missing, downloadable }: ImportPreview): string {
  const parts = Object.entries(kinds).map(([kind, total]) => ({ name: KIND_NAMES[kind as Item['kind']], total }));
  const questions =
    parts.length === 1
      ? count(items, `${parts[0]?.name} question`)
      : `${count(items, 'question')} (${parts.map(({ name, total }) => `${total.toLocaleString('en-US')} ${name}`).join(', ')})`;
  const keys = ungradable ? `${ungradable.toLocaleString('en-US')} with no key` : 'all with a key';
  return `${questions}, ${keys}, on ${count(media, 'file')}${missing ? `, ${missing.toLocaleString('en-US')} of them ${downloadable ? 'not downloaded yet' : 'missing'}` : ''}`;
}

/** Why a medium of one of the first items cannot be shown. Undefined if it can. */
export function absenceOf(
  { downloadable }: ImportPreview,
  { found, embedded }: ImportPreview['sample'][number],
  index: number,
) {
  if (found[index]) return undefined;
  return embedded[index] ? 'In the table' : downloadable ? 'Not downloaded' : 'Missing';
}

export const updateText = ({ dataset, added, removed }: NonNullable<ImportPreview['updates']>): string =>
  `This updates "${dataset}": ${count(added, 'item is', 'items are')} new${removed ? `, and ${count(removed, 'item leaves', 'items leave')} it, out of its runs and reviews too` : ''}.`;

/** The fields that read this column. The id comes last, as it is often made of columns that have another role. */
export const rolesOf = (mapping: Mapping, column: string): MappedField[] =>
  MAPPED_FIELDS.filter((field) => columnsIn(mapping[field]).includes(column)).sort(
    (a, b) => Number(a === 'id') - Number(b === 'id'),
  );

/** The entries that change when a column gets a role, or none. Options and media gain a column, and other fields swap theirs. */
export function withRole(
  { mapping, columns }: Pick<ImportPreview, 'mapping' | 'columns'>,
  column: string,
  role?: MappedField,
): Mapping {
  const entryOf = (sources: string[]) => (sources.length > 1 ? sources : (sources[0] ?? null));
  // A source that names a column which the table lacks is dropped too.
  const others = (field: MappedField) =>
    [mapping[field] ?? []]
      .flat()
      .filter((source) => columnsIn(source).every((name) => name !== column && columns.includes(name)));
  const position = (source: string) => columns.indexOf(columnsIn(source)[0] ?? '');
  const [before] = rolesOf(mapping, column);
  const joined = role === 'options' || role === 'media' ? [...others(role), column] : [column];
  return {
    ...(before && { [before]: entryOf(others(before)) }),
    ...(role && { [role]: entryOf(joined.sort((a, b) => position(a) - position(b))) }),
  };
}
