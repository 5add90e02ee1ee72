// Workspaces as released versions wrote them. A fixture is never edited: each release adds its own.
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { Core } from '../../src/main/api/core';
import { ROOT, scratch } from '../support/files';

function openFixture(name: string) {
  const folder = scratch();
  const workspace = join(folder, 'workspace');
  cpSync(join(ROOT, 'tests/fixtures', name), folder, { recursive: true });
  mkdirSync(workspace);
  const dump = readFileSync(join(folder, 'workspace.sql'), 'utf8').replaceAll('{folder}', folder.replaceAll('\\', '/'));
  new Sqlite(join(workspace, 'framejudge.db')).exec(dump).close();
  const core = new Core({ workspace });
  onTestFinished(() => core.close());
  return { folder, call: core.call };
}

test('format 2 opens whole: its items, votes and scores stand, and its runs resume with no new call', async () => {
  const { folder, call } = openFixture('format-2');
  expect((await call('datasets.item', { dataset: 'fx', item: 'choice' })).item).toMatchObject({
    key: 'A',
    extra: { note: 'kept' },
  });
  expect(await call('arena.list', {})).toMatchObject([{ name: 'votes', battles: 4 }]);
  const before = await call('runs.get', { run: 1 });
  expect(before).toMatchObject({ status: 'done', done: 3, overall: { correct: 1, unread: 0 }, spent: { calls: 4 } });

  for (const file of ['questions.jsonl', 'pictures.jsonl'])
    expect((await call('datasets.import', { path: join(folder, file) })).dataset).toMatchObject({
      benchmark: 'custom',
      revision: 1,
    });
  const request = { dataset: 'fx', model: 'baseline-blind', judge: 'baseline-judge', frames: 2 };
  expect(await call('runs.start', request)).toEqual({ id: 1 });
  expect((await call('runs.wait', { run: 1 })).spent).toEqual(before.spent);
  const other = await call('runs.wait', { run: (await call('runs.start', { ...request, indices: [0, 2] })).id });
  expect(other).toMatchObject({ done: 2, spent: { calls: 0 } });
});
