// How far the judges of an arena can be trusted: against each other, and against their own habits.
import { type Agreement, agreement, krippendorffAlpha } from '../ratings/agreement';
import type { Share } from '../stats/scores';
import { share } from '../stats/scores';
import { turned } from './types';
import { type JudgedBattle, scoreOf, standingVotes, type Verdict, verdictsOf } from './verdicts';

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

/** Each inner list is one battle's observations. */
export function shareOf(battles: boolean[][]): Share | null {
  const clusters = battles
    .filter((battle) => battle.length)
    .map((battle) => ({ sum: battle.filter(Boolean).length, size: battle.length }));
  return clusters.length ? share(clusters) : null;
}

type Judged = { battle: JudgedBattle; verdicts: Verdict[] };

function habits(judged: Judged[], isOwn: (vote: { kind: string; judge: string }) => boolean): Habits {
  const byJudge = judged.map(({ battle, verdicts }) => ({ battle, verdicts: verdicts.filter(isOwn) }));
  const all = byJudge.flatMap(({ verdicts }) => verdicts);
  const decisive = ({ winner }: { winner: unknown }) => winner === 'a' || winner === 'b';
  const forLonger = ({ battle: { styles }, verdicts }: Judged) => {
    const lead = (styles.a?.[0] ?? 0) - (styles.b?.[0] ?? 0);
    return lead === 0 ? [] : verdicts.filter(decisive).map(({ winner }) => (winner === 'a') === lead > 0);
  };
  return {
    verdicts: all.filter((verdict) => verdict.winner !== null).length,
    unread: all.filter((verdict) => verdict.winner === null).length,
    first: shareOf(
      byJudge.map(({ battle }) =>
        standingVotes(battle.votes)
          .filter(isOwn)
          .filter(decisive)
          .map((vote) => turned(vote.winner, vote.swapped) === 'a'),
      ),
    ),
    longer: shareOf(byJudge.map(forLonger)),
    inconsistent: shareOf(all.filter((verdict) => verdict.bothOrders).map((verdict) => [verdict.inconsistent])),
  };
}

/** With `person`, model judges are held against that person's votes alone. */
export function reliability(battles: readonly JudgedBattle[], person?: string): Reliability {
  const judged = battles.map((battle) => ({ battle, verdicts: verdictsOf(battle.votes) }));
  const scores = (verdicts: Verdict[], kind: string, judge?: string) =>
    verdicts.flatMap((verdict) =>
      verdict.kind === kind && (judge ?? verdict.judge) === verdict.judge && verdict.winner
        ? scoreOf(verdict.winner)
        : [],
    );
  const names = (kind: string) =>
    [
      ...new Set(
        judged.flatMap(({ verdicts }) =>
          verdicts.filter((verdict) => verdict.kind === kind).map((verdict) => verdict.judge),
        ),
      ),
    ].sort();
  const units = judged.map(({ verdicts }) => scores(verdicts, 'person').map(String));
  return {
    people: {
      ...habits(judged, ({ kind }) => kind === 'person'),
      names: names('person'),
      alpha: krippendorffAlpha(units),
      sharedBattles: units.filter((unit) => unit.length > 1).length,
    },
    models: names('model').map((judge) => {
      const pairs = (asShown: boolean) =>
        judged.flatMap(({ battle, verdicts }) =>
          scores(verdicts, 'model', judge).flatMap((ruled) =>
            standingVotes(battle.votes).flatMap(({ kind, judge: voter, winner, swapped }) => {
              if (kind !== 'person' || !winner || (person ?? voter) !== voter) return [];
              const shown = (score: number) => (asShown && swapped ? 1 - score : score);
              return [[shown(scoreOf(winner)), shown(ruled)] as const];
            }),
          ),
        );
      return {
        judge,
        ...habits(judged, (vote) => vote.kind === 'model' && vote.judge === judge),
        agreement: { ...agreement(pairs(false), SCORES), confusion: agreement(pairs(true), SCORES).confusion },
      };
    }),
  };
}
