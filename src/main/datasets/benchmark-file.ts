// Reads a benchmark file. A mistake in it is reported with its line and its fix.
import { type Document, isMap, isNode, isScalar, stringify } from 'yaml';
import type { z } from 'zod';
import { type BenchmarkDefinition, benchmarkFileSchema } from '../../shared/benchmark-file';
import { AppError } from '../../shared/errors';
import { PROMPT_KINDS } from '../../shared/templates';
import type { SourceFile } from '../formats/source';
import { readYaml } from '../formats/yaml';

/** In a folder, it is the benchmark of that folder's questions. */
export const BENCHMARK_FILE = 'benchmark.yaml';

export const isBenchmarkFile = (path: string): boolean => /\.ya?ml$/i.test(path);

export const benchmarkFileText = (definition: BenchmarkDefinition): string => stringify(definition, { lineWidth: 0 });

type Path = PropertyKey[];
interface Mistake {
  path: Path;
  fix: string;
}

const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a set of keys with values',
  record: 'a set of keys with values',
};

const valueAt = (content: unknown, path: Path): unknown =>
  path.reduce<unknown>((outer, key) => (outer as Record<PropertyKey, unknown> | undefined)?.[key], content);

/** The keys that the schema has at `path`. */
function keysAt(schema: z.ZodType | undefined, path: Path): string[] {
  const { def } = (schema ?? {}) as {
    def?: Record<string, never> & { shape?: Record<PropertyKey, z.ZodType>; options?: z.ZodType[] };
  };
  if (!def) return [];
  if (def.innerType) return keysAt(def.innerType, path);
  if (def.options) return def.options.flatMap((option) => keysAt(option, path));
  const [key, ...rest] = path;
  return key === undefined
    ? Object.keys(def.shape ?? {})
    : keysAt(def.shape?.[key] ?? def.element ?? def.valueType, rest);
}

function explain(issue: z.core.$ZodIssue, content: unknown, outer: Path = []): Mistake {
  const path = [...outer, ...issue.path];
  const name = path.findLast((key) => typeof key === 'string') ?? 'The file';
  const given = valueAt(content, path);
  const mistake = (fix: string) => ({ path, fix });
  if (given === undefined && path.length) return mistake(`"${name}" is missing. Add it.`);
  switch (issue.code) {
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      // YAML takes a bare {video} for a set of keys.
      if (valueAt(given, [key]) === null && path.length > 1)
        return mistake(`Put quotes around the text of "${name}", as it has braces.`);
      return {
        path: [...path, key],
        fix: `There is no key "${key}" here. Use one of: ${keysAt(benchmarkFileSchema, path).join(', ')}.`,
      };
    }
    case 'invalid_union': {
      // The alternative of the right type says the most.
      const isOfOtherType = ([first]: z.core.$ZodIssue[]) =>
        first?.path.length === 0 &&
        (first.code === 'invalid_type' || (first.code === 'invalid_value' && typeof given === 'object'));
      const issues = issue.errors.find((alternative) => !isOfOtherType(alternative)) ?? issue.errors[0] ?? [];
      const nearest = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
      return nearest ? explain(nearest, content, path) : mistake(`"${name}" is not valid.`);
    }
    case 'invalid_value':
      return mistake(`"${name}" cannot be ${JSON.stringify(given)}. Use one of: ${issue.values.join(', ')}.`);
    case 'invalid_type': {
      const quote =
        issue.expected === 'string' && !Array.isArray(given) && given !== null ? ' Put quotes around it.' : '';
      return mistake(`${path.length ? `"${name}"` : name} must be ${TYPES[issue.expected] ?? issue.expected}.${quote}`);
    }
    case 'too_small':
      return mistake(
        issue.origin === 'number' ? `"${name}" must be at least ${issue.minimum}.` : `"${name}" must not be empty.`,
      );
    case 'too_big':
      return mistake(`"${name}" must be at most ${issue.maximum}.`);
    default:
      return mistake(issue.message);
  }
}

/** What the schema cannot see: parts that do not fit each other. */
function misfits({ id, source, facets = {}, solver, scorer, metrics = [], results }: BenchmarkDefinition): Mistake[] {
  const found: Mistake[] = [];
  const check = (isFine: unknown, path: Path, fix: string) => isFine || found.push({ path, fix });
  const known = [...new Set([...Object.keys(facets), 'task'])];
  const kind = (typeof scorer === 'object' ? scorer.kind : scorer) ?? 'auto';
  check(id !== 'custom' && id !== 'all', ['id'], `The id "${id}" is FrameJudge's own. Choose another.`);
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

/** Of the key at `path`, or else of the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const outer = document.getIn(path.slice(0, -1), true);
  const key = isMap(outer)
    ? outer.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(key) ? key.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

export function readBenchmarkFile(file: SourceFile): BenchmarkDefinition {
  const { document, content } = readYaml(file);
  const { data, error } = benchmarkFileSchema.safeParse(content);
  const issue = error?.issues.find(({ code }) => code === 'unrecognized_keys') ?? error?.issues[0];
  const mistake = issue ? explain(issue, content) : data && misfits(data)[0];
  if (!mistake) return data as BenchmarkDefinition;
  const line = file.text().slice(0, offsetOf(document, mistake.path)).split('\n').length;
  throw new AppError('config', `${file.path}, line ${line}: ${mistake.fix}`);
}
