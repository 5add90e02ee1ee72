// Runs on one dataset, item against item.

import type { Input } from '../../../shared/api';
import { measureOf } from '../../../shared/compare/headline';
import { runLabel } from '../../../shared/compare/measures';
import type { ComparedRun, Comparison, Flip, FlipSide, RunsComparison } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { askedOf, keyText } from '../../../shared/items';
import { creditOf, type ReaderName, type SampleScore } from '../../../shared/outcomes';
import {
  differingSettings,
  FEWEST_VIDEOS,
  overallScore,
  paired,
  pairedOverall,
  settingDifferences,
} from '../../../shared/stats/compare';
import type { Metric } from '../../../shared/stats/metrics';
import { headlineMetric } from '../../../shared/stats/metrics';
import { clip, count } from '../../../shared/text';
import { itemFilter } from '../../datasets/filter';
import type { Run } from '../../store/runs';
import { datasetDimensions, dimensionNamed, needsLengths } from '../diagnosis/dimensions';
import { whereFilter } from '../diagnosis/where';
import type { SampleResult } from '../gradebook';
import { variantsOf } from '../run-labels';
import { recordedSettings } from '../run-views';
import { clustersOf, counted } from '../score-report';
import type { Services } from '../services';
import { costOfAnswers } from './cost';

interface Side {
  run: Run;
  rows: SampleResult[];
  scores: SampleScore[];
  settings: Record<string, unknown>;
  metrics: Metric[];
  /** Items with no current reply: not yet asked, or changed since. */
  pending: number;
}

export function sideOf(services: Services, run: Run, reader: ReaderName = run.reader): Side {
  const benchmark = services.gradebook.benchmark(run);
  const grades = services.gradebook.of(run, reader);
  const rows = counted(benchmark, reader, grades.rows);
  return {
    run,
    rows,
    scores: rows.map((row) => row.sampleScore),
    settings: recordedSettings(services, { ...run, reader }),
    metrics: benchmark.metrics,
    pending: grades.items.length - grades.rows.length,
  };
}

function sidesOf(services: Services, refs: (string | number)[], reader?: ReaderName): [Side, Side, ...Side[]] {
  const runs = refs.map((ref) => services.store.runs.get(ref));
  const stranger = runs.find((run) => run.datasetId !== runs[0]?.datasetId);
  if (stranger)
    throw new AppError(
      'input',
      `"${runs[0]?.name}" and "${stranger.name}" are on different datasets, so their items cannot be paired.`,
    );
  return runs.map((run) => sideOf(services, run, reader)) as [Side, Side, ...Side[]];
}

const compareSides = (a: Side, b: Side, slicesOf?: (id: string) => string[]): Comparison => ({
  a: a.run.name,
  b: b.run.name,
  ...paired(a.scores, b.scores, a.metrics, slicesOf),
  settings: settingDifferences(a.settings, b.settings),
});

export function compareRuns(services: Services, { a, b, reader }: Input<'runs.compare'>): Comparison {
  const [first, second] = sidesOf(services, [a, b], reader);
  return compareSides(first, second);
}

export const withOutcome = (scores: SampleScore[], outcome: SampleScore['outcome']): number =>
  scores.filter((score) => score.outcome === outcome).length;

export const countByHand = (scores: SampleScore[]): number => scores.filter(({ byHand }) => byHand).length;

/** What could pass for a difference between the models, or hide one. */
function cautions(sides: Side[], runs: ComparedRun[], pairs: Comparison[], shared: SampleScore[]): string[] {
  const videos = new Set(shared.map(({ cluster }) => cluster)).size;
  const noun = clustersOf(sides[0]?.rows.map(({ item }) => item) ?? []);
  const notes = runs.flatMap(({ label, unread, failed, set_by_hand: byHand }, index) => {
    const { pending = 0, run } = sides[index] ?? {};
    const lacking = [unread && `${unread} unread`, failed && `${failed} failed`].filter(Boolean).join(' and ');
    return [
      byHand > 0 && `${label} has ${count(byHand, 'score')} set by hand.`,
      pending > 0 &&
        (run?.status === 'partial'
          ? `${label} is partial: its experiment ended it with ${count(pending, 'item')} left. The test here does not allow for that, so go by the experiment's decision, or finish the run.`
          : `${label} has no current reply for ${count(pending, 'item')}.`),
      unread + failed > shared.length / 50 &&
        `${label} has ${lacking} of ${shared.length}, which count as not correct.`,
    ];
  });
  const few = pairs.flatMap(({ overall }, index) =>
    overall && overall.videos < FEWEST_VIDEOS ? { label: runs[index + 1]?.label, videos: overall.videos } : [],
  );
  const isAll = few.length === pairs.length && few.every((pair) => pair.videos === videos);
  const scarce = isAll
    ? `The runs share only ${count(videos, noun)}.`
    : few.map((pair) => `${pair.label} shares only ${count(pair.videos, noun)} with ${runs[0]?.label}.`).join(' ');
  return [
    videos === 0 && 'No finished item is in all of these runs.',
    few.length > 0 &&
      `${scarce} Questions on one ${noun} rise and fall together, so ${isAll ? 'the' : 'those'} intervals are very wide, and it takes at least ${FEWEST_VIDEOS} ${noun}s to tell a difference from chance.`,
    videos > 0 &&
      sides.some(({ scores }) => scores.length > shared.length) &&
      `The runs hold different items, with ${count(shared.length, 'item')} common to all. Each pair is compared on those that both hold.`,
    ...notes,
  ].filter((note) => typeof note === 'string');
}

/** Undefined for tasks and groups, which every comparison has. */
async function slicer(services: Services, { datasetId }: Run, by = 'task') {
  if (by === 'task' || by === 'group') return undefined;
  const { list, byId } = services.store.datasets.items(datasetId);
  const dimensions = await datasetDimensions(services, datasetId, needsLengths(by));
  const valuesOf = dimensions.get(dimensionNamed(dimensions, by));
  if (needsLengths(by) && !list.some((item) => valuesOf?.(item).length))
    throw new AppError('input', `"${by}" needs the videos' lengths, and none can be read. Relink the dataset's media.`);
  return (id: string) => valuesOf?.(byId.get(id) as Item) ?? [];
}

export async function compareMany(services: Services, input: Input<'compare.runs'>): Promise<RunsComparison> {
  const slicesOf = await slicer(services, services.store.runs.get(input.runs[0] ?? ''), input.by);
  for (const run of input.runs) await services.gradebook.prepare(services.store.runs.get(run), input.reader);
  const sides = sidesOf(services, input.runs, input.reader);
  const [baseline, ...others] = sides;
  const { name: dataset } = services.store.datasets.byId(baseline.run.datasetId);
  const held = others.map(({ scores }) => new Set(scores.map(({ id }) => id)));
  const shared = baseline.scores.filter(({ id }) => held.every((ids) => ids.has(id)));
  const sharedIds = new Set(shared.map(({ id }) => id));
  const variants = variantsOf(services.store, services.store.runs.list());
  const runs = sides.map(({ run, rows, metrics }): ComparedRun => {
    const results = rows.filter(({ item }) => sharedIds.has(item.id));
    const scores = results.map(({ sampleScore }) => sampleScore);
    return {
      id: run.id,
      name: run.name,
      label: runLabel(run.name, dataset, variants.get(run.id), run.settings.label),
      model: run.model,
      ...overallScore(scores, metrics),
      unread: withOutcome(scores, 'unread'),
      failed: withOutcome(scores, 'failed'),
      set_by_hand: countByHand(scores),
      cost: costOfAnswers(
        services,
        run,
        results.map(({ item }) => item),
      ),
    };
  });
  const pairs = others.map((side) => compareSides(baseline, side, slicesOf));
  const allPairs = sides.flatMap((second, index) =>
    sides.slice(0, index).flatMap((first) => {
      const overall =
        first === baseline ? pairs[index - 1]?.overall : pairedOverall(first.scores, second.scores, first.metrics);
      return overall ? { first: first.run.name, second: second.run.name, ...overall } : [];
    }),
  );
  return {
    dataset,
    shared: shared.length,
    measure: measureOf(baseline.metrics, shared),
    meanOfTasks: headlineMetric(baseline.metrics, shared).over?.join() === 'task',
    runs,
    pairs,
    all_pairs: allPairs,
    differing: differingSettings(sides.map(({ settings }) => settings)),
    warnings: cautions(sides, runs, pairs, shared),
  };
}

function flipSide({ item, score, excerpt }: SampleResult): FlipSide {
  const label = item.kind === 'open' && !item.check ? null : score.chosen;
  return { outcome: score.outcome, answer: label ?? excerpt };
}

/** The items on which two runs earned different credit, in the dataset's order. */
export async function flipsOf(
  services: Services,
  input: Omit<Input<'compare.flips'>, 'offset' | 'limit'>,
): Promise<Flip[]> {
  const [first, second] = sidesOf(services, [input.a, input.b], input.reader);
  const others = new Map(second.rows.map((row) => [row.item.id, row]));
  const passes = itemFilter(input);
  const matches = await whereFilter(services, first.run.datasetId, first.rows, input.where);
  return first.rows.filter(matches).flatMap((a) => {
    const { item } = a;
    const b = others.get(item.id);
    if (!b || creditOf(a.sampleScore) === creditOf(b.sampleScore) || !passes(item)) return [];
    const direction = creditOf(b.sampleScore) > creditOf(a.sampleScore) ? 'gained' : 'lost';
    if ((input.direction ?? direction) !== direction) return [];
    const asked = askedOf(item);
    return {
      id: item.id,
      task: item.task,
      question: clip(asked.question, 300),
      media: item.media.name,
      key: clip(keyText(asked), 160),
      direction,
      a: flipSide(a),
      b: flipSide(b),
    };
  });
}
