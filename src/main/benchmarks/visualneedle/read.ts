import { basename, dirname, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { type Finding, type Item, unreadable } from '../../../shared/items';
import { Fields, RowFault } from '../../formats/fields';
import { findTable, type Table } from '../../formats/find-table';
import type { Records } from '../../formats/records';
import { folderOf, type Source, type SourceFile } from '../../formats/source';
import { freeName } from '../../store/database';
import type { Contents, DatasetDraft } from '../benchmark';
import { keyFindings } from '../custom/row';
import { readLogResults } from './results';
import { PICTURE_FIELDS, readRow } from './row';

/** Fields that only the user's own format has, and fields that only this one has. */
const CUSTOM_FIELDS = ['media', 'video', 'videopath', 'prediction'];
const CUSTOM_HINTS = ['options', 'a', 'optiona', 'tags', 'group', 'start', 'end'];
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
function isNeedle({ file: { extension }, records: { rows } }: Table): boolean {
  const all = rows.map((row) => new Fields(row));
  const has = (names: string[]) => all.some((fields) => names.some((name) => fields.has(name)));
  if (!has(PICTURE_FIELDS) || !has(['question', 'questionen']) || has(CUSTOM_FIELDS)) return false;
  return has(OWN_FIELDS) || (extension.includes('json') && !has(CUSTOM_HINTS));
}

function toDraft(folder: string, file: SourceFile, records: Records): DatasetDraft {
  const findings: Finding[] = records.faults.map(unreadable);
  const items = new Map<string, Item>();
  const media = new Map<string, string>();
  const embedded = new Map<string, () => Uint8Array>();
  for (const row of records.rows) {
    const place = `${file.path}, ${row.place}`;
    try {
      const { item: read, bytes } = readRow(new Fields(row));
      const item = { ...read, id: freeName(read.id, (id) => items.has(id)) };
      const { name } = item.media;
      if (item.id !== read.id) {
        const message = `${place}: the id "${read.id}" is taken, so this item is "${item.id}". Give each line its own id.`;
        findings.push({ item: item.id, rule: 'duplicate-id', severity: 'warning', message });
      }
      items.set(item.id, item);
      findings.push(...keyFindings(item, place));
      if (bytes) embedded.set(name, bytes);
      // Another line may give an embedded picture's name as a path, which must not become where it is written.
      if (bytes || !embedded.has(name)) media.set(name, bytes ? `media/${name}` : resolve(folder, name));
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(unreadable(`${place}: ${error.message}. The line is left out until then.`));
    }
  }
  if (items.size === 0) throw new AppError('input', `No line could be read. The first fault: ${findings[0]?.message}`);
  const stem = basename(file.name).replace(/\.\w+$/, '');
  const name = /^(?:questions|data|dataset|items|test)$/i.test(stem)
    ? basename(dirname(file.path)).replace(/\.zip$/i, '')
    : stem;
  return { name, items: [...items.values()], media, embedded, findings };
}

export async function readNeedle(source: Source, wanted: 'dataset' | 'both'): Promise<Contents | null> {
  const results = wanted === 'both' ? readLogResults(source) : [];
  if (results.length) return { dataset: null, results };
  // A file that cannot be read at all is left to the last format, which says why.
  const { table: found } = await findTable(source, isNeedle);
  return found ? { dataset: toDraft(folderOf(source, found.file), found.file, found.records), results } : null;
}
