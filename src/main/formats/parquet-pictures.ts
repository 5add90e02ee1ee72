// A parquet column of pictures may be gigabytes, so it is read one page at a time.
import type { AsyncBuffer, ColumnMetaData, Compressors, FileMetaData } from 'hyparquet';
import { checkBytes, LIMITS } from './limits';

/** More than any page's header takes. A writer may put the page's least and greatest value there, if they are short. */
const HEADER_BYTES = 2 ** 16;

/** Gives the text that stands in a table for a cell's bytes. */
export type KeepPicture = (cell: Uint8Array) => string;

/** A column of bytes or of base64, or Hugging Face's `{bytes, path}`. Null for a row that has no picture there. */
export async function readPictureColumn(
  path: string,
  file: AsyncBuffer,
  metadata: FileMetaData,
  name: string,
  { keep, compressors }: { keep: KeepPicture; compressors: Compressors },
): Promise<(string | null)[]> {
  const [{ parquetHeader, readPage }, { getMaxDefinitionLevel, getSchemaPath }] = await Promise.all([
    import('hyparquet/src/column.js'),
    import('hyparquet/src/schema.js'),
  ]);
  const cells: (string | null)[] = [];
  let unpacked = 0;
  const readChunk = async (column: ColumnMetaData) => {
    const schemaPath = getSchemaPath(metadata.schema, column.path_in_schema);
    const element = { name, type: column.type };
    const decoder = { ...column, element, schemaPath, compressors, utf8: false } as unknown as Parameters<
      typeof readPage
    >[2];
    const present = getMaxDefinitionLevel(schemaPath);
    let dictionary: string[] | undefined;
    let at = Number(column.dictionary_page_offset || column.data_page_offset);
    for (const end = at + Number(column.total_compressed_size); at < end; ) {
      const reader = { view: new DataView(await file.slice(at, Math.min(end, at + HEADER_BYTES))), offset: 0 };
      const header = parquetHeader(reader);
      const values = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
      if (!(header.compressed_page_size >= 0) || cells.length + values > metadata.num_rows)
        throw new Error('a page does not fit the file');
      unpacked += Math.abs(header.uncompressed_page_size);
      checkBytes(`${path}, once unpacked,`, unpacked, LIMITS.bytes + 4 * file.byteLength);
      const start = at + reader.offset;
      at = start + header.compressed_page_size;
      const view = new DataView(await file.slice(start, at));
      const { data = [], definitionLevels = [] } = readPage({ view, offset: 0 }, header, decoder, dictionary, 0);
      const kept = Array.from(data, (cell): string | null => (cell instanceof Uint8Array ? keep(cell) : cell));
      let next = 0;
      if (header.type === 'DICTIONARY_PAGE') dictionary = kept as string[];
      else
        for (let row = 0; row < values; row++)
          cells.push((definitionLevels[row] ?? present) === present ? (kept[next++] ?? null) : null);
    }
  };
  for (const { columns } of metadata.row_groups)
    for (const { meta_data: column } of columns)
      if (column && [name, `${name}.bytes`].includes(column.path_in_schema.join('.'))) await readChunk(column);
  return cells;
}
