import { printParseErrorCode, visit } from 'jsonc-parser';
import { AppError } from '../../shared/errors';
import { checkSigns, LIMITS } from './limits';

export type JsonObject = Record<string, unknown>;

interface Layout {
  keys: string[];
  line: number;
}

/** Hidden on each parsed object, since a WeakMap slows to a crawl at millions of keys. */
const LAYOUT = Symbol('layout');
const layoutOf = (object: object) => (object as { [LAYOUT]?: Layout })[LAYOUT];
const setLayout = (object: object, value: Layout) => Object.defineProperty(object, LAYOUT, { value });

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Anything but an object has none. */
export const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** In the file's order. JavaScript would put number-like keys, such as most TempCompass video ids, first and sorted. */
export function entriesInOrder(object: JsonObject): [string, unknown][] {
  return (layoutOf(object)?.keys ?? Object.keys(object)).map((key) => [key, object[key]]);
}

/** The line on which a parsed object starts, from 1. */
export function lineOf(value: unknown): number | undefined {
  return isObject(value) ? layoutOf(value)?.line : undefined;
}

/** Python writes a missing value as `NaN`, which JSON lacks. */
function withoutNaN(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  return text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(-?\b(?:NaN|Infinity)\b)/g, (token, bare) =>
    bare ? 'null' : token,
  );
}

const FIXES: Record<string, string> = {
  InvalidEscapeCharacter: 'In a Windows path, write / or \\\\ between folders.',
  InvalidUnicode: 'In a Windows path, write / or \\\\ between folders.',
};

/** More text follows a whole value, as in JSON Lines. */
class MoreFollows extends AppError {}

/** Told of a key that an object has twice, with another value. The last one counts, as it does in Python. */
export type OnRepeat = (key: string, line: number) => void;

/**
 * The runtime's parser is several times as fast, and is used for one line on which it gives the same result: with no key
 * that is repeated, number-like or `toString`, and no number that it would round. Undefined for any other line.
 */
function parsePlainLine(text: string, line: number): unknown {
  if (text.includes('\n') || /[:,[\s]\d{16}/.test(text)) return undefined;
  let keysLeft = text.match(/"\s*:/g)?.length ?? 0;
  const isPlain = (value: unknown, depth: number): boolean => {
    if (typeof value !== 'object' || value === null) return true;
    if (depth > LIMITS.depth) return false;
    if (!Array.isArray(value)) {
      const keys = Object.keys(value);
      if (keys.some((key) => key === 'toString' || /^\d/.test(key))) return false;
      keysLeft -= keys.length;
      setLayout(value, { keys, line });
    }
    return Object.values(value).every((member) => isPlain(member, depth + 1));
  };
  try {
    const value = JSON.parse(text);
    return isObject(value) && isPlain(value, 1) && keysLeft === 0 ? value : undefined;
  } catch {
    return undefined;
  }
}

export function checkJsonSize(text: string, file: string): void {
  checkSigns(file, 'values', text, ',');
  checkSigns(file, 'objects', text, '{');
  checkSigns(file, 'objects', text, '[');
}

/** Parses JSON, allowing comments and trailing commas. An error names the line and the column. */
export function parseJson(text: string, file: string, firstLine = 1, onRepeat?: OnRepeat): unknown {
  checkJsonSize(text, file);
  const json = withoutNaN(text);
  const plain = parsePlainLine(json, firstLine);
  if (plain) return plain;
  const top: unknown[] = [];
  const open: (unknown[] | JsonObject)[] = [top];
  let key = '';
  let keyLine = 0;
  const add = (value: unknown) => {
    const parent = open.at(-1) as unknown[] | JsonObject;
    if (Array.isArray(parent)) return void parent.push(value);
    // A field of this name would make String() throw, wherever a reader expected text and met this object.
    if (key === 'toString')
      Object.defineProperty(parent, Symbol.toPrimitive, { value: () => JSON.stringify(parent), configurable: true });
    if (!Object.hasOwn(parent, key)) layoutOf(parent)?.keys.push(key);
    else if (parent[key] !== value) onRepeat?.(key, firstLine + keyLine);
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: unknown[] | JsonObject, line: number) => {
    if (open.length > LIMITS.depth)
      throw new AppError(
        'input',
        `${file}, line ${firstLine + line}: nested more than ${LIMITS.depth} levels deep. Flatten it.`,
      );
    if (!Array.isArray(container)) setLayout(container, { keys: [], line: firstLine + line });
    add(container);
    open.push(container);
  };
  visit(
    json,
    {
      onObjectBegin: (_offset, _length, line) => begin({}, line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name, _offset, _length, line) => {
        key = name;
        keyLine = line;
      },
      onLiteralValue: (value, offset, length) => {
        // A long id would be rounded to another.
        const written = typeof value === 'number' && length > 15 ? json.slice(offset, offset + length) : '';
        add(/^\d+$/.test(written) && String(value) !== written ? written : value);
      },
      onError: (code, offset, _length, line, column) => {
        const name = printParseErrorCode(code);
        const fault = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
        const fix =
          offset >= json.trimEnd().length
            ? 'The text ends too soon: it may have been cut short.'
            : (FIXES[name] ?? 'Correct it there and try again.');
        throw new (name === 'EndOfFileExpected' ? MoreFollows : AppError)(
          'input',
          `${file}, line ${firstLine + line}, column ${column + 1}: not valid JSON (${fault}). ${fix}`,
        );
      },
    },
    { allowTrailingComma: true },
  );
  return top[0];
}

/** Each line with its number, without a copy of them all. */
export function* linesOf(text: string): Generator<[line: string, number: number]> {
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf('\n', start) + 1 || text.length + 1;
    yield [text.slice(start, end - 1), number];
    start = end;
  }
}

/** One value; or objects one after another, on a line each or indented, as a list. */
export function parseJsonFile(text: string, file: string, onRepeat?: OnRepeat): unknown {
  try {
    return parseJson(text, file, 1, onRepeat);
  } catch (error) {
    if (!(error instanceof MoreFollows && /^\s*\{/.test(text))) throw error;
    // No string holds a line break, so this cannot match within one.
    return parseJson(`[${text.replace(/\}(?=[ \t]*\n\s*\{)/g, '},')}\n]`, file, 1, onRepeat);
  }
}

/** JSON Lines of one line cannot be told from an object. */
export const asList = (content: unknown): unknown => (isObject(content) ? [content] : content);

/** An object whose keys keep the order given, and which starts where `like` does. */
export function objectOf(entries: [string, unknown][], like?: unknown): JsonObject {
  const object = Object.fromEntries(entries);
  setLayout(object, { keys: [...new Set(entries.map(([key]) => key))], line: lineOf(like) ?? 1 });
  return object;
}

/** An object that was saved in parts, as a list or JSON Lines, made whole again. Parts that share a key are left alone. */
export function asObject(content: unknown): unknown {
  if (!Array.isArray(content) || !content.every(isObject)) return content;
  const entries = content.flatMap(entriesInOrder);
  return new Map(entries).size === entries.length ? objectOf(entries, content[0]) : content;
}

/** Indented JSON in which a Map becomes an object with its keys in order. */
export function orderedJson(value: unknown, indent = ''): string {
  const inner = `${indent}    `;
  const block = (open: string, lines: string[], close: string) =>
    lines.length ? `${open}\n${lines.map((line) => inner + line).join(',\n')}\n${indent}${close}` : open + close;
  if (Array.isArray(value))
    return block(
      '[',
      value.map((member) => orderedJson(member, inner)),
      ']',
    );
  if (!isObject(value)) return JSON.stringify(value) ?? 'null';
  const entries = (value instanceof Map ? [...value] : entriesInOrder(value)).filter(
    ([, member]) => member !== undefined,
  );
  return block(
    '{',
    entries.map(([name, member]) => `${JSON.stringify(name)}: ${orderedJson(member, inner)}`),
    '}',
  );
}

export const jsonLines = (rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
