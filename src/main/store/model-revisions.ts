import type { Database } from './database';
import { type ColumnValue, parseColumn } from './json-columns';

/** What a server or a model's files tell about its weights, by the name of each fact. */
export type Facts = ColumnValue<'model_revisions.facts'>;

export interface ModelRevision {
  /** Empty for the first weights that were seen under a model's settings. */
  revision: string;
  facts: Facts;
}

/** The weights that have been seen behind each model's settings. `model` is a digest of its name and those settings. */
export class ModelRevisionStore {
  constructor(private readonly db: Database) {}

  /** The one in use comes first. */
  of(model: string): ModelRevision[] {
    return this.db
      .all<{ id: number; revision: string; facts: string }>(
        'SELECT id, revision, facts FROM model_revisions WHERE model = ? ORDER BY id DESC',
        model,
      )
      .map(({ id, revision, facts }) => ({ revision, facts: parseColumn('model_revisions.facts', id, facts) }));
  }

  /** Also makes it the one in use. */
  save(model: string, { revision, facts }: ModelRevision): void {
    this.db.run(
      'INSERT OR REPLACE INTO model_revisions (model, revision, facts) VALUES (?, ?, ?)',
      model,
      revision,
      JSON.stringify(facts),
    );
  }

  setFacts(model: string, { revision, facts }: ModelRevision): void {
    const sql = `INSERT INTO model_revisions (model, revision, facts) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET facts = excluded.facts`;
    this.db.run(sql, model, revision, JSON.stringify(facts));
  }
}
