import type { Manifest } from '../../shared/datasets';
import type { Database } from './database';
import { parseColumn } from './json-columns';

/** For each dataset that was imported from an export, what its release.json said. */
export class ManifestStore {
  constructor(private readonly db: Database) {}

  of(datasetId: number): Manifest | undefined {
    const sql = 'SELECT name, version, licence, prompts FROM manifests WHERE dataset_id = ?';
    const row = this.db.get<Omit<Manifest, 'prompts'> & { prompts: string }>(sql, datasetId);
    return row && { ...row, prompts: parseColumn('manifests.prompts', datasetId, row.prompts) };
  }

  set(datasetId: number, manifest: Manifest | undefined): void {
    this.db.run('DELETE FROM manifests WHERE dataset_id = ?', datasetId);
    if (!manifest) return;
    const { name, version, licence, prompts } = manifest;
    const sql = 'INSERT INTO manifests VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, datasetId, name, version, licence, JSON.stringify(prompts));
  }
}
