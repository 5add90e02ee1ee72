// What configs/benchmarks/qvhighlights.yaml cannot say: figures by threshold and by span length, highlights, and result files.
import type { Item } from '../../../shared/items';
import { readSpans } from '../../../shared/reading/targets';
import type { Metric } from '../../../shared/stats/metrics';
import { parseSpans } from '../../../shared/targets';
import type { Benchmark } from '../../eval/benchmark';
import { averagePrecision, bestOverlap, meanOf, THRESHOLDS } from '../../eval/scorers/overlap';
import { highlightValues, LEVELS } from './highlights';
import { readSubmissions, saliencyIn, submissionFile, withoutSaliency } from './submission';

/** By the suffix of their figures' names: only the keys that are longer than the first bound and no longer than the second count. */
const LENGTHS = Object.entries({
  '': [-1, Number.POSITIVE_INFINITY],
  '/short': [0, 10],
  '/middle': [10, 30],
  '/long': [30, 150],
} as const);

function momentValues({ key }: Item, reply: string): Record<string, number> {
  const [predicted, all = []] = [readSpans(reply), parseSpans(key ?? '')];
  const values = LENGTHS.flatMap(([suffix, [shortest, longest]]) => {
    const keys = all.filter(([start, end]) => end - start > shortest && end - start <= longest);
    if (keys.length === 0) return [];
    const precisions = THRESHOLDS.map((threshold) => averagePrecision(predicted, keys, threshold));
    return [
      [`iou${suffix}`, bestOverlap(predicted, keys)],
      [`ap${suffix}`, meanOf(precisions)],
      ...THRESHOLDS.map((threshold, index) => [`ap@${threshold}${suffix}`, precisions[index]]),
    ];
  });
  return Object.fromEntries(values);
}

const DETAILS: Metric[] = [
  ...LENGTHS.flatMap(([suffix]) => [
    { name: `map${suffix}`, value: `ap${suffix}` },
    ...THRESHOLDS.map((atLeast) => ({ name: `r1@${atLeast}${suffix}`, value: `iou${suffix}`, atLeast })),
    ...THRESHOLDS.map((threshold) => ({ name: `map@${threshold}${suffix}`, value: `ap@${threshold}${suffix}` })),
  ]),
  ...Object.keys(LEVELS)
    .flatMap((level) => [`highlight_map/${level}`, `highlight_hit1/${level}`])
    .map((name) => ({ name, value: name, everyItem: true })),
].map((metric) => ({ ...metric, detail: true }));

export function withHighlights(fromFile: Benchmark): Benchmark {
  const { scorer, metrics } = fromFile;
  return {
    ...fromFile,
    layout:
      'highlight_val_release.jsonl (from github.com/jayleicn/moment_detr), or a submission with that file as --dataset',
    async read(source, wanted, isNamed) {
      const predictions = wanted === 'both' ? await readSubmissions(source) : [];
      if (predictions.length && source.kind === 'file') return { dataset: null, results: [], predictions };
      const contents = await fromFile.read(source, wanted, isNamed);
      return contents && { ...contents, predictions: [...(contents.predictions ?? []), ...predictions] };
    },
    scorer: {
      ...scorer,
      score: (item, reply, context) => scorer.score(item, withoutSaliency(reply), context),
      values(item, reply) {
        const saliency = saliencyIn(reply);
        return { ...momentValues(item, withoutSaliency(reply)), ...(saliency && highlightValues(item, saliency)) };
      },
    },
    metrics: [...metrics, ...DETAILS.filter(({ name }) => !metrics.some((metric) => metric.name === name))],
    exports: { ...fromFile.exports, submission: submissionFile },
  };
}
