// Cell values as people and their scripts write them.

const UNITS: Record<string, number> = { h: 3600, m: 60, min: 60, s: 1, sec: 1, seconds: 1, ms: 0.001 };

/** Seconds from `12.5`, `12,5`, `12.5 s`, `1m30s`, `MM:SS` or `HH:MM:SS.fff`. Undefined for anything else, `1,250` included. */
export function parseTime(value: unknown): number | undefined {
  if (typeof value === 'number') return value >= 0 ? value : undefined;
  if (typeof value !== 'string' || /^\s*[1-9]\d{0,2},\d{3}\s*$/.test(value)) return undefined;
  const text = value.normalize('NFKC').trim().toLowerCase().replace(',', '.');
  if (/^(?:\d+:(?:[0-5]?\d:)?[0-5]?\d(?:\.\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)$/.test(text)) {
    return text.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0);
  }
  const amount = /(\d+(?:\.\d+)?) ?(seconds|min|sec|ms|h|m|s) ?/g;
  if (text === '' || text.replace(amount, '') !== '') return undefined;
  return [...text.matchAll(amount)].reduce(
    (seconds, [, size, unit]) => seconds + Number(size) * (UNITS[unit as string] as number),
    0,
  );
}

const LIST_MEMBER = /\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,'"]+))\s*(?:,|$)/gy;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

export function unescaped(text: string): string {
  return text.replace(/\\(?:(u[\da-f]{4}|x[\da-f]{2})|(.))/gi, (_, code, sign) =>
    code ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[sign] ?? sign),
  );
}

/** A list, or a cell that holds one: as JSON, as a Python literal, or split at the first of `separators` that occurs. */
export function parseList(value: unknown, separators: string[]): string[] {
  if (Array.isArray(value)) return value.map((member) => String(member ?? '').trim());
  const text = String(value).trim();
  const inside = /^\[(.*)\]$/s.exec(text)?.[1]?.trim();
  if (inside !== undefined) {
    const members = [...inside.matchAll(LIST_MEMBER)];
    const whole = members.reduce((length, member) => length + member[0].length, 0) === inside.length;
    if (whole) return members.map(([, double, single, bare]) => (bare ?? unescaped(double ?? single ?? '')).trim());
  }
  const separator = separators.find((candidate) => text.includes(candidate));
  return (separator ? text.split(separator) : [text]).map((member) => member.trim()).filter(Boolean);
}
