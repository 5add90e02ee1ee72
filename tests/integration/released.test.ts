// Workspaces as released versions wrote them. A fixture is never edited: each release adds its own.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Core } from '../../src/main/api/core';
import { scratch } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';

function openFixture(name: string) {
  const folder = scratch();
  const workspace = releasedWorkspace(name, folder, false);
  const core = new Core({ workspace });
  onTestFinished(() => core.close());
  return { folder, call: core.call };
}

test('format 6 opens whole: its sources import again as they are, and its runs resume with no new call', async () => {
  const { folder, call } = openFixture('format-6');
  expect((await call('datasets.item', { dataset: 'fx', item: 'choice' })).item).toMatchObject({
    key: 'A',
    extra: { note: 'kept' },
  });
  const before = await call('runs.get', { run: 1 });
  expect(before).toMatchObject({ status: 'done', done: 3, overall: { correct: 2, unread: 0 }, spent: { calls: 4 } });

  const { dataset } = await call('datasets.import', { path: join(folder, 'questions.jsonl') });
  expect(dataset).toMatchObject({ benchmark: 'custom', revision: 2 });
  const request = { dataset: 'fx', model: 'baseline-blind', judge: 'baseline-judge', frames: 2 };
  expect(await call('runs.start', request)).toMatchObject({ id: 1 });
  expect((await call('runs.wait', { run: 1 })).spent).toEqual(before.spent);
  const other = await call('runs.wait', { run: (await call('runs.start', { ...request, indices: [0, 2] })).id });
  expect(other).toMatchObject({ done: 2, spent: { calls: 0 } });
});

test('format 6 opens whole: its edits, reviews, release and search stand', async () => {
  const { call } = openFixture('format-6');
  expect((await call('datasets.item', { dataset: 'fx', item: 'yes-no' })).item.key).toBe('yes');
  expect((await call('curation.datasets', {})).find(({ name }) => name === 'fx')?.states).toMatchObject({
    accepted: 1,
    unreviewed: 2,
  });
  expect(await call('release.list', { dataset: 'fx' })).toHaveLength(1);
  expect((await call('runs.get', { run: 1 })).overall.correct).toBe(2);

  expect(await call('runs.start', { dataset: 'needles', model: 'baseline-search', maxSide: 64 })).toMatchObject({
    id: 2,
  });
  expect(await call('runs.wait', { run: 2 })).toMatchObject({ overall: { correct: 1 }, spent: { calls: 5 } });
  expect((await call('runs.result', { run: 2, item: 'tag' })).trace?.turns.flatMap(({ steps }) => steps)).toHaveLength(
    4,
  );
});
