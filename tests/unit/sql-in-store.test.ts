import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files';

const SQL = /\b(?:SELECT .* FROM|INSERT .*INTO|UPDATE \w+ SET|DELETE FROM)\b|\.pragma\(|'better-sqlite3'/;

test('all SQL is in store/', () => {
  const withSql = globSync('src/**/*.{ts,tsx}', { cwd: ROOT })
    .filter((file) => SQL.test(readFileSync(join(ROOT, file), 'utf8')))
    .map((file) => file.replaceAll('\\', '/'));
  expect(withSql).toContain('src/main/store/items.ts');
  expect(withSql.filter((file) => !file.startsWith('src/main/store/'))).toEqual([]);
});
