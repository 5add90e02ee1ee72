import { creditOf, type SampleScore } from '../outcomes';
import { clusteredDifference, clusteredShare, toClusters } from './interval';
import { round } from './sheet';

/**
 * Between two equal runs, each video favours one as if by the toss of a coin, and five tosses all fall the same way
 * 6.25% of the time. So fewer than six videos cannot show a difference at the 5% level, whatever the answers.
 */
export const FEWEST_VIDEOS = 6;

/** Of b against a. `unclear` is an interval that holds 0. */
export type Verdict = 'better' | 'worse' | 'unclear' | 'too-few-videos';

/** Percentages over the items that both runs hold. `difference` is b minus a, and `low` and `high` bound it. */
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
}

export interface SettingDifference {
  setting: string;
  a: unknown;
  b: unknown;
}

interface Pair {
  mark: SampleScore;
  a: number;
  b: number;
}

type Weight = (mark: SampleScore) => number;

/** Whether the one figure for these marks is the plain mean of a benchmark's headline tasks, rather than of all items. */
export function isMeanOfTasks(marks: readonly SampleScore[], headlineTasks: readonly string[]): boolean {
  const tasks = new Set(marks.map(({ task }) => task));
  return tasks.size > 1 && tasks.size === headlineTasks.length && headlineTasks.every((task) => tasks.has(task));
}

/** Weights that add up to the number of items. For a mean of tasks, each task has an equal part of that. */
function weightsOf(marks: readonly SampleScore[], headlineTasks: readonly string[]): Weight {
  if (!isMeanOfTasks(marks, headlineTasks)) return () => 1;
  const byTask = Map.groupBy(marks, ({ task }) => task);
  return ({ task }) => marks.length / byTask.size / (byTask.get(task)?.length ?? 1);
}

/** A run's one figure, from 0 to 100, with its 95% interval. */
export function overallScore(marks: readonly SampleScore[], headlineTasks: readonly string[] = []) {
  const clusters = toClusters(marks, (mark) => mark.cluster, creditOf, weightsOf(marks, headlineTasks));
  const { value, low, high } = clusteredShare(clusters);
  return { accuracy: round(100 * value), low: round(100 * low), high: round(100 * high) };
}

function toPairs(first: readonly SampleScore[], second: readonly SampleScore[]): Pair[] {
  const others = new Map(second.map((mark) => [mark.id, creditOf(mark)]));
  return first.flatMap((mark) => {
    const b = others.get(mark.id);
    return b === undefined ? [] : { mark, a: creditOf(mark), b };
  });
}

function difference(pairs: Pair[], weight: Weight = () => 1): PairedTask {
  const mean = (side: 'a' | 'b') =>
    round((100 * pairs.reduce((sum, pair) => sum + weight(pair.mark) * pair[side], 0)) / pairs.length);
  const clusters = toClusters(
    pairs,
    (pair) => pair.mark.cluster,
    (pair) => pair.b - pair.a,
    (pair) => weight(pair.mark),
  );
  const { value, low, high, p } = clusteredDifference(clusters);
  const enough = clusters.length >= FEWEST_VIDEOS;
  const shown = low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear';
  return {
    items: pairs.length,
    a: mean('a'),
    b: mean('b'),
    difference: round(100 * value),
    low: round(100 * low),
    high: round(100 * high),
    videos: clusters.length,
    p: enough ? Math.round(1e4 * p) / 1e4 : null,
    verdict: enough ? shown : 'too-few-videos',
    gained: pairs.filter(({ a, b }) => b > a).length,
    lost: pairs.filter(({ a, b }) => b < a).length,
  };
}

export function pairedTasks(first: readonly SampleScore[], second: readonly SampleScore[]): Record<string, PairedTask> {
  const byTask = Map.groupBy(toPairs(first, second), (pair) => pair.mark.task);
  return Object.fromEntries([...byTask].map(([task, pairs]) => [task, difference(pairs)]));
}

export function pairedOverall(
  first: readonly SampleScore[],
  second: readonly SampleScore[],
  headlineTasks: readonly string[] = [],
): PairedTask | null {
  const pairs = toPairs(first, second);
  const marks = pairs.map(({ mark }) => mark);
  return pairs.length ? difference(pairs, weightsOf(marks, headlineTasks)) : null;
}

export function paired(
  first: readonly SampleScore[],
  second: readonly SampleScore[],
  headlineTasks: readonly string[],
): Paired {
  const members = toPairs(first, second).flatMap((pair) => pair.mark.groups.map((group) => ({ group, ...pair })));
  const groups = [...Map.groupBy(members, ({ group }) => group)].sort(([a], [b]) => a.localeCompare(b));
  return {
    overall: pairedOverall(first, second, headlineTasks),
    tasks: pairedTasks(first, second),
    groups: Object.fromEntries(groups.map(([group, own]) => [group, difference(own)])),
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
  return [...new Set(flat.flatMap((own) => [...own.keys()]))]
    .map((setting) => ({ setting, values: flat.map((own) => own.get(setting) ?? null) }))
    .filter(({ values }) => new Set(values.map((value) => JSON.stringify(value))).size > 1);
}

export function settingDifferences(first: object, second: object): SettingDifference[] {
  return differingSettings([first, second]).map(({ setting, values: [a, b] }) => ({ setting, a, b }));
}

/** Of the names that `settingDifferences` gives. */
export const isAboutGaze = (setting: string): boolean => setting.startsWith('gaze') || setting.includes('gaze-overlay');
