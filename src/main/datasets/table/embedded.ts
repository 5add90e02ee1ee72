// Tables that hold their pictures, as bytes or as base64. Each picture is named by its content, and saved in the workspace.
import { createHash } from 'node:crypto';
import { Fields } from '../../formats/fields';
import type { RecordReader } from '../../formats/find-table';
import { mediaColumnsOf } from '../../formats/parquet';
import { fieldName, parquetRecords, type Row, type ScannedRecords, scanRecords } from '../../formats/records';
import type { SourceFile } from '../../formats/source';
import type { ParsedDataset } from '../format';

const SIGNATURES = Object.entries({ jpg: '\xff\xd8', gif: 'GIF8', webp: 'RIFF', tif: 'II*', png: '\x89PNG' });
/** A shorter cell is the `index` of the row that holds the picture, as VLMEvalKit writes it. */
const SHORTEST_PICTURE = 64;

export class EmbeddedPictures {
  readonly byName = new Map<string, () => Uint8Array>();

  private readonly keep = (cell: Uint8Array): string => {
    const given = Buffer.from(cell.buffer, cell.byteOffset, cell.length);
    const head = given.toString('latin1', 0, SHORTEST_PICTURE);
    const isText = /^[ -~\s]*$/.test(head);
    if (isText && given.length < SHORTEST_PICTURE) return head;
    const bytes = isText
      ? Buffer.from(given.toString('latin1').replace(/^data:[^,]*,/, ''), 'base64')
      : Buffer.from(given);
    const [extension = 'png'] = SIGNATURES.find(([, start]) => bytes.toString('latin1', 0, 4).startsWith(start)) ?? [];
    const name = `embedded/${createHash('sha256').update(bytes).digest('hex').slice(0, 24)}.${head.startsWith('ftyp', 4) ? 'mp4' : extension}`;
    if (!this.byName.has(name)) this.byName.set(name, () => bytes);
    return name;
  };

  /** Reads any table. A parquet file's own pictures and videos are known by their columns' type. */
  readonly readAny: RecordReader = async (file, heading) => {
    const columns = file.extension === 'parquet' ? await mediaColumnsOf(file) : [];
    return columns.length ? this.read(file, heading, columns) : scanRecords(file, heading);
  };

  /** Has the import save those that the dataset uses. */
  addTo(dataset: ParsedDataset): void {
    dataset.embedded = new Map([...this.byName].filter(([name]) => dataset.media.has(name)));
    for (const name of dataset.embedded.keys()) dataset.media.set(name, `media/${name}`);
  }

  /** The file's rows, with the names of pictures in `columns`. */
  async read(file: SourceFile, heading: string, columns: string[]): Promise<ScannedRecords> {
    const isParquet = file.extension === 'parquet';
    const holdsPicture = (column: string) => columns.some((name) => fieldName(name) === fieldName(column));
    const records = await (isParquet
      ? parquetRecords(file, heading, { holdsPicture, keep: this.keep })
      : scanRecords(file, heading));
    const withCells = (rows: Iterable<Row>, change: (cell: string, column: string) => unknown) =>
      Array.from(rows, (row) => ({
        ...row,
        fields: row.fields.map((field): typeof field =>
          holdsPicture(field[0]) && field[1] != null ? [field[0], change(String(field[1]), field[0])] : field,
        ),
      }));
    const rows = isParquet ? [...records.rows] : withCells(records.rows, (cell) => this.keep(Buffer.from(cell)));
    const byIndex = new Map(rows.map((row) => new Fields(row)).map((fields) => [String(fields.raw('index')), fields]));
    return { ...records, rows: withCells(rows, (cell, column) => byIndex.get(cell)?.raw(column) ?? cell) };
  }
}
