// Which download each dataset was made of. The download's folder has the same record, and a backup has only this one.
import { join, sep } from 'node:path';
import type { Database } from './database';
import { type DownloadRecord, parseColumn } from './json-columns';

export type { DownloadRecord };
export type Pin = DownloadRecord['pins'][string];

export interface DownloadLink {
  name: string;
  /** The whole path with which the dataset's paths begin. */
  folder: string;
  record: DownloadRecord;
}

export class DownloadStore {
  constructor(private readonly db: Database) {}

  of(datasetId: number): DownloadLink | undefined {
    const row = this.db.get<{ name: string; folder: string; record: string }>(
      'SELECT name, folder, record FROM downloads WHERE dataset_id = ?',
      datasetId,
    );
    return row && { ...row, record: parseColumn('downloads.record', datasetId, row.record) };
  }

  /** The datasets and arenas of a download that have not been removed, oldest first. */
  users(name: string): { id: number; name: string; kind: 'dataset' | 'arena' }[] {
    const sql = `SELECT id, datasets.name, kind FROM downloads JOIN datasets ON id = dataset_id
      WHERE downloads.name = ? AND removed_at IS NULL ORDER BY id`;
    return this.db.all(sql, name);
  }

  link(datasetId: number, name: string, folder: string, record: DownloadRecord): void {
    if (JSON.stringify(this.of(datasetId)) !== JSON.stringify({ name, folder, record }))
      this.db.run(
        'INSERT OR REPLACE INTO downloads VALUES (?, ?, ?, ?)',
        datasetId,
        name,
        folder,
        JSON.stringify(record),
      );
  }

  /** After the workspace has been moved or restored, points every dataset at its download's folder in `root`. */
  followTo(root: string): void {
    const links = this.db.all<{ id: number; name: string; folder: string }>(
      'SELECT dataset_id AS id, name, folder FROM downloads',
    );
    for (const { id, name, folder } of links) if (folder !== join(root, name)) this.move(id, folder, join(root, name));
  }

  /** `from` may have been on another system. */
  private move(id: number, from: string, to: string): void {
    const values = { id, from, to, gap: from.startsWith('/') ? '/' : '\\', sep };
    const moved = (path: string) => `iif(instr(${path} || @gap, @from || @gap) = 1,
      @to || replace(substr(${path}, length(@from) + 1), @gap, @sep), ${path})`;
    const info = ['subtitles', 'overlayVideo'].map((field) => `'$.${field}', ${moved(`(info ->> '$.${field}')`)}`);
    this.db.write(() => {
      this.db.run(`UPDATE datasets SET source = ${moved('source')} WHERE id = @id`, values);
      this.db.run(
        `UPDATE media SET path = ${moved('path')}, info = json_replace(info, ${info}) WHERE dataset_id = @id`,
        values,
      );
      this.db.run('UPDATE downloads SET folder = ? WHERE dataset_id = ?', to, id);
    });
  }
}
