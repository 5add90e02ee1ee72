// An arena's study, and people's answers to its attention checks.
import { DEFAULT_STUDY } from '../../shared/arena/study';
import type { Study } from '../../shared/arena/types';
import type { Database } from './database';
import { parseColumn } from './json-columns';

export interface CheckAnswer {
  uid: string;
  judge: string;
  card: number;
  /** Null for a skip. */
  passed: boolean | null;
  undone: boolean;
  time: number;
}

export class StudyStore {
  constructor(private readonly db: Database) {}

  /** Undefined until one has been set. */
  own(arenaId: number): Study | undefined {
    const row = this.db.get<{ study: string }>('SELECT study FROM studies WHERE arena_id = ?', arenaId);
    return row && parseColumn('studies.study', arenaId, row.study);
  }

  of(arenaId: number): Study {
    return this.own(arenaId) ?? DEFAULT_STUDY;
  }

  set(arenaId: number, study: Study): void {
    const sql = 'INSERT INTO studies VALUES (?, ?) ON CONFLICT DO UPDATE SET study = excluded.study';
    this.db.run(sql, arenaId, JSON.stringify(study));
  }

  /** An answer that is there already stays as it is, except that an undo carries over. True if anything changed. */
  addCheck(arenaId: number, { uid, judge, card, passed, undone, time }: CheckAnswer): boolean {
    const sql = `INSERT INTO attention_checks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (arena_id, uid) DO UPDATE SET undone = 1 WHERE excluded.undone AND NOT undone RETURNING id`;
    const flags = [passed === null ? null : Number(passed), Number(undone)];
    return this.db.write(() => this.db.get(sql, arenaId, uid, judge, card, ...flags, time)) !== undefined;
  }

  /** Those that have not been undone, oldest first. */
  checks(arenaId: number): CheckAnswer[] {
    const sql = `SELECT uid, judge, card, passed, time FROM attention_checks WHERE arena_id = ? AND NOT undone
      ORDER BY time, id`;
    return this.db
      .all<Omit<CheckAnswer, 'passed'> & { passed: number | null }>(sql, arenaId)
      .map((row) => ({ ...row, passed: row.passed === null ? null : row.passed === 1, undone: false }));
  }
}
