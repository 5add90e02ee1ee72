// Rows with named fields, from JSON Lines, a JSON list, delimited text, a workbook or parquet.

import { AppError } from '../../shared/errors';
import type { GridRow } from './delimited';
import {
  ANY_HEADING,
  addFault,
  delimitedGrid,
  fieldName,
  type Grid,
  gridUnder,
  isBlank,
  isHeading,
  SEPARATORS,
} from './grid';
import { entriesInOrder, isObject, type JsonObject, lineOf, objectOf, parseJson } from './json';
import { checkCount, checkSigns, OverLimit } from './limits';
import { type PictureColumns, readParquet } from './parquet';
import type { SourceFile } from './source';

export { ANY_HEADING, fieldName, isBlank };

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
/** The record with any of `names` that it spells another way, such as `Video Path`, spelt as given. */
export function withNames(record: JsonObject, names: Iterable<string>): JsonObject {
  const missing = new Map([...names].flatMap((name) => (name in record ? [] : [[fieldName(name), name]])));
  if (!Object.keys(record).some((key) => missing.has(fieldName(key)))) return record;
  return objectOf(
    entriesInOrder(record).map(([key, value]) => [missing.get(fieldName(key)) ?? key, value]),
    record,
  );
}

function fromValues(values: Iterable<unknown>, path: string): Records {
  const records: Records = { rows: [], faults: [] };
  let index = 0;
  for (const value of values) {
    if (value instanceof AppError) addFault(records.faults, path, value.message);
    else if (isObject(value))
      records.rows.push({ place: `line ${lineOf(value)}`, index, fields: entriesInOrder(value) });
    else
      addFault(records.faults, path, `${path}, entry ${index + 1}: not an object. Write each as {"name": value, ...}.`);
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

function toRow({ place, cells, written }: GridRow, index: number, named: [number, string][]): Row {
  const fields: Row['fields'] = named.map(([column, name]) =>
    written?.[column] ? [name, cells[column] ?? null, written[column]] : [name, cells[column] ?? null],
  );
  return { place, index, fields };
}

/** The rows of `grid` with their cells named. */
export function* namedRows({ names, rows }: Omit<Grid, 'faults'>): Iterable<Row> {
  const named = [...names.entries()].filter(([, name]) => name !== '');
  for (const row of rows) yield toRow(row, row.index as number, named);
}

/** All rows are split first, so that a table over the limits is refused before its fields are built. */
const fromGrid = ({ names, rows, faults }: Grid): Records => ({
  rows: [...namedRows({ names, rows: [...rows] })],
  faults,
});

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
  return fromGrid(gridUnder((await sheetOf(file)).values(), file.path, heading));
}

export async function parquetRecords(file: SourceFile, heading: string, pictures?: PictureColumns): Promise<Records> {
  const records = await readParquet(file, (column) => isHeading(column, heading), pictures);
  const rows = records.map((record, index) => ({ place: `row ${index + 1}`, index, fields: Object.entries(record) }));
  return { rows, faults: [] };
}

const isJson = ({ extension }: SourceFile, text: string): boolean =>
  /^\s*(?:\{|\[\s*[{\]])/.test(text) || (/json/.test(extension) && /^[ \t]*[{[]/m.test(text));

async function fromAny(file: SourceFile, heading: string): Promise<Records> {
  if (file.extension === 'xlsx') return fromWorkbook(file, heading);
  if (file.extension === 'parquet') return parquetRecords(file, heading);
  const text = file.text();
  return isJson(file, text) ? fromJson(file, text, heading) : fromGrid(delimitedGrid(text, file.path, heading));
}

/** The form is told from the content. A table's header is the first row with a column named `heading`; without one there are no rows. */
export async function readRecords(file: SourceFile, heading: string): Promise<Records> {
  const { rows, faults } = await once(file, `rows under ${heading}`, () => fromAny(file, heading));
  return { rows, faults: [...faults] };
}

/** The cells of a CSV or other delimited file, split as they are asked for. Undefined for a file of another form. */
export function streamGrid(file: SourceFile, heading: string): Grid | undefined {
  if (['xlsx', 'parquet'].includes(file.extension)) return undefined;
  const text = file.text();
  return isJson(file, text) ? undefined : delimitedGrid(text, file.path, heading);
}

/**
 * As `readRecords`, for one pass over a large table: of delimited text, only the text and one row are in memory. Going
 * through `rows` fills `faults`, and throws if the rest of the file cannot be read.
 */
export async function streamRecords(
  file: SourceFile,
  heading: string,
): Promise<{ rows: Iterable<Row>; faults: string[] }> {
  const grid = streamGrid(file, heading);
  return grid ? { rows: namedRows(grid), faults: grid.faults } : readRecords(file, heading);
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
