// Who has been given which battles or items in a pack, and under which ids.
import type { PackKind } from '../../shared/packs/content';
import type { Database } from './database';

export interface Pack {
  uid: string;
  datasetId: number;
  kind: PackKind;
  person: string;
}

export interface PackEntry {
  id: number;
  subject: string;
  variant: string;
  assigned: boolean;
}

const PACKS = 'SELECT uid, dataset_id AS datasetId, kind, person FROM packs';
const PACK_ID = '(SELECT id FROM packs WHERE uid = ?)';

export class PackStore {
  constructor(private readonly db: Database) {}

  of(datasetId: number): Pack[] {
    return this.db.all(`${PACKS} WHERE dataset_id = ? ORDER BY id`, datasetId);
  }

  withUid(uid: string): Pack | undefined {
    return this.db.get(`${PACKS} WHERE uid = ?`, uid);
  }

  entries({ uid }: Pack): PackEntry[] {
    const sql = `SELECT id, subject, variant, assigned FROM pack_entries WHERE pack_id = ${PACK_ID}`;
    return this.db
      .all<Omit<PackEntry, 'assigned'> & { assigned: number }>(sql, uid)
      .map((row) => ({ ...row, assigned: row.assigned === 1 }));
  }

  /** The subjects that the person is asked to do. */
  assigned(pack: Pack): Set<string> {
    return new Set(this.entries(pack).flatMap(({ subject, assigned }) => (assigned ? subject : [])));
  }

  /** Entries are never removed, since a file from any earlier pack may still come back. */
  save({ uid, datasetId, kind, person }: Pack, entries: PackEntry[]): void {
    const sql = `INSERT INTO pack_entries VALUES (${PACK_ID}, ?, ?, ?, ?)
      ON CONFLICT (pack_id, id) DO UPDATE SET assigned = excluded.assigned`;
    this.db.write(() => {
      this.db.run('INSERT OR IGNORE INTO packs VALUES (NULL, ?, ?, ?, ?)', datasetId, uid, kind, person);
      for (const { id, subject, variant, assigned } of entries)
        this.db.run(sql, uid, id, subject, variant, Number(assigned));
    });
  }
}
