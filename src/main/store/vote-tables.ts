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

  /** The votes are stored already. Each takes the row's present reading. */
  add(arenaId: number, path: string, rows: { battleId: number; vote: Vote }[]): void {
    const id = this.db.run('INSERT INTO vote_tables VALUES (NULL, ?, ?)', arenaId, path);
    const update =
      'UPDATE votes SET kind = ?, winner = ?, blind = ?, detail = ? WHERE battle_id = ? AND uid = ? RETURNING id';
    for (const [position, { battleId, vote }] of rows.entries()) {
      const reading = [vote.kind, vote.winner, Number(vote.blind), JSON.stringify(vote.detail)];
      const saved = this.db.get<{ id: number }>(update, ...reading, battleId, vote.uid);
      this.db.run('INSERT INTO vote_rows VALUES (?, ?, ?)', id, position, saved?.id);
    }
  }

  /** Deletes a vote unless a table still holds it. Returns whether it did. */
  removeVote(voteId: number): boolean {
    if (this.db.get('SELECT 1 FROM vote_rows WHERE vote_id = ?', voteId)) return false;
    this.db.run('DELETE FROM votes WHERE id = ?', voteId);
    return true;
  }
}
