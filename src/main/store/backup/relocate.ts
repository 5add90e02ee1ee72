// The database holds whole paths. Those of files that came with a backup must follow them to the new workspace.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from '../database';
import { MEDIA_FOLDERS } from './archive';
import type { Steps } from './steps';

const COLUMNS = [
  { table: 'datasets', column: 'source', json: false },
  { table: 'media', column: 'path', json: false },
  { table: 'media', column: 'info', json: true },
  { table: 'calls', column: 'media', json: true },
  { table: 'releases', column: 'media', json: true },
];
const ROWS_AT_ONCE = 500;

/** `unpacked` holds the backup's files, which were in a workspace known as any of `from`. */
export function* relocate(db: Database, unpacked: string, from: string[], to: string): Steps {
  if (from.every((folder) => folder === to)) return;
  const brought = MEDIA_FOLDERS.filter((top) => existsSync(join(unpacked, top)));
  const moved = (path: string): string => {
    for (const folder of from) {
      // The backup may come from another system.
      const [gap, top = '', ...rest] = path.slice(folder.length).split(folder.startsWith('/') ? '/' : /[\\/]/);
      if (path.startsWith(folder) && gap === '' && brought.includes(top)) return join(to, top, ...rest);
    }
    return path;
  };
  const movedWithin = (json: string) =>
    JSON.stringify(JSON.parse(json, (_, value) => (typeof value === 'string' ? moved(value) : value)));
  for (const { table, column, json } of COLUMNS) {
    const select = `SELECT id, ${column} AS text FROM ${table} WHERE id > ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`;
    const signs = from.map((folder) => (json ? JSON.stringify(folder).slice(0, -1) : folder));
    for (let after: number | undefined = 0; after !== undefined; yield) {
      const rows: { id: number; text: string }[] = db.all(select, after);
      db.write(() => {
        for (const { id, text } of rows.filter((row) => signs.some((sign) => row.text.includes(sign))))
          db.run(`UPDATE ${table} SET ${column} = ? WHERE id = ?`, json ? movedWithin(text) : moved(text), id);
      });
      after = rows.at(-1)?.id;
    }
  }
}
