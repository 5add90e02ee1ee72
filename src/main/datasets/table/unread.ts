// A table that cannot be imported until the user says more. Its refusal carries what a preview shows of it.

import type { TableNeed, TableReading } from '../../../shared/datasets';
import { AppError } from '../../../shared/errors';
import type { Mapping } from '../../../shared/files-api';
import type { Finding } from '../../../shared/items';
import { some } from '../../../shared/text';
import { findTable, type Table } from '../../formats/find-table';
import { ANY_HEADING } from '../../formats/records';
import type { Source } from '../../formats/source';
import { EmbeddedPictures } from './embedded';
import { columnsOf, mapRows, tableReading } from './mapping';

export class UnreadTable extends AppError {
  /** The first says what this error does. */
  readonly findings: Finding[];

  constructor(
    readonly table: TableReading,
    readonly needs: TableNeed,
    { message, brief }: Pick<Finding, 'message' | 'brief'>,
    others: Finding[] = [],
  ) {
    super('input', message);
    this.findings = [{ item: null, rule: 'unread-table', severity: 'error', message, brief }, ...others];
  }
}

export function lacksField(table: TableReading, field: 'question' | 'media'): UnreadTable {
  const what = field === 'media' ? 'the videos or pictures' : 'the questions';
  const flags = (['question', 'media'] as const).flatMap((name) => (table.mapping[name] ? [] : `--map ${name}=COLUMN`));
  return new UnreadTable(table, field, {
    message: `${table.file} has no column called ${field}. Its columns are: ${some(table.columns, 30)}. Name the right one with ${flags.join(' ')}.`,
    brief: `Choose the column that holds ${what}.`,
  });
}

export function lacksColumn(table: TableReading, column: string, isFromFile: boolean): UnreadTable {
  return new UnreadTable(table, 'correction', {
    message: `${table.file} has no column "${column}". Its columns are: ${some(table.columns, 30)}. Correct the name in ${isFromFile ? 'the benchmark file, or with ' : ''}--map.`,
    brief: `There is no column “${column}”. Choose another in its place.`,
  });
}

/** The source's only table, whatever its columns. Undefined where it has none, or several. */
export async function loneTable(source: Source, mapping: Mapping): Promise<TableReading | undefined> {
  // Any prose splits into columns at its commas.
  const files = source.files.filter(({ extension }) => source.kind === 'file' || extension !== 'txt');
  const isTable = ({ records: { rows, faults } }: Table) => rows.length > faults.length && columnsOf(rows).length > 1;
  const { table } = await findTable({ ...source, files }, isTable, ANY_HEADING, new EmbeddedPictures().readAny).catch(
    (error) => {
      if (error instanceof AppError) return { table: undefined };
      throw error;
    },
  );
  return table && tableReading(table, mapRows(table.records.rows, mapping), mapping);
}
