// Stars, notes, failure types and scores by hand: what they change, and what they outlast.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cli, cliJson } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { filesHolding, jsonLines, readLines, scratch, write } from '../support/files';
import { coreOn, openWorkspace } from '../support/workspace';

const REPLIES = ['A', 'B', 'B', 'Perhaps the mauve one.'];

async function labelled(models?: Record<string, object>) {
  const opened = await openWorkspace((seen) => REPLIES[numberOf(seen)], models);
  const path = choiceDataset(opened.folder, 4);
  const dataset = await opened.bring(path);
  const { id } = await opened.run({ dataset, model: 'm', frames: 2, judge: null });
  const set = (item: string, change: object) => opened.call('labels.set', { run: id, item, change });
  const sheet = async (reader?: 'official') => reportSheet(await opened.call('runs.report', { run: id, reader }));
  return { ...opened, path, dataset, id, set, sheet };
}

test('a score by hand counts everywhere but under the official reader, and is undone by what it returns', async () => {
  const { call, id, set, sheet, workspace } = await labelled();
  expect((await call('runs.list', {}))[0].overall.accuracy).toBe(25);
  await set('q3', { overrule: 'correct' });
  const undo = await set('q1', { overrule: 'correct', starred: true });
  expect(await sheet()).toMatchObject({ headline: 75, set_by_hand: 2, tasks: { custom: { unread: 0 } } });
  expect(await sheet('official')).toMatchObject({ headline: 25, set_by_hand: 0 });
  expect((await call('runs.list', {}))[0].overall).toMatchObject({ accuracy: 75, byHand: 2 });
  expect((await call('compare.overview', {})).rows[0].cells[0]?.caveat).toBe('2 set by hand');
  expect((await call('runs.result', { run: id, item: 'q1' })).score).toMatchObject({
    outcome: 'correct',
    machineOutcome: 'wrong',
  });
  await set('q1', undo);
  expect(await call('labels.list', { run: id })).toMatchObject([{ id: 'q3', overrule: 'correct' }]);
  expect((await cli(['resume', String(id), '--workspace', workspace])).stdout).toContain('1 score set by hand.');
});

test('a score by hand lapses when the key is corrected, and the note stays', async () => {
  const { call, bring, id, path, set, sheet } = await labelled();
  await set('q0', { overrule: 'wrong', note: 'The key is off.' });
  const rows = readLines(path);
  await bring(write(path, jsonLines([{ ...rows[0], answer: 'B' }, ...rows.slice(1)])));
  expect(await sheet()).toMatchObject({ set_by_hand: 0 });
  expect(await call('labels.list', { run: id })).toMatchObject([{ overrule: null, note: 'The key is off.' }]);
  await bring(write(path, jsonLines(rows)));
  expect(await sheet()).toMatchObject({ headline: 0, set_by_hand: 1 });
});

test('labels outlast a backup, a new reader and each export', async () => {
  const { call, run, dataset, folder, id, set } = await labelled();
  await set('q1', { starred: true, type: 'timing', note: '=1+1\nsecond line' });
  await set('q3', { overrule: 'correct' });
  const labels = await call('labels.list', { run: id });
  expect(labels).toMatchObject([{ id: 'q1', type: 'Timing' }, { id: 'q3' }]);
  for (const reader of ['official', 'robust'] as const) {
    expect((await run({ dataset, model: 'm', frames: 2, judge: null, reader })).id).toBe(id);
    expect(await call('labels.list', { run: id })).toEqual(labels);
  }
  const restored = coreOn(join(scratch(), 'restored'));
  await restored.call('workspace.restore', { path: (await call('workspace.backup', {})).path });
  expect(await restored.call('labels.list', { run: id })).toEqual(labels);

  for (const format of ['results', 'log']) {
    const out = join(folder, format);
    await call('runs.export', { run: id, format, out });
    expect(reportSheet(await call('score', { path: out }))).toMatchObject({ headline: 50, set_by_hand: 1 });
    const other = coreOn(join(scratch(), 'other'));
    await other.call('datasets.import', { path: out });
    expect(await other.call('labels.list', { run: 1 })).toEqual(labels);
    expect((await other.call('runs.result', { run: 1, item: 'q3' })).score.machineOutcome).toBe('unread');
    await other.call('labels.set', { run: 1, item: 'q3', change: { overrule: null } });
    await other.call('datasets.import', { path: out });
    expect(await other.call('labels.list', { run: 1 })).toEqual(labels.slice(0, 1));
  }
});

test('a model proposes types once, apart from the person’s, and a purge takes its calls too', async () => {
  const { call, id, server, set, workspace } = await labelled({ m: {}, judge: { price: { input: 1, output: 1 } } });
  await set('q1', { type: 'Timing' });
  await set('q2', { type: 'Counting' });
  server.answer = (seen) =>
    numberOf(seen) === 3 ? '{"type": "Gremlins"}' : '{"why": "It ran backwards.", "type": "timing"}';
  const label = (...args: string[]) => ['label', ...args, '--workspace', workspace];
  const propose = label('propose', String(id), '--model', 'judge');
  expect((await call('labels.plan', { run: id, model: 'judge' })).estimate).toMatchObject({
    requests: 3,
    cost: expect.any(Number),
  });
  expect((await cli(propose)).stderr).toContain('1 job failed: The reply did not name one of the failure types.');
  const [sent] = server.seen.filter(({ text }) => text.includes('mauve'));
  expect(sent.pictures).toHaveLength(2);
  expect(sent.text).toMatch(/Question 3\?.*A\. left.*- Bad question: /s);

  server.answer = () => '{"why": "No answer.", "type": "Answer format"}';
  const before = server.seen.length;
  expect((await cliJson(propose)).json).toMatchObject({
    misses: 3,
    models: ['judge'],
    agreement: { items: 2, percent: 50 },
  });
  expect(server.seen.length - before).toBe(1);

  await cli(label('types', '--rename', 'Timing=Order', '--remove', 'Counting'));
  const [{ types }] = await call('labels.counts', { runs: [id] });
  expect(types.filter(({ person, model }) => person + model > 0)).toEqual([
    { type: 'Order', person: 1, model: 2 },
    { type: 'Answer format', person: 0, model: 1 },
    { type: 'Counting', person: 1, model: 0 },
  ]);
  expect((await cli(label('set', String(id), 'q1', '--type', 'Ordre'))).stderr).toContain(
    'There is no failure type "Ordre"',
  );
  expect(await call('runs.list', {})).toHaveLength(1);

  await call('runs.remove', { run: id });
  await call('removed.purge', { kind: 'run', id, confirmed: true });
  expect(filesHolding(workspace, 'mauve')).toEqual([]);
});
