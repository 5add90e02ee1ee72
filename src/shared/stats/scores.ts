import { creditOf, type Outcome, type SampleScore } from '../outcomes';
import { type Cluster, clusteredShare, toClusters } from './interval';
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

export function share(clusters: Cluster[]): Share {
  const { value, low, high } = clusteredShare(clusters);
  return {
    total: clusters.reduce((sum, cluster) => sum + cluster.size, 0),
    correct: clusters.reduce((sum, cluster) => sum + cluster.sum, 0),
    accuracy: 100 * value,
    low: 100 * low,
    high: 100 * high,
  };
}

export function tally(samples: readonly SampleScore[]): Tally {
  const having = (outcome: Outcome) => samples.filter((sample) => sample.outcome === outcome).length;
  const byHand = samples.filter((sample) => sample.byHand).length;
  return {
    ...share(toClusters(samples, (sample) => sample.cluster, creditOf)),
    correct: having('correct'),
    ties: samples.filter((sample) => sample.tieCredit !== undefined).length,
    matched: samples.filter((sample) => sample.matched).length,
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
  const groups = matchedGroups(samples);
  const counted = groups.filter((group) => group.counts);
  if (counted.length === 0) return null;
  const clusters = toClusters(
    counted,
    (group) => group.set,
    (group) => Number(group.allCorrect),
  );
  return { ...share(clusters), oneAnswer: groups.filter((group) => group.oneAnswer).length };
}

function detection(samples: readonly SampleScore[]): TaskScores['detection'] {
  const alerts = samples.flatMap((sample) => (sample.yesNo?.isTestPoint ? sample.yesNo : []));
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
