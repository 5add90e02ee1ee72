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
import { checkJsonSize, entriesInOrder, isObject, type JsonObject, lineOf, linesOf, objectOf, parseJson } from './json';
import { checkCount, checkSigns, OverLimit } from './limits';
import { type PictureColumns, readParquet } from './parquet';
import { each, mapLazily, type Rows } from './rows';
import type { SourceFile } from './source';

export { ANY_HEADING, fieldName, isBlank };

export interface Row {
  /** `line 7`, or `row 7` in a workbook. */
  place: string;
  /** Counts the unreadable rows too, so that mending one does not renumber the others. */
  index: number;
  /** `written` is how a cell looks, where that is not its value: `25%` for 0.25, or `NaN` for a missing value. */
  fields: [name: string, value: unknown, written?: string][];
  /** The row as it was before its columns were mapped. */
  unmapped?: Row;
}

export interface Records {
  rows: Row[];
  /** One message for each row that could not be read. */
  faults: string[];
}

/** As `Records`, for a table that may be large. Each pass over its rows makes them anew, from the file's text or its cells. */
export interface ScannedRecords {
  rows: Rows<Row>;
  faults: string[];
}

/** Going through `rows` fills `faults`, and throws if the rest of the file cannot be read. */
interface Pass {
  rows: Iterable<Row>;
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

function fromValues(values: Iterable<unknown>, path: string): Pass {
  const faults: string[] = [];
  function* rows(): Iterable<Row> {
    let index = 0;
    for (const value of values) {
      if (value instanceof AppError) addFault(faults, path, value.message);
      else if (isObject(value)) yield { place: `line ${lineOf(value)}`, index, fields: entriesInOrder(value) };
      else addFault(faults, path, `${path}, entry ${index + 1}: not an object. Write each as {"name": value, ...}.`);
      checkCount(path, 'rows', ++index);
    }
  }
  return { rows: rows(), faults };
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
  for (const [line, number] of linesOf(text))
    if (!/^\s*(?:$|#|\/\/|```)/.test(line))
      yield attempt(() => parseJson(line.replace(/,[ \t]*$/, ''), path, number, onRepeat));
}

function fromLines(file: SourceFile, text: string): () => Pass {
  checkJsonSize(text, file.path);
  checkSigns(file.path, 'rows', text, '\n');
  return () => fromValues(parsedLines(text, file), file.path);
}

/** Several lines, each of which is blank or looks like one whole object. */
function isJsonLines(text: string): boolean {
  let objects = 0;
  for (const [line] of linesOf(text)) {
    if (line.startsWith('{') && line.trimEnd().endsWith('}')) objects++;
    else if (!isBlank(line)) return false;
  }
  return objects > 1;
}

function fromJson(file: SourceFile, text: string, heading: string): () => Pass {
  if (isJsonLines(text)) return fromLines(file, text);
  const { path } = file;
  const whole = attempt(file.json);
  if (Array.isArray(whole)) return () => fromValues(whole, path);
  if (isObject(whole) && !(whole instanceof AppError)) {
    const has = (name: string) => (value: unknown) =>
      isObject(value) && Object.keys(value).some((key) => isHeading(key, name));
    const wrapped = Object.values(whole).find(
      (value): value is unknown[] => Array.isArray(value) && value.some(has(heading)),
    );
    const isRow = heading !== ANY_HEADING && has(heading)(whole);
    return () => fromValues(isRow || has('question')(whole) || !wrapped ? [whole] : wrapped, path);
  }
  if (!/^[ \t]*\{.*\},?[ \t]*$/m.test(text) || text.trimStart().startsWith('[')) throw whole;
  return fromLines(file, text);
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

const fromGrid = (grid: Grid): Pass => ({ rows: namedRows(grid), faults: grid.faults });

/** Several readers try a file in turn while its format is found, and each is given the first one's work. */
const parsed = new WeakMap<SourceFile, Map<string, Promise<unknown>>>();

function once<T>(file: SourceFile, key: string, work: () => Promise<T>): Promise<T> {
  const done = parsed.get(file) ?? new Map();
  parsed.set(file, done);
  if (!done.has(key)) done.set(key, work());
  return done.get(key);
}

const sheetOf = (file: SourceFile) => once(file, 'sheet', async () => (await import('./workbook')).readWorkbook(file));

export async function parquetRecords(
  file: SourceFile,
  heading: string,
  pictures?: PictureColumns,
): Promise<ScannedRecords> {
  const records = await readParquet(file, (column) => isHeading(column, heading), pictures);
  const toRow = (record: JsonObject, index: number) => ({
    place: `row ${index + 1}`,
    index,
    fields: Object.entries(record),
  });
  return { rows: mapLazily(records, toRow), faults: [] };
}

const isJson = ({ extension }: SourceFile, text: string): boolean =>
  /^\s*(?:\{|\[\s*[{\]])/.test(text) || (/json/.test(extension) && /^[ \t]*[{[]/m.test(text));

/** The form is told from the content. A table's header is the first row with a column named `heading`; without one there are no rows. */
async function passesOver(file: SourceFile, heading: string): Promise<() => Pass> {
  if (file.extension === 'parquet') {
    const records = await parquetRecords(file, heading);
    return () => records;
  }
  if (file.extension === 'xlsx') {
    const sheet = await sheetOf(file);
    return () => fromGrid(gridUnder(sheet.values(), file.path, heading));
  }
  const text = await once(file, 'text', async () => file.text());
  return isJson(file, text) ? fromJson(file, text, heading) : () => fromGrid(delimitedGrid(text, file.path, heading));
}

/** A first pass finds the faults, and refuses a table that is over the limits before any of it is held. */
export async function scanRecords(file: SourceFile, heading: string): Promise<ScannedRecords> {
  const { rows, faults } = await once(file, `rows under ${heading}`, async () => {
    const pass = await passesOver(file, heading);
    const first = pass();
    const length = each(first.rows).reduce((count) => count + 1, 0);
    return { rows: { length, [Symbol.iterator]: () => each(pass().rows) }, faults: first.faults };
  });
  return { rows, faults: [...faults] };
}

/** With all of the rows in memory. */
export async function readRecords(file: SourceFile, heading: string): Promise<Records> {
  const { rows, faults } = await scanRecords(file, heading);
  return { rows: [...rows], faults };
}

/** The cells of a CSV or other delimited file, split as they are asked for. Undefined for a file of another form. */
export function streamGrid(file: SourceFile, heading: string): Grid | undefined {
  if (['xlsx', 'parquet'].includes(file.extension)) return undefined;
  const text = file.text();
  return isJson(file, text) ? undefined : delimitedGrid(text, file.path, heading);
}

/** For a reader that needs only one pass. */
export const streamRecords = async (file: SourceFile, heading: string): Promise<Pass> =>
  (await passesOver(file, heading))();

const FILLED_LINE = /[^\s,;|[\]{}].*/g;

/** Whether a file has no data: nothing at all, an empty list, or one row of headings. */
export async function isEmptyFile(file: SourceFile): Promise<boolean> {
  if (file.extension === 'xlsx') return (await sheetOf(file)).filter(({ cells }) => !cells.every(isBlank)).length < 2;
  if (!RECORD_EXTENSIONS.includes(file.extension)) return false;
  const [first, second] = file.text().matchAll(FILLED_LINE);
  const isHeadings = (line: string) => !line.includes(':') && SEPARATORS.some((sign) => line.includes(sign));
  return !first || (!second && isHeadings(first[0]));
}
