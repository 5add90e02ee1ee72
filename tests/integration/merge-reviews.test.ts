// A reviewer's file lands on the questions that it is about, or on none; a merge can be seen first and taken back.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Decision } from '../../src/shared/curation/review';
import { cli, cliJson } from '../support/cli';
import { jsonLines, readLines, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import { SOURCES } from '../support/releases';
import { coreOn, openWorkspace } from '../support/workspace';

async function reviewing() {
  const opened = await openWorkspace();
  const { call, folder, bring } = opened;
  const table = (name: string, things: string[], id = (_: number): string | undefined => undefined) => {
    const rows = things.map((thing, n) => ({
      id: id(n),
      media: 'a.mp4',
      question: `Is it a ${thing}?`,
      answer: 'yes',
    }));
    return bring(write(join(folder, `${name}.jsonl`), jsonLines(rows)));
  };
  const decide = (dataset: string, reviewer: string, decision: Decision, ...items: string[]) =>
    call('curation.decide', { dataset, reviewer, decision, items });
  const fileOf = async (dataset: string) => (await call('curation.export', { dataset, out: folder })).path;
  const merge = (dataset: string, path: string) => call('curation.merge', { dataset, paths: [path] });
  const rejected = async (dataset: string) =>
    (await call('curation.items', { dataset, state: 'rejected', offset: 0, limit: 99 })).rows.map(({ id }) => id);
  return { ...opened, table, decide, fileOf, merge, rejected };
}

test.each([
  ['no ids', () => undefined],
  ['the same ids', (n: number) => `q${n}`],
])('a file from another table with %s is refused, and counts in no agreement', async (_, id) => {
  const { call, folder, table, decide, fileOf, merge, rejected } = await reviewing();
  const [mine, other] = [await table('mine', ['cup', 'pot'], id), await table('other', ['dog', 'cat'], id)];
  const ids = [0, 1].map((n) => id(n) ?? String(n));
  await decide(mine, 'ann', 'accept', ...ids);
  await decide(other, 'bob', 'reject', ...ids);
  const path = await fileOf(other);
  // Format 6 wrote neither of these digests.
  const older = write(
    join(folder, 'older.jsonl'),
    jsonLines(readLines(path).map(({ asked, content, ...rest }) => rest)),
  );
  for (const file of [path, older]) await expect(merge(mine, file)).rejects.toThrow('reviews no item of "mine"');
  expect([await rejected(mine), (await call('curation.agreement', { dataset: mine })).pairs]).toEqual([[], []]);
});

test.each(['', 'items.jsonl'])('a review of a release (%j) whose positions shifted finds its items', async (file) => {
  const { call, folder, bring, decide, fileOf, merge, rejected } = await reviewing();
  const dataset = await bring(SOURCES.tempcompass(join(folder, 'tc')).path);
  await decide(dataset, 'ann', 'reject', 'multi-choice/7/direction/1');
  await call('curation.edit', { dataset, item: 'multi-choice/7/direction/2', edit: { question: 'Reworded?' } });
  await call('release.freeze', { dataset, version: 'v1' });
  const { path } = await call('release.export', { dataset, version: 'v1', out: join(folder, 'out') });
  const copy = await bring(join(path, file));
  await call('curation.decide', { dataset: copy, reviewer: 'bob', decision: 'reject', items: { search: 'Reworded' } });
  expect(await merge(dataset, await fileOf(copy))).toMatchObject({ reviews: 1, warnings: [] });
  expect(await rejected(dataset)).toEqual(['multi-choice/7/direction/1', 'multi-choice/7/direction/2']);
});

test('a table of bare ids is taken at its word, except where a release numbers them differently', async () => {
  const { call, folder, bring, decide, merge, rejected } = await reviewing();
  const dataset = await bring(SOURCES.tempcompass(join(folder, 'tc')).path);
  await decide(dataset, 'ann', 'reject', 'yes_no/7/direction/0');
  await call('release.freeze', { dataset, version: 'v1' });
  const sheet = (text: string) => write(join(folder, 'bob.csv'), text);
  const bare = sheet('item,decision\nyes_no/7/direction/1,reject\nyes_no/7_reverse/direction/1,reject');
  expect((await merge(dataset, bare)).warnings).toEqual([expect.stringMatching(/numbers yes_no.7.direction.1 diff/)]);
  await merge(
    dataset,
    sheet('item,media,question,decision\nyes_no/7/direction/1,videos/7.mp4,"Does it go left, 2?",reject'),
  );
  expect(await rejected(dataset)).toEqual([
    'yes_no/7/direction/0',
    'yes_no/7/direction/2',
    'yes_no/7_reverse/direction/1',
  ]);
});

test('a table with no ids is matched by its questions, but never by one that several items ask', async () => {
  const { folder, table, merge, rejected } = await reviewing();
  const dataset = await table('mine', ['cup', 'pot', 'pot', 'pan']);
  const sheet = write(join(folder, 'bob.csv'), 'question,decision\nIs it a pan?,reject\nIs it a pot?,reject');
  expect((await merge(dataset, sheet)).warnings).toEqual([expect.stringContaining('at line 3')]);
  expect(await rejected(dataset)).toEqual(['3']);
});

test('a name in another case is the same reviewer, whose file adds nothing the second time', async () => {
  const { call, folder, table, decide, merge } = await reviewing();
  const dataset = await table('mine', ['cup', 'pot']);
  await decide(dataset, 'Bob', 'accept', '0');
  const sheet = write(join(folder, 'bob.csv'), 'item,decision,blind_answer\n0,accept,no\n1,reject,yes');
  expect([(await merge(dataset, sheet)).reviews, (await merge(dataset, sheet)).reviews]).toEqual([3, 0]);
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([{ name: 'Bob', reject: 1 }]);
});

test('a merge that was made in format 6 is listed', async () => {
  const workspace = releasedWorkspace('format-6', scratch(), false);
  const sql = "INSERT INTO changes VALUES (99, 1, 'person', 'bob', 'Merged bob.csv', 0, NULL, 0)";
  withDatabase(workspace, (db) => db.exec(sql));
  expect(await coreOn(workspace).call('merge.list', { dataset: 'fx' })).toMatchObject([
    { change: 99, file: 'bob.csv' },
  ]);
});

test('a preview says what the merge then does, and stores nothing', async () => {
  const { call, workspace, table, decide, fileOf, merge } = await reviewing();
  const [mine, theirs] = [await table('mine', ['cup', 'pot', 'pan']), await table('theirs', ['pot', 'pan', 'dog'])];
  await decide(mine, 'ann', 'accept', '1');
  await call('curation.edit', { dataset: theirs, reviewer: 'bob', item: '1', edit: { key: 'no' } });
  await decide(theirs, 'bob', 'reject', '0', '2');
  const paths = [await fileOf(theirs)];
  const before = rowsOf(workspace);
  const { files, ...report } = await call('merge.preview', { dataset: mine, paths });
  expect(rowsOf(workspace)).toEqual(before);
  expect((await call('curation.item', { dataset: mine, item: '2' })).item.key).toBe('yes');
  expect(files).toMatchObject([
    {
      ...{ reviewers: ['bob'], byContent: 2, moved: 2, byId: 0, leftOut: 1, become: { disputed: 1 } },
      changes: [
        { item: '1', theirs: '0', said: ['bob rejected'], before: 'accepted', after: 'disputed' },
        { item: '2', theirs: '1', edited: ['key'], after: 'unreviewed' },
      ],
    },
  ]);
  expect(await merge(mine, paths[0] as string)).toEqual(report);
  expect((await call('merge.preview', { dataset: mine, paths })).files[0]?.changed).toBe(0);
});

test('on the command line, an earlier merge is taken out, later work stays, and the file merges again', async () => {
  const { call, folder, workspace, table, decide, merge, rejected } = await reviewing();
  const dataset = await table('mine', ['cup', 'pot', 'pan']);
  const review = (name: string, ...args: string[]) => ['--workspace', workspace, 'review', name, dataset, ...args];
  const sheet = (name: string, item: string) => write(join(folder, `${name}.csv`), `item,decision\n${item},reject`);
  const bob = sheet('bob', '0');
  expect((await cli(review('merge', bob, '--dry-run'))).stdout).toMatch(
    /1 matched by id alone.*1 would become rejected.*Is it a cup\? +bob rejected +unreviewed -> rejected/s,
  );
  expect(await rejected(dataset)).toEqual([]);
  await merge(dataset, bob);
  await merge(dataset, sheet('cy', '1'));
  await decide(dataset, 'ann', 'reject', '2');
  const { json } = await cliJson(review('merges'));
  expect(json).toMatchObject([{ file: 'cy.csv' }, { file: 'bob.csv', reviewers: ['bob'], reviews: 1, edits: 0 }]);
  expect((await cli(review('unmerge', String(json[1].change)))).stdout).toBe('Undid: Merged bob.csv.\n');
  expect(await rejected(dataset)).toEqual(['1', '2']);
  expect((await call('curation.agreement', { dataset })).reviewers.map(({ name }) => name)).toEqual(['ann', 'cy']);
  expect((await merge(dataset, bob)).reviews).toBe(1);
});

test('a purge takes a dataset’s merges and its manifest with it', async () => {
  const { call, folder, workspace, bring, table, merge } = await reviewing();
  const { path } = await call('release.export', { dataset: await table('mine', ['cup']), out: join(folder, 'out') });
  const dataset = await bring(path);
  await merge(dataset, write(join(folder, 'bob.csv'), 'item,decision\n0,reject'));
  expect(rowsOf(workspace)).toMatchObject({ merges: [{ file: 'bob.csv' }], manifests: [{ name: 'mine' }] });
  const { id } = await call('datasets.remove', { dataset });
  await call('removed.purge', { kind: 'dataset', id, confirmed: true });
  expect(rowsOf(workspace)).toMatchObject({ merges: [], manifests: [] });
});
