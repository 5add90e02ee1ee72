// A leaderboard from verdict rows. The rows hold no battle ids and no text, so they cannot unblind the queue.
import type { JudgeKind } from '../arena/types';
import { type Assistance, assistedRatings } from './assisted';
import { bradleyTerry, type Rating } from './bradley-terry';
import type { Game } from './fit';
import { type PairResult, pairResults } from './pairs';

export interface VerdictRow extends Omit<Game, 'score'> {
  /** Null for a verdict that could not be read. */
  score: number | null;
  /** Verdicts on one battle share it. Battles are numbered by their first verdict. */
  battle: number;
  kind: JudgeKind;
  judge: string;
  /** A model's verdict on a battle that people have voted on. */
  replaced: boolean;
  blind: boolean;
  /** A model judge ruled differently in the two orders. */
  inconsistent: boolean;
  /** The video's length group, in seconds. */
  length: number | null;
  topic: string | null;
  round: number;
}

/** `rows` are in the order in which the verdicts were given. */
export interface Verdicts {
  models: string[];
  rows: VerdictRow[];
}

export const BOARDS = ['people', 'model', 'combined', 'assisted'] as const;
export type BoardName = (typeof BOARDS)[number];
export const DEFAULT_K = 4;

export interface BoardFilter {
  board: BoardName;
  /** On the assisted board, a model judge. */
  judge?: string;
  length?: number;
  topic?: string;
  round?: number;
  blindOnly?: boolean;
  controlStyle?: boolean;
  k?: number;
}

export interface Standings {
  /** The verdicts that are rated. On the assisted board these are people's, as are `pairs`. */
  battles: number;
  unread: number;
  models: Rating[];
  pairs: PairResult[];
  assistance?: Assistance;
}

export interface Board extends Standings {
  elo: { model: string; battle: number; rating: number }[];
}

const ELO_POINTS = 150;

/** People's board where anyone has voted, else the model judges'. */
export function defaultBoard({ rows }: Verdicts): BoardName {
  return rows.length === 0 || rows.some((row) => row.kind === 'person') ? 'people' : 'model';
}

function passes(row: VerdictRow, { board, judge, length, topic, round, blindOnly }: BoardFilter): boolean {
  return (
    (board === 'combined' ? !row.replaced : (row.kind === 'person') === (board === 'people')) &&
    (judge === undefined || judge === row.judge) &&
    (length === undefined || length === row.length) &&
    (topic === undefined || topic === row.topic) &&
    (round === undefined || round === row.round) &&
    (row.blind || !blindOnly) &&
    row.a !== row.b
  );
}

const isRead = (row: VerdictRow): row is VerdictRow & Game => row.score !== null;

/** The rows that a board rates, read or not. */
function rowsOn({ rows }: Verdicts, filter: BoardFilter): VerdictRow[] {
  const own: BoardFilter = filter.board === 'assisted' ? { ...filter, board: 'people', judge: undefined } : filter;
  return rows.filter((row) => passes(row, own));
}

export function onlineElo(names: readonly string[], games: readonly Game[], k: number): Board['elo'] {
  const ratings = new Map<number, number>();
  for (const { a, b } of games) ratings.set(a, 1000).set(b, 1000);
  const points: Board['elo'] = [];
  const record = (battle: number) => {
    for (const [model, rating] of ratings) points.push({ model: names[model] as string, battle, rating });
  };
  record(0);
  const every = Math.ceil(games.length / ELO_POINTS);
  games.forEach(({ a, b, score }, index) => {
    const [ra, rb] = [ratings.get(a) as number, ratings.get(b) as number];
    const change = k * (score - 1 / (1 + 10 ** ((rb - ra) / 400)));
    ratings.set(a, ra + change).set(b, rb - change);
    if ((index + 1) % every === 0 || index === games.length - 1) record(index + 1);
  });
  return points;
}

export function standings(verdicts: Verdicts, filter: BoardFilter): Standings {
  const { models: names } = verdicts;
  const kept = rowsOn(verdicts, filter);
  const games = kept.every(isRead) ? kept : kept.filter(isRead);
  const rulings = () => rowsOn(verdicts, { ...filter, board: 'model' }).filter(isRead);
  const rated =
    filter.board === 'assisted'
      ? assistedRatings(names, games, rulings(), filter.controlStyle)
      : { models: bradleyTerry(names, games, filter.controlStyle) };
  const order = rated.models.map(({ model }) => model);
  return {
    battles: games.length,
    unread: kept.length - games.length,
    ...rated,
    pairs: pairResults(names, games, order),
  };
}

export function leaderboard({ verdicts, filter }: { verdicts: Verdicts; filter: BoardFilter }): Board {
  const elo = onlineElo(verdicts.models, rowsOn(verdicts, filter).filter(isRead), filter.k ?? DEFAULT_K);
  return { ...standings(verdicts, filter), elo };
}
