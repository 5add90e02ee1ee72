import type { Vote } from '../../shared/arena/types';
import type { BareVote } from '../../shared/arena/verdicts';
import type { Database } from './database';
import { parseColumn } from './json-columns';

type Flag = 'swapped' | 'blind' | 'undone';
type Row<V> = Omit<V, Flag | 'detail'> & Record<Flag, number> & { battle: number; uid?: string; detail?: string };

const BARE = 'battle_id AS battle, judge, kind, winner, swapped, blind, undone, time';
const IN_ARENA = 'battle_id IN (SELECT id FROM battles WHERE arena_id = ?)';

function toVote<V>({ battle, swapped, blind, undone, detail, ...rest }: Row<V>): V {
  return {
    ...rest,
    swapped: swapped === 1,
    blind: blind === 1,
    undone: undone === 1,
    ...(detail && { detail: parseColumn('votes.detail', `vote ${rest.uid} on battle ${battle}`, detail) }),
  } as V;
}

export class VoteStore {
  constructor(private readonly db: Database) {}

  /** A vote that is there already stays as it is, except that an undo carries over. */
  add(battleId: number, vote: Vote, skipped = false): 'added' | 'known' | 'withdrawn' {
    const known = this.db.get<{ id: number; undone: number }>(
      'SELECT id, undone FROM votes WHERE battle_id = ? AND uid = ?',
      battleId,
      vote.uid,
    );
    if (known) {
      if (!vote.undone || known.undone) return 'known';
      this.db.run('UPDATE votes SET undone = 1 WHERE id = ?', known.id);
      return 'withdrawn';
    }
    const flags = [skipped, vote.swapped, vote.blind, vote.undone].map(Number);
    const sql = 'INSERT INTO votes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    this.db.run(
      sql,
      battleId,
      vote.uid,
      vote.judge,
      vote.kind,
      vote.winner,
      ...flags,
      Math.round(vote.time),
      JSON.stringify(vote.detail),
    );
    return 'added';
  }

  /** Undone votes included, skips not. */
  of(battleId: number): Vote[] {
    return this.db
      .all<Row<Vote>>(
        `SELECT uid, ${BARE}, detail FROM votes WHERE battle_id = ? AND skipped = 0 ORDER BY id`,
        battleId,
      )
      .map(toVote);
  }

  byBattle(arenaId: number): Map<number, BareVote[]> {
    const rows = this.db.all<Row<BareVote>>(
      `SELECT ${BARE} FROM votes WHERE ${IN_ARENA} AND skipped = 0 ORDER BY id`,
      arenaId,
    );
    return new Map(
      [...Map.groupBy(rows, (row) => row.battle)].map(([battle, rows]) => [battle, rows.map(toVote<BareVote>)]),
    );
  }

  /** People's votes in full, by battle. */
  byPeople(arenaId: number): Map<number, Vote[]> {
    const sql = `SELECT uid, ${BARE}, detail FROM votes WHERE ${IN_ARENA} AND skipped = 0 AND kind = 'person' ORDER BY id`;
    const rows = Map.groupBy(this.db.all<Row<Vote>>(sql, arenaId), (row) => row.battle);
    return new Map([...rows].map(([battle, rows]) => [battle, rows.map(toVote<Vote>)]));
  }

  /** Of a person's latest vote or skip that has not been undone; 0 for none. */
  latestTime(arenaId: number, judge: string): number {
    const sql = `SELECT max(time) AS time FROM votes WHERE ${IN_ARENA} AND judge = ? AND kind = 'person' AND undone = 0`;
    return this.db.get<{ time: number | null }>(sql, arenaId, judge)?.time ?? 0;
  }

  /** The battles that a person has skipped, each with a number that grows with the time of its last skip. */
  skips(arenaId: number, judge: string): Map<number, number> {
    const sql = `SELECT battle_id AS battle, max(id) AS id FROM votes WHERE ${IN_ARENA} AND judge = ? AND skipped = 1 AND undone = 0 GROUP BY 1`;
    return new Map(this.db.all<{ battle: number; id: number }>(sql, arenaId, judge).map((row) => [row.battle, row.id]));
  }

  /** Undoes a person's latest vote or skip. A table's rows, which have no time, are left to their table. */
  undoLatest(arenaId: number, judge: string): { battle: number; vote: Vote } | undefined {
    const sql = `UPDATE votes SET undone = 1 WHERE id = (SELECT id FROM votes WHERE ${IN_ARENA} AND judge = ?
      AND kind = 'person' AND undone = 0 AND time > 0 ORDER BY time DESC, id DESC) RETURNING uid, ${BARE}, detail`;
    const row = this.db.write(() => this.db.get<Row<Vote>>(sql, arenaId, judge));
    return row && { battle: row.battle, vote: toVote(row) };
  }

  /** Looks from the newest vote back, so it is quick for someone who is voting. */
  hasVoted(judge: string): boolean {
    return Boolean(this.db.get("SELECT 1 FROM votes WHERE judge = ? AND kind = 'person' ORDER BY id DESC", judge));
  }

  newestId(): number {
    return this.db.get<{ id: number | null }>('SELECT max(id) AS id FROM votes')?.id ?? 0;
  }
}
