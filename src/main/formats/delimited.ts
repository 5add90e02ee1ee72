// Splits CSV and other delimited text into rows, one at a time. Written here because csv-parse, the library that reads
// the same files the same way, takes several times as long. A test holds the two to equal results.
import { AppError } from '../../shared/errors';

export interface GridRow {
  place: string;
  /** Among the rows under the header, the unreadable ones included. Set once the header is known. */
  index?: number;
  cells: unknown[];
  /** By column. */
  written?: string[];
  /** Why the row cannot be trusted. */
  fault?: string;
}

const QUOTE = 34;
const SPACES = /[^\S\n]*/y;

/** Whether each line that a quoted cell spans is a whole row by itself. */
function joinsRows(cells: string[], delimiter: string, width: number): boolean {
  // Text seldom holds a tab. It often holds a comma, but then a space follows.
  const isSuspect = (cell: string) =>
    cell.includes('\n') &&
    cell.includes(delimiter) &&
    (delimiter === '\t' || (width > 2 && !cell.includes(`${delimiter} `)));
  if (!cells.some(isSuspect)) return false;
  const lines = cells.join(delimiter).split('\n');
  return lines.every((line) => line === '' || line.split(delimiter).length === width);
}

/** Reads text with `\n` line ends. Spaces before a cell are dropped, except between tabs. */
class Splitter {
  private at = 0;
  /** The next of each sign, kept so that no stretch of text is searched twice. */
  private lineEnd = -1;
  private cellEnd = -1;
  private width = 0;

  constructor(
    private readonly text: string,
    private readonly delimiter: string,
    private readonly path: string,
    private line: number,
  ) {}

  private next(sign: string, from: number): number {
    const found = this.text.indexOf(sign, from);
    return found < 0 ? this.text.length : found;
  }

  /** The text up to the next delimiter or line end. */
  private plain(): string {
    const { at } = this;
    if (this.cellEnd < at) this.cellEnd = this.next(this.delimiter, at);
    this.at = Math.min(this.cellEnd, this.lineEnd);
    return this.text.slice(at, this.at);
  }

  private quoted(): string {
    const { text, at, line } = this;
    let close = this.next('"', at + 1);
    const first = close;
    while (text.charCodeAt(close + 1) === QUOTE) close = this.next('"', close + 2);
    if (close === text.length)
      throw new AppError(
        'input',
        `${this.path}, line ${line}: a quote mark opens a cell that is never closed. Close the quoted cell, and write a quote mark inside a cell twice.`,
      );
    for (; this.lineEnd < close; this.line++) this.lineEnd = this.next('\n', this.lineEnd + 1);
    const inside = close === first ? text.slice(at + 1, close) : text.slice(at + 1, close).replaceAll('""', '"');
    this.at = close + 1;
    // In `"Stop" or go?` the marks are part of the text.
    const rest = this.plain();
    return rest ? `"${inside}"${rest}` : inside;
  }

  private cell(): string {
    let code = this.text.charCodeAt(this.at);
    if ((code <= 32 || code >= 160) && this.delimiter !== '\t') {
      SPACES.lastIndex = this.at;
      SPACES.test(this.text);
      this.at = SPACES.lastIndex;
      code = this.text.charCodeAt(this.at);
    }
    return code === QUOTE ? this.quoted() : this.plain();
  }

  row(): GridRow | undefined {
    if (this.at >= this.text.length) return undefined;
    const first = this.line;
    const cells: string[] = [];
    const row: GridRow = { place: `line ${first}`, index: 0, cells };
    this.lineEnd = this.next('\n', this.at);
    do {
      const cell = this.cell();
      // Python's csv module writes a missing number as nan.
      const isMissing = cell === 'nan' || cell === 'NaN';
      if (isMissing) row.written = Object.assign(row.written ?? [], { [cells.length]: cell });
      cells.push(isMissing ? '' : cell);
    } while (this.at++ < this.lineEnd);
    this.width ||= cells.length;
    if (this.line > first && joinsRows(cells, this.delimiter, this.width))
      row.fault = `a quote mark opens a cell that runs on to line ${this.line}, over whole rows. Put quotes around that cell, and write the quote mark in it twice.`;
    this.line++;
    return row;
  }
}

/** `text` begins on line `firstLine` of the file at `path`. A quote that is never closed throws when its row is reached. */
export function* splitRows(text: string, delimiter: string, path: string, firstLine = 1): Generator<GridRow> {
  const splitter = new Splitter(text, delimiter, path, firstLine);
  for (let row = splitter.row(); row; row = splitter.row()) yield row;
}
