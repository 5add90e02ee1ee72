// Reads a number, time spans or a box from a reply. Where a reply names several and commits to none, it stays unread.
import type { Box } from '../geometry';
import { parseBox, type Span, secondsOf } from '../targets';
import { withoutReasoning } from './clean';
import { BOX } from './commitment';
import { withPlainAnswers } from './robust';
import { withDigits } from './short-answer';

/** With its confidence, where the reply gives one. */
export type RankedSpan = { span: Span; score?: number };

const DECIMAL = String.raw`\d{1,9}(?:\.\d{1,20})?(?:e-?\d{1,3})?`;
const TIME = String.raw`(?<![\d.:])(?:\d{1,3}:){0,2}${DECIMAL}`;
const UNIT = String.raw`(?: ?(ms|s|secs?|seconds?|mins?|minutes?)\b)?`;
const TUPLE = new RegExp(
  String.raw`[[(]\s?"?(${TIME})s?"?\s?,\s?"?(${TIME})s?"?\s?(?:,\s?(-?${DECIMAL})\s?)?[\])]`,
  'g',
);
const RANGES = [
  String.raw`\b(?:start|begin)[a-z_ ]{0,12}["':= ]{0,4}(${TIME})${UNIT}\D{1,30}?\b(?:end|stop|finish)[a-z_ ]{0,12}["':= ]{0,4}(${TIME})${UNIT}`,
  `\\bbetween (${TIME})${UNIT} and (${TIME})${UNIT}`,
  `(${TIME})${UNIT} ?(?:[-–—~]|to|until|through) ?(${TIME})${UNIT}`,
].map((source) => new RegExp(source, 'gi'));
const NUMBER = /(?<![\p{L}\d.])-?(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,20})?(?!\d)/gu;
const CORNERS = new RegExp(String.raw`[[(]\s?(?:${DECIMAL}[\s,()[\]]{1,6}){3}${DECIMAL}\s?[\])]`, 'g');

/** What follows the last stated answer, or else the whole reply. */
function committed(reply: string): { text: string; isStated: boolean } {
  const text = withPlainAnswers(withoutReasoning(reply));
  const last = [...text.matchAll(new RegExp(String.raw`\banswer(?: is:?| ?:)|${BOX.open}`, 'gi'))].at(-1);
  const rest = last && (text.slice(last.index + last[0].length).split(BOX.close, 1)[0] ?? '').trim();
  return { text: rest || text, isStated: Boolean(rest) };
}

export function readNumber(reply: string): number | undefined {
  const { text, isStated } = committed(reply);
  const words = text
    .toLowerCase()
    .replace(/\bonce\b/g, '1')
    .replace(/\btwice\b/g, '2');
  const distinct = (part: string) => [
    ...new Set(part.match(NUMBER)?.map((digits) => Number(digits.replaceAll(',', '')))),
  ];
  // "One" is also a pronoun, so words count only in a sentence with no digit.
  const numbersIn = (part: string) =>
    distinct(
      /\d/.test(part) ? part : withDigits(part.replace(/\b(?:no|any|the|this|that|which|each) one\b|\bone of\b/g, '')),
    );
  const sentences = words.split(/(?<=[.!?])\s|\n/).filter((sentence) => sentence.trim());
  const closing = isStated
    ? sentences[0]
    : sentences
        .at(-1)
        ?.split(/=|\bso\b|\btherefore\b/)
        .at(-1);
  return [words, closing ?? ''].map(numbersIn).find((numbers) => numbers.length === 1)?.[0];
}

const inSeconds = (time: string, unit = 's'): number =>
  secondsOf(time) * (/^ms/i.test(unit) ? 0.001 : /^m/i.test(unit) ? 60 : 1);
const ordered = (a: number, b: number): Span => (a <= b ? [a, b] : [b, a]);

/** In the reply's order. Prose counts only in its last paragraph that has a range, as earlier ones describe other moments. */
export function readSpans(reply: string): RankedSpan[] {
  const { text } = committed(reply);
  const tuples = [...text.matchAll(TUPLE)];
  if (tuples.length)
    return tuples.map(([, start = '', end = '', score]) => ({
      span: ordered(secondsOf(start), secondsOf(end)),
      score: score === undefined ? undefined : Number(score),
    }));
  const rangesIn = (part: string) =>
    RANGES.map((pattern) => [...part.matchAll(pattern)]).find(({ length }) => length) ?? [];
  const lines = text.split('\n');
  const isListed = lines.every((line) => line.length < 60);
  const ranges = isListed ? rangesIn(lines.join(' ; ')) : (lines.map(rangesIn).findLast(({ length }) => length) ?? []);
  if (ranges.length)
    return ranges.map(([, start = '', first, end = '', second]) => ({
      span: ordered(inSeconds(start, first ?? second), inSeconds(end, second)),
    }));
  const [, start, end] = new RegExp(`^(${TIME})s?, ?(${TIME})s?\\.?$`).exec(text) ?? [];
  return start && end ? [{ span: ordered(secondsOf(start), secondsOf(end)) }] : [];
}

export function readBox(reply: string): Box | undefined {
  const { text } = committed(reply);
  const boxes = new Map(
    (text.match(CORNERS) ?? [text.replace(/\.$/, '')]).map(parseBox).map((box) => [String(box), box]),
  );
  return boxes.size === 1 ? [...boxes.values()][0] : undefined;
}
