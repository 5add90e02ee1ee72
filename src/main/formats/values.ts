// Cell values as people and their scripts write them.

const LONGEST_NUMBER = 60;
const UNITS: [spelling: RegExp, seconds: number][] = [
  [/^(?:h|hrs?|hours?)$/, 3600],
  [/^(?:m|mins?|minutes?|['′])$/, 60],
  [/^(?:s|secs?|seconds?|"|''|′′)$/, 1],
  [/^(?:ms|msecs?|milliseconds?)$/, 0.001],
];

/** Whether the one mark in `1,250` or `1.250` could as well divide thousands as begin a fraction. */
export const mayGroupThousands = (value: unknown, mark: ',' | '.'): boolean =>
  typeof value === 'string' && /^-?[1-9]\d{0,2}([.,])\d{3}$/.exec(value.trim())?.[1] === mark;

/** From `1200.5`, `1200,5`, `1,200.5`, `1.200,5` or `1 200,5`. A lone comma begins a fraction. NaN for anything else. */
export function parseNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || value.length > LONGEST_NUMBER) return Number.NaN;
  const text = value.normalize('NFKC').trim().replace('−', '-');
  if (/^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
  const [, whole, , fraction = '0'] =
    /^(-?[1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(text) ?? [];
  return whole ? Number(`${whole.replace(/[^\d-]/g, '')}.${fraction}`) : Number.NaN;
}

/** `1m30s`, `2 minutes`, `1'30"`, or ISO 8601's `PT1M30S`. */
function inUnits(text: string): number {
  const amount = /(\d+(?:[.,]\d+)?) ?([a-z]+|['"′]+) ?/gy;
  const duration = text.replace(/^pt/, '');
  if (duration === '' || duration.replace(amount, '') !== '') return Number.NaN;
  return [...duration.matchAll(amount)].reduce((seconds, [, size, unit = '']) => {
    const scale = mayGroupThousands(size, ',') ? undefined : UNITS.find(([spelling]) => spelling.test(unit))?.[1];
    return seconds + parseNumber(size) * (scale ?? Number.NaN);
  }, 0);
}

function secondsIn(written: string): number {
  // pandas writes a duration as `0 days 00:01:30`.
  const text = written
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/^0 days /, '');
  if (/^\d+:(?:[0-5]?\d:)?[0-5]?\d(?:[.,]\d+)?$/.test(text))
    return text.split(':').reduce((seconds, part) => seconds * 60 + parseNumber(part), 0);
  if (mayGroupThousands(text, ',')) return Number.NaN;
  return /[\d.]$/.test(text) ? parseNumber(text) : inUnits(text);
}

/** Seconds from a number, `12.5 s`, `1m30s`, `MM:SS` or `HH:MM:SS.fff`. Undefined for anything else, `1,250` included. */
export function parseTime(value: unknown): number | undefined {
  const seconds = typeof value === 'string' && value.length <= LONGEST_NUMBER ? secondsIn(value) : value;
  return typeof seconds === 'number' && seconds >= 0 && Number.isFinite(seconds) ? seconds : undefined;
}

/** NumPy prints no commas between quoted members, and pandas saves a parquet file's lists that way. */
const LIST_MEMBER =
  /\s*(?:(?:"([^"\\]*(?:\\.[^"\\]*)*)"|'([^'\\]*(?:\\.[^'\\]*)*)')(?:\s*,|\s+(?=['"])|$)|([^\s,'"][^,'"]*)(?:,|$))/gy;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

export function unescaped(text: string): string {
  return text.replace(/\\(?:(u[\da-f]{4}|x[\da-f]{2})|(.))/gi, (_, code, sign) =>
    code ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[sign] ?? sign),
  );
}

const NUMPY_SCALAR =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\bnp\.(?:(True|False)_|(?:str_|u?int\d+|float\d+)\(("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|[^()'"]*)\))/g;
const NUMPY_BARE = /^(?:[+-]?\d+\.?\d*(?:e[+-]?\d+)?|nan|True|False)$/;

/** NumPy 2 prints each member of a Python list with its type, as `np.str_('a')` or `np.float64(1.5)`. */
export const withoutNumpyTypes = (text: string): string =>
  text.includes('np.') ? text.replace(NUMPY_SCALAR, (token, truth, value) => truth ?? value ?? token) : text;

/** The members of `[...]`, `('...')` or `array([...])`. Undefined for any other text. */
function printedList(text: string): string[] | undefined {
  const listed = withoutNumpyTypes(text).replace(/^array\((\[.*\])(?:,\s*dtype=[^()]{1,20})?\)$/s, '$1');
  const inside = (/^\[(.*)\]$/s.exec(listed) ?? /^\((['"].*)\)$/s.exec(listed))?.[1]?.trim();
  if (inside === undefined) return undefined;
  const bareText = (word: string) => word.trim().replace(/^(?:nan|NaN|null)$/, '');
  // An array of numbers has only spaces between them, and writes 2.0 as `2.`.
  const words = inside.split(/\s+/);
  if (words.every((word) => NUMPY_BARE.test(word))) return words.map((word) => bareText(word).replace(/\.$/, '.0'));
  const members = [...inside.matchAll(LIST_MEMBER)];
  if (members.reduce((length, member) => length + member[0].length, 0) !== inside.length) return undefined;
  return members.map(([, double, single, bare]) => (bare ? bareText(bare) : unescaped(double ?? single ?? '').trim()));
}

/** A list, or a cell that holds one: as JSON, as Python or NumPy prints it, or split at the first of `separators` that occurs. */
export function parseList(value: unknown, separators: string[]): string[] {
  if (Array.isArray(value)) return value.map((member) => String(member ?? '').trim());
  const text = String(value).trim();
  const printed = printedList(text);
  if (printed) return printed;
  const separator = separators.find((candidate) => text.includes(candidate));
  return (separator ? text.split(separator) : [text]).map((member) => member.trim()).filter(Boolean);
}
