// Reads a benchmark whose file lists its question files by name, as one dataset.
import { dirname, extname, relative, resolve } from 'node:path';
import type { TableEntry } from '../../../shared/benchmark-file';
import { AppError } from '../../../shared/errors';
import { type Finding, fileWarning, unreadable } from '../../../shared/items';
import { columnsIn, PLACEHOLDER } from '../../../shared/read-options';
import { Fields, optionTexts } from '../../formats/fields';
import type { Table } from '../../formats/find-table';
import { hashOf } from '../../formats/hash';
import { fieldName, type Records, type Row, type ScannedRecords, scanRecords } from '../../formats/records';
import { joined, mapLazily } from '../../formats/rows';
import { folderOf, isFile, type Source, type SourceFile, statOf } from '../../formats/source';
import { framesIn, JOINED_EXTENSION, joinFrames } from '../../media/frame-folder';
import type { ParsedDataset } from '../format';
import { passedOver } from '../passed-over';
import { mappingIn, neededColumns, type TableDefinition } from './definition';
import { EmbeddedPictures } from './embedded';
import { withoutGiveaways } from './mapping';
import { lacking, readRows } from './read';

/** The column that is added to hold a row's position. */
const POSITION = '#';

const literal = (text: string): string => text.replace(/[^\w/ ]/g, (sign) => `\\${sign}`);

/** Whether a path ends in `pattern`, in which `*` stands for part of a name. */
export const endsIn = (path: string, pattern: string): boolean =>
  new RegExp(`(?:^|/)${pattern.split('*').map(literal).join('[^/]*')}$`).test(path.replaceAll('\\', '/'));

/** Lines such as `{video} {start} {end}##{caption}`. */
function readLines(file: SourceFile, form: string): Records {
  const parts = form.split(PLACEHOLDER);
  const names = parts.filter((_, index) => index % 2);
  const records: Records = { rows: [], faults: [] };
  for (const [index, line] of file.text().split('\n').entries()) {
    if (line.trim() === '') continue;
    let rest: string | undefined = line.startsWith(parts[0] as string) ? line.slice(parts[0]?.length) : undefined;
    const fields = names.map((name, position): Row['fields'][number] => {
      const after = parts[2 * position + 2] ?? '';
      const end = after === '' ? rest?.length : rest?.indexOf(after);
      const value = rest?.slice(0, end);
      rest = end === undefined || end < 0 ? undefined : rest?.slice(end + after.length);
      return [name, value];
    });
    if (rest === undefined)
      records.faults.push(`${file.path}, line ${index + 1}: not of the form ${form}. Correct it.`);
    else records.rows.push({ place: `line ${index + 1}`, index, fields });
  }
  return records;
}

/** A list of one option is written with its letter, which is how a table says that it is meant. */
function withLoneOption(row: Row, column: unknown): Row {
  const cell = typeof column === 'string' ? new Fields(row).raw(column) : undefined;
  const [only, other] = typeof cell === 'string' && cell.startsWith('[') ? optionTexts(cell, []) : [];
  return only && !other ? { ...row, fields: [...row.fields, [column as string, [`A. ${only}`]]] } : row;
}

/** Where a video is a folder of frames, the workspace gets a file that joins them. */
function joinFolders(part: ParsedDataset, folders: string[], perSecond: number): void {
  for (const [name, path] of part.media) {
    const places = isFile(path)
      ? []
      : folders.map((folder) => resolve(folder, name.slice(0, -JOINED_EXTENSION.length)));
    const folder = places.find((place) => statOf(place)?.isDirectory());
    if (!folder) continue;
    const frames = framesIn(folder).map((frame) => [relative(folder, frame), statOf(frame)?.size]);
    if (frames.length === 0) continue;
    part.media.set(name, `media/joined/${hashOf([folder, perSecond, frames]).slice(0, 24)}${JOINED_EXTENSION}`);
    part.embedded?.set(name, () => joinFrames(folder, perSecond));
    part.joinedFrom = (part.joinedFrom ?? new Map()).set(name, folder);
  }
}

/** Undefined where the files are not this benchmark's. Several files are the parts of one table. */
async function readEntry(
  source: Source,
  files: SourceFile[],
  entry: TableEntry,
  whole: TableDefinition,
): Promise<ParsedDataset | undefined> {
  const { task, line, frames_per_second: perSecond } = entry;
  const fields = { ...whole.fields, ...entry.fields };
  const definition = { ...whole, fields: { ...fields, id: fields.id ?? POSITION } };
  const mapping = withoutGiveaways(mappingIn(definition));
  const [heading = 'question'] = columnsIn(mapping.question).map(fieldName);
  const pictures = new EmbeddedPictures();
  const parts: ScannedRecords[] = [];
  for (const file of files)
    if (line) parts.push(readLines(file, line));
    else if (whole.source?.embedded) parts.push(await pictures.read(file, heading, columnsIn(mapping.media)));
    else parts.push(await scanRecords(file, heading));
  let before = 0;
  const rows = parts.map((part, shard) => {
    const first = before;
    before += part.rows.length + part.faults.length;
    return mapLazily(part.rows, (row): Row => {
      const position: Row['fields'] = fields.id ? [] : [[POSITION, `${task ? `${task}/` : ''}${first + row.index}`]];
      const place = shard ? `${row.place} of ${files[shard]?.name}` : row.place;
      return withLoneOption({ place, index: first + row.index, fields: [...row.fields, ...position] }, mapping.options);
    });
  });
  const table: Table = {
    file: files[0] as SourceFile,
    records: { rows: joined(rows), faults: parts.flatMap(({ faults }) => faults) },
  };
  if (lacking(table, neededColumns(definition, { ...mapping, start: null, end: null })).length) return undefined;

  const part = readRows(source, table, 'dataset', definition, mapping).dataset as ParsedDataset;
  pictures.addTo(part);
  const folders = ['.', ...(whole.source?.media_folders ?? [])].map((name) =>
    resolve(folderOf(source, table.file), name),
  );
  if (perSecond) joinFolders(part, folders, perSecond);
  if (task) part.items = part.items.map((item) => ({ ...item, task }));
  if (!fields.id) part.isGiven = undefined;
  if (fields.answer === null) {
    const message = `${table.file.path} holds no keys, so its replies are collected for the authors to score.`;
    part.findings = part.findings.filter(({ rule }) => rule !== 'missing-answer' && rule !== 'mostly-ungradable');
    part.findings.push(fileWarning('missing-answer', message));
  }
  return part;
}

/** With `isNamed`, a file that is given by itself need not have its usual name, unless only that name tells its task. */
export async function readNamedTables(
  source: Source,
  definition: TableDefinition,
  isNamed: boolean,
): Promise<ParsedDataset | null> {
  const entries = definition.source?.tables ?? [];
  const filesOf = ({ file }: TableEntry) => source.files.filter(({ path }) => endsIn(path, file));
  const isRenamed = isNamed && source.kind === 'file' && entries.every((entry) => filesOf(entry).length === 0);
  const parts = new Map<string | undefined, ParsedDataset>();
  const faults: AppError[] = [];
  const findings: Finding[] = [];
  for (const entry of entries) {
    const files = isRenamed && !entry.task ? source.files : filesOf(entry);
    // Only parquet comes in parts.
    const [chosen = [], ...others] = Map.groupBy(files, ({ path }) =>
      extname(path) === '.parquet' ? dirname(path) : path,
    ).values();
    const [first] = chosen;
    if (!first || parts.has(entry.task)) continue;
    try {
      const part = await readEntry(source, chosen, entry, definition);
      if (part) parts.set(entry.task, part);
      if (part && others.length) findings.push(passedOver(entry.task ?? 'the questions', first, others.flat()));
      if (!part && entry.task)
        faults.push(
          new AppError('input', `${first.path} lacks the columns of the task ${entry.task}. Download it again.`),
        );
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      faults.push(new AppError('input', error.message));
    }
  }
  const all = [...parts.values()];
  if (all.length === 0) return isNamed && faults[0] ? Promise.reject(faults[0]) : null;
  const [onlyTask] = source.kind === 'file' ? parts.keys() : [];
  return {
    name: [definition.id, onlyTask].filter(Boolean).join('-'),
    file: all[0]?.file,
    items: all.flatMap(({ items }) => items),
    isGiven: (id) => all.some(({ isGiven }) => isGiven?.(id)),
    media: new Map(all.flatMap(({ media }) => [...media])),
    mediaInfo: new Map(all.flatMap(({ mediaInfo = [] }) => [...mediaInfo])),
    embedded: new Map(all.flatMap(({ embedded = [] }) => [...embedded])),
    joinedFrom: new Map(all.flatMap(({ joinedFrom = [] }) => [...joinedFrom])),
    findings: [...faults.map(unreadable), ...findings, ...all.flatMap((part) => part.findings)],
  };
}
