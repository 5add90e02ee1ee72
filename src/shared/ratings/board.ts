// A leaderboard from verdict rows. The rows hold no battle ids and no text, so they cannot unblind the queue.
import type { JudgeKind } from '../arena/types';
import { bradleyTerry, type Rating } from './bradley-terry';
import type { Game } from './fit';

export interface VerdictRow extends Omit<Game, 'score'> {
  /** Null for a verdict that could not be read. */
  score: number | null;
  kind: JudgeKind;
  judge: string;
  /** A model's verdict on a battle that people have voted on. */
  replaced: boolean;
  blind: boolean;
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

export const BOARDS = ['people', 'model', 'combined'] as const;
export type BoardName = (typeof BOARDS)[number];
export const DEFAULT_K = 4;

export interface BoardFilter {
  board: BoardName;
  judge?: string;
  length?: number;
  topic?: string;
  round?: number;
  blindOnly?: boolean;
  controlStyle?: boolean;
  k?: number;
}

export interface Board {
  battles: number;
  unread: number;
  models: Rating[];
  /** Wins of `row` over all of its battles with `column`, ties included in the divisor. */
  pairs: { row: string; column: string; battles: number; wins: number }[];
  elo: { model: string; battle: number; rating: number }[];
}

const ELO_POINTS = 150;
const FILTERED = ['judge', 'length', 'topic', 'round'] as const;

/** People's board where anyone has voted, else the model judges'. */
export function defaultBoard({ rows }: Verdicts): BoardName {
  return rows.length === 0 || rows.some((row) => row.kind === 'person') ? 'people' : 'model';
}

function passes(row: VerdictRow, filter: BoardFilter): boolean {
  const onBoard = filter.board === 'combined' ? !row.replaced : (row.kind === 'person') === (filter.board === 'people');
  const matches = FILTERED.every((field) => filter[field] === undefined || filter[field] === row[field]);
  return onBoard && matches && (row.blind || !filter.blindOnly) && row.a !== row.b;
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

function headToHead(names: readonly string[], games: readonly Game[]): Board['pairs'] {
  const pairs = new Map<number, Board['pairs'][number]>();
  const add = (row: number, column: number, won: boolean) => {
    const key = row * names.length + column;
    const pair = pairs.get(key) ?? { row: names[row] as string, column: names[column] as string, battles: 0, wins: 0 };
    pair.battles += 1;
    pair.wins += Number(won);
    pairs.set(key, pair);
  };
  for (const { a, b, score } of games) {
    add(a, b, score === 1);
    add(b, a, score === 0);
  }
  return [...pairs.values()];
}

export function leaderboard({
  verdicts: { models, rows },
  filter,
}: {
  verdicts: Verdicts;
  filter: BoardFilter;
}): Board {
  const kept = rows.filter((row) => passes(row, filter));
  const games = kept.filter((row): row is VerdictRow & Game => row.score !== null);
  return {
    battles: games.length,
    unread: kept.length - games.length,
    models: bradleyTerry(models, games, filter.controlStyle),
    pairs: headToHead(models, games),
    elo: onlineElo(models, games, filter.k ?? DEFAULT_K),
  };
}
