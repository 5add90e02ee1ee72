import * as zlib from 'node:zlib';
import type { Compressors, FileMetaData } from 'hyparquet';
import { AppError, messageOf } from '../../shared/errors';
import type { JsonObject } from './json';
import { checkBytes, checkCount, checkText } from './limits';
import type { SourceFile } from './source';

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

/** The reader takes memory by each page's own header, which the file's summary need not agree with. */
async function checkPages(path: string, buffer: ArrayBuffer, { row_groups: groups }: FileMetaData): Promise<void> {
  const { parquetHeader } = await import('hyparquet/src/column.js');
  let [rows, values, bytes] = [0, 0, 0];
  for (const { num_rows, columns } of groups) {
    rows += Math.abs(Number(num_rows));
    checkCount(path, 'rows', rows);
    checkCount(path, 'values', rows * columns.length);
    for (const { meta_data: column } of columns) {
      const start = Number(column?.dictionary_page_offset || column?.data_page_offset);
      const reader = { view: new DataView(buffer, start, Number(column?.total_compressed_size)), offset: 0 };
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

/** Nothing is decoded unless `isWanted` says so of one of the columns. */
export async function readParquet(file: SourceFile, isWanted: (column: string) => boolean): Promise<JsonObject[]> {
  const [{ parquetMetadata, parquetReadObjects, parquetSchema }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const { buffer } = new Uint8Array(file.bytes());
  try {
    const metadata = parquetMetadata(buffer);
    if (!parquetSchema(metadata).children.some(({ element }) => isWanted(element.name))) return [];
    await checkPages(file.path, buffer, metadata);
    const rows = await parquetReadObjects({ file: buffer, metadata, compressors: { ...compressors, ...BOUNDED } });
    checkText(file.path, rows);
    return plain(rows) as JsonObject[];
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw new AppError(
      'input',
      `${file.path} is not a readable parquet file (${messageOf(error)}). Download it again; in a Git clone, run "git lfs pull".`,
    );
  }
}
