import { closeSync, openSync, readSync } from 'node:fs';
import * as zlib from 'node:zlib';
import type { AsyncBuffer, Compressors, FileMetaData } from 'hyparquet';
import { AppError, messageOf } from '../../shared/errors';
import type { JsonObject } from './json';
import { checkBytes, checkCount, checkText } from './limits';
import { type KeepPicture, readPictureColumn } from './parquet-pictures';
import { mapLazily, type Rows } from './rows';
import { type SourceFile, statOf } from './source';

/** JSON has no NaN and no 64-bit integers. One that a number cannot hold exactly, such as a long id, becomes text. */
function plain(value: unknown): unknown {
  if (Number.isNaN(value)) return null;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(plain);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value as JsonObject).map(([name, member]) => [name, plain(member)]));
}

/** These stop at the size that the page declares. Node has Zstandard from 22.15. */
const BOUNDED: Compressors = {
  GZIP: (input, size) => zlib.gunzipSync(input, { maxOutputLength: size + 1 }),
  BROTLI: (input, size) => zlib.brotliDecompressSync(input, { maxOutputLength: size + 1 }),
  ...('zstdDecompressSync' in zlib && {
    ZSTD: (input, size) => zlib.zstdDecompressSync(input, { maxOutputLength: size + 1 }),
  }),
};

/** A file on disk is read only where it is needed, since its pictures may be gigabytes. */
function inParts(file: SourceFile): AsyncBuffer {
  const stats = statOf(file.path);
  if (!stats?.isFile()) return new Uint8Array(file.bytes()).buffer;
  return {
    byteLength: stats.size,
    slice(start, end = stats.size) {
      const bytes = new Uint8Array(Math.min(end, stats.size) - start);
      const descriptor = openSync(file.path, 'r');
      try {
        for (let done = 0, read = 1; done < bytes.length && read > 0; done += read)
          read = readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), start + done);
      } finally {
        closeSync(descriptor);
      }
      return bytes.buffer;
    },
  };
}

/** The reader takes memory by each page's own header, which the file's summary need not agree with. */
async function checkPages(
  path: string,
  buffer: AsyncBuffer,
  { row_groups: groups }: FileMetaData,
  names: string[],
): Promise<void> {
  const { parquetHeader } = await import('hyparquet/src/column.js');
  let [rows, values, bytes, stored] = [0, 0, 0, 0];
  for (const { num_rows, columns } of groups) {
    rows += Math.abs(Number(num_rows));
    checkCount(path, 'rows', rows);
    checkCount(path, 'values', rows * columns.length);
    for (const { meta_data: column } of columns) {
      if (column && !names.includes(column.path_in_schema[0] as string)) continue;
      const [start, size] = [
        Number(column?.dictionary_page_offset || column?.data_page_offset),
        Number(column?.total_compressed_size),
      ];
      stored += Math.min(size, buffer.byteLength);
      checkBytes(path, stored);
      const reader = { view: new DataView(await buffer.slice(start, start + size), 0, size), offset: 0 };
      while (reader.offset < reader.view.byteLength - 1) {
        const page = parquetHeader(reader);
        if (!(page.compressed_page_size >= 0)) throw new Error('a page has no size');
        reader.offset += page.compressed_page_size;
        values += Math.abs((page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0);
        bytes += Math.abs(page.uncompressed_page_size);
        checkCount(path, 'values', Math.max(values, page.dictionary_page_header?.num_values ?? 0));
        checkBytes(`${path}, once unpacked,`, bytes);
      }
    }
  }
}

export interface PictureColumns {
  holdsPicture(column: string): boolean;
  keep: KeepPicture;
}

/** The columns that hold pictures or videos, as the hub's `datasets` library writes them. None in a file that cannot be read. */
export async function mediaColumnsOf(file: SourceFile): Promise<string[]> {
  const { parquetMetadataAsync } = await import('hyparquet');
  const metadata = await parquetMetadataAsync(inParts(file)).catch(() => undefined);
  const chunks =
    metadata?.row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? [])) ?? [];
  // One that only names its files has nulls for their bytes.
  const filled = chunks.filter(
    ({ path_in_schema: [, inner, ...deeper], num_values, statistics }) =>
      inner === 'bytes' && deeper.length === 0 && statistics?.null_count !== num_values,
  );
  return [...new Set(filled.map(({ path_in_schema }) => path_in_schema[0] as string))];
}

/** Nothing is decoded unless `isWanted` says so of one of the columns. */
export async function readParquet(
  file: SourceFile,
  isWanted: (column: string) => boolean,
  pictures?: PictureColumns,
): Promise<Rows<JsonObject>> {
  const [{ parquetMetadataAsync, parquetReadObjects, parquetSchema }, { compressors: usual }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const [buffer, compressors] = [inParts(file), { ...usual, ...BOUNDED }];
  try {
    const metadata = await parquetMetadataAsync(buffer);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    if (!names.some(isWanted)) return [];
    const columns = names.filter((name) => !pictures?.holdsPicture(name));
    await checkPages(file.path, buffer, metadata, columns);
    const rows = await parquetReadObjects({ file: buffer, metadata, compressors, columns });
    // The WebAssembly Snappy would hold two more copies of a page.
    const withoutWasm = { ...compressors, SNAPPY: undefined };
    for (const name of names) {
      if (!pictures?.holdsPicture(name)) continue;
      const cells = await readPictureColumn(file.path, buffer, metadata, name, {
        ...pictures,
        compressors: withoutWasm,
      });
      for (const [index, row] of rows.entries()) row[name] = cells[index] ?? null;
    }
    checkText(file.path, rows);
    return mapLazily(rows, (row) => plain(row) as JsonObject);
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw new AppError(
      'input',
      `${file.path} is not a readable parquet file (${messageOf(error)}). Download it again; in a Git clone, run "git lfs pull".`,
    );
  }
}
