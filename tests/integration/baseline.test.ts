// A released format's schema is fixed, and 6 is the oldest that is read.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { Database } from '../../src/main/store/database';
import { MIGRATIONS, OLDEST_FORMAT } from '../../src/main/store/migrations';
import { LAYOUT, writeArchive } from '../../src/main/workspace/backup/archive';
import { scratch } from '../support/files';
import { releasedWorkspace, withDatabase } from '../support/fixtures';
import { coreOn } from '../support/workspace';

/** Each table's and index's definition, without comments or spacing. */
const schemaOf = (db: Sqlite.Database) =>
  db
    .prepare<[], { name: string; sql: string | null }>('SELECT name, sql FROM sqlite_schema ORDER BY name')
    .all()
    .map(({ name, sql }) => [
      name,
      sql
        ?.replace(/--.*/g, '')
        .match(/\w+|\S/g)
        ?.join(' '),
    ]);

test.each([6, 7, 8])('the migrations up to format %i make the schema that was released', (format) => {
  const released = withDatabase(releasedWorkspace(`format-${format}`, scratch(), false), schemaOf);
  expect(released.length).toBeGreaterThan(30);
  const made = scratch();
  new Database(join(made, 'framejudge.db'), MIGRATIONS.slice(0, format - OLDEST_FORMAT + 1)).close();
  expect(withDatabase(made, schemaOf)).toEqual(released);
});

test.each([1, 5])('a workspace or a backup of format %i is refused, and left as it is', async (format) => {
  const workspace = releasedWorkspace('format-6', scratch(), false);
  withDatabase(workspace, (db) => db.pragma(`user_version = ${format}`));
  const path = join(workspace, 'framejudge.db');
  const before = readFileSync(path);
  const refusal = `has format ${format}, and the oldest that this FrameJudge reads is 6`;
  const { call } = coreOn(workspace);
  await expect(call('datasets.list', {})).rejects.toThrow(`${path} ${refusal}`);
  await expect(call('workspace.backup', {})).rejects.toThrow(`${path} ${refusal}`);
  expect(readFileSync(path).equals(before)).toBe(true);

  const backup = join(scratch(), 'old.tar');
  const about = { layout: LAYOUT, at: 0, format, reason: 'manual', warnings: [], folders: [workspace] } as const;
  await writeArchive(backup, about, [{ name: 'framejudge.db', path }], new AbortController().signal, () => {});
  await expect(coreOn(scratch()).call('workspace.restore', { path: backup })).rejects.toThrow(`${backup} ${refusal}`);
});
