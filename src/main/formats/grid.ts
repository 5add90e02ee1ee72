// Finds the header among rows of cells, from a workbook or delimited text, and gives the rows under it one at a time.
import { AppError } from '../../shared/errors';
import { type GridRow, splitRows } from './delimited';
import { checkCount, checkSigns, LIMITS, OverLimit } from './limits';
import { memoize } from './memo';

export interface Grid {
  /** The headings, by column. Empty where no header was found. */
  names: string[];
  /** For one pass. Blank rows, repeated headers and rows that cannot be read are left out. */
  rows: Iterable<GridRow>;
  /** One message for each unreadable row so far. */
  faults: string[];
}

export const SEPARATORS = [',', '\t', ';', '|'];
const TITLE_ROWS = 20;
const HEADER_CHARACTERS = 100_000;

/** Headers and keys compare without regard to case, spaces, hyphens and underscores. */
export const fieldName = memoize((name) => name.toLowerCase().replace(/[\s_-]+/g, ''));

export const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === 'string' && value.trim() === '');

/** For a table whose columns are not known yet. */
export const ANY_HEADING = '*';

export const isHeading = (name: string, heading: string): boolean =>
  heading === ANY_HEADING || fieldName(name) === heading;

/** A lone cell is a title, even one that reads like a heading. */
const isHeader = (cells: unknown[], heading: string): boolean =>
  cells.filter((cell) => !isBlank(cell)).length > 1 && cells.some((cell) => isHeading(String(cell ?? ''), heading));

export function addFault(faults: string[], path: string, fault: string): void {
  if (faults.push(fault) > LIMITS.faultyLines)
    throw new OverLimit(path, `more than ${LIMITS.faultyLines} unreadable rows`, `The first: ${faults[0]}`);
}

function* bodyRows(rest: Iterable<GridRow>, names: string[], path: string, faults: string[]): Iterable<GridRow> {
  let index = 0;
  for (const row of rest) {
    const { cells } = row;
    if (cells.every(isBlank) || names.every((name, column) => name === String(cells[column] ?? '').trim())) continue;
    row.index = index++;
    checkCount(path, 'values', names.length * index);
    const isTooWide = cells.length > names.length && !cells.slice(names.length).every(isBlank);
    const fault =
      row.fault ??
      (isTooWide &&
        `${cells.length} cells under ${names.length} headings. Put quotes around text that holds the separator.`);
    if (fault) addFault(faults, path, `${path}, ${row.place}: ${fault}`);
    else yield row;
  }
}

/** The header is the first row with a column named `heading`. */
export function gridUnder(rows: IterableIterator<GridRow>, path: string, heading: string): Grid {
  const faults: string[] = [];
  for (let filled = 0; filled < TITLE_ROWS; ) {
    const { done, value: header } = rows.next();
    if (done) break;
    if (!header.cells.every(isBlank)) filled++;
    if (!isHeader(header.cells, heading)) continue;
    const names = header.cells.map((cell) => String(cell ?? '').trim());
    const lastColumn = new Map(names.map((name, column) => [fieldName(name), column]));
    const twice = names.find((name, column) => name !== '' && lastColumn.get(fieldName(name)) !== column);
    if (twice)
      throw new AppError('input', `${path}, ${header.place}: two columns are named "${twice}". Rename or remove one.`);
    return { names, rows: bodyRows(rows, names, path, faults), faults };
  }
  return { names: [], rows: [], faults };
}

/** The separator is the one that splits the header into the most cells. */
export function delimitedGrid(text: string, path: string, heading: string): Grid {
  let [next, filled] = [0, 0];
  for (let index = 0; next < text.length && filled < TITLE_ROWS && index < LIMITS.faultyLines; index++) {
    const start = next;
    next = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, Math.min(next, start + HEADER_CHARACTERS)).replaceAll('"', '');
    if (/[^\s,;|]/.test(line)) filled++;
    const [best] = SEPARATORS.map((separator) => ({ separator, cells: line.split(separator) }))
      .filter(({ cells }) => isHeader(cells, heading))
      .sort((a, b) => b.cells.length - a.cells.length);
    if (!best) continue;
    checkSigns(path, 'rows', text, '\n');
    checkSigns(path, 'values', text, best.separator);
    return gridUnder(splitRows(text.slice(start), best.separator, path, index + 1), path, heading);
  }
  return { names: [], rows: [], faults: [] };
}
