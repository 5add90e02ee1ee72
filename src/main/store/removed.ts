// Datasets, arenas and runs that were removed. They are only hidden until they are purged.
import type { Removed } from '../../shared/workspace-api';
import type { Database } from './database';

export function removedThings(db: Database): Removed[] {
  return db.all<Removed>(
    `SELECT kind, id, name, removed_at AS at,
       (SELECT count(*) FROM calls c JOIN runs r ON r.id = c.run_id WHERE r.dataset_id = d.id AND reply IS NOT NULL) AS replies
     FROM datasets d WHERE removed_at IS NOT NULL AND source != ''
     UNION ALL
     SELECT 'run', r.id, r.name, r.removed_at, (SELECT count(*) FROM calls WHERE run_id = r.id AND reply IS NOT NULL)
     FROM runs r JOIN datasets d ON d.id = r.dataset_id WHERE r.removed_at IS NOT NULL AND d.removed_at IS NULL
     ORDER BY at DESC`,
  );
}

interface Reference {
  child: string;
  /** Lists of columns. The parent's is null where it is the primary key. */
  own: string;
  parent: string | null;
}

/** Deletes the rows of `table` that meet `condition`, and every row that refers to them, at any depth. */
function deleteWithChildren(db: Database, table: string, condition: string): void {
  const references = db.all<Reference>(
    `SELECT t.name AS child, group_concat(k."from" ORDER BY k.seq) AS own, group_concat(k."to" ORDER BY k.seq) AS parent
     FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
     WHERE t.type = 'table' AND k."table" = ? AND t.name != k."table" GROUP BY t.name, k.id`,
    table,
  );
  const primary = db.get<{ columns: string }>(
    'SELECT group_concat(name ORDER BY pk) AS columns FROM pragma_table_info(?) WHERE pk > 0',
    table,
  );
  for (const { child, own, parent } of references)
    deleteWithChildren(
      db,
      child,
      `(${own}) IN (SELECT ${parent ?? primary?.columns} FROM ${table} WHERE ${condition})`,
    );
  db.run(`DELETE FROM ${table} WHERE ${condition}`);
}

/** Erases it and all that belongs to it, also from the unused parts of the file. */
export function purge(db: Database, { kind, id }: Removed): void {
  db.pragma('secure_delete = ON');
  try {
    db.write(() => {
      db.pragma('defer_foreign_keys = ON');
      if (kind !== 'run') {
        const paths = `SELECT source FROM datasets WHERE id = @id AND source NOT IN (SELECT source FROM datasets WHERE id != @id)
          UNION SELECT value FROM media, json_tree(info) WHERE dataset_id = @id AND type = 'text'
          EXCEPT SELECT value FROM media, json_tree(info) WHERE dataset_id != @id AND type = 'text'`;
        db.run(`DELETE FROM format6_paths WHERE path IN (${paths})`, { id });
      } else {
        // A model that proposed failure types was sent the run's replies.
        deleteWithChildren(db, 'runs', `settings ->> '$.labelling.run' = ${Math.trunc(id)}`);
      }
      deleteWithChildren(db, kind === 'run' ? 'runs' : 'datasets', `id = ${Math.trunc(id)}`);
    });
    db.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    db.pragma('secure_delete = OFF');
  }
}
