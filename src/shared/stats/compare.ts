import type { SampleScore } from '../outcomes';
import { clusteredDifference, toClusters } from './interval';
import { headlineMetric, headlineOf, type Metric, type Term, termsOf } from './metrics';
import { meansByRepeat, varianceOfMean } from './repeats';

/**
 * Between two equal runs, each video favours one as if by the toss of a coin, and five tosses all fall the same way
 * 6.25% of the time. So fewer than six videos cannot show a difference at the 5% level, whatever the answers.
 */
export const FEWEST_VIDEOS = 6;

/** Of b against a. `unclear` is an interval that holds 0. */
export type Verdict = 'better' | 'worse' | 'unclear' | 'too-few-videos';

/** Unrounded percentages over the items that both runs hold. `difference` is b minus a, and `low` and `high` bound it. */
export interface PairedTask {
  items: number;
  a: number;
  b: number;
  difference: number;
  low: number;
  high: number;
  /** The clusters: videos, or pictures. */
  videos: number;
  /** Null with too few videos. */
  p: number | null;
  verdict: Verdict;
  /** Items on which b did better than a, and worse. */
  gained: number;
  lost: number;
}

export interface Paired {
  /** Null where the runs share no item. */
  overall: PairedTask | null;
  tasks: Record<string, PairedTask>;
  groups: Record<string, PairedTask>;
  /** By the values of another dimension, where one was asked for. */
  slices?: Record<string, PairedTask>;
}

export interface SettingDifference {
  setting: string;
  a: unknown;
  b: unknown;
}

export interface Pair {
  score: SampleScore;
  a: number;
  b: number;
  weight: number;
  /** Each side's value in each of its repeats, if it has any. */
  repeats?: Record<'a' | 'b', Term['repeats']>;
}

/** Drops the noise of floating point, so that equal scores are equal, and keeps all that any display could show. */
const settled = (percentage: number): number => Math.round(1e8 * percentage) / 1e8;

/** The headline as lists and tables give it. */
export function overallScore(scores: readonly SampleScore[], metrics: readonly Metric[]) {
  const { value, low, high } = headlineOf(metrics, scores);
  return { accuracy: settled(value), low, high };
}

/** Each run's scores on the items that both hold. */
function inCommon(first: readonly SampleScore[], second: readonly SampleScore[]): [SampleScore[], SampleScore[]] {
  const within = (scores: readonly SampleScore[], others: readonly SampleScore[]) => {
    const ids = new Set(others.map(({ id }) => id));
    return scores.filter(({ id }) => ids.has(id));
  };
  return [within(first, second), within(second, first)];
}

function toPairs(metric: Metric, first: readonly SampleScore[], second: readonly SampleScore[]): Pair[] {
  const others = new Map(termsOf(metric, second).map((term) => [term.score.id, term]));
  return termsOf(metric, first).flatMap(({ score, value: a, weight, repeats }) => {
    const b = others.get(score.id);
    return b === undefined ? [] : { score, a, b: b.value, weight, repeats: { a: repeats, b: b.repeats } };
  });
}

export function difference(pairs: Pair[]): PairedTask {
  const mean = (side: 'a' | 'b') =>
    settled((100 * pairs.reduce((sum, pair) => sum + pair.weight * pair[side], 0)) / pairs.length);
  const clusters = toClusters(
    pairs,
    (pair) => pair.score.cluster,
    (pair) => pair.b - pair.a,
    (pair) => pair.weight,
  );
  const betweenRepeats = (side: 'a' | 'b') =>
    varianceOfMean(
      meansByRepeat(pairs.map((pair) => ({ value: pair[side], weight: pair.weight, repeats: pair.repeats?.[side] }))),
    );
  const { value, low, high, p } = clusteredDifference(clusters, betweenRepeats('a') + betweenRepeats('b'));
  const enough = clusters.length >= FEWEST_VIDEOS;
  const shown = low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear';
  return {
    items: pairs.length,
    a: mean('a'),
    b: mean('b'),
    difference: settled(100 * value),
    low: 100 * low,
    high: 100 * high,
    videos: clusters.length,
    p: enough ? Math.round(1e4 * p) / 1e4 : null,
    verdict: enough ? shown : 'too-few-videos',
    gained: pairs.filter(({ a, b }) => b > a).length,
    lost: pairs.filter(({ a, b }) => b < a).length,
  };
}

/** On the headline. */
export function pairedOverall(
  first: readonly SampleScore[],
  second: readonly SampleScore[],
  metrics: readonly Metric[] = [],
): PairedTask | null {
  const common = inCommon(first, second);
  const pairs = toPairs(headlineMetric(metrics, common[0]), ...common);
  return pairs.length ? difference(pairs) : null;
}

/** Ranges such as `under 5 s`, `30 s to 1 min` and `30 min or more` go by where they begin, and other names by the alphabet. */
function bySliceOrder(a: string, b: string): number {
  const start = (name: string) => {
    const [, number, minutes] = /^(-?[\d.]+)(?: s| (min))? (?:to|or more)/.exec(name) ?? [];
    return name.startsWith('under ') ? -Number.MAX_VALUE : Number(number) * (minutes ? 60 : 1);
  };
  return start(a) - start(b) || a.localeCompare(b);
}

/** A task or a group is compared on the headline's value, with equal weight for each item. */
export function paired(
  first: readonly SampleScore[],
  second: readonly SampleScore[],
  metrics: readonly Metric[] = [],
  slicesOf?: (id: string) => string[],
): Paired {
  const common = inCommon(first, second);
  const { name, value, atLeast, ifRight } = headlineMetric(metrics, common[0]);
  const pairs = toPairs({ name, value, atLeast, ifRight }, ...common);
  const differences = (parts: Iterable<[string, Pair[]]>) =>
    Object.fromEntries([...parts].map(([part, inPart]) => [part, difference(inPart)]));
  const sliced = (valuesOf: (score: SampleScore) => string[]) => {
    const members = pairs.flatMap((pair) => valuesOf(pair.score).map((value) => ({ value, ...pair })));
    return differences([...Map.groupBy(members, ({ value }) => value)].sort(([a], [b]) => bySliceOrder(a, b)));
  };
  return {
    overall: pairedOverall(first, second, metrics),
    tasks: differences(Map.groupBy(pairs, ({ score }) => score.task)),
    groups: sliced(({ groups }) => groups),
    ...(slicesOf && { slices: sliced(({ id }) => slicesOf(id)) }),
  };
}

/** Nested settings as dotted names with their values. */
export function flatSettings(settings: object, prefix = ''): [string, unknown][] {
  return Object.entries(settings).flatMap(([name, value]): [string, unknown][] =>
    value !== null && typeof value === 'object' && !Array.isArray(value)
      ? flatSettings(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}

/** The settings on which the runs do not all agree, each with a value for every run. */
export function differingSettings(all: object[]): { setting: string; values: unknown[] }[] {
  const flat = all.map((settings) => new Map(flatSettings(settings)));
  return [...new Set(flat.flatMap((runSettings) => [...runSettings.keys()]))]
    .map((setting) => ({ setting, values: flat.map((runSettings) => runSettings.get(setting) ?? null) }))
    .filter(({ values }) => new Set(values.map((value) => JSON.stringify(value))).size > 1);
}

export function settingDifferences(first: object, second: object): SettingDifference[] {
  return differingSettings([first, second]).map(({ setting, values: [a, b] }) => ({ setting, a, b }));
}

/** Of the names that `settingDifferences` gives. */
export const isAboutGaze = (setting: string): boolean => setting.startsWith('gaze') || setting.includes('gaze-overlay');
