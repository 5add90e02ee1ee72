// Who has been shown which model wrote which answer. People are stored by `personKey`.
import type { ArenaQuestion, ShownAuthor, Side } from '../../shared/arena/types';
import { personKey } from '../../shared/people';
import type { BattleHead } from './battles';
import type { Database } from './database';

/** The sides of a battle whose authors a person knows. */
export type KnownSides = (battle: Pick<BattleHead, 'questionId' | 'models'>) => Side[];

export class ShownAuthorStore {
  constructor(private readonly db: Database) {}

  /** The earliest time stands. `here` is false for what a merged file says, which goes again if the merge is undone. */
  add(
    arenaId: number,
    { videoId, question }: ArenaQuestion,
    { person, model, time }: ShownAuthor,
    here: boolean,
  ): void {
    const sql = `INSERT INTO shown_authors VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET time = min(time, excluded.time), shown_here = max(shown_here, excluded.shown_here)`;
    this.db.run(sql, arenaId, personKey(person), videoId, question, model, time, Number(here));
  }

  /** For the whole arena, or only for these questions. */
  knownTo(arenaId: number, person: string, questionIds?: number[]): KnownSides {
    const select = 'SELECT question_id AS id, model FROM known_authors WHERE person = ?';
    const read = (column: string, id: number) =>
      this.db.all<{ id: number; model: string }>(`${select} AND ${column} = ?`, personKey(person), id);
    const rows = questionIds
      ? [...new Set(questionIds)].flatMap((id) => read('question_id', id))
      : read('+arena_id', arenaId);
    const known = Map.groupBy(rows, (row) => row.id);
    return ({ questionId, models }) =>
      (['a', 'b'] as const).filter((side) => known.get(questionId)?.some(({ model }) => model === models[side]));
  }

  /** By question id. */
  all(arenaId: number): Map<number, (ShownAuthor & { id: number })[]> {
    const sql = `SELECT question_id AS id, person, model, min(time) AS time FROM known_authors WHERE +arena_id = ?
      GROUP BY 1, 2, 3`;
    return Map.groupBy(this.db.all<ShownAuthor & { id: number }>(sql, arenaId), (row) => row.id);
  }

  /** Marks the votes that were cast after an author in their battle had been shown. Returns their ids. */
  markVotes(arenaId: number): number[] {
    const sql = `UPDATE votes SET blind = 0 WHERE kind = 'person' AND blind = 1 AND time > 0 AND EXISTS (
      SELECT 1 FROM battles b JOIN known_authors k ON k.question_id = b.question_id AND k.model IN (model_a, model_b)
      WHERE b.id = battle_id AND b.arena_id = ? AND k.person = person_key(judge) AND k.time < votes.time
    ) RETURNING id`;
    return this.db.write(() => this.db.all<{ id: number }>(sql, arenaId)).map((row) => row.id);
  }
}
