import { basename, resolve } from 'node:path';
import type { Contents, ParsedDataset } from '../../datasets/format';
import { datasetName, readRowItems } from '../../datasets/row-items';
import { columnsOf } from '../../datasets/table/mapping';
import { OPTION_FIELDS } from '../../datasets/table/options';
import { findTable, type Table } from '../../formats/find-table';
import { fieldName } from '../../formats/records';
import { folderOf, type Source } from '../../formats/source';
import { PICTURE_FIELDS, readRow } from './row';

/** The name under which it is exported. */
export const NEEDLE_FILE = 'visualneedle.jsonl';

/** Fields that only the user's own format has, and fields that only this one has. */
const CUSTOM_FIELDS = ['media', 'video', 'videopath', 'prediction'];
const CUSTOM_HINTS = [...OPTION_FIELDS, 'tags', 'group', 'start', 'end'];
const OWN_FIELDS = [
  'promptsn',
  'questionen',
  'answeren',
  'answerletter',
  'altanswers',
  'neganswers',
  'bbox',
  'imageurl',
  'imagebboxpath',
];

/** A bare list of pictures and questions fits both formats. As JSON it is this one, and as a table the user's own. */
function isNeedle({ file: { name, extension }, records: { rows } }: Table): boolean {
  const columns = new Set(columnsOf(rows).map(fieldName));
  const has = (names: string[]) => names.some((name) => columns.has(fieldName(name)));
  if (!has(PICTURE_FIELDS) || !has(['question', 'questionen']) || has(CUSTOM_FIELDS)) return false;
  return has(OWN_FIELDS) || basename(name) === NEEDLE_FILE || (extension.includes('json') && !has(CUSTOM_HINTS));
}

function toDraft(folder: string, table: Table): ParsedDataset {
  const { entries, findings, isGiven } = readRowItems(table, 'line', readRow);
  const media = new Map<string, string>();
  const embedded = new Map<string, () => Uint8Array>();
  for (const { item, bytes } of entries) {
    const { name } = item.media;
    if (bytes) embedded.set(name, bytes);
    // Another line may give an embedded picture's name as a path, which must not become where it is written.
    if (bytes || !embedded.has(name)) media.set(name, bytes ? `media/${name}` : resolve(folder, name));
  }
  const name = datasetName(table, /^(?:questions|data|dataset|items|test)$/i);
  return { name, file: table.file.path, items: entries.map(({ item }) => item), isGiven, media, embedded, findings };
}

export async function readNeedle(source: Source): Promise<Contents | null> {
  // A file that cannot be read at all is left to the last format, which says why.
  const { table: found } = await findTable(source, isNeedle);
  return found ? { dataset: toDraft(folderOf(source, found.file), found), results: [] } : null;
}
