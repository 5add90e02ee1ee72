// What a run's figures are called.
import { creditOf, type SampleScore } from '../outcomes';
import { headlineMetric, type Metric, termsOf } from '../stats/metrics';

/** The headline's title, as it stands within a sentence. */
export function measureOf(metrics: Metric[], scores: SampleScore[]): string {
  const { name, title = name } = headlineMetric(metrics, scores);
  return title.replace(/^[A-Z](?=[a-z])/, (capital) => capital.toLowerCase());
}

/** For the start of a sentence or a heading. `mAP` stays as it is. */
export const measureTitle = (measure: string): string =>
  measure.replace(/^[a-z](?![A-Z])/, (initial) => initial.toUpperCase());

/** Where an item is right from some overlap up, the share of right ones is recall at that overlap, and has that metric's name. */
export function accuracyTitle(metrics: Metric[], scores: SampleScore[]): string {
  const isAccuracy = (metric: Metric) => {
    const terms = metric.atLeast === undefined || metric.detail || metric.by ? [] : termsOf(metric, scores);
    return terms.length === scores.length && terms.every(({ score, value }) => value === creditOf(score));
  };
  const { name = 'Accuracy', title = name } = metrics.find(isAccuracy) ?? {};
  return title;
}
