// Files as other programs write them.
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export const zipOf = (files: Record<string, string | Uint8Array>): Buffer =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]))),
  );

export const cellXml = (address: string, text: string): string =>
  `<c r="${address}" t="inlineStr"><is><t>${text}</t></is></c>`;

/** `more` is XML that follows the rows. */
export function workbookOf(rows: string[][], more = ''): Buffer {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const data = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((text, column) => cellXml(`${String.fromCharCode(65 + column)}${row + 1}`, text)).join('')}</row>`,
  );
  return zipOf({
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${RELATIONS}"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="r1" Type="${RELATIONS}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${main}><sheetData>${data.join('')}${more}</sheetData></worksheet>`,
  });
}

export interface Sheet {
  /** A number comes with its format: an id of Excel's own, or a code. */
  rows: (string | null | [value: number, format: number | string])[][];
  merged?: string[];
  state?: 'hidden' | 'veryHidden';
}

export function formattedWorkbookOf(sheets: Sheet[]): Buffer {
  const formats: (number | string)[] = [0];
  const cell = (value: Sheet['rows'][number][number], address: string) =>
    Array.isArray(value)
      ? `<c r="${address}" s="${formats.push(value[1]) - 1}"><v>${value[0]}</v></c>`
      : value === null
        ? ''
        : cellXml(address, value);
  const parts = sheets.map(({ rows, merged = [] }, index) => {
    const data = rows.map(
      (cells, row) =>
        `<row r="${row + 1}">${cells.map((value, column) => cell(value, `${String.fromCharCode(65 + column)}${row + 1}`)).join('')}</row>`,
    );
    const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join('');
    const xml = `<worksheet><sheetData>${data.join('')}</sheetData><mergeCells>${merges}</mergeCells></worksheet>`;
    return [`xl/worksheets/sheet${index}.xml`, xml];
  });
  const codes = formats.map((own, index) =>
    typeof own === 'string' ? `<numFmt numFmtId="${164 + index}" formatCode="${own.replaceAll('"', '&quot;')}"/>` : '',
  );
  const styles = formats.map((own, index) => `<xf numFmtId="${typeof own === 'string' ? 164 + index : own}"/>`);
  const each = (write: (sheet: Sheet, index: number) => string) => sheets.map(write).join('');
  return zipOf({
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}"><sheets>${each(({ state = 'visible' }, index) => `<sheet name="S${index}" sheetId="${index + 1}" state="${state}" r:id="r${index}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, index) => `<Relationship Id="r${index}" Type="${RELATIONS}/worksheet" Target="/xl/worksheets/sheet${index}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(parts),
  });
}

export function parquetOf(rows: Record<string, unknown>[]): Uint8Array {
  const columnData = Object.keys(rows[0] ?? {}).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}

export function npyOf(rows: number, values: Float32Array): Buffer {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, 3), }`.padEnd(118);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), Buffer.from(values.buffer)]);
}
