import { zipSync } from 'fflate';
import { AppError, messageOf } from '../../shared/errors';
import { checkCount, checkText } from './limits';
import type { SourceFile } from './source';
import { readZip } from './zip';

/** The reader fills in every cell up to the furthest, so one value in the last corner would take gigabytes. */
function checkExtent(path: string, sheet: string): void {
  let [rows, columns] = [0, 0];
  for (const [tag, name] of sheet.matchAll(/<(?:\w+:)?(row|c)\s[^<>]*>/g)) {
    const [, letters = '', digits] = /\sr\s*=\s*["']([^\d"']*)([^"']*)/.exec(tag) ?? [];
    checkCount(path, 'rows', Number(digits));
    // Cells that are only formatted often run to the sheet's edge, and are not filled in.
    if (name === 'row' || tag.endsWith('/>')) continue;
    rows = Math.max(rows, Number(digits) || 0);
    columns = Math.max(
      columns,
      [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  checkCount(path, 'values', Math.max(rows, 1) * columns);
}

/** The cells of the first sheet. */
export async function readWorkbook(file: SourceFile): Promise<unknown[][]> {
  const parts = readZip(file.bytes(), file.path, 'workbook')
    .filter(({ name }) => /\.xml(?:\.rels)?$/.test(name))
    .map(({ name, read }) => [name, read()] as const);
  for (const [, bytes] of parts) checkExtent(file.path, bytes.toString('latin1'));
  // Packed anew, so that the reader meets just what was checked, whatever else the file's headers say.
  const checked = zipSync(Object.fromEntries(parts), { level: 0 });
  const { readSheet } = await import('read-excel-file/node');
  const sheet = await readSheet(Buffer.from(checked.buffer, checked.byteOffset, checked.length)).catch((error) => {
    throw new AppError(
      'input',
      `${file.path} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx or .csv.`,
    );
  });
  checkText(file.path, sheet);
  return sheet;
}
