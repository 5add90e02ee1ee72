// Reads a benchmark file. A mistake in it is reported with its line and its fix.
import { stringify } from 'yaml';
import { type BenchmarkDefinition, benchmarkFileSchema } from '../../shared/benchmark-file';
import { PROMPT_KINDS } from '../../shared/templates';
import { type Mistake, readChecked } from '../formats/checked-yaml';
import type { SourceFile } from '../formats/source';

/** In a folder, it is the benchmark of that folder's questions. */
export const BENCHMARK_FILE = 'benchmark.yaml';

export const isBenchmarkFile = (path: string): boolean => /\.ya?ml$/i.test(path);

export const benchmarkFileText = (definition: BenchmarkDefinition): string => stringify(definition, { lineWidth: 0 });

/** What the schema cannot see: parts that do not fit each other. */
function misfits(definition: BenchmarkDefinition): Mistake[] {
  const { id, source, facets = {}, solver, scorer, metrics = [], results } = definition;
  const found: Mistake[] = [];
  const check = (isFine: unknown, path: Mistake['path'], fix: string) => isFine || found.push({ path, fix });
  const known = [...new Set([...Object.keys(facets), 'task'])];
  const kind = (typeof scorer === 'object' ? scorer.kind : scorer) ?? 'auto';
  check(id !== 'custom' && id !== 'all', ['id'], `The id "${id}" is FrameJudge's own. Choose another.`);
  for (const key of definition.same_as ? Object.keys(definition) : [])
    check(['id', 'title', 'same_as'].includes(key), [key], `"same_as" settles "${key}". Remove one of the two.`);
  const { prompt = 'choice' } = solver ?? {};
  const isPrompt = PROMPT_KINDS.some((name) => name === prompt) || prompt.includes('{question}');
  check(
    isPrompt,
    ['solver', 'prompt'],
    `Put {question} where the question goes, or use one of: ${PROMPT_KINDS.join(', ')}.`,
  );
  check(!source?.embedded || source.tables, ['source', 'embedded'], 'List the files that hold them, under "tables".');
  check(
    kind === 'choice' || typeof scorer !== 'object' || !scorer.official,
    ['scorer', 'official'],
    'These rules read choices. Use "kind: choice".',
  );
  const { submission } = results ?? {};
  check(
    submission?.shape !== 'rows' || submission.columns,
    ['results', 'submission', 'shape'],
    'Say what a row holds, with "columns".',
  );
  for (const [index, metric] of metrics.entries()) {
    const at = (key: string) => ['metrics', index, key];
    const earlier = metrics.slice(0, index);
    check(metric.name ?? metric.by, at('name'), 'Give the metric a name.');
    check(
      !metric.name || !earlier.some(({ name, by }) => name === metric.name && by === metric.by),
      at('name'),
      `Two metrics are named "${metric.name}". Rename one.`,
    );
    check(
      !metric.headline || !metric.by,
      at('headline'),
      'A headline is one figure, and "by" gives several. Use "over" for their mean.',
    );
    check(
      !metric.headline || !earlier.some(({ headline }) => headline),
      at('headline'),
      'Only one metric can be the headline.',
    );
    check(
      metric.at_least === undefined || metric.value,
      at('at_least'),
      'Say which value must reach it, with "value: iou".',
    );
    check(
      !metric.per || metric.kind === 'all-right',
      at('per'),
      'Only "kind: all-right" has groups. Add that, or use "over".',
    );
    const hasValue = kind === 'auto' || kind === 'spans' || (kind === 'box' && metric.value === 'iou');
    check(
      !metric.value || hasValue,
      at('value'),
      `The scorer "${kind}" gives no "${metric.value}". Use "scorer: spans", or leave "value" out.`,
    );
    const used = {
      by: metric.by ?? [],
      per: metric.per ?? [],
      over: metric.over ?? [],
      where: Object.keys(metric.where ?? {}),
    };
    for (const [key, names] of Object.entries(used))
      for (const name of [names].flat())
        check(
          known.includes(name),
          at(key),
          `There is no facet "${name}". Add it under "facets", or use one of: ${known.join(', ')}.`,
        );
  }
  return found;
}

export const readBenchmarkFile = (file: SourceFile): BenchmarkDefinition =>
  readChecked(file, benchmarkFileSchema, misfits);
