// From a battle's votes to its verdicts: one for each judge.
import type { VerdictRow, Verdicts } from '../ratings/board';
import type { JudgeKind, Side, Vote, Winner } from './types';

export type BareVote = Omit<Vote, 'detail' | 'uid'>;

export interface Verdict {
  judge: string;
  kind: JudgeKind;
  winner: Winner | null;
  blind: boolean;
  time: number;
  /** A model judge that saw both orders, and whether it ruled differently in them. */
  bothOrders: boolean;
  inconsistent: boolean;
}

export const scoreOf = (winner: Winner): number => (winner === 'a' ? 1 : winner === 'b' ? 0 : 0.5);

export const isBy = (vote: BareVote, person: string): boolean => vote.kind === 'person' && vote.judge === person;

export const hasVoteBy = (votes: readonly BareVote[], person: string): boolean =>
  votes.some((vote) => isBy(vote, person) && !vote.undone);

/** The latest vote of each person, and of each model judge in each order. */
export function standingVotes<V extends BareVote>(votes: readonly V[]): V[] {
  const inOrder = votes.filter((vote) => !vote.undone);
  if (inOrder.length < 2) return inOrder;
  inOrder.sort((x, y) => x.time - y.time);

  return [
    ...new Map(
      inOrder.map((vote) => [`${vote.kind} ${vote.kind === 'model' && vote.swapped} ${vote.judge}`, vote]),
    ).values(),
  ];
}

/** A model judge's two orders are one verdict: a tie if they disagree, and unread if either is. */
function toVerdict(votes: BareVote[]): Verdict {
  const [first, second = first] = votes as [BareVote, BareVote?];
  const { judge, kind, blind } = first;
  const time = Math.max(first.time, second.time);
  if (first.winner === null || second.winner === null)
    return { judge, kind, blind, time, winner: null, bothOrders: false, inconsistent: false };
  const winner = first.winner === second.winner ? first.winner : 'tie';
  const inconsistent = scoreOf(first.winner) !== scoreOf(second.winner);
  return { judge, kind, blind, time, winner, bothOrders: votes.length > 1, inconsistent };
}

export function verdictsOf(votes: readonly BareVote[]): Verdict[] {
  const standing = standingVotes(votes);
  // A table of votes has one to a battle, and may have a million battles.
  if (standing.length === 1) return [toVerdict(standing)];
  return [...Map.groupBy(standing, (vote) => `${vote.kind} ${vote.judge}`).values()].map(toVerdict);
}

/** An answer's characters, headings, list items and bold spans. */
export function styleOf(answer: string): number[] {
  const count = (pattern: RegExp) => answer.match(pattern)?.length ?? 0;
  return [
    answer.length,
    count(/^ {0,3}#{1,6} /gm),
    count(/^[ \t]*(?:[-*+]|\d+[.)]) /gm),
    count(/\*\*[^*\n]+\*\*|__[^_\n]+__/g),
  ];
}

/** What the statistics need of a battle. */
export interface JudgedBattle {
  models: Record<Side, string>;
  styles: Record<Side, number[] | null>;
  length?: number | null;
  topic?: string | null;
  round: number;
  votes: readonly BareVote[];
}

/** Each measure's difference over its sum, from -1 to 1. */
function styleGap({ a, b }: JudgedBattle['styles']): number[] | undefined {
  return a && b
    ? a.map((feature, k) => Math.round((100 * (feature - (b[k] ?? 0))) / (feature + (b[k] ?? 0) || 1)) / 100)
    : undefined;
}

export function toVerdicts(battles: readonly JudgedBattle[]): Verdicts {
  const models = [
    ...new Set(battles.flatMap((battle) => (battle.votes.length ? [battle.models.a, battle.models.b] : []))),
  ].sort();
  const indexOf = new Map(models.map((model, index) => [model, index]));
  const timed = battles.flatMap((battle) => {
    const verdicts = verdictsOf(battle.votes);
    const people = verdicts.some((verdict) => verdict.kind === 'person' && verdict.winner !== null);
    return verdicts.map(({ winner, kind, judge, blind, time }) => {
      const row: VerdictRow = {
        a: indexOf.get(battle.models.a) as number,
        b: indexOf.get(battle.models.b) as number,
        score: winner && scoreOf(winner),
        style: styleGap(battle.styles),
        kind,
        judge,
        blind,
        replaced: people && kind === 'model',
        length: battle.length ?? null,
        topic: battle.topic ?? null,
        round: battle.round,
      };
      return { row, time };
    });
  });
  return { models, rows: timed.sort((x, y) => x.time - y.time).map(({ row }) => row) };
}
