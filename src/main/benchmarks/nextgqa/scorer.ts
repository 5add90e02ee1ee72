// Scores a reply's option, and how well its span lies in the key's.
import type { Item } from '../../../shared/items';
import { withoutReasoning } from '../../../shared/reading/clean';
import { readSpans } from '../../../shared/reading/targets';
import { type Span, spanOverlap, spansText } from '../../../shared/targets';
import type { Scorer } from '../../eval/scorers/scorer';

/** The span may come before the stated answer, as well as after it. */
export const spanIn = (reply: string): Span | undefined =>
  (readSpans(reply)[0] ?? readSpans(withoutReasoning(reply).replace(/answer/gi, ''))[0])?.span;

const withoutSpans = (reply: string): string => reply.replace(/\[[\d\s.,:s]{3,40}\]/g, '').trim();

/** The share of the predicted span that lies in the key. A point counts whole. */
function overPrediction([start, end]: Span, [from, to]: Span): number {
  if (start === end) return Number(from <= start && start <= to);
  return Math.max(0, Math.min(end, to) - Math.max(start, from)) / (end - start);
}

export function overlaps({ evidence }: Item, span: Span | undefined): Record<string, number> | undefined {
  const best = (overlap: typeof spanOverlap) =>
    span ? Math.max(...(evidence?.spans ?? []).map((key) => overlap(span, key))) : 0;
  return evidence?.spans?.length ? { iou: best(spanOverlap), iop: best(overPrediction) } : undefined;
}

export function groundingScorer(choices: Scorer): Scorer {
  return {
    ...choices,
    score(item, reply, context) {
      const score = choices.score(item, withoutSpans(reply), context);
      const span = spanIn(reply);
      const share = (overlaps(item, span)?.iop ?? 0).toFixed(2);
      const grounding = span
        ? `Of its span, ${spansText([span])}, a share of ${share} lies in a key span.`
        : 'It gives no span.';
      return { ...score, why: `${score.why} ${grounding}` };
    },
    values: (item, reply) => overlaps(item, spanIn(reply)),
  };
}
