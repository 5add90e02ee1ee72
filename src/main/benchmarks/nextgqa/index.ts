// What configs/benchmarks/nextgqa.yaml cannot say: a reply is an option and a span, and each is scored.
import type { Metric } from '../../../shared/stats/metrics';
import type { Benchmark } from '../../eval/benchmark';
import { safeName } from '../../formats/write';
import { readGroundings, withKeySpans } from './files';
import { groundingScorer, overlaps, spanIn } from './scorer';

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

export function withGrounding(fromFile: Benchmark): Benchmark {
  const scorer = groundingScorer(fromFile.scorer);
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
