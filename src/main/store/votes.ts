import type { Vote } from '../../shared/arena/types';
import type { BareVote } from '../../shared/arena/verdicts';
import type { Database } from './database';

type Flag = 'swapped' | 'blind' | 'undone';
type Row<V> = Omit<V, Flag | 'detail'> & Record<Flag, number> & { battle: number; detail?: string };

const BARE = 'battle_id AS battle, judge, kind, winner, swapped, blind, undone, time';
const IN_ARENA = 'battle_id IN (SELECT id FROM battles WHERE arena_id = ?)';

function toVote<V>({ battle: _, swapped, blind, undone, detail, ...rest }: Row<V>): V {
  return {
    ...rest,
    swapped: swapped === 1,
    blind: blind === 1,
    undone: undone === 1,
    ...(detail && { detail: JSON.parse(detail) }),
  } as V;
}

export class VoteStore {
  constructor(private readonly db: Database) {}

  /** Whether it was new. A vote that is there already stays as it is, except that an undo carries over. */
  add(battleId: number, vote: Vote, skipped = false): boolean {
    const known = this.db.get<{ id: number }>(
      'SELECT id FROM votes WHERE battle_id = ? AND uid = ?',
      battleId,
      vote.uid,
    );
    if (known) {
      if (vote.undone) this.db.run('UPDATE votes SET undone = 1 WHERE id = ?', known.id);
      return false;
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
    return true;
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
      [...Map.groupBy(rows, (row) => row.battle)].map(([battle, own]) => [battle, own.map(toVote<BareVote>)]),
    );
  }

  /** The battles that a person has skipped, each with a number that grows with the time of its last skip. */
  skips(arenaId: number, judge: string): Map<number, number> {
    const sql = `SELECT battle_id AS battle, max(id) AS id FROM votes WHERE ${IN_ARENA} AND judge = ? AND skipped = 1 AND undone = 0 GROUP BY 1`;
    return new Map(this.db.all<{ battle: number; id: number }>(sql, arenaId, judge).map((row) => [row.battle, row.id]));
  }

  /** Undoes a person's latest vote or skip, and returns its battle. */
  undoLatest(arenaId: number, judge: string): number | undefined {
    const sql = `SELECT id, battle_id AS battle FROM votes WHERE ${IN_ARENA} AND judge = ? AND kind = 'person' AND undone = 0 ORDER BY time DESC, id DESC`;
    const latest = this.db.get<{ id: number; battle: number }>(sql, arenaId, judge);
    if (latest) this.db.run('UPDATE votes SET undone = 1 WHERE id = ?', latest.id);
    return latest?.battle;
  }

  reveal(battleId: number, judge: string): void {
    this.db.run('INSERT OR IGNORE INTO reveals VALUES (?, ?)', battleId, judge);
  }

  /** The battles whose names a person has been shown, here or with a vote cast elsewhere. */
  revealedTo(judge: string): Set<number> {
    const sql =
      "SELECT battle_id AS id FROM reveals WHERE judge = @judge UNION SELECT battle_id FROM votes WHERE judge = @judge AND kind = 'person' AND skipped = 0";
    return new Set(this.db.all<{ id: number }>(sql, { judge }).map((row) => row.id));
  }
}
