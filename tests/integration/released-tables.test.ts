// A format 6 workspace with text in Windows-1252, questions that have no ids, and vote tables.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { coreOn } from '../support/workspace';

async function openFixture() {
  const folder = scratch();
  const { call } = coreOn(releasedWorkspace('format-6-tables', folder));
  await call('workspace.info', {});
  const run = async (dataset: string, limit?: number) =>
    call('runs.wait', { run: (await call('runs.start', { dataset, model: 'baseline-blind', frames: 2, limit })).id });
  const rewrite = (name: string, change: (lines: string[]) => string[]) => {
    const lines = readFileSync(join(folder, name), 'latin1').trim().split('\n');
    return write(join(folder, name), change(lines).join('\n'));
  };
  const votesIn = async (path: string, name?: string) => (await call('arena.import', { path, name })).arena.votes;
  return { folder, call, run, rewrite, votesIn };
}

test('text that was read as Windows-1252 still is, and no reply is bought again', async () => {
  const { folder, call, run } = await openFixture();
  expect((await call('datasets.import', { path: join(folder, 'quiz.csv') })).dataset.revision).toBe(2);
  expect(await run('quiz')).toMatchObject({ id: 1, spent: { calls: 3 } });
  expect(await run('videoautobench')).toMatchObject({ id: 2, spent: { calls: 2 } });
  // A new run has only the cache, so its requests are the same to the byte: one has UTF-8 subtitles, and one not.
  expect(await run('videoautobench', 2)).toMatchObject({ id: 3, done: 2, overall: { failed: 0 }, spent: { calls: 0 } });
});

test('a file that is saved again after the upgrade is no longer taken for Windows-1252', async () => {
  const { folder, call } = await openFixture();
  await expect.poll(() => Date.now()).toBeGreaterThan(Date.now() + 20);
  const path = write(join(folder, 'quiz.csv'), Buffer.from('media,question\na.mp4,\xb3\xf3d\x9f?\n', 'latin1'));
  await expect(call('datasets.import', { path })).rejects.toThrow('--encoding');
});

test('items whose ids are positions keep their replies, reviews and edits when a row is inserted', async () => {
  const { call, run, rewrite } = await openFixture();
  const path = rewrite('quiz.csv', (lines) => lines.toSpliced(1, 0, 'videos/talk.mp4,Is it new?,yes'));
  expect((await call('datasets.import', { path })).findings).toEqual([]);
  const { rows } = await call('curation.items', { dataset: 'quiz', offset: 0, limit: 9 });
  expect(rows.map(({ id, question, state }) => [id, question, state])).toEqual([
    ['3', 'Is it new?', 'unreviewed'],
    ['0', 'Is the café open?', 'unreviewed'],
    ['1', 'Is the lamp lit?', 'rejected'],
    ['2', 'Does the door shut?', 'unreviewed'],
  ]);
  expect((await call('datasets.item', { dataset: 'quiz', item: '2' })).item.key).toBe('yes');
  expect(await run('quiz')).toMatchObject({ id: 1, spent: { calls: 4 } });
});

test("two raters' tables in one arena each follow their own file", async () => {
  const { folder, rewrite, votesIn } = await openFixture();
  expect(
    await votesIn(
      rewrite('bob.csv', (lines) => [...lines, 'red,green,tie']),
      'votes',
    ),
  ).toBe(13);
  expect(await votesIn(join(folder, 'votes.csv'))).toBe(13);
  expect(await votesIn(rewrite('votes.csv', (lines) => lines.toSpliced(1, 2, 'blue,green,tie')))).toBe(12);
});

test('a table that was renamed and added to is known, and one that was counted twice is put right', async () => {
  const { folder, call, rewrite, votesIn } = await openFixture();
  renameSync(
    rewrite('votes.csv', (lines) => [...lines, 'red,green,tie']),
    join(folder, 'final.csv'),
  );
  expect(await votesIn(join(folder, 'final.csv'), 'votes')).toBe(13);
  expect((await call('arena.list', {})).find(({ name }) => name === 'twice')?.votes).toBe(13);
  expect(await votesIn(join(folder, 'twice.csv'))).toBe(7);
});

test('stored ties and votes that were not blind are read as such, and rows with ids follow their table', async () => {
  const { call, rewrite, votesIn } = await openFixture();
  expect(await call('arena.rate', { paths: ['votes'] })).toMatchObject({ battles: 12, unread: 0 });
  expect((await call('arena.rate', { paths: ['ids'], blindOnly: true })).battles).toBe(2);
  expect(await votesIn(rewrite('ids.csv', (lines) => lines.toSpliced(2, 1)))).toBe(2);
});
