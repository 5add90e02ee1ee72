import { creditOf, type Outcome, type SampleScore } from '../outcomes';
import { round } from '../text';
import { type Cluster, clusteredShare, toClusters } from './interval';
import { byRepeat, varianceOfMean } from './repeats';
import { type SearchScores, searchScores } from './search';
import { matchedGroups } from './sets';

/** Percentages run from 0 to 100, unrounded. `low` and `high` bound a 95% interval. */
export interface Share {
  total: number;
  correct: number;
  accuracy: number;
  low: number;
  high: number;
}

export interface Tally extends Share {
  ties: number;
  matched: number;
  unread: number;
  failed: number;
  /** Outcomes that a person set. Absent where there are none. */
  byHand?: number;
}

/** False where every item failed or went unread. That is no result, and is never shown as 0%. */
export const hasScore = ({ total, unread, failed }: Pick<Tally, 'total' | 'unread' | 'failed'>): boolean =>
  unread + failed < total;

export interface TaskScores extends Tally {
  task: string;
  /** For alerts, with yes as the positive. */
  detection?: { precision: number; recall: number; f1: number };
  search?: SearchScores;
  groups: (Tally & { name: string })[];
  subgroups: (Tally & { name: string; group: string | undefined })[];
  /** Null where no group of matching questions counts. `oneAnswer` counts groups that got one answer for opposite keys. */
  sets: (Share & { oneAnswer: number }) | null;
}

export function share(clusters: Cluster[], betweenRepeats = 0): Share {
  const { value, low, high } = clusteredShare(clusters, betweenRepeats);
  return {
    total: clusters.reduce((sum, cluster) => sum + cluster.size, 0),
    correct: clusters.reduce((sum, cluster) => sum + cluster.sum, 0),
    accuracy: 100 * value,
    low: 100 * low,
    high: 100 * high,
  };
}

/** With repeats, its counts are means over them. */
export function tally(samples: readonly SampleScore[]): Tally {
  const repeats = byRepeat(samples);
  const counted = (test: (sample: SampleScore) => boolean) =>
    round(repeats.reduce((sum, scores) => sum + scores.filter(test).length, 0) / repeats.length);
  const having = (outcome: Outcome) => counted((sample) => sample.outcome === outcome);
  const accuracyOf = (scores: readonly SampleScore[]) =>
    scores.reduce((sum, score) => sum + creditOf(score), 0) / scores.length;
  const betweenRepeats = repeats.length > 1 ? varianceOfMean(repeats.map(accuracyOf)) : 0;
  const byHand = samples.filter((sample) => sample.byHand).length;
  return {
    ...share(
      toClusters(samples, (sample) => sample.cluster, creditOf),
      betweenRepeats,
    ),
    correct: having('correct'),
    ties: counted((sample) => sample.tieCredit !== undefined),
    matched: counted((sample) => sample.matched),
    unread: having('unread'),
    failed: having('failed'),
    ...(byHand > 0 && { byHand }),
  };
}

export const setByHand = (tallies: readonly Tally[]): number =>
  tallies.reduce((sum, { byHand = 0 }) => sum + byHand, 0);

/** Accuracy among the items that got a reply. */
export function answeredAccuracy({ total, accuracy, failed }: Tally): number {
  return total === failed ? 0 : (accuracy * total) / (total - failed);
}

function setScores(samples: readonly SampleScore[]): TaskScores['sets'] {
  const repeats = byRepeat(samples);
  const groups = repeats.flatMap(matchedGroups);
  const counted = groups.filter((group) => group.counts);
  if (counted.length === 0) return null;
  const clusters = toClusters(
    counted,
    (group) => group.set,
    (group) => Number(group.allCorrect),
  );
  const mean = (sum: number) => sum / repeats.length;
  const scores = share(clusters.map(({ sum, size }) => ({ sum: mean(sum), size: mean(size) })));
  const oneAnswer = round(mean(groups.filter((group) => group.oneAnswer).length));
  return { ...scores, total: round(scores.total), correct: round(scores.correct), oneAnswer };
}

function detection(samples: readonly SampleScore[]): TaskScores['detection'] {
  const alerts = byRepeat(samples)
    .flat()
    .flatMap((sample) => (sample.yesNo?.isTestPoint ? sample.yesNo : []));
  const [due, given] = [alerts.filter((alert) => alert.due), alerts.filter((alert) => alert.given)];
  const ratio = (whole: number) => (whole ? (100 * due.filter((alert) => alert.given).length) / whole : 0);
  return alerts.length
    ? { precision: ratio(given.length), recall: ratio(due.length), f1: ratio((given.length + due.length) / 2) }
    : undefined;
}

/** Scores per task, in the order in which the tasks first appear. */
export function scoreTasks(samples: readonly SampleScore[]): TaskScores[] {
  return [...Map.groupBy(samples, (sample) => sample.task)].map(([task, scores]) => {
    const groups = [...new Set(scores.flatMap((sample) => sample.groups))].sort();
    const subgroups = [...Map.groupBy(scores, (sample) => sample.subgroup)].flatMap(([name, members]) =>
      name === undefined ? [] : { name, group: members[0]?.groups[0], ...tally(members) },
    );
    return {
      task,
      ...tally(scores),
      groups: groups.map((name) => ({ name, ...tally(scores.filter((sample) => sample.groups.includes(name))) })),
      subgroups: subgroups.sort((a, b) => `${a.group} ${a.name}`.localeCompare(`${b.group} ${b.name}`)),
      sets: setScores(scores),
      detection: detection(scores),
      search: searchScores(scores),
    };
  });
}
