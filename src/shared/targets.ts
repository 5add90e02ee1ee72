// Keys that are numbers, time spans or boxes. Each is stored as text, in the form that is written here.
import { AppError } from './errors';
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

/** A person's answer as it is stored. They cannot answer twice, so one that could not be scored is refused. */
export function checkedTarget({ kind }: { kind: string }, answer: string): string {
  if (!isTargetKind(kind)) return answer;
  const key = targetKey(kind, answer);
  if (key === null) throw new AppError('input', `The answer must be ${TARGET_FORMS[kind]}.`);
  return key;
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

/** For a row of a list: `2-5 s`, or `2-5 s +3` where there are more spans. */
export function shortTarget(kind: string, text: string): string {
  const [first, ...others] = (kind === 'spans' && parseSpans(text)) || [];
  return first ? `${spansText([first])} s${others.length ? ` +${others.length}` : ''}` : text;
}

/**
 * Moves one end of a span to `time`: the start of the first span that ends later, or the end of the last that starts
 * earlier. Where there is none, the nearest span moves there whole. `new` adds a span.
 */
export function withSpanEdge(given: readonly Span[], edge: 'start' | 'end' | 'new', time: number): Span[] {
  const rounded = (seconds: number) => Math.round(1000 * Math.max(0, seconds)) / 1000;
  const inOrder = (spans: Span[]) => spans.toSorted((a, b) => a[0] - b[0]);
  const [spans, at] = [inOrder([...given]), rounded(time)];
  if (edge === 'new') return inOrder([...spans, [at, rounded(at + 1)]]);
  const found =
    edge === 'start' ? spans.findIndex(([, end]) => end > at) : spans.findLastIndex(([start]) => start < at);
  const index = found >= 0 || edge === 'end' ? Math.max(0, found) : Math.max(0, spans.length - 1);
  const [start, end] = spans[index] ?? [0, 1];
  const moved: Span =
    edge === 'start'
      ? [at, found < 0 ? rounded(at + end - start) : end]
      : [found < 0 ? rounded(at - end + start) : start, at];
  return moved[0] < moved[1] ? spans.toSpliced(index, 1, moved) : spans;
}
