import { unescaped } from './values';

const TOKEN = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\b(None|nan|True|False)\b|,\s*(?=[\]})])|[()]/gs;
const AS_JSON: Record<string, string> = { None: 'null', nan: 'null', True: 'true', False: 'false', '(': '[', ')': ']' };

/** A dict, list or tuple as Python prints it, or as JSON. Undefined for anything else. Nothing is evaluated. */
export function parsePythonLiteral(text: string): unknown {
  const json = text.replace(TOKEN, (token, double?: string, single?: string) => {
    const quoted = double ?? single;
    return quoted === undefined ? (AS_JSON[token] ?? '') : JSON.stringify(unescaped(quoted));
  });
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
