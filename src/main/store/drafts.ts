import type { StoredDraft } from '../../shared/drafts';
import type { Database } from './database';
import { parseColumn } from './json-columns';

export class DraftStore {
  constructor(private readonly db: Database) {}

  of(person: string): StoredDraft[] {
    const sql = `SELECT key, d.name AS dataset, value FROM drafts LEFT JOIN datasets d ON d.id = dataset_id
      WHERE person = ? AND d.removed_at IS NULL`;
    return this.db
      .all<{ key: string; dataset: string | null; value: string }>(sql, person)
      .map(({ key, dataset, value }) => ({
        key,
        dataset: dataset ?? undefined,
        value: parseColumn('drafts.value', `draft "${key}"`, value),
      }));
  }

  /** An undefined value removes the draft. */
  set(person: string, key: string, datasetId: number | null, value: unknown): void {
    if (value === undefined)
      this.db.run('DELETE FROM drafts WHERE person = ? AND key = ? AND dataset_id IS ?', person, key, datasetId);
    else
      this.db.run('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)', person, key, datasetId, JSON.stringify(value));
  }

  /** Everyone who has voted, reviewed, edited or answered here, the earliest first. */
  people(): string[] {
    const sql = `SELECT judge AS name FROM votes WHERE kind = 'person' GROUP BY judge
      UNION ALL SELECT author FROM changes WHERE author_kind = 'person' GROUP BY author
      UNION ALL SELECT model FROM runs WHERE settings ->> '$.model.type' = 'person'
      UNION ALL SELECT DISTINCT person FROM drafts WHERE person != ''`;
    return [...new Set(this.db.all<{ name: string }>(sql).map(({ name }) => name))];
  }
}
