// Keys that are numbers, time spans or boxes. Each is stored as text, in the form that is written here.
import type { Box } from './geometry';

/** In seconds. */
export type Span = [start: number, end: number];
export type TargetKind = 'number' | 'spans' | 'box';

const NUMBER = /\d{1,9}(?:\.\d{0,20})?/.source;
const TIME = String.raw`(?:\d{1,3}:){0,2}${NUMBER}`;
const SPAN = new RegExp(`^(${TIME}) ?s? ?(?:-|–|to|,| ) ?(${TIME}) ?s?$`);

export const secondsOf = (time: string): number => time.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);

export const isTargetKind = (kind: unknown): kind is TargetKind =>
  kind === 'number' || kind === 'spans' || kind === 'box';

export const spansText = (spans: readonly Span[]): string => spans.map(([start, end]) => `${start}-${end}`).join(', ');

/** From `2-5, 8-10`, `0:02-0:05; 0:08-0:10`, `[2, 5]` or `[[2, 5], [8, 10]]`. Undefined for anything else. */
export function parseSpans(text: string): Span[] | undefined {
  const bracketed = text.match(/[[(][^[\]()]*[\])]/g)?.map((pair) => pair.slice(1, -1));
  if (bracketed && /[^\s,]/.test(text.replace(/[[(][^[\]()]*[\])]|[[\]()]/g, ''))) return undefined;
  const parts = bracketed ?? text.split(/-|–|to/.test(text) ? /[,;|]/ : /[;|]/);
  const spans = parts.map((part): Span => {
    const [, start = 'NaN', end = 'NaN'] = SPAN.exec(part.trim().replace(/\s+/g, ' ')) ?? [];
    return [secondsOf(start), secondsOf(end)];
  });
  return spans.every(([start, end]) => start <= end) ? spans : undefined;
}

/** From four numbers: x1, y1, x2, y2. */
export function parseBox(text: string): Box | undefined {
  const numbers = text
    .split(/[\s,;[\]()]+/)
    .filter(Boolean)
    .map(Number);
  const [left = 0, top = 0, right = 0, bottom = 0] = numbers;
  return numbers.length === 4 && numbers.every(Number.isFinite) && left < right && top < bottom
    ? (numbers as Box)
    : undefined;
}

export const TARGET_FORMS: Record<TargetKind, string> = {
  number: 'a number, such as 12.5',
  spans: 'time spans in seconds, such as 2-5, 8-10',
  box: 'a box in pixels: x1, y1, x2, y2',
};

/** The key as it is stored. Null if `text` is not of that kind. */
export function targetKey(kind: TargetKind, text: string): string | null {
  if (kind === 'box') return parseBox(text)?.join(', ') ?? null;
  if (kind === 'number')
    return /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?$/i.test(text.trim()) ? String(Number(text)) : null;
  const spans = parseSpans(text);
  return spans ? spansText(spans) : null;
}

/** Intersection over union. */
export function spanOverlap([a, b]: Span, [c, d]: Span): number {
  const shared = Math.max(0, Math.min(b, d) - Math.max(a, c));
  return shared && shared / (b - a + (d - c) - shared);
}

export function boxOverlap(a: Box, b: Box): number {
  const area = ([left, top, right, bottom]: Box) => Math.max(0, right - left) * Math.max(0, bottom - top);
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared && shared / (area(a) + area(b) - shared);
}
