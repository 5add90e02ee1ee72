import type { ArenaQuestion, Evolution, EvolutionStatus, Side } from '../../shared/arena/types';
import { styleOf } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { hashOf } from '../formats/hash';
import type { Database } from './database';
import { checkColumn } from './json-columns';

export interface StoredQuestion extends ArenaQuestion {
  id: number;
  /** The examiner or the person who wrote it, where that is known. */
  author: string | null;
}

/** A battle without its text, which is all that the queue and the ratings need. */
export interface BattleHead {
  id: number;
  uid: string;
  parent: string | null;
  questionId: number;
  videoId: string;
  round: number;
  models: Record<Side, string>;
  styles: Record<Side, number[] | null>;
  /** The sides whose answers ended at the token limit. */
  cutOff: Side[];
  evolutionStatus: EvolutionStatus | null;
  /** What was asked: the question or, for a row of a vote table, its id. Null where a row says neither. */
  subject: string | null;
}

export interface Battle extends BattleHead, ArenaQuestion {
  answers: Record<Side, string | null>;
  evolution: Evolution | null;
  extra: Record<string, unknown>;
}

export type NewBattle = Pick<Battle, 'uid' | 'parent' | 'questionId' | 'models' | 'answers' | 'extra'> &
  Partial<Pick<Battle, 'cutOff'>>;

export const isAnswered = ({ styles }: BattleHead): boolean => styles.a !== null && styles.b !== null;

const QUESTIONS = 'SELECT id, video_id AS videoId, qid, round, author, persona, question FROM questions';
const SUBJECT = `CASE WHEN question != '' THEN question_id || '' ELSE coalesce(
  (SELECT question_id || ' ' || value FROM json_each(extra) WHERE lower(key) IN ('id', 'question_id') AND value != ''),
  CASE WHEN video_id || qid != '' THEN question_id || '' END) END`;
const HEAD = `'id', b.id, 'uid', uid, 'parent', parent, 'questionId', question_id, 'videoId', video_id, 'round', round,
  'models', json_object('a', model_a, 'b', model_b), 'styles', json_object('a', json(style_a), 'b', json(style_b)),
  'cutOff', json(cut_off), 'evolutionStatus', evolution_status, 'subject', ${SUBJECT}`;
const TEXT = `'qid', qid, 'persona', persona, 'question', question, 'answers', json_object('a', answer_a, 'b', answer_b),
  'evolution', json(evolution), 'extra', json(extra)`;

/** SQLite has put the row's JSON columns into `json`. A head has no `evolution` or `extra`. */
function toBattle(json: string): BattleHead {
  const battle: BattleHead & Partial<Battle> = JSON.parse(json);
  const { id, styles, cutOff, evolution = null, extra = {} } = battle;
  checkColumn('battles.style_a', id, styles.a);
  checkColumn('battles.style_b', id, styles.b);
  checkColumn('battles.cut_off', id, cutOff);
  checkColumn('battles.evolution', id, evolution);
  checkColumn('battles.extra', id, extra);
  return battle;
}

export class BattleStore {
  constructor(private readonly db: Database) {}

  questions(arenaId: number): StoredQuestion[] {
    return this.db.all(`${QUESTIONS} WHERE arena_id = ? ORDER BY id`, arenaId);
  }

  /** Returns the id of the question, which may have been there already. */
  addQuestion(
    arenaId: number,
    { videoId, qid, persona, question, round }: ArenaQuestion,
    author: string | null = null,
  ): number {
    const digest = hashOf([videoId, qid, persona, question, round]);
    const known = this.db.get<{ id: number }>(
      'SELECT id FROM questions WHERE arena_id = ? AND digest = ?',
      arenaId,
      digest,
    );
    return (
      known?.id ??
      this.db.run(
        'INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
        arenaId,
        digest,
        videoId,
        qid,
        round,
        author,
        persona,
        question,
      )
    );
  }

  removeQuestion(arenaId: number, id: number): StoredQuestion {
    const question = this.db.get<StoredQuestion>(`${QUESTIONS} WHERE arena_id = ? AND id = ?`, arenaId, id);
    if (!question) throw new AppError('not-found', 'This question has been removed already.');
    if (this.db.get('SELECT 1 FROM battles WHERE question_id = ?', id))
      throw new AppError('input', 'This question already has battles, so it stays.');
    this.db.run('DELETE FROM questions WHERE id = ?', id);
    return question;
  }

  private select<T extends BattleHead>(fields: string, where: string, ...values: unknown[]): T[] {
    const sql = `SELECT json_object(${fields}) AS value FROM battles b JOIN questions q ON q.id = question_id WHERE ${where} ORDER BY b.id`;
    return this.db.all<{ value: string }>(sql, ...values).map((row) => toBattle(row.value) as T);
  }

  heads(arenaId: number): BattleHead[] {
    return this.select(HEAD, 'b.arena_id = ?', arenaId);
  }

  all(arenaId: number): Battle[] {
    return this.select(`${HEAD}, ${TEXT}`, 'b.arena_id = ?', arenaId);
  }

  onQuestion(questionId: number): Battle[] {
    return this.select(`${HEAD}, ${TEXT}`, 'question_id = ?', questionId);
  }

  get(arenaId: number, id: number): Battle {
    const [battle] = this.select<Battle>(`${HEAD}, ${TEXT}`, 'b.arena_id = ? AND b.id = ?', arenaId, id);
    if (!battle) throw new AppError('not-found', `This arena has no battle ${id}.`);
    return battle;
  }

  withUid(arenaId: number, uid: string): Battle | undefined {
    return this.select<Battle>(`${HEAD}, ${TEXT}`, 'b.arena_id = ? AND uid = ?', arenaId, uid)[0];
  }

  /** The battles evolved from the one with that uid. A merge can bring a second. */
  children(arenaId: number, uid: string): Battle[] {
    return this.select(`${HEAD}, ${TEXT}`, 'b.arena_id = ? AND parent = ?', arenaId, uid);
  }

  /** The battles on a question, on the same words under another persona, and on its earlier and later rounds. */
  related(questionId: number): Battle[] {
    const questions = `WITH RECURSIVE family(id) AS (
      SELECT ?
      UNION SELECT twin.id FROM family JOIN questions own USING (id)
        JOIN questions twin ON (twin.video_id, twin.question, +twin.arena_id) = (own.video_id, own.question, own.arena_id)
      UNION SELECT later.question_id FROM family JOIN battles own ON own.question_id = family.id
        JOIN battles later ON (later.arena_id, later.parent) = (own.arena_id, own.uid)
      UNION SELECT earlier.question_id FROM family JOIN battles own ON own.question_id = family.id
        JOIN battles earlier ON (earlier.arena_id, earlier.uid) = (own.arena_id, own.parent)
    ) SELECT id FROM family`;
    return this.select(`${HEAD}, ${TEXT}`, `question_id IN (${questions})`, questionId);
  }

  models(arenaId: number): string[] {
    const sql =
      'SELECT model_a AS name FROM battles WHERE arena_id = @arenaId UNION SELECT model_b FROM battles WHERE arena_id = @arenaId';
    return this.db.all<{ name: string }>(sql, { arenaId }).map((row) => row.name);
  }

  /** Of all arenas. Version 0.1.0 stored a table's names as they came. */
  modelsWithNoBreakSpace(): string[] {
    const having = (side: string) => `SELECT ${side} FROM battles WHERE ${side} GLOB '*[\u00a0\u2007\u202f]*'`;
    return this.db.column(`${having('model_a')} UNION ${having('model_b')}`);
  }

  add(arenaId: number, { uid, parent, questionId, models, answers, cutOff, extra }: NewBattle): number {
    const sql =
      'INSERT INTO battles (arena_id, uid, parent, question_id, model_a, model_b, extra) VALUES (?, ?, ?, ?, ?, ?, ?)';
    const id = this.db.run(sql, arenaId, uid, parent, questionId, models.a, models.b, JSON.stringify(extra));
    this.fillAnswers(id, answers, cutOff);
    return id;
  }

  /** An answer is never replaced: votes were cast on it. */
  fillAnswers(id: number, answers: Partial<Record<Side, string | null>>, cutOff: Side[] = []): void {
    for (const side of ['a', 'b'] as const) {
      const answer = answers[side];
      if (typeof answer !== 'string') continue;
      this.db.run(
        `UPDATE battles SET answer_${side} = ?, style_${side} = ?,
           cut_off = iif(?, json_insert(cut_off, '$[#]', '${side}'), cut_off) WHERE id = ? AND answer_${side} IS NULL`,
        answer,
        JSON.stringify(styleOf(answer)),
        Number(cutOff.includes(side)),
        id,
      );
    }
  }

  setEvolution(id: number, evolution: Evolution | null): void {
    this.db.run(
      'UPDATE battles SET evolution = ?, evolution_status = ? WHERE id = ?',
      evolution && JSON.stringify(evolution),
      evolution?.status ?? null,
      id,
    );
  }

  /** For a battle that nobody has voted on. Its question goes too, unless another battle uses it. */
  remove(id: number): void {
    const { questionId } =
      this.db.get<{ questionId: number }>('SELECT question_id AS questionId FROM battles WHERE id = ?', id) ?? {};
    this.db.run('DELETE FROM votes WHERE battle_id = ? AND skipped = 1', id);
    this.db.run('DELETE FROM battles WHERE id = ?', id);
    this.db.run(
      'DELETE FROM questions WHERE id = @questionId AND NOT EXISTS (SELECT 1 FROM battles WHERE question_id = @questionId)',
      { questionId },
    );
  }
}
