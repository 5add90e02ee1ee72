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

/** Most battles have a few votes, each by another judge. A table may have a million, so they take a shorter way. */
function isFewDistinctJudges(votes: readonly BareVote[]): boolean {
  if (votes.length > 16) return false;
  for (let later = 1; later < votes.length; later++)
    for (let earlier = 0; earlier < later; earlier++) if (votes[earlier]?.judge === votes[later]?.judge) return false;
  return true;
}

/** The latest vote of each person, and of each model judge in each order. */
export function standingVotes<V extends BareVote>(votes: readonly V[]): V[] {
  const inOrder = votes.filter((vote) => !vote.undone);
  if (inOrder.length < 2) return inOrder;
  if (inOrder.some(({ time }) => time > 0)) inOrder.sort((x, y) => x.time - y.time);
  if (isFewDistinctJudges(inOrder)) return inOrder;
  return [
    ...new Map(
      inOrder.map((vote) => [`${vote.kind} ${vote.kind === 'model' && vote.swapped} ${vote.judge}`, vote]),
    ).values(),
  ];
}

/** A model judge's two orders are one verdict: a tie if they disagree, and unread if either is. */
function toVerdict(first: BareVote, second = first): Verdict {
  const { judge, kind, blind } = first;
  const time = Math.max(first.time, second.time);
  if (first.winner === null || second.winner === null)
    return { judge, kind, blind, time, winner: null, bothOrders: false, inconsistent: false };
  const winner = first.winner === second.winner ? first.winner : 'tie';
  const inconsistent = scoreOf(first.winner) !== scoreOf(second.winner);
  return { judge, kind, blind, time, winner, bothOrders: second !== first, inconsistent };
}

export function verdictsOf(votes: readonly BareVote[]): Verdict[] {
  if (votes.length === 1 && votes[0]?.undone === false) return [toVerdict(votes[0])];
  const standing = standingVotes(votes);
  if (isFewDistinctJudges(standing)) return standing.map((vote) => toVerdict(vote));
  const byJudge = Map.groupBy(standing, (vote) => `${vote.kind} ${vote.judge}`);
  return [...byJudge.values()].map(([first, second]) => toVerdict(first as BareVote, second));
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
  /** What was asked. Battles with one subject and the same answers by the same models, in either order, count as one. */
  subject?: string | null;
}

/** Each measure's difference over its sum, from -1 to 1. */
function styleGap({ a, b }: JudgedBattle['styles']): number[] | undefined {
  return a && b
    ? a.map((feature, k) => Math.round((100 * (feature - (b[k] ?? 0))) / (feature + (b[k] ?? 0) || 1)) / 100)
    : undefined;
}

/** Numbers the battles as they come, giving the same number to those that count as one. */
function battleNumbers(): (battle: JudgedBattle) => number {
  const bySubject = new Map<string, number>();
  let count = 0;
  return ({ subject, models, styles }) => {
    if (!subject) return count++;
    const sides = [`${models.a}\n${styles.a}`, `${models.b}\n${styles.b}`].sort();
    const key = `${subject}\n${sides[0]}\n${sides[1]}`;
    if (!bySubject.has(key)) bySubject.set(key, count++);
    return bySubject.get(key) as number;
  };
}

/** Puts rows in the order of their `times`, and numbers their battles anew, so that a number says nothing of its battle. */
function inTimeOrder(rows: VerdictRow[], times: number[]): VerdictRow[] {
  const order = [...rows.keys()].sort((x, y) => (times[x] ?? 0) - (times[y] ?? 0));
  const numbers = new Map<number, number>();
  return order.map((index) => {
    const row = rows[index] as VerdictRow;
    if (!numbers.has(row.battle)) numbers.set(row.battle, numbers.size);
    row.battle = numbers.get(row.battle) as number;
    return row;
  });
}

export function toVerdicts(battles: Iterable<JudgedBattle>): Verdicts {
  const indexOf = new Map<string, number>();
  const modelOf = (name: string) => indexOf.get(name) ?? indexOf.set(name, indexOf.size).size - 1;
  const numberOf = battleNumbers();
  const rows: VerdictRow[] = [];
  const times: number[] = [];
  for (const judged of battles) {
    const verdicts = verdictsOf(judged.votes);
    if (verdicts.length === 0) continue;
    const battle = numberOf(judged);
    const a = modelOf(judged.models.a);
    const b = modelOf(judged.models.b);
    const style = styleGap(judged.styles);
    const { length = null, topic = null, round } = judged;
    for (const { winner, kind, judge, blind, time, inconsistent } of verdicts) {
      const score = winner && scoreOf(winner);
      rows.push({
        a,
        b,
        score,
        battle,
        style,
        kind,
        judge,
        blind,
        inconsistent,
        replaced: false,
        length,
        topic,
        round,
      });
      if (time) times[rows.length - 1] = time;
    }
  }
  const models = [...indexOf.keys()].sort();
  const places = [...indexOf.keys()].map((name) => models.indexOf(name));
  const voted = new Uint8Array(rows.length);
  const byModels: VerdictRow[] = [];
  for (const row of rows) {
    row.a = places[row.a] as number;
    row.b = places[row.b] as number;
    if (row.kind === 'model') byModels.push(row);
    else if (row.score !== null) voted[row.battle] = 1;
  }
  for (const row of byModels) row.replaced = voted[row.battle] === 1;
  return { models, rows: times.length ? inTimeOrder(rows, times) : rows };
}
