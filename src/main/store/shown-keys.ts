import { personKey } from '../../shared/people';
import type { Database } from './database';

/** What was shown before any name was given counts for everyone, until someone adopts it. */
const shown = (byNameOnly = false) =>
  `FROM shown_keys WHERE dataset_id = ? AND person IN (?${byNameOnly ? '' : ", ''"})`;

export class ShownKeyStore {
  constructor(private readonly db: Database) {}

  add(datasetId: number, name: string, ids: string[]): void {
    const sql = 'INSERT OR IGNORE INTO shown_keys VALUES (?, ?, ?, ?)';
    for (const id of ids) this.db.run(sql, datasetId, personKey(name), id, Date.now());
  }

  /** The first person to give their name is taken to be the one who was here before. */
  adopt(datasetId: number, name: string): void {
    const sql = "UPDATE OR REPLACE shown_keys SET person = ? WHERE dataset_id = ? AND person = ''";
    if (this.db.get(`SELECT 1 ${shown()}`, datasetId, '')) this.db.run(sql, personKey(name), datasetId);
  }

  has(datasetId: number, name: string, id: string, before = Number.MAX_SAFE_INTEGER, byNameOnly = false): boolean {
    const sql = `SELECT 1 ${shown(byNameOnly)} AND item_id = ? AND shown_at < ?`;
    return this.db.get(sql, datasetId, personKey(name), id, before) !== undefined;
  }

  datasetWith(mediaId: number): number | undefined {
    return this.db.get<{ id: number }>('SELECT dataset_id AS id FROM media WHERE id = ?', mediaId)?.id;
  }

  idsShownTo(datasetId: number, name: string, byNameOnly = false): Set<string> {
    const rows = this.db.all<{ id: string }>(`SELECT item_id AS id ${shown(byNameOnly)}`, datasetId, personKey(name));
    return new Set(rows.map(({ id }) => id));
  }
}
