import { AppError } from '../../shared/errors';
import { some } from '../../shared/text';
import { RECORD_EXTENSIONS, type Row, type ScannedRecords, scanRecords } from './records';
import { joined, mapLazily } from './rows';
import { holds, type Source, type SourceFile } from './source';
import { EncodingError } from './text';

export interface Table {
  file: SourceFile;
  records: ScannedRecords;
}

/** How many folders wrap everything else, as zipping a folder and unzipping it each add one. */
function wrappers(files: SourceFile[]): number {
  const folders = files.map(({ name }) => name.split('/').slice(0, -1));
  const [first = []] = folders;
  const differs = first.findIndex((name, depth) => folders.some((other) => other[depth] !== name));
  return differs < 0 ? first.length : differs;
}

/** The hub numbers the files of one table: `test-00000-of-00002.parquet`. */
export const SHARD = /-\d+-of-\d+(?:-\w+)?(?=\.parquet$)/;

export type RecordReader = (file: SourceFile, heading: string) => Promise<ScannedRecords>;

async function readShards(shards: SourceFile[], heading: string, read: RecordReader): Promise<ScannedRecords> {
  const all = await read(shards[0] as SourceFile, heading);
  let { rows } = all;
  for (const shard of shards.slice(1)) {
    const before = rows.length;
    const more = (await read(shard, heading)).rows;
    const place = (row: Row) => `${row.place} of ${shard.name}`;
    rows = joined([rows, mapLazily(more, (row) => ({ ...row, index: before + row.index, place: place(row) }))]);
  }
  return { ...all, rows };
}

/** The one question file that `fits`, at most a folder down. `fault` is why a file that might have been it was unreadable. */
export async function findTable(
  source: Source,
  fits: (table: Table) => boolean,
  heading = 'question',
  read: RecordReader = scanRecords,
): Promise<{ table?: Table; fault?: AppError }> {
  let fault: AppError | undefined;
  for (const deepest of new Set([2, 2 + wrappers(source.files)])) {
    const tables: Table[] = [];
    for (const shards of Map.groupBy(source.files, ({ name }) => name.replace(SHARD, '')).values()) {
      const file = shards[0] as SourceFile;
      if (![...RECORD_EXTENSIONS, 'parquet'].includes(file.extension) || file.name.split('/').length > deepest)
        continue;
      try {
        const table = { file, records: await readShards(shards, heading, read) };
        if (fits(table)) tables.push(table);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        // A folder may hold other text, such as notes, in any encoding.
        if (
          !(error instanceof EncodingError) ||
          source.kind === 'file' ||
          holds(file, /\bquestion(?:_en)?\b["' ]*[,;:|\t\r\n]/i)
        )
          fault ??= error;
      }
    }
    if (tables.length > 1)
      throw new AppError(
        'input',
        `${source.path} holds several question files (${some(tables.map(({ file }) => file.name))}). ${source.kind === 'zip' ? 'Unzip it, and choose' : 'Choose'} one of them.`,
        source.kind === 'zip'
          ? undefined
          : {
              title: 'Which table?',
              text: `${source.path} holds several question files.`,
              answers: tables.map(({ file }) => ({ label: file.name, input: { path: file.path } })),
            },
      );
    if (tables[0]) return { table: tables[0] };
  }
  return { fault };
}
