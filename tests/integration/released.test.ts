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

const JUDGED = { model: 'baseline-blind', judge: 'baseline-judge', frames: 2 };
const LABELLED = { model: 'baseline-single-frame', frames: 3, maxSide: 64, label: 'small' };

test.each([
  [7, 1, JUDGED, 4],
  [7, 2, LABELLED, 3],
  [8, 1, JUDGED, 4],
  [8, 2, LABELLED, 3],
  [8, 3, { model: 'baseline-blind', frames: 2, circular: true, repeats: 2 }, 5],
  [8, 4, { model: 'baseline-motion', frames: 2, shard: '1/2' }, 2],
])(
  'format %i: run %i resumes, and its replies serve another run, with no new call',
  async (format, id, asked, calls) => {
    const { call } = openFixture(`format-${format}`);
    const request = { dataset: 'fx', ...asked };
    expect(await call('runs.start', request)).toMatchObject({ id });
    expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'done', spent: { calls } });
    const other = await call('runs.start', { ...request, shard: undefined, limit: 2 });
    expect(other.id).not.toBe(id);
    expect(await call('runs.wait', { run: other.id })).toMatchObject({ status: 'done', spent: { calls: 0 } });
  },
);

test.each([7, 8])('format %i opens whole: its source imports again as it is, and its label stands', async (format) => {
  const { folder, call } = openFixture(`format-${format}`);
  const { dataset } = await call('datasets.import', { path: join(folder, 'questions.jsonl') });
  expect(dataset).toMatchObject({ name: 'fx', revision: 1 });
  expect(await call('runs.get', { run: 1 })).toMatchObject({ done: 3, overall: { correct: 1, unread: 0 } });
  expect(await call('labels.list', { run: 1 })).toMatchObject([{ id: 'choice', starred: true, note: 'kept' }]);
});

test('format 8: its experiment resumes with the same runs, and no new call', async () => {
  const { call } = openFixture('format-8');
  const spent = async () => (await call('runs.list', {})).map(({ id, spent }) => [id, spent.calls]);
  const before = await spent();
  await call('experiments.resume', { name: 'grid' });
  expect(await call('experiments.wait', { name: 'grid' })).toMatchObject({ status: 'done', cells: { length: 2 } });
  expect(await spent()).toEqual(before);
});
