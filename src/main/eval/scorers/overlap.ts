// Scores for time spans and boxes, by their overlap with the key.
import type { Item } from '../../../shared/items';
import type { Score } from '../../../shared/outcomes';
import { type RankedSpan, readBox, readSpans } from '../../../shared/reading/targets';
import { boxOverlap, parseBox, parseSpans, type Span, spanOverlap, spansText } from '../../../shared/targets';
import { byRule, unread } from './scorer';

/** 0.5, 0.55, ... 0.95. */
export const THRESHOLDS = Array.from({ length: 10 }, (_, step) => (50 + 5 * step) / 100);
const MOST_SPANS = 10;

export const meanOf = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** Of the first span that is listed, with the key that fits it best. */
export const bestOverlap = ([first]: RankedSpan[], keys: Span[]): number =>
  first ? keys.reduce((best, key) => Math.max(best, spanOverlap(first.span, key)), 0) : 0;

/** Surest first, each span claims the free key that it overlaps most. The result is the area under the precision envelope. */
export function averagePrecision(predicted: RankedSpan[], keys: Span[], threshold: number): number {
  const free = [...keys];
  const ranked = predicted.slice(0, MOST_SPANS).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const precisions = ranked.flatMap(({ span }, rank) => {
    const overlaps = free.map((key) => spanOverlap(span, key));
    const best = overlaps.reduce((most, overlap) => Math.max(most, overlap), 0);
    if (best < threshold) return [];
    free.splice(overlaps.indexOf(best), 1);
    return (keys.length - free.length) / (rank + 1);
  });
  return precisions.reduce((sum, _, hit) => sum + Math.max(...precisions.slice(hit)), 0) / keys.length;
}

export function overlapValues({ kind, key }: Item, reply: string): Record<string, number> | undefined {
  if (key === null) return undefined;
  if (kind === 'box') {
    const [given, wanted] = [readBox(reply), parseBox(key)];
    return { iou: given && wanted ? boxOverlap(given, wanted) : 0 };
  }
  const [predicted, keys = []] = [readSpans(reply), parseSpans(key)];
  return {
    iou: bestOverlap(predicted, keys),
    ap: meanOf(THRESHOLDS.map((threshold) => averagePrecision(predicted, keys, threshold))),
  };
}

/** Right from an overlap of `threshold` up. */
export function scoreOverlap(item: Item, reply: string, threshold: number): Score {
  const noun = item.kind === 'box' ? 'box' : 'span';
  const read =
    item.kind === 'box'
      ? readBox(reply)?.join(', ')
      : spansText(
          readSpans(reply)
            .slice(0, MOST_SPANS)
            .map(({ span }) => span),
        );
  if (!read) return unread(item.kind === 'box' ? 'The reply does not give one box.' : 'The reply gives no time span.');
  const iou = overlapValues(item, reply)?.iou;
  if (iou === undefined) return unread('The item has no valid key to grade against.', read);
  const shown = (Math.floor(100 * iou + 1e-9) / 100).toFixed(2);
  return byRule(
    iou >= threshold,
    read,
    `Its ${read.includes('-') && read.includes(',') ? 'first ' : ''}${noun} overlaps the key by ${shown} (IoU), and ${threshold} counts as right. The key is ${item.key}.`,
  );
}
