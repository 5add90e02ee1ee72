import { printParseErrorCode, visit } from 'jsonc-parser';
import { AppError } from '../../shared/errors';

export type JsonObject = Record<string, unknown>;

const MAX_DEPTH = 200;
const layouts = new WeakMap<object, { keys: string[]; line: number }>();

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** In the file's order. JavaScript would put number-like keys, such as most TempCompass video ids, first and sorted. */
export function entriesInOrder(object: JsonObject): [string, unknown][] {
  return (layouts.get(object)?.keys ?? Object.keys(object)).map((key) => [key, object[key]]);
}

/** The line on which a parsed object starts, from 1. */
export function lineOf(value: unknown): number | undefined {
  return isObject(value) ? layouts.get(value)?.line : undefined;
}

/** Python writes a missing value as `NaN`, which JSON lacks. */
function withoutNaN(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  return text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(-?\b(?:NaN|Infinity)\b)/g, (token, bare) =>
    bare ? 'null' : token,
  );
}

/** Parses JSON, allowing comments and trailing commas. An error names the line and the column. */
export function parseJson(text: string, file: string, firstLine = 1): unknown {
  const top: unknown[] = [];
  const open: (unknown[] | JsonObject)[] = [top];
  let key = '';
  const add = (value: unknown) => {
    const parent = open.at(-1) as unknown[] | JsonObject;
    if (Array.isArray(parent)) return void parent.push(value);
    if (!Object.hasOwn(parent, key)) layouts.get(parent)?.keys.push(key);
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: unknown[] | JsonObject, line: number) => {
    if (open.length > MAX_DEPTH)
      throw new AppError(
        'input',
        `${file}, line ${firstLine + line}: nested more than ${MAX_DEPTH} levels deep. Flatten it.`,
      );
    if (!Array.isArray(container)) layouts.set(container, { keys: [], line: firstLine + line });
    add(container);
    open.push(container);
  };
  visit(
    withoutNaN(text),
    {
      onObjectBegin: (_offset, _length, line) => begin({}, line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name) => {
        key = name;
      },
      onLiteralValue: add,
      onError: (code, offset, _length, line, column) => {
        const fault = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        const fix =
          offset >= text.trimEnd().length
            ? 'The text ends too soon: it may have been cut short.'
            : 'Correct it there and try again.';
        throw new AppError(
          'input',
          `${file}, line ${firstLine + line}, column ${column + 1}: not valid JSON (${fault}). ${fix}`,
        );
      },
    },
    { allowTrailingComma: true },
  );
  return top[0];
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
