// What the user has said about how to read files, so that it is said once.
import { hash } from 'node:crypto';
import { dirname, relative } from 'node:path';
import { type TableChoices, tableChoices } from '../../shared/files-api';
import { type ChoiceMemory, needsEncoding } from '../formats/read-options';
import { statOf } from '../formats/source';
import type { Database } from './database';

const FORMAT_6_ENCODING = 'windows-1252';

export class ChoiceStore implements ChoiceMemory {
  constructor(private readonly db: Database) {}

  encodingOf(path: string, bytes: Uint8Array): string | undefined {
    const saved = this.saved(bytes);
    if (saved || !this.isFromFormat6(path) || !needsEncoding(bytes, path)) return saved;
    this.saveEncoding(bytes, FORMAT_6_ENCODING);
    return FORMAT_6_ENCODING;
  }

  private saved(bytes: Uint8Array): string | undefined {
    // Most workspaces have none, and are spared the hashing.
    if (!this.db.get('SELECT 1 FROM text_encodings')) return undefined;
    const sql = 'SELECT encoding FROM text_encodings WHERE digest = ?';
    return this.db.get<{ encoding: string }>(sql, hash('sha256', bytes))?.encoding;
  }

  private isFromFormat6(path: string): boolean {
    const within = relative(dirname(this.db.file), path);
    const sql = 'SELECT upgraded_at AS at FROM format6_paths WHERE path IN (?, ?, ?)';
    const upgrade = this.db.get<{ at: number }>(sql, path, within, dirname(within));
    return upgrade !== undefined && (statOf(path)?.ctimeMs ?? 0) <= upgrade.at;
  }

  saveEncoding(bytes: Uint8Array, encoding: string): void {
    // A read-only workspace remembers nothing.
    if (this.saved(bytes) !== encoding && !this.db.scratch)
      this.db.run('INSERT OR REPLACE INTO text_encodings VALUES (?, ?)', hash('sha256', bytes), encoding);
  }

  /** Undefined for a dataset that was not read from a table. */
  ofTable(datasetId: number): TableChoices | undefined {
    const row = this.db.get<{ choices: string }>('SELECT choices FROM table_choices WHERE dataset_id = ?', datasetId);
    return row && tableChoices.parse(JSON.parse(row.choices));
  }

  saveForTable(datasetId: number, choices: TableChoices): void {
    this.db.run('INSERT OR REPLACE INTO table_choices VALUES (?, ?)', datasetId, JSON.stringify(choices));
  }
}
