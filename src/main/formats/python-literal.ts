import { parseJson } from './json';
import { unescaped, withoutNumpyTypes } from './values';

const TOKEN =
  /"([^"\\]*(?:\\.[^"\\]*)*)"?|'([^'\\]*(?:\\.[^'\\]*)*)'?|\b(None|nan|NaN|True|False)\b|,\s*(?=[\]})])|[()]/gs;
const AS_JSON: Record<string, string> = {
  None: 'null',
  nan: 'null',
  NaN: 'null',
  True: 'true',
  False: 'false',
  '(': '[',
  ')': ']',
};

/** A dict, list or tuple as Python prints it, or as JSON. Undefined for anything else. Nothing is evaluated. */
export function parsePythonLiteral(text: string): unknown {
  const json = withoutNumpyTypes(text).replace(TOKEN, (token, double?: string, single?: string) => {
    const quoted = double ?? single;
    if (quoted === undefined) return AS_JSON[token] ?? '';
    // A quote that is never closed is matched too, or each quote mark after it would be searched from in turn.
    return token.length === quoted.length + 2 ? JSON.stringify(unescaped(quoted)) : '"';
  });
  try {
    return parseJson(json, '');
  } catch {
    return undefined;
  }
}
