// The reader gives a sheet's values. Which sheet is visible, merged cells and number formats are read here.
import { decodeXML } from 'entities';
import { zipSync } from 'fflate';
import { format, getFormatFromId } from 'numfmt';
import { AppError, messageOf } from '../../shared/errors';
import type { GridRow } from './delimited';
import { checkCount, checkText } from './limits';
import type { SourceFile } from './source';
import { readZip } from './zip';

/** Excel's own limit. */
const LONGEST_FORMAT = 255;

function* tagsIn(xml: string, name: string): Iterable<string> {
  for (const [tag] of xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\b[^<>]*>`, 'g'))) yield tag;
}

function attribute(tag: string, name: string): string {
  const [, double, single] = new RegExp(`[\\s:]${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)')`).exec(tag) ?? [];
  return decodeXML(double ?? single ?? '');
}

/** `B7` is row 7 and column 2. */
function addressOf(name = ''): { row: number; column: number } {
  const [, letters = '', digits] = /^(\D*)(.*)/s.exec(name) ?? [];
  const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) || 0, column };
}

/** The reader fills in every cell up to the furthest, so one value in the last corner would take gigabytes. */
function checkExtent(path: string, sheet: string): void {
  let [rows, columns] = [0, 0];
  for (const tag of tagsIn(sheet, '(?:row|c)')) {
    const { row, column } = addressOf(attribute(tag, 'r'));
    checkCount(path, 'rows', row);
    // Cells that are only formatted often run to the sheet's edge, and are not filled in.
    if (column === 0 || tag.endsWith('/>')) continue;
    [rows, columns] = [Math.max(rows, row), Math.max(columns, column)];
  }
  checkCount(path, 'values', Math.max(rows, 1) * columns);
}

/** Each cell style's number format. Undefined for a style that shows a number as it is. */
function numberFormats(styles: string): (string | undefined)[] {
  // A format may hold a bare `>`, as in [>100].
  const customFormats = [...styles.matchAll(/<(?:\w+:)?numFmt\s(?:"[^"<]*"|[^<>"])*>/g)];
  const codes = new Map(customFormats.map(([tag]) => [attribute(tag, 'numFmtId'), attribute(tag, 'formatCode')]));
  return [...tagsIn(styles.split(/<\/?(?:\w+:)?cellXfs\b/)[1] ?? '', 'xf')].map((tag) => {
    const id = attribute(tag, 'numFmtId');
    const code = codes.get(id) ?? getFormatFromId(Number(id));
    return /^(?:General|@|)$/i.test(code ?? '') || code.length > LONGEST_FORMAT ? undefined : code;
  });
}

function addFormats(grid: GridRow[], sheet: string, formats: (string | undefined)[]): void {
  for (const tag of formats.some(Boolean) ? tagsIn(sheet, 'c') : []) {
    const code = formats[Number(attribute(tag, 's'))];
    if (!code) continue;
    const { row, column } = addressOf(attribute(tag, 'r'));
    const rowCells = grid[row - 1];
    const value = rowCells?.cells[column - 1];
    if (!rowCells || typeof value !== 'number') continue;
    const shown = format(code, value, { throws: false, invalid: '' }).replace(/\s+/g, ' ').trim();
    rowCells.written ??= [];
    rowCells.written[column - 1] = shown;
  }
}

/** A merged cell holds for each row that it spans. Across columns it stays one cell, as a title does. */
function fillMerged(path: string, grid: GridRow[], sheet: string): void {
  const filled = grid.map(({ cells }) => cells.some((cell) => cell !== null));
  let spanned = 0;
  for (const tag of tagsIn(sheet, 'mergeCell')) {
    const [first, last] = attribute(tag, 'ref').split(':').map(addressOf);
    const top = first && grid[first.row - 1];
    if (!top || !last || first.column < 1 || first.column > top.cells.length) continue;
    const column = first.column - 1;
    const below = grid.slice(first.row, last.row);
    spanned += below.length;
    checkCount(path, 'values', spanned);
    for (const [offset, row] of below.entries()) {
      if (!filled[first.row + offset]) continue;
      row.cells[column] = top.cells[column];
      row.written ??= [];
      row.written[column] = top.written?.[column] ?? '';
    }
  }
}

/** The rows of the first visible sheet. */
export async function readWorkbook(file: SourceFile): Promise<GridRow[]> {
  const parts = readZip(file.path, file.bytes())
    .filter(({ name }) => /\.xml(?:\.rels)?$/.test(name))
    .map(({ name, read }) => [name, read()] as const);
  for (const [, bytes] of parts) checkExtent(file.path, bytes.toString('latin1'));
  const part = (path: string) => parts.find(([name]) => name === path)?.[1].toString() ?? '';
  const relations = [...tagsIn(part('xl/_rels/workbook.xml.rels'), 'Relationship')];
  const target = (tag = '') => attribute(tag, 'Target').replace(/^(?:\/xl\/)?/, 'xl/');
  const sheets = [...tagsIn(part('xl/workbook.xml'), 'sheet')];
  const visible = Math.max(
    0,
    sheets.findIndex((tag) => !/hidden/i.test(attribute(tag, 'state'))),
  );
  // Packed anew, so that the reader meets just what was checked, whatever else the file's headers say.
  const checked = zipSync(Object.fromEntries(parts), { level: 0 });
  const { readSheet } = await import('read-excel-file/node');
  const sheet = await readSheet(Buffer.from(checked.buffer, checked.byteOffset, checked.length), visible + 1).catch(
    (error) => {
      throw new AppError(
        'input',
        `${file.path} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx or .csv.`,
      );
    },
  );
  const grid = sheet.map((cells, index): GridRow => ({ place: `row ${index + 1}`, cells }));
  const sheetId = attribute(sheets[visible] ?? '', 'id');
  const xml = part(target(relations.find((tag) => attribute(tag, 'Id') === sheetId)));
  addFormats(grid, xml, numberFormats(part('xl/styles.xml')));
  fillMerged(file.path, grid, xml);
  checkText(file.path, sheet);
  return grid;
}
