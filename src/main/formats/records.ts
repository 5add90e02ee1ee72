// Rows with named fields, from JSON Lines, a JSON list, delimited text, a workbook or parquet.

import { parse } from 'csv-parse/sync';
import { AppError, messageOf } from '../../shared/errors';
import { entriesInOrder, isObject, lineOf, parseJson } from './json';
import { readParquet } from './parquet';
import type { SourceFile } from './source';

export interface Row {
  /** `line 7`, or `row 7` in a workbook. */
  place: string;
  /** Counts the unreadable rows too, so that mending one does not renumber the others. */
  index: number;
  fields: [name: string, value: unknown][];
}

export interface Records {
  rows: Row[];
  /** One message for each row that could not be read. */
  faults: string[];
}

export const RECORD_EXTENSIONS = ['jsonl', 'ndjson', 'json', 'csv', 'tsv', 'txt', 'xlsx'];
const SEPARATORS = [',', '\t', ';', '|'];
const TITLE_ROWS = 20;

/** Headers and keys compare without regard to case, spaces, hyphens and underscores. */
export const fieldName = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

export const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === 'string' && value.trim() === '');

function fromValues(values: unknown[], path: string): Records {
  const records: Records = { rows: [], faults: [] };
  values.forEach((value, index) => {
    if (value instanceof AppError) records.faults.push(value.message);
    else if (isObject(value))
      records.rows.push({ place: `line ${lineOf(value)}`, index, fields: entriesInOrder(value) });
    else records.faults.push(`${path}, entry ${index + 1}: not an object. Write each as {"name": value, ...}.`);
  });
  return records;
}

function attempt(text: string, path: string, line: number): unknown {
  try {
    return parseJson(text, path, line);
  } catch (error) {
    if (error instanceof AppError) return error;
    throw error;
  }
}

function fromJson(text: string, path: string, heading: string): Records {
  const whole = attempt(text, path, 1);
  if (Array.isArray(whole)) return fromValues(whole, path);
  if (isObject(whole) && !(whole instanceof AppError)) {
    const isRow = (value: unknown) => isObject(value) && Object.keys(value).some((key) => fieldName(key) === heading);
    const wrapped = Object.values(whole).find((value): value is unknown[] => Array.isArray(value) && value.some(isRow));
    return fromValues(isRow(whole) || 'question' in whole || !wrapped ? [whole] : wrapped, path);
  }
  if (!/^\s*\{.*\}\s*$/m.test(text) || text.trimStart().startsWith('[')) throw whole;
  const lines = text
    .split('\n')
    .flatMap((line, index) => (/^\s*(?:$|#|\/\/)/.test(line) ? [] : [attempt(line, path, index + 1)]));
  return fromValues(lines, path);
}

interface GridRow {
  place: string;
  cells: unknown[];
}

const isHeader = (cells: unknown[], heading: string): boolean =>
  cells.some((cell) => fieldName(String(cell ?? '')) === heading);

function fromGrid(grid: GridRow[], path: string, heading: string): Records {
  const filled = grid.filter((row) => !row.cells.every(isBlank));
  const start = filled.slice(0, TITLE_ROWS).findIndex((row) => isHeader(row.cells, heading));
  const records: Records = { rows: [], faults: [] };
  const header = filled[start];
  if (!header) return records;
  const names = header.cells.map((cell) => String(cell ?? '').trim());
  const twice = names.find(
    (name, column) => name !== '' && names.findIndex((other) => fieldName(other) === fieldName(name)) !== column,
  );
  if (twice)
    throw new AppError('input', `${path}, ${header.place}: two columns are named "${twice}". Rename or remove one.`);
  const body = filled
    .slice(start + 1)
    .filter(({ cells }) => !names.every((name, column) => name === String(cells[column] ?? '').trim()));
  body.forEach(({ place, cells }, index) => {
    if (cells.slice(names.length).every(isBlank)) {
      const fields = names.flatMap((name, column): Row['fields'] =>
        name === '' ? [] : [[name, cells[column] ?? null]],
      );
      records.rows.push({ place, index, fields });
    } else {
      records.faults.push(
        `${path}, ${place}: ${cells.length} cells under ${names.length} headings. Put quotes around text that holds the separator.`,
      );
    }
  });
  return records;
}

function splitText(text: string, delimiter: string, firstLine: number): GridRow[] {
  const rows: GridRow[] = [];
  let line = firstLine;
  parse(text, {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    on_record: (cells, { lines }) => {
      rows.push({ place: `line ${line}`, cells });
      line = firstLine + lines;
      return null;
    },
  });
  return rows;
}

function fromDelimited(text: string, path: string, heading: string): Records {
  const lines = text.split('\n');
  for (const [index, line] of lines.slice(0, TITLE_ROWS).entries()) {
    const splits = SEPARATORS.map((separator) => ({ separator, cells: line.replaceAll('"', '').split(separator) }));
    const [best] = splits
      .filter(({ cells }) => cells.length > 1 && isHeader(cells, heading))
      .sort((a, b) => b.cells.length - a.cells.length);
    if (!best) continue;
    let grid: GridRow[];
    try {
      grid = splitText(lines.slice(index).join('\n'), best.separator, index + 1);
    } catch (error) {
      const fault = messageOf(error).replace(/line (\d+)/, (_, number) => `line ${Number(number) + index}`);
      throw new AppError(
        'input',
        `${path}: ${fault}. Close the quoted cell, and write a quote mark inside a cell twice.`,
      );
    }
    return fromGrid(grid, path, heading);
  }
  return { rows: [], faults: [] };
}

async function fromWorkbook(file: SourceFile, heading: string): Promise<Records> {
  const { readSheet } = await import('read-excel-file/node');
  const sheet = await readSheet(Buffer.from(file.bytes())).catch((error) => {
    throw new AppError(
      'input',
      `${file.path} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx or .csv.`,
    );
  });
  return fromGrid(
    sheet.map((cells, index) => ({ place: `row ${index + 1}`, cells })),
    file.path,
    heading,
  );
}

async function fromParquet(file: SourceFile, heading: string): Promise<Records> {
  const records = await readParquet(file, (column) => fieldName(column) === heading);
  const rows = records.map((record, index) => ({ place: `row ${index + 1}`, index, fields: Object.entries(record) }));
  return { rows, faults: [] };
}

/** The form is told from the content. A table's header is the first row with a column named `heading`; without one there are no rows. */
export async function readRecords(file: SourceFile, heading: string): Promise<Records> {
  if (file.extension === 'xlsx') return fromWorkbook(file, heading);
  if (file.extension === 'parquet') return fromParquet(file, heading);
  const text = file.text();
  const json = /^\s*(?:\{|\[\s*[{\]])/.test(text) || (/json/.test(file.extension) && /^\s*[{[]/m.test(text));
  return json ? fromJson(text, file.path, heading) : fromDelimited(text, file.path, heading);
}
