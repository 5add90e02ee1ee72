// How far the judges of an arena can be trusted: against each other, and against their own habits.
import { type Agreement, agreement, krippendorffAlpha } from '../ratings/agreement';
import { type Cluster, sharedCluster } from '../stats/interval';
import type { Share } from '../stats/scores';
import { share } from '../stats/scores';
import { turned } from './types';
import { type BareVote, type JudgedBattle, scoreOf, standingVotes, type Verdict, verdictsOf } from './verdicts';

export interface Habits {
  verdicts: number;
  unread: number;
  /** Of the votes that named a winner, those for the answer shown first. */
  first: Share | null;
  /** Of the verdicts that named a winner, those for the longer answer. */
  longer: Share | null;
  /** Of the battles seen in both orders, those ruled on differently. */
  inconsistent: Share | null;
}

export interface Reliability {
  people: Habits & { names: string[]; alpha: number | null; sharedBattles: number };
  /** `agreement` has the people's verdicts in the rows of its table: A, tie, B, on the sides that each person was shown. */
  models: (Habits & { judge: string; agreement: Agreement })[];
}

const SCORES = [1, 0.5, 0];

const shareIn = (clusters: Cluster[]): Share | null => (clusters.length ? share(clusters) : null);

/** Each inner list is one battle's observations. */
export const shareOf = (battles: boolean[][]): Share | null =>
  shareIn(battles.flatMap((seen) => (seen.length ? sharedCluster(seen.filter(Boolean).length, seen.length) : [])));

/** Counts a judge's habits, or those of all people, battle by battle. */
class HabitCounter {
  private verdicts = 0;
  private unread = 0;
  private readonly first: Cluster[] = [];
  private readonly longer: Cluster[] = [];
  private readonly inconsistent: Cluster[] = [];

  /** `judge` is a model judge's name. */
  constructor(private readonly judge?: string) {}

  private isOwn({ kind, judge }: Pick<Verdict, 'kind' | 'judge'>): boolean {
    return this.judge === undefined ? kind === 'person' : kind === 'model' && judge === this.judge;
  }

  add({ styles }: JudgedBattle, votes: BareVote[], verdicts: Verdict[]): void {
    let forFirst = 0;
    let decisive = 0;
    for (const vote of votes) {
      if (!this.isOwn(vote) || (vote.winner !== 'a' && vote.winner !== 'b')) continue;
      decisive++;
      if (turned(vote.winner, vote.swapped) === 'a') forFirst++;
    }
    if (decisive) this.first.push(sharedCluster(forFirst, decisive));

    const lead = (styles.a?.[0] ?? 0) - (styles.b?.[0] ?? 0);
    let forLonger = 0;
    let unequal = 0;
    for (const verdict of verdicts) {
      if (!this.isOwn(verdict)) continue;
      if (verdict.winner === null) this.unread++;
      else this.verdicts++;
      if (verdict.bothOrders) this.inconsistent.push(sharedCluster(Number(verdict.inconsistent), 1));
      if (lead === 0 || (verdict.winner !== 'a' && verdict.winner !== 'b')) continue;
      unequal++;
      if ((verdict.winner === 'a') === lead > 0) forLonger++;
    }
    if (unequal) this.longer.push(sharedCluster(forLonger, unequal));
  }

  habits(): Habits {
    const { verdicts, unread, first, longer, inconsistent } = this;
    return { verdicts, unread, first: shareIn(first), longer: shareIn(longer), inconsistent: shareIn(inconsistent) };
  }
}

/** A person's score and a model judge's on one battle. */
type Paired = { scores: [number, number]; swapped: boolean };

function agreementOf(paired: Paired[]): Agreement {
  const asShown = paired.map(({ scores: [x, y], swapped }) =>
    swapped ? ([1 - x, 1 - y] as const) : ([x, y] as const),
  );
  const scores = paired.map((pair) => pair.scores);
  return { ...agreement(scores, SCORES), confusion: agreement(asShown, SCORES).confusion };
}

/** With `person`, model judges are held against that person's votes alone. */
export function reliability(battles: Iterable<JudgedBattle>, person?: string): Reliability {
  const people = new HabitCounter();
  const names = new Set<string>();
  const judges = new Map<string, { counter: HabitCounter; paired: Paired[] }>();
  const units: string[][] = [];
  for (const battle of battles) {
    const votes = standingVotes(battle.votes);
    const verdicts = verdictsOf(votes);
    people.add(battle, votes, verdicts);
    const unit: string[] = [];
    for (const { kind, judge, winner: ruled } of verdicts) {
      if (kind === 'person') {
        names.add(judge);
        if (ruled) unit.push(ruled === 'bad' ? 'tie' : ruled);
        continue;
      }
      const own = judges.get(judge) ?? { counter: new HabitCounter(judge), paired: [] };
      judges.set(judge, own);
      own.counter.add(battle, votes, verdicts);
      for (const { kind, judge: voter, winner, swapped } of votes)
        if (ruled && winner && kind === 'person' && (person ?? voter) === voter)
          own.paired.push({ scores: [scoreOf(winner), scoreOf(ruled)], swapped });
    }
    if (unit.length > 1) units.push(unit);
  }
  return {
    people: {
      ...people.habits(),
      names: [...names].sort(),
      alpha: krippendorffAlpha(units),
      sharedBattles: units.length,
    },
    models: [...judges]
      .sort(([x], [y]) => (x < y ? -1 : 1))
      .map(([judge, { counter, paired }]) => ({ judge, ...counter.habits(), agreement: agreementOf(paired) })),
  };
}
