// A row's values by field name, each checked as it is taken.

import { isObject } from './json';
import { parsePythonLiteral } from './python-literal';
import { fieldName, isBlank, type Row } from './records';
import { parseList, parseTime } from './values';

/** A row that cannot be used without guessing. */
export class RowFault extends Error {}

/** A question's options, from a list, from an object keyed by their letters, or from a cell that holds either. */
export function optionTexts(given: unknown, separators: string[]): string[] {
  const keyed = typeof given === 'string' && /^\s*\{/.test(given) ? parsePythonLiteral(given) : given;
  // Hugging Face's tables keep them as {text: [...], label: [...]}.
  if (isObject(keyed) && Array.isArray(keyed.text)) return optionTexts(keyed.text, separators);
  const entries = isObject(keyed) ? Object.entries(keyed) : undefined;
  if (entries?.every(([label]) => /^[A-Z]$/i.test(label))) entries.sort(([a], [b]) => a.localeCompare(b, 'en'));
  const listed = entries?.map(([, text]) => text) ?? given;
  if (Array.isArray(listed) && listed.some(isObject))
    throw new RowFault('an option is an object. Give options as a list of texts');
  return isBlank(listed) ? [] : parseList(listed, separators);
}

export class Fields {
  private readonly values = new Map<string, unknown>();

  constructor(readonly row: Row) {
    for (const [name, value] of row.fields) this.values.set(fieldName(name), value);
  }

  has(name: string): boolean {
    return this.values.has(fieldName(name));
  }

  raw(name: string): unknown {
    return this.values.get(fieldName(name));
  }

  text(name: string): string | undefined {
    const value = this.raw(name);
    if (isBlank(value)) return undefined;
    if (typeof value === 'object')
      throw new RowFault(`${name} must be text, not ${value instanceof Date ? 'a date' : 'a list or an object'}`);
    return String(value).trim();
  }

  /** How a cell looks, where that is not its value. */
  written(name: string): string | undefined {
    return this.row.fields.find(([heading, , written]) => written && fieldName(heading) === fieldName(name))?.[2];
  }

  /** As `text`, but a workbook's number comes as the sheet shows it, such as `25%`. For what people and models read. */
  shown(name: string): string | undefined {
    return (typeof this.raw(name) === 'number' && this.written(name)) || this.text(name);
  }

  time(name: string): number | undefined {
    const value = this.raw(name);
    if (isBlank(value)) return undefined;
    // A spreadsheet takes 01:30 for half past one, so what the user meant is lost.
    if (value instanceof Date)
      throw new RowFault(`${name} is stored as a time of day. Format the column as text, and write seconds or MM:SS`);
    const seconds = parseTime(value);
    if (seconds === undefined)
      throw new RowFault(`${name} is "${String(value)}", which is not clearly a time. Write seconds (12.5) or MM:SS`);
    return seconds;
  }
}
