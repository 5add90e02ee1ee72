// What configs/benchmarks/nextgqa.yaml cannot say: a reply is an option and a span, and each is scored.
import type { Item } from '../../../shared/items';
import { withoutReasoning } from '../../../shared/reading/clean';
import { readSpans } from '../../../shared/reading/targets';
import type { Metric } from '../../../shared/stats/metrics';
import { type Span, spanOverlap, spansText } from '../../../shared/targets';
import type { Benchmark } from '../../eval/benchmark';
import type { Scorer } from '../../eval/scorers/scorer';
import { safeName } from '../../formats/write';
import { readGroundings, withKeySpans } from './files';

const GROUNDING: Metric[] = [
  { name: 'acc@gqa', title: 'Acc@GQA', value: 'iop', atLeast: 0.5, ifRight: true, headline: true },
  ...Object.entries({ iop: 'IoP', iou: 'IoU' }).flatMap(([value, title]) => [
    { name: `m${value}`, title: `Mean ${title}`, value },
    ...[0.3, 0.5].map((atLeast) => ({
      name: `${value}@${atLeast}`,
      title: `${title} at least ${atLeast}`,
      value,
      atLeast,
      detail: atLeast < 0.5,
    })),
  ]),
];

/** The span may come before the stated answer, as well as after it. */
const spanIn = (reply: string): Span | undefined =>
  (readSpans(reply)[0] ?? readSpans(withoutReasoning(reply).replace(/answer/gi, ''))[0])?.span;

const withoutSpans = (reply: string): string => reply.replace(/\[[\d\s.,:s]{3,40}\]/g, '').trim();

/** The share of the predicted span that lies in the key. A point counts whole. */
function overPrediction([start, end]: Span, [from, to]: Span): number {
  if (start === end) return Number(from <= start && start <= to);
  return Math.max(0, Math.min(end, to) - Math.max(start, from)) / (end - start);
}

function overlaps({ evidence }: Item, span: Span | undefined): Record<string, number> | undefined {
  const best = (overlap: typeof spanOverlap) =>
    span ? Math.max(...(evidence?.spans ?? []).map((key) => overlap(span, key))) : 0;
  return evidence?.spans?.length ? { iou: best(spanOverlap), iop: best(overPrediction) } : undefined;
}

export function withGrounding(fromFile: Benchmark): Benchmark {
  const scorer: Scorer = {
    ...fromFile.scorer,
    score(item, reply, context) {
      const score = fromFile.scorer.score(item, withoutSpans(reply), context);
      const span = spanIn(reply);
      const share = (overlaps(item, span)?.iop ?? 0).toFixed(2);
      const grounding = span
        ? `Of its span, ${spansText([span])}, a share of ${share} lies in a key span.`
        : 'It gives no span.';
      return { ...score, why: `${score.why} ${grounding}` };
    },
    values: (item, reply) => overlaps(item, spanIn(reply)),
  };
  const { predictions, ...exports } = fromFile.exports;
  return {
    ...fromFile,
    layout: 'datasets/nextgqa (from github.com/doc-doc/NExT-GQA), with test.csv and gsub_test.json',
    async read(source, wanted, isNamed = false) {
      const groundings = wanted === 'both' ? readGroundings(source) : [];
      const contents = await fromFile.read(source, wanted, isNamed);
      if (!contents?.dataset)
        return groundings.length ? { dataset: null, results: [], predictions: groundings } : contents;
      const isExported = contents.dataset.file?.endsWith('.jsonl');
      const dataset = isExported ? contents.dataset : withKeySpans(source, contents.dataset, isNamed);
      return dataset && { ...contents, dataset, ...(groundings.length && { predictions: groundings }) };
    },
    scorer,
    // The authors leave a question with no predicted span out of the grounding figures.
    officialScorer: { ...scorer, values: (item, reply) => spanIn(reply) && overlaps(item, spanIn(reply)) },
    metrics: [...GROUNDING.slice(0, 1), ...fromFile.metrics, ...GROUNDING.slice(1)],
    exports: {
      ...exports,
      submission(model, graded, run) {
        const spans = Object.fromEntries(graded.map(({ item, reply }) => [item.id, spanIn(reply ?? '')]));
        const grounding = { name: `${safeName(model)}-grounding.json`, content: `${JSON.stringify(spans)}\n` };
        return [...(predictions?.(model, graded, run) ?? []), grounding];
      },
    },
  };
}
