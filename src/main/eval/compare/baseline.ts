// A baseline file: one run's headline, item by item. It is small enough to commit, and holds no reply, path or time.
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Comparison } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import { keyText } from '../../../shared/items';
import { READERS, type ReaderName } from '../../../shared/outcomes';
import { difference, type Pair, settingDifferences } from '../../../shared/stats/compare';
import { ACCURACY, figureOf, headlineMetric, termsOf } from '../../../shared/stats/metrics';
import { hasScore, tally } from '../../../shared/stats/scores';
import { count, round } from '../../../shared/text';
import { hashOf } from '../../formats/hash';
import { writeOutputs } from '../../formats/outputs';
import { diskFile, holds, isFile, statOf } from '../../formats/source';
import { safeName } from '../../formats/write';
import type { Run } from '../../store/runs';
import { parsedFrom } from '../logs/record';
import { counted } from '../score-report';
import type { Services } from '../services';

const FORMAT = 'framejudge-baseline';
const FIX = 'Write a baseline file with "framejudge export RUN --format baseline --out FILE.json".';

const share = z.number().min(0).max(1);
const baselineSchema = z.object({
  format: z.literal(FORMAT),
  benchmark: z.string(),
  metric: z.string(),
  reader: z.enum(READERS),
  /** For people. The scores decide. */
  headline: z.number(),
  settings: z.record(z.string(), z.unknown()),
  /** A digest of the questions and their keys. */
  questions: z.string(),
  /** By item id. With repeats, its value in each. */
  scores: z.record(z.string(), z.union([share, z.array(share).min(2)])),
});
type Baseline = z.infer<typeof baselineSchema>;

/** Those that should stay the same while the model changes. */
function protocolOf({ settings, judge }: Run): Baseline['settings'] {
  const { sampling, options, textOnly, likelihood, circular, repeats, gaze } = settings;
  const prompts = Object.fromEntries(Object.entries(settings.prompts).map(([name, { hash }]) => [name, hash]));
  return {
    ...sampling,
    ...options,
    textOnly,
    likelihood,
    circular,
    repeats,
    gaze: gaze && true,
    judge: judge?.name,
    prompts,
  };
}

function scored({ gradebook }: Services, run: Run, reader: ReaderName) {
  const benchmark = gradebook.benchmark(run);
  const { items, rows } = gradebook.of(run, reader);
  const scores = counted(benchmark, reader, rows).map(({ sampleScore }) => sampleScore);
  return { benchmark, scores, pending: items.length - rows.length };
}

function questionsDigest({ store }: Services, run: Run, ids: string[]): string {
  const { byId } = store.datasets.items(run.datasetId);
  const asked = ids.toSorted().map((id) => byId.get(id));
  return hashOf(asked.map((item) => item && [item.id, item.source.question, keyText(item)])).slice(0, 16);
}

/** An earlier baseline file is replaced, as it is to be brought up to date in any clone. */
export function writeBaseline(services: Services, run: Run, reader: ReaderName, out: string, force?: boolean) {
  const { benchmark, scores } = scored(services, run, reader);
  if (!hasScore(tally(scores)))
    throw new AppError('input', `"${run.name}" has no score, so any run would pass against it. Finish it first.`);
  const metric = headlineMetric(benchmark.metrics, scores);
  const terms = termsOf(metric, scores).sort((a, b) => (a.score.id < b.score.id ? -1 : 1));
  const kept = (value: number) => Number(value.toFixed(6));
  const baseline: Baseline = {
    ...{ format: FORMAT, benchmark: benchmark.id, metric: metric.name, reader },
    headline: round(figureOf(metric, scores).value),
    settings: protocolOf(run),
    questions: questionsDigest(
      services,
      run,
      terms.map(({ score }) => score.id),
    ),
    scores: Object.fromEntries(terms.map(({ score, value, repeats }) => [score.id, repeats?.map(kept) ?? kept(value)])),
  };
  const dataset = services.store.datasets.byId(run.datasetId).name;
  const path = statOf(out)?.isDirectory() ? join(out, `${safeName(dataset)}-baseline.json`) : out;
  const isBaseline = isFile(path) && holds(diskFile(path), new RegExp(`^\\W*format"\\s*:\\s*"${FORMAT}"`));
  const content = JSON.stringify(baseline, null, 1).replace(/\[\n[\d\s.,e-]+\]/g, (list) => list.replace(/\s/g, ''));
  return writeOutputs([{ path, content: `${content}\n` }], { purpose: FORMAT, force: force || isBaseline });
}

function differenceOf(pairs: Pair[]) {
  const scale = pairs.length / pairs.reduce((sum, { weight }) => sum + weight, 0);
  return difference(pairs.map((pair) => ({ ...pair, weight: pair.weight * scale })));
}

/** The run is `b`, and is read as the baseline was. */
export function againstBaseline(services: Services, file: string, run: Run): Comparison & { warnings: string[] } {
  const path = resolve(file);
  if (!isFile(path)) throw new AppError('not-found', `There is no run or baseline file "${file}". ${FIX}`);
  const baseline = parsedFrom(path, baselineSchema, diskFile(path).json(), FIX);
  const reader = baseline.reader === 'recorded' ? run.reader : baseline.reader;
  const { benchmark, scores, pending } = scored(services, run, reader);
  const metric = [...benchmark.metrics, ACCURACY].find(({ name }) => name === baseline.metric);
  if (benchmark.id !== baseline.benchmark || !metric)
    throw new AppError(
      'input',
      `${path} holds the ${baseline.metric} of ${baseline.benchmark}, and "${run.name}" is a run of ${benchmark.id}. Give the baseline file of its own dataset.`,
    );
  const before = new Map(Object.entries(baseline.scores).map(([id, values]) => [id, [values].flat()]));
  const pairs = termsOf(metric, scores).flatMap(({ score, value: b, weight, repeats }): Pair[] => {
    const values = before.get(score.id);
    if (!values) return [];
    const a = values.reduce((sum, value) => sum + value) / values.length;
    // The file's values are rounded, which must not make an item gained or lost.
    return [{ score, a: Math.abs(a - b) < 1e-6 ? b : a, b, weight, repeats: { a: values, b: repeats } }];
  });
  if (pairs.length === 0)
    throw new AppError(
      'input',
      `"${run.name}" has a score for no item of ${path}. Run the questions that it was made from.`,
    );
  const settings = settingDifferences(baseline.settings, protocolOf(run));
  const warnings = [
    pending > 0 && `${run.name} has no current reply for ${count(pending, 'item')}.`,
    pairs.length < before.size &&
      `${run.name} holds only ${pairs.length} of the baseline's ${count(before.size, 'item')}.`,
    questionsDigest(services, run, [...before.keys()]) !== baseline.questions &&
      'Questions or keys are not those that the baseline was scored on. Write the baseline file again.',
    settings.length > 0 &&
      `These settings differ from the baseline's: ${settings.map(({ setting }) => setting).join(', ')}.`,
  ];
  const tasks = [...Map.groupBy(pairs, ({ score }) => score.task)].map(([task, own]) => [task, differenceOf(own)]);
  return {
    ...{ a: file, b: run.name, overall: differenceOf(pairs), tasks: Object.fromEntries(tasks), groups: {}, settings },
    warnings: warnings.filter((warning) => warning !== false),
  };
}
