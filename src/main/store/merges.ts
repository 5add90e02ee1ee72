import type { PastMerge } from '../../shared/curation/merge-api';
import type { Database } from './database';

export class MergeStore {
  constructor(private readonly db: Database) {}

  add(change: number, file: string): void {
    this.db.run('INSERT INTO merges VALUES (?, ?)', change, file);
  }

  /** Those that have not been undone, newest first. */
  list(datasetId: number): PastMerge[] {
    const sql = `SELECT c.id AS change, file, c.created_at AS at, c.author,
      (SELECT json_group_array(DISTINCT author) FROM reviews WHERE change_id = c.id) AS names,
      (SELECT count(*) FROM reviews WHERE change_id = c.id) AS reviews,
      (SELECT count(*) FROM item_revisions WHERE change_id = c.id) AS edits
      FROM merges CROSS JOIN changes c ON c.id = change_id WHERE dataset_id = ? AND undone = 0 ORDER BY c.id DESC`;
    return this.db
      .all<Omit<PastMerge, 'reviewers'> & { author: string; names: string }>(sql, datasetId)
      .map(({ author, names, ...merge }) => ({ ...merge, reviewers: merge.reviews ? JSON.parse(names) : [author] }));
  }
}
