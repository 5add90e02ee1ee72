import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/main/store/database';
import { scratch, write } from '../support/files';

const FIRST = 'CREATE TABLE t (a); INSERT INTO t VALUES (1)';

function oldestFormat(): string {
  const file = join(scratch(), 'db');
  new Database(file, [FIRST]).close();
  return file;
}

test('migrations run once each, in order, on the rows that are there', () => {
  const db = new Database(oldestFormat(), [FIRST, 'ALTER TABLE t ADD b', 'UPDATE t SET b = a + 1']);
  expect([db.all('SELECT * FROM t'), db.pragma('user_version'), db.pragma('journal_mode')]).toEqual([
    [{ a: 1, b: 2 }],
    8,
    'wal',
  ]);
  db.close();
});

test('a migration that fails leaves the file as it was', () => {
  const file = oldestFormat();
  expect(() => new Database(file, [FIRST, 'DELETE FROM t; NONSENSE'])).toThrow(/cannot be opened/);
  const db = new Database(file, [FIRST]);
  expect([db.all('SELECT * FROM t'), db.pragma('user_version')]).toEqual([[{ a: 1 }], 6]);
  db.close();
});

test('a newer file, or one that is no database, is refused and left alone', () => {
  const file = oldestFormat();
  const before = readFileSync(file);
  expect(() => new Database(file, [])).toThrow(/newer FrameJudge \(format 6; this one reads up to 5\)/);
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(
    () => new Database(write(join(scratch(), 'db'), 'my thesis, which is long enough to be read as a header')),
  ).toThrow(/db cannot be opened/);
});
