// Which votes came from which vote table, so that importing a table again can bring them up to date.
import type { BattleRecord, Vote } from '../../shared/arena/types';
import type { Database } from './database';

/** A stored vote with its battle, as the row that it was read from. */
export type StoredRow = Pick<BattleRecord, 'videoId' | 'qid' | 'question' | 'models' | 'extra' | 'votes'> & {
  uid: string;
  voteId: number;
  battleId: number;
};

export interface StoredTable {
  id?: number;
  path?: string;
  rows: StoredRow[];
}

const ROW = `SELECT json_object('voteId', v.id, 'battleId', b.id, 'uid', b.uid, 'videoId', video_id, 'qid', qid,
  'question', question, 'models', json_object('a', model_a, 'b', model_b), 'extra', json(extra), 'votes',
  json_array(json_object('uid', v.uid, 'judge', judge, 'kind', kind, 'winner', winner))) AS value`;
const VOTES = 'votes v JOIN battles b ON b.id = v.battle_id JOIN questions q ON q.id = b.question_id';

export class VoteTableStore {
  constructor(private readonly db: Database) {}

  private rows(sql: string, id: number): StoredRow[] {
    return this.db.all<{ value: string }>(`${ROW} ${sql}`, id).map(({ value }) => JSON.parse(value));
  }

  of(arenaId: number): StoredTable[] {
    const rows = `FROM ${VOTES} JOIN vote_rows r ON r.vote_id = v.id WHERE table_id = ? ORDER BY position`;
    return this.db
      .all<{ id: number; path: string }>('SELECT id, path FROM vote_tables WHERE arena_id = ?', arenaId)
      .map((table) => ({ ...table, rows: this.rows(rows, table.id) }));
  }

  /** Votes from tables that were imported before tables were recorded, oldest first. */
  unlisted(arenaId: number): StoredRow[] {
    const plain = "time = 0 AND undone = 0 AND detail ->> '$.sections' IS NULL";
    return this.rows(
      `FROM ${VOTES} WHERE b.arena_id = ? AND ${plain} AND v.id NOT IN (SELECT vote_id FROM vote_rows) ORDER BY v.id`,
      arenaId,
    );
  }

  drop(id: number): void {
    this.db.run('DELETE FROM vote_rows WHERE table_id = ?', id);
    this.db.run('DELETE FROM vote_tables WHERE id = ?', id);
  }

  /**
   * Stores a table, in the place of `earlierId` if that is given. The votes are stored already, and each takes the row's
   * present reading. Returns how many that changed.
   */
  save(arenaId: number, path: string, rows: { battleId: number; vote: Vote }[], earlierId?: number): number {
    const id = earlierId ?? this.db.run('INSERT INTO vote_tables VALUES (NULL, ?, ?)', arenaId, path);
    this.db.run('UPDATE vote_tables SET path = ? WHERE id = ?', path, id);
    this.db.run('DELETE FROM vote_rows WHERE table_id = ? AND position >= ?', id, rows.length);
    const update = `UPDATE votes SET (kind, winner, blind, detail) = (@kind, @winner, @blind, @detail)
      WHERE battle_id = @battleId AND uid = @uid AND (kind, winner, blind, detail) IS NOT (@kind, @winner, @blind, @detail) RETURNING 1`;
    const link = `INSERT INTO vote_rows SELECT ?, ?, id FROM votes WHERE battle_id = ? AND uid = ?
      ON CONFLICT DO UPDATE SET vote_id = excluded.vote_id`;
    let changed = 0;
    for (const [position, { battleId, vote }] of rows.entries()) {
      const { uid, kind, winner } = vote;
      const reading = { battleId, uid, kind, winner, blind: Number(vote.blind), detail: JSON.stringify(vote.detail) };
      changed += this.db.all(update, reading).length;
      this.db.run(link, id, position, battleId, uid);
    }
    return changed;
  }

  /** Deletes a vote unless a table still holds it. Returns whether it did. */
  removeVote(voteId: number): boolean {
    if (this.db.get('SELECT 1 FROM vote_rows WHERE vote_id = ?', voteId)) return false;
    this.db.run('DELETE FROM votes WHERE id = ?', voteId);
    return true;
  }
}
