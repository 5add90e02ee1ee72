// What questions are made from, and what was made of it: a video's episodes, its actions, a generator's last output.

import type { Database } from './database';
import { parseColumn } from './json-columns';

export class MakingNoteStore {
  constructor(private readonly db: Database) {}

  get<T>(datasetId: number, media: string, kind: string): T | undefined {
    const sql = 'SELECT data FROM making_notes WHERE dataset_id = ? AND media = ? AND kind = ?';
    const row = this.db.get<{ data: string }>(sql, datasetId, media, kind);
    return row && (parseColumn('making_notes.data', `note "${kind}" on ${media}`, row.data) as T);
  }

  set(datasetId: number, media: string, kind: string, data: unknown): void {
    const sql = 'INSERT OR REPLACE INTO making_notes VALUES (?, ?, ?, ?)';
    this.db.run(sql, datasetId, media, kind, JSON.stringify(data));
  }
}
