// Two people, or two windows, at work on one dataset.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fieldsOf } from '../../src/shared/curation/edit';
import { cli } from '../support/cli';
import { tempCompassFolder } from '../support/datasets';
import { jsonLines, readLines, write } from '../support/files';
import { studio, twoReviewers } from '../support/reviewing';
import { openWorkspace } from '../support/workspace';

test('edits of different options on one version both stand, and a second edit of the same one is refused', async () => {
  const { ann, bob } = await twoReviewers(1);
  const base = fieldsOf(await ann.item('q0'));
  await ann.edit('q0', { options: ['west', 'right'], key: 'A' }, base);
  await bob.edit('q0', { options: ['left', 'east'], key: 'A' }, base);
  await expect(bob.edit('q0', { options: ['port', 'right'], key: 'A' }, base)).rejects.toThrow(
    'The option A has since been changed to “west”.',
  );
  expect((await ann.item('q0')).source.question).toBe('Question 0?\nA. west\nB. east');
});

test('a decision or an answer is refused if someone else has changed the item since it was shown', async () => {
  const { call, dataset, ann, bob } = await twoReviewers(1);
  const { revision } = await ann.blind('q0');
  const accept = (reviewer: string) =>
    call('curation.decide', { dataset, items: ['q0'], decision: 'accept', revision, reviewer });
  await bob.edit('q0', { options: ['right', 'left'] });
  await expect(accept('ann')).rejects.toThrow('bob has just changed q0');
  await expect(
    call('curation.answer', { dataset, item: 'q0', answer: 'A', revision, reviewer: 'ann' }),
  ).rejects.toThrow('bob has just changed q0');
  expect(await accept('bob')).not.toBeNull();
});

test('undo and redo are each person’s own, and a new gesture ends redo', async () => {
  const { call, dataset, ann, bob } = await twoReviewers(3);
  await ann.edit('q0', { key: 'B' });
  await call('curation.decide', { dataset, items: ['q0'], decision: 'flag', note: 'Too dark', reviewer: 'ann' });
  await bob.decide('reject', 'q1');
  const note = async () => (await call('curation.item', { dataset, item: 'q0', reviewer: 'ann' })).note;
  const now = async () => [(await ann.item('q0')).key, ...(await ann.states()), await note()];
  for (let round = 0; round < 2; round++) {
    await ann.undo();
    await ann.undo();
    expect(await now()).toEqual(['A', 'unreviewed', 'rejected', 'unreviewed', 'Too dark']);
    await expect(ann.undo()).rejects.toThrow('ann has nothing to undo');
    await expect(bob.redo()).rejects.toThrow('bob has nothing to redo');
    expect([(await ann.redo()).summary, (await ann.redo()).summary]).toEqual(['Changed the key', 'Flagged q0']);
    expect(await now()).toEqual(['B', 'flagged', 'rejected', 'unreviewed', '']);
  }
  await ann.undo();
  await ann.decide('accept', 'q2');
  await expect(ann.redo()).rejects.toThrow('nothing to redo');
});

test('undo leaves another person’s later edit of the item, and of the items that follow it', async () => {
  const { folder, call, bring } = await openWorkspace();
  const dataset = await bring(tempCompassFolder(join(folder, 'compass')));
  const [ann, bob] = [studio(call, dataset), studio(call, dataset, 'bob')];
  const [choice, caption] = ['multi-choice/900/direction/0', 'captioning/900/direction/0'];
  await ann.edit(choice, { question: 'Which way?' });
  await bob.edit(caption, { key: 'rolling right' });
  await ann.undo();
  expect(await ann.item(caption)).toMatchObject({
    key: 'rolling right',
    check: { question: 'Where does the cart go?' },
  });
  await ann.redo();
  await bob.edit(choice, { key: 'B' });
  await ann.undo();
  const both = { question: 'Where does the cart go?', key: 'B' };
  expect([await ann.item(choice), (await ann.item(caption)).check]).toMatchObject([both, both]);
});

test('an undo that would take back other work asks first, on the command line too', async () => {
  const { workspace, dataset, ann, bob } = await twoReviewers(3);
  const flagged = await ann.decide('flag', 'q2');
  await ann.edit('q0', { question: 'Ann’s?' });
  await ann.edit('q1', { key: 'B' });
  await bob.edit('q0', { question: 'Bob’s?' });
  await bob.decide('accept', 'q1');
  await expect(bob.undo({ change: flagged?.id })).rejects.toThrow('it was made by ann');
  await expect(ann.undo()).rejects.toMatchObject({
    confirmation: { text: expect.stringContaining('q1 has been reviewed since, by bob') },
  });
  const review = (...args: string[]) =>
    cli(['--workspace', workspace, 'review', ...args, dataset, '--reviewer', 'ANN']);
  expect((await review('undo', '--skip')).stdout).toBe('Kept: Changed the key.\n');
  expect(await review('undo')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('q0 has changed since, by bob'),
  });
  expect((await ann.item('q0')).question).toBe('Bob’s?');
  await review('undo', '--force');
  expect([(await ann.item('q0')).question, (await ann.item('q1')).key]).toEqual(['Question 0?', 'B']);
  await review('redo');
  expect((await ann.item('q0')).question).toBe('Bob’s?');
});

test('a repair is its maker’s to undo, and undoing an edit brings back what the import said', async () => {
  const { call, folder, dataset, ann, bob } = await twoReviewers(2);
  await ann.edit('q0', { options: ['up', 'up', 'down'], key: 'C' });
  await call('curation.fix', { dataset, fix: 'merge-options', reviewer: 'ann' });
  await expect(bob.undo()).rejects.toThrow('nothing to undo');
  expect((await ann.undo()).summary).toBe('Dropped 1 repeated option');

  const path = join(folder, 'quiz.jsonl');
  write(path, jsonLines(readLines(path).map((row) => ({ ...row, question: `${row.question} Look.` }))));
  await call('datasets.import', { path });
  const rules = async () =>
    (await call('datasets.findings', { dataset, offset: 0, limit: 9 })).rows.map(({ rule }) => rule);
  await ann.edit('q0', { tags: ['looked'] });
  expect(await rules()).toEqual([]);
  await ann.undo();
  expect(await rules()).toEqual(['source-changed']);
});

test('an item’s place in the list is known under any filter, also once it has left the list', async () => {
  const { call, dataset, ann } = await twoReviewers(12);
  await ann.decide('accept', 'q1', 'q3', 'q10');
  const filters = [
    {},
    { state: 'accepted' },
    { state: 'unreviewed' },
    { search: 'q1' },
    { undecidedBy: 'ann' },
  ] as const;
  const indices = filters.map((filter) => call('curation.index', { dataset, item: 'q10', ...filter }));
  expect(await Promise.all(indices)).toEqual([10, 2, 8, 1, 8]);
});
