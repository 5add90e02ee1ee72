import { AppError, messageOf } from '../../shared/errors';
import type { JsonObject } from './json';
import type { SourceFile } from './source';

/** JSON has no 64-bit integers. One that a number cannot hold exactly, such as a long id, becomes text. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(plain);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value as JsonObject).map(([name, member]) => [name, plain(member)]));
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
    return plain(await parquetReadObjects({ file: buffer, metadata, compressors })) as JsonObject[];
  } catch (error) {
    throw new AppError(
      'input',
      `${file.path} is not a readable parquet file (${messageOf(error)}). Download it again; in a Git clone, run "git lfs pull".`,
    );
  }
}
