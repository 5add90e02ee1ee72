// Rows with named fields, from JSON Lines, a JSON list, delimited text, a workbook or parquet.

import { parse } from 'csv-parse/sync';
import { AppError, messageOf } from '../../shared/errors';
import { entriesInOrder, isObject, type JsonObject, lineOf, objectOf, parseJson } from './json';
import { checkCount, checkSigns, LIMITS, OverLimit } from './limits';
import { memoize } from './memo';
import { type PictureColumns, readParquet } from './parquet';
import type { SourceFile } from './source';
import type { GridRow } from './workbook';

export interface Row {
  /** `line 7`, or `row 7` in a workbook. */
  place: string;
  /** Counts the unreadable rows too, so that mending one does not renumber the others. */
  index: number;
  /** `written` is how a cell looks, where that is not its value: `25%` for 0.25, or `NaN` for a missing value. */
  fields: [name: string, value: unknown, written?: string][];
}

export interface Records {
  rows: Row[];
  /** One message for each row that could not be read. */
  faults: string[];
}

export const RECORD_EXTENSIONS = ['jsonl', 'ndjson', 'json', 'csv', 'tsv', 'txt', 'xlsx'];
const SEPARATORS = [',', '\t', ';', '|'];
const TITLE_ROWS = 20;
const HEADER_CHARACTERS = 100_000;

/** Headers and keys compare without regard to case, spaces, hyphens and underscores. */
export const fieldName = memoize((name) => name.toLowerCase().replace(/[\s_-]+/g, ''));

export const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === 'string' && value.trim() === '');

/** The record with any of `names` that it spells another way, such as `Video Path`, spelt as given. */
export function withNames(record: JsonObject, names: Iterable<string>): JsonObject {
  const missing = new Map([...names].flatMap((name) => (name in record ? [] : [[fieldName(name), name]])));
  if (!Object.keys(record).some((key) => missing.has(fieldName(key)))) return record;
  return objectOf(
    entriesInOrder(record).map(([key, value]) => [missing.get(fieldName(key)) ?? key, value]),
    record,
  );
}

function addFault({ faults }: Records, path: string, fault: string): void {
  if (faults.push(fault) > LIMITS.faultyLines)
    throw new OverLimit(path, `more than ${LIMITS.faultyLines} unreadable rows`, `The first: ${faults[0]}`);
}

function fromValues(values: Iterable<unknown>, path: string): Records {
  const records: Records = { rows: [], faults: [] };
  let index = 0;
  for (const value of values) {
    if (value instanceof AppError) addFault(records, path, value.message);
    else if (isObject(value))
      records.rows.push({ place: `line ${lineOf(value)}`, index, fields: entriesInOrder(value) });
    else addFault(records, path, `${path}, entry ${index + 1}: not an object. Write each as {"name": value, ...}.`);
    checkCount(path, 'rows', ++index);
  }
  return records;
}

function attempt(parse: () => unknown): unknown {
  try {
    return parse();
  } catch (error) {
    if (error instanceof AppError && !(error instanceof OverLimit)) return error;
    throw error;
  }
}

/** Each line by itself, so that a damaged one takes no other with it. */
function* parsedLines(text: string, { path, onRepeat }: SourceFile): Iterable<unknown> {
  checkSigns(path, 'rows', text, '\n');
  for (const [index, line] of text.split('\n').entries())
    if (!/^\s*(?:$|#|\/\/|```)/.test(line))
      yield attempt(() => parseJson(line.replace(/,[ \t]*$/, ''), path, index + 1, onRepeat));
}

function fromJson(file: SourceFile, text: string, heading: string): Records {
  const { path } = file;
  const whole = attempt(file.json);
  if (Array.isArray(whole)) return fromValues(whole, path);
  if (isObject(whole) && !(whole instanceof AppError)) {
    const has = (name: string) => (value: unknown) =>
      isObject(value) && Object.keys(value).some((key) => isHeading(key, name));
    const wrapped = Object.values(whole).find(
      (value): value is unknown[] => Array.isArray(value) && value.some(has(heading)),
    );
    const isRow = heading !== ANY_HEADING && has(heading)(whole);
    return fromValues(isRow || has('question')(whole) || !wrapped ? [whole] : wrapped, path);
  }
  if (!/^[ \t]*\{.*\},?[ \t]*$/m.test(text) || text.trimStart().startsWith('[')) throw whole;
  return fromValues(parsedLines(text, file), path);
}

/** For a table whose columns are not known yet. */
export const ANY_HEADING = '*';

const isHeading = (name: string, heading: string): boolean => heading === ANY_HEADING || fieldName(name) === heading;

/** A lone cell is a title, even one that reads like a heading. */
const isHeader = (cells: unknown[], heading: string): boolean =>
  cells.filter((cell) => !isBlank(cell)).length > 1 && cells.some((cell) => isHeading(String(cell ?? ''), heading));

function fromGrid(grid: GridRow[], path: string, heading: string): Records {
  const filled = grid.filter((row) => !row.cells.every(isBlank));
  const start = filled.slice(0, TITLE_ROWS).findIndex((row) => isHeader(row.cells, heading));
  const records: Records = { rows: [], faults: [] };
  const header = filled[start];
  if (!header) return records;
  const names = header.cells.map((cell) => String(cell ?? '').trim());
  checkCount(path, 'values', names.length * filled.length);
  const lastColumn = new Map(names.map((name, column) => [fieldName(name), column]));
  const twice = names.find((name, column) => name !== '' && lastColumn.get(fieldName(name)) !== column);
  if (twice)
    throw new AppError('input', `${path}, ${header.place}: two columns are named "${twice}". Rename or remove one.`);
  const body = filled
    .slice(start + 1)
    .filter(({ cells }) => !names.every((name, column) => name === String(cells[column] ?? '').trim()));
  const named = [...names.entries()].filter(([, name]) => name !== '');
  body.forEach(({ place, cells, written, fault }, index) => {
    if (fault) addFault(records, path, `${path}, ${place}: ${fault}`);
    else if (cells.slice(names.length).every(isBlank)) {
      const fields: Row['fields'] = named.map(([column, name]) =>
        written?.[column] ? [name, cells[column] ?? null, written[column]] : [name, cells[column] ?? null],
      );
      records.rows.push({ place, index, fields });
    } else {
      addFault(
        records,
        path,
        `${path}, ${place}: ${cells.length} cells under ${names.length} headings. Put quotes around text that holds the separator.`,
      );
    }
  });
  return records;
}

/** Whether each line that a quoted cell spans is a whole row by itself. */
function joinsRows(cells: string[], delimiter: string, width: number): boolean {
  // Text seldom holds a tab. It often holds a comma, but then a space follows.
  const isSuspect = (cell: string) =>
    cell.includes('\n') &&
    cell.includes(delimiter) &&
    (delimiter === '\t' || (width > 2 && !cell.includes(`${delimiter} `)));
  if (!cells.some(isSuspect)) return false;
  const lines = cells.join(delimiter).split('\n');
  return lines.every((line) => line === '' || line.split(delimiter).length === width);
}

function splitText(text: string, delimiter: string, firstLine: number): GridRow[] {
  let line = firstLine;
  const rows = parse(text, { delimiter, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' });
  // Lines are counted here, as having the parser report them doubles its time.
  return rows.map((cells) => {
    const first = line;
    const row: GridRow = { place: `line ${first}`, cells };
    cells.forEach((cell, column) => {
      if (cell.includes('\n')) line += cell.split('\n').length - 1;
      // Python's csv module writes a missing number as nan.
      if (cell !== 'nan' && cell !== 'NaN') return;
      row.written ??= [];
      row.written[column] = cell;
      cells[column] = '';
    });
    if (line > first && joinsRows(cells, delimiter, rows[0]?.length ?? 0))
      row.fault = `a quote mark opens a cell that runs on to line ${line}, over whole rows. Put quotes around that cell, and write the quote mark in it twice.`;
    line++;
    return row;
  });
}

function fromDelimited(text: string, path: string, heading: string): Records {
  let [next, filled] = [0, 0];
  for (let index = 0; next < text.length && filled < TITLE_ROWS && index < LIMITS.faultyLines; index++) {
    const start = next;
    next = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, Math.min(next, start + HEADER_CHARACTERS)).replaceAll('"', '');
    if (/[^\s,;|]/.test(line)) filled++;
    const [best] = SEPARATORS.map((separator) => ({ separator, cells: line.split(separator) }))
      .filter(({ cells }) => isHeader(cells, heading))
      .sort((a, b) => b.cells.length - a.cells.length);
    if (!best) continue;
    checkSigns(path, 'rows', text, '\n');
    checkSigns(path, 'values', text, best.separator);
    let grid: GridRow[];
    try {
      grid = splitText(text.slice(start), best.separator, index + 1);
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

/** Several readers try a file in turn while its format is found, and each is given the first one's work. */
const parsed = new WeakMap<SourceFile, Map<string, Promise<unknown>>>();

function once<T>(file: SourceFile, key: string, work: () => Promise<T>): Promise<T> {
  const done = parsed.get(file) ?? new Map();
  parsed.set(file, done);
  if (!done.has(key)) done.set(key, work());
  return done.get(key);
}

const sheetOf = (file: SourceFile) => once(file, 'sheet', async () => (await import('./workbook')).readWorkbook(file));

async function fromWorkbook(file: SourceFile, heading: string): Promise<Records> {
  return fromGrid(await sheetOf(file), file.path, heading);
}

export async function parquetRecords(file: SourceFile, heading: string, pictures?: PictureColumns): Promise<Records> {
  const records = await readParquet(file, (column) => isHeading(column, heading), pictures);
  const rows = records.map((record, index) => ({ place: `row ${index + 1}`, index, fields: Object.entries(record) }));
  return { rows, faults: [] };
}

async function fromAny(file: SourceFile, heading: string): Promise<Records> {
  if (file.extension === 'xlsx') return fromWorkbook(file, heading);
  if (file.extension === 'parquet') return parquetRecords(file, heading);
  const text = file.text();
  const json = /^\s*(?:\{|\[\s*[{\]])/.test(text) || (/json/.test(file.extension) && /^[ \t]*[{[]/m.test(text));
  return json ? fromJson(file, text, heading) : fromDelimited(text, file.path, heading);
}

/** The form is told from the content. A table's header is the first row with a column named `heading`; without one there are no rows. */
export async function readRecords(file: SourceFile, heading: string): Promise<Records> {
  const { rows, faults } = await once(file, `rows under ${heading}`, () => fromAny(file, heading));
  return { rows, faults: [...faults] };
}

const FILLED_LINE = /[^\s,;|[\]{}].*/g;

/** Whether a file has no data: nothing at all, an empty list, or one row of headings. */
export async function isEmptyFile(file: SourceFile): Promise<boolean> {
  if (file.extension === 'xlsx') return (await sheetOf(file)).filter(({ cells }) => !cells.every(isBlank)).length < 2;
  if (!RECORD_EXTENSIONS.includes(file.extension)) return false;
  const [first, second] = file.text().matchAll(FILLED_LINE);
  const isHeadings = (line: string) => !line.includes(':') && SEPARATORS.some((sign) => line.includes(sign));
  return !first || (!second && isHeadings(first[0]));
}
