import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { tempCompassFolder } from '../support/datasets';
import { scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { studio, twoReviewers } from '../support/reviewing';
import { coreOn, openWorkspace } from '../support/workspace';

const page = { offset: 0, limit: 100 };

test('the first blind answer counts, whatever is undone or reworded after it', async () => {
  const { call, dataset, ann, bob } = await twoReviewers(2);
  await ann.answer('q0', 'B');
  await expect(ann.undo()).rejects.toThrow('nothing to undo');
  expect(await ann.answer('q0', 'A')).toBeNull();
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([{ blind: 1, blindMatches: 0 }]);
  await bob.edit('q0', { options: ['left', 'to the right'] });
  expect([(await ann.blind('q0')).hidden, await ann.answer('q0', 'A')]).toEqual([false, null]);
});

test('nobody answers blind who has been shown the key, on a screen, on the command line or by editing', async () => {
  const { call, workspace, dataset, ann, bob } = await twoReviewers(5);
  const { mediaId } = await ann.blind('q0');
  await call('curation.shown', { mediaId, item: 'q0', reviewer: 'ANN' });
  await cli(['--workspace', workspace, 'review', 'show', dataset, 'q1', '--reviewer', 'ann']);
  await ann.edit('q2', { question: 'Reworded?' });
  await ann.decide('flag', 'q3');
  const answered = (who: typeof ann) =>
    Promise.all([0, 1, 2, 3, 4].map(async (n) => !!(await who.answer(`q${n}`, 'A'))));
  expect(await answered(ann)).toEqual([false, false, false, false, true]);
  expect(await answered(bob)).toEqual([true, true, true, true, true]);
});

test('a key that was shown before any name was given is known to the first person who gives one', async () => {
  const { call, ann, bob } = await twoReviewers(2);
  await call('curation.shown', { mediaId: (await ann.blind('q0')).mediaId, item: 'q0', reviewer: '' });
  expect(await ann.answer('q0', 'A')).toBeNull();
  await ann.answer('q1', 'A');
  expect([(await ann.blind('q0')).hidden, (await bob.blind('q0')).hidden]).toEqual([false, true]);
});

test('the key of a question gives away that of the caption that it grades', async () => {
  const { folder, call, bring } = await openWorkspace();
  const ann = studio(call, await bring(tempCompassFolder(join(folder, 'compass'))));
  await ann.answer('multi-choice/900/direction/0', 'A');
  const hidden = async (video: string) => (await ann.blind(`captioning/${video}/direction/0`)).hidden;
  expect([await hidden('900'), await hidden('900_reverse')]).toEqual([false, true]);
});

test('a blind pass decides in bulk only on what was answered, and tells nothing of others’ decisions', async () => {
  const { call, dataset, ann, bob } = await twoReviewers(3);
  await bob.decide('reject', 'q2');
  const acceptAll = (items: string[] | { undecidedBy: string }) =>
    call('curation.decide', { dataset, items, decision: 'accept', reviewer: 'ann', blind: true });
  await expect(acceptAll({ undecidedBy: 'ann' })).rejects.toThrow('Answer some first');
  await expect(acceptAll(['q1'])).rejects.toThrow('Answer some first');
  const { rows } = await call('curation.items', { dataset, undecidedBy: 'ann', state: 'rejected', ...page });
  expect(rows.map(({ state }) => state)).toEqual(['unreviewed', 'unreviewed', 'unreviewed']);
  expect(await call('curation.undoable', { dataset, reviewer: 'ann' })).toEqual({ undo: null, redo: null });
  await ann.answer('q0', 'A');
  await acceptAll({ undecidedBy: 'ann' });
  expect(await ann.states()).toEqual(['accepted', 'unreviewed', 'rejected']);
});

test('a merged answer counts only if it is its author’s first, and came before the key', async () => {
  const { call, folder, dataset, bob } = await twoReviewers(3);
  await bob.answer('q0', 'B');
  await bob.edit('q1', { tags: ['seen'] });
  const sheet = write(
    join(folder, 'Bob.csv'),
    'item,question,blind_answer\nq0,Question 0?,A\nq1,Question 1?,A\nq2,Question 2?,B\n',
  );
  await new Promise((resolve) => setTimeout(resolve, 5));
  await call('curation.merge', { dataset, paths: [sheet] });
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([
    { name: 'bob', blind: 2, blindMatches: 0 },
  ]);
  expect(await bob.answer('q2', 'A')).toBeNull();
});

test('the quiz asks no question whose key is known, and takes each person’s first answer', async () => {
  const { call, dataset, ann } = await twoReviewers(3);
  await ann.answer('q0', 'A');
  expect(await call('quiz.next', { dataset, person: 'Ann' })).toMatchObject({ next: { item: { id: 'q1' } }, known: 1 });
  const answer = (person: string, item: string, reply: string) =>
    call('quiz.answer', { dataset, person, item, reply, seconds: 1 });
  await answer('Ann', 'q1', 'B');
  for (const item of ['q0', 'q1']) await expect(answer('Ann', item, 'A')).rejects.toThrow('not counted');
  await answer('ANN', 'q2', 'A');
  expect(await call('runs.list', {})).toMatchObject([{ model: 'ann', overall: { correct: 1 }, done: 2 }]);
  expect(await ann.answer('q1', 'A')).toBeNull();
});

test('names that differ in case or Unicode form are one reviewer, and an empty one signs nothing', async () => {
  const { call, dataset, ann } = await twoReviewers(2);
  await studio(call, dataset, 'Zo\u00eb').decide('accept', 'q0', 'q1');
  const again = studio(call, dataset, ' ZOE\u0308 ');
  await again.decide('reject', 'q0');
  expect(await ann.states()).toEqual(['rejected', 'accepted']);
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([{ name: 'Zo\u00eb' }]);
  expect((await call('curation.items', { dataset, undecidedBy: 'zo\u00eb', ...page })).total).toBe(0);
  await studio(call, dataset, 'zo\u00eb').undo();
  expect(await ann.states()).toEqual(['accepted', 'accepted']);
  await expect(studio(call, dataset, '').edit('q0', { key: 'B' })).rejects.toThrow('Give your name');
  const typed = { dataset, media: 'clip.mp4', question: 'Why?', answer: 'Because', person: '' };
  await expect(call('make.item', typed)).rejects.toThrow('Give your name');
});

test('format 6’s answers are marked from what it shows of who had seen a key, and its names are joined', async () => {
  const { call } = coreOn(releasedWorkspace('format-6-reviews', scratch()));
  const dataset = 'quiz';
  const zoe = studio(call, dataset, 'zo\u00eb');
  const counted = async (id: string) => (await zoe.blind(id)).opinions.flatMap(({ answer }) => answer ?? []);
  const ids = ['undone', 'edited', 'decided', 'bulk', 'twin-a', 'twin-b', 'quizzed'];
  expect(await Promise.all(ids.map(counted))).toEqual([['right'], [], [], ['left'], ['right'], [], []]);
  expect((await zoe.blind('undone')).history.map(({ summary }) => summary)).toEqual([
    'Answered when the key was known: left',
    'Answered blind: right',
    'Imported',
  ]);
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([
    { name: 'Zo\u00eb', blind: 3, blindMatches: 1 },
    { name: 'bob' },
  ]);
  expect((await call('runs.get', { run: 1 })).warnings).toEqual([
    { message: expect.stringContaining('Not blind'), calls: 1 },
  ]);
  expect((await call('quiz.next', { dataset, person: 'Zo\u00eb' })).run).toBe(1);

  expect((await zoe.states()).slice(-2)).toEqual(['rejected', 'disputed']);
  expect(await call('curation.datasets', {})).toMatchObject([
    { states: { unreviewed: 6, accepted: 1, rejected: 1, disputed: 1 } },
  ]);
  expect((await zoe.undo()).summary).toBe('Accepted disputed');
});
