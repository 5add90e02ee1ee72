// A metric turns scores into one figure. Each is a weighted mean over items, so all share one interval and one paired test.
import { creditOf, type SampleScore } from '../outcomes';
import { clusteredShare, toClusters } from './interval';
import { byRepeat, meansByRepeat, varianceOfMean } from './repeats';
import { matchedGroups } from './sets';

export const METRIC_KINDS = ['mean', 'all-right', 'precision', 'recall'] as const;

export interface Metric {
  name: string;
  title?: string;
  /** `mean` if left out. `all-right` counts the groups of matching questions that are right throughout. */
  kind?: (typeof METRIC_KINDS)[number];
  /** For `all-right`: the items with one value of this facet are a group, which counts only when `size` of them are scored. */
  per?: string;
  size?: number;
  /** One of the scorer's values, such as `iou`. Items that lack it are left out. Without it, right counts 1 and the rest 0. */
  value?: string;
  /** Counts 1 where the value reaches this, and else 0. */
  atLeast?: number;
  /** The value counts 0 where the item is not right. */
  ifRight?: boolean;
  /** Once any item has the value, those that lack it count 0. */
  everyItem?: boolean;
  /** Only the items with these facets. */
  where?: Record<string, string | string[]>;
  /** A mean of each facet value's mean, outermost first, in place of a mean over items. */
  over?: string[];
  /** One figure for each value of this facet, named after that value. */
  by?: string;
  /** It has no figure until each value that `where` lists has been scored. */
  needsAll?: boolean;
  headline?: boolean;
  /** Only in the score sheet's JSON. */
  detail?: boolean;
}

/** From 0 to 100, unrounded, with a 95% interval. */
export interface Figure {
  name: string;
  title: string;
  value: number;
  low: number;
  high: number;
  items: number;
  detail: boolean;
  /** In a run with repeats: the figure in each. */
  repeats?: number[];
}

/** An item's part in a figure. The weights add up to the number of items. */
export interface Term {
  score: SampleScore;
  value: number;
  weight: number;
  /** In a run with repeats: its value in each. */
  repeats?: number[];
}

export const ACCURACY: Metric = { name: 'accuracy', title: 'Accuracy' };

const facetOf = (score: SampleScore, name: string): string | undefined =>
  name === 'task' ? score.task : score.facets?.[name];

function valuesOf(
  { kind, value: name, atLeast, ifRight, everyItem, per, size = 1 }: Metric,
  scores: SampleScore[],
): Term[] {
  const term = (score: SampleScore, value: number | boolean, weight = 1) => ({ score, value: Number(value), weight });
  if (kind === 'precision') return scores.flatMap((score) => (score.yesNo?.given ? term(score, score.yesNo.due) : []));
  if (kind === 'recall') return scores.flatMap((score) => (score.yesNo?.due ? term(score, score.yesNo.given) : []));
  if (kind === 'all-right' && per)
    return [...Map.groupBy(scores, (score) => facetOf(score, per))].flatMap(([cluster, members]) => {
      if (cluster === undefined || members.length < size) return [];
      const first = members.reduce((a, b) => (b.id < a.id ? b : a));
      return term(
        { ...first, cluster },
        members.every(({ outcome }) => outcome === 'correct'),
      );
    });
  if (kind === 'all-right')
    return matchedGroups(scores).flatMap(({ members, allCorrect }) =>
      members.map((score) => term(score, allCorrect, 1 / members.length)),
    );
  if (name === undefined) return scores.map((score) => term(score, creditOf(score)));
  const having = scores.filter(({ values }) => values?.[name] !== undefined);
  return (everyItem && having.length ? scores : having).map((score) => {
    const value = ifRight && score.outcome !== 'correct' ? 0 : (score.values?.[name] ?? 0);
    return term(score, atLeast === undefined ? value : value >= atLeast);
  });
}

/** Gives the terms `total` weight between them. */
function weighted(terms: Term[], [facet, ...inner]: string[], total: number): Term[] {
  if (facet === undefined) {
    const scale = total / terms.reduce((sum, { weight }) => sum + weight, 0);
    return terms.map((term) => ({ ...term, weight: term.weight * scale }));
  }
  const groups = Map.groupBy(terms, ({ score }) => facetOf(score, facet));
  return [...groups.values()].flatMap((members) => weighted(members, inner, total / groups.size));
}

/** One term an item, whose weighted mean is the mean of the repeats' figures. */
function averaged(repeats: Term[][]): Term[] {
  const items = Map.groupBy(
    repeats.flatMap((terms, repeat) => terms.map((term) => ({ ...term, repeat, weight: term.weight / terms.length }))),
    ({ score }) => score.id,
  );
  const merged = [...items.values()].map((terms): Term => {
    const weight = terms.reduce((sum, term) => sum + term.weight, 0);
    const first = terms[0] as Term;
    const value = first.value + terms.reduce((sum, term) => sum + term.weight * (term.value - first.value), 0) / weight;
    const inEach = repeats.map((_, repeat) => terms.find((term) => term.repeat === repeat)?.value ?? value);
    return { score: first.score, value, weight, repeats: inEach };
  });
  return weighted(merged, [], merged.length);
}

export function termsOf(metric: Metric, scores: readonly SampleScore[]): Term[] {
  const repeats = byRepeat(scores);
  if (repeats.length > 1) return averaged(repeats.map((repeat) => termsOf(metric, repeat)));
  const filters = Object.entries(metric.where ?? {}).map(([facet, values]) => ({ facet, values: [values].flat() }));
  const kept = scores.filter((score) =>
    filters.every(({ facet, values }) => values.includes(facetOf(score, facet) ?? '')),
  );
  const isWhole = () =>
    filters.every(({ facet, values }) => new Set(kept.map((score) => facetOf(score, facet))).size === values.length);
  const terms = metric.needsAll && !isWhole() ? [] : valuesOf(metric, kept);
  return weighted(terms, metric.over ?? [], terms.length);
}

export function figureOf(metric: Metric, scores: readonly SampleScore[]): Figure {
  const terms = termsOf(metric, scores);
  const clusters = toClusters(
    terms,
    ({ score }) => score.cluster,
    ({ value }) => value,
    ({ weight }) => weight,
  );
  const repeats = meansByRepeat(terms);
  const { value, low, high } = clusteredShare(clusters, varianceOfMean(repeats));
  const { name, title = name, detail = false } = metric;
  return {
    ...{ name, title, value: 100 * value, low: 100 * low, high: 100 * high, items: terms.length, detail },
    ...(repeats.length > 0 && { repeats: repeats.map((figure) => 100 * figure) }),
  };
}

/** With each metric that has `by` replaced by one for each value. */
export function singleMetrics(metrics: readonly Metric[], scores: readonly SampleScore[]): Metric[] {
  return metrics.flatMap(({ by, ...metric }): Metric[] => {
    if (by === undefined) return [metric];
    const values = [...new Set(scores.flatMap((score) => facetOf(score, by) ?? []))].sort();
    return values.map((value) => ({
      ...metric,
      name: metric.name ? `${metric.name}/${value}` : value,
      title: metric.title && `${metric.title}, ${value}`,
      where: { ...metric.where, [by]: value },
    }));
  });
}

/** The figures that these scores have items for. */
export function figuresOf(metrics: readonly Metric[], scores: readonly SampleScore[]): Figure[] {
  return singleMetrics(metrics, scores)
    .map((metric) => figureOf(metric, scores))
    .filter(({ items }) => items > 0);
}

/** The metric of a run's one figure: its benchmark's headline where the scores have that, and else accuracy. */
export function headlineMetric(metrics: readonly Metric[], scores: readonly SampleScore[]): Metric {
  return metrics.find((metric) => metric.headline && termsOf(metric, scores).length > 0) ?? ACCURACY;
}

export const headlineOf = (metrics: readonly Metric[], scores: readonly SampleScore[]): Figure =>
  figureOf(headlineMetric(metrics, scores), scores);

/** For a benchmark whose headline is the plain mean of these tasks. */
export const meanOfTasks = (tasks: readonly string[]): Metric => ({
  name: 'mean_of_tasks',
  title: 'Mean of tasks',
  where: { task: [...tasks] },
  over: ['task'],
  needsAll: true,
  headline: true,
});

/** The headline first. Figures that only repeat a task's accuracy are left out. */
export function shownFigures(
  headline: Figure,
  metrics: Figure[],
  tasks: { task: string; accuracy: number }[],
): Figure[] {
  const others = metrics.filter(
    ({ name, detail }) => !detail && name !== headline.name && !tasks.some(({ task }) => task === name),
  );
  const repeatsTask = headline.name === ACCURACY.name || (tasks.length === 1 && headline.title === ACCURACY.title);
  return repeatsTask ? others : [headline, ...others];
}
