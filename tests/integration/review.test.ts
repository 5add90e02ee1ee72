import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addItems, itemStatuses } from '../../src/main/curation/items';
import { Store } from '../../src/main/store/store';
import { cli, cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, readLines, scratch, write } from '../support/files';
import { studio } from '../support/reviewing';
import { openWorkspace } from '../support/workspace';

const CHOICE = 'multi-choice/900/direction/0';
const CAPTION = 'captioning/900/direction/0';

test('a fixed key rescores for free, and a changed question is asked again with only the verdicts that depend on it', async () => {
  const { folder, server, call, bring, run } = await openWorkspace(({ model, text }) => {
    if (model === 'judge') return 'Answer: B';
    return text.includes('Generated Caption')
      ? 'A cart rolls.'
      : text.includes('yes or no')
        ? 'yes'
        : text.includes('Option 1')
          ? '1'
          : 'B';
  });
  const dataset = await bring(tempCompassFolder(join(folder, 'compass')));
  const { edit, undo, item } = studio(call, dataset);
  const { id } = await run({ dataset, judge: 'judge', available: true });
  const outcome = async (own: string) => (await call('runs.result', { run: id, item: own })).score.outcome;
  const resumed = async () => {
    const before = server.seen.length;
    await call('runs.resume', { run: id });
    await call('runs.wait', { run: id });
    return server.seen
      .slice(before)
      .map(({ model }) => model)
      .sort();
  };
  expect([await outcome(CHOICE), await outcome(CAPTION)]).toEqual(['wrong', 'wrong']);

  await edit(CHOICE, { key: 'B' });
  expect((await item(CHOICE)).source.answer).toBe('B. rolling right');
  expect([await outcome(CHOICE), await outcome(CAPTION)]).toEqual(['correct', 'correct']);
  expect(await call('curation.stale', { dataset })).toEqual([]);
  expect(await resumed()).toEqual([]);

  await edit(CHOICE, { question: 'Which way is it going?' });
  expect(await call('curation.stale', { dataset })).toMatchObject([{ run: id, replies: 1, verdicts: 1 }]);
  expect((await call('curation.item', { dataset, item: CAPTION })).answers).toMatchObject([{ stale: 'verdict' }]);
  expect(await resumed()).toEqual(['judge', 'm']);
  expect(server.seen.slice(-2).map(({ text }) => text.includes('Which way is it going?'))).toEqual([true, true]);

  await undo();
  await undo();
  expect(await resumed()).toEqual([]);
  expect([await outcome(CHOICE), await outcome(CAPTION)]).toEqual(['wrong', 'wrong']);
});

test('a fixed key overrules the verdict that a results file recorded', async () => {
  const { folder, call, bring } = await openWorkspace();
  const compass = tempCompassFolder(join(folder, 'compass'));
  const dataset = await bring(compass);
  const { edit, item } = studio(call, dataset);
  const record = {
    question: (await item(CHOICE)).source.question,
    'gt-answer': 'A. rolling left',
    'video-llm-prediction': 'B',
    match_success: true,
    rating: 0,
  };
  const path = write(join(folder, 'auto_eval_results/old/multi-choice.json'), { 900: { direction: [record] } });
  const run = (await call('datasets.import', { path })).runs[0]?.id as number;
  const correct = async () => (await call('runs.get', { run })).overall.correct;
  expect(await correct()).toBe(0);
  await edit(CHOICE, { key: 'rolling right' });
  expect(await correct()).toBe(1);
  await edit(CHOICE, { key: 'A' });
  expect([await correct(), (await item(CHOICE)).sourceKey]).toEqual([0, undefined]);
});

test('edits keep each benchmark’s own wording and links', async () => {
  const { folder, call, bring } = await openWorkspace();
  const compass = studio(call, await bring(tempCompassFolder(join(folder, 'compass'))));
  const matching = 'caption_matching/900/direction/0';
  await compass.edit(matching, { options: ['The cart stands.', 'The cart rolls right.', 'The cart rolls left.'] });
  expect((await compass.item(matching)).source).toEqual({
    question:
      'Which fits?\nOption 1: The cart stands.\nOption 2: The cart rolls right.\nOption 3: The cart rolls left.',
    answer: 'Option 3: The cart rolls left.',
  });
  await compass.edit(CAPTION, {
    question: (await compass.item(CAPTION)).question.replace('Write', () => 'Pay $& for'),
    key: 'rolling right',
  });
  expect((await compass.item(CAPTION)).source).toEqual({
    question: expect.stringMatching(/^Pay \$& for a.*\nGenerated Caption:$/s),
    answer: 'A. rolling right',
  });
  await expect(compass.edit(CHOICE, { key: 'D' })).rejects.toThrow('Give one of A, B, C');
  await expect(compass.edit(CHOICE, { options: ['one'] })).rejects.toThrow('at least two');
  await expect(compass.edit(CHOICE, { end: 2 })).rejects.toThrow('no place for its end');
  expect(await compass.edit(CHOICE, { key: 'A' })).toBeNull();

  const entry = (question: object) => [
    { video_path: 'v.mp4', questions: [{ question: 'What is it?', time_stamp: '00:05', ...question }] },
  ];
  write(
    join(folder, 'gaze/qa/present_object_identification_easy.json'),
    entry({ options: ['A. cup', 'B. pan'], answer: 'A', own: 1 }),
  );
  write(
    join(folder, 'gaze/qa/proactive_gaze_triggered_alert.json'),
    entry({ test_info: [1, 2].map((realtime) => ({ realtime, type: 0 })) }),
  );
  const gaze = studio(call, await bring(join(folder, 'gaze')));
  await gaze.edit('present_object_identification_easy/0/0', { end: 75, options: ['pan', 'cup'] });
  expect(await gaze.item('present_object_identification_easy/0/0')).toMatchObject({
    media: { start: 15, end: 75 },
    extra: { question: { time_stamp: '01:15', options: ['A. pan', 'B. cup'], answer: 'B', own: 1 } },
  });
  await gaze.edit('proactive_gaze_triggered_alert/0/0/0', { question: 'Alert me.', key: 'yes', end: 1.5 });
  expect((await gaze.item('proactive_gaze_triggered_alert/0/0/0')).extra.point).toEqual({ realtime: 1.5, type: 1 });
  expect(await gaze.item('proactive_gaze_triggered_alert/0/0/1')).toMatchObject({
    key: 'no',
    extra: { question: { question: 'Alert me.' } },
  });

  const asked = {
    q1: { video_id: 'v', persona: 'A cook', question: 'Why?', 'selected answer': 'Good', 'rejected answer': 'Bad' },
  };
  const bench = studio(call, await bring(write(join(folder, 'bench/videoautobench.latest.json'), asked)));
  await bench.edit('selected/q1', { question: 'How?', persona: 'A baker', key: 'Better' });
  expect(await bench.item('rejected/q1')).toMatchObject({
    persona: 'A baker',
    source: { question: 'How?', answer: 'Bad' },
  });

  const needle = {
    id: 'n',
    image_path: 'p.png',
    question: 'Which?\nA. cup\nB. pan',
    answer: 'cup',
    answer_letter: 'A',
  };
  const needles = studio(call, await bring(write(join(folder, 'needles.jsonl'), jsonLines([needle]))));
  await needles.edit('n', { key: 'pan', target: [1, 2, 3, 4], alsoRight: [' wok ', ''] });
  expect(await needles.item('n')).toMatchObject({
    key: 'pan',
    meta: { keyLetter: 'B' },
    evidence: { box: [1, 2, 3, 4] },
    alsoRight: ['wok'],
  });
});

test('importing again keeps edits and added items, and says where the source has moved too', async () => {
  const { folder, workspace, call, bring } = await openWorkspace();
  const path = choiceDataset(folder, 5);
  const dataset = await bring(path);
  const { edit, decide, item, states } = studio(call, dataset);
  for (const id of ['q0', 'q1', 'q2', 'q3']) await edit(id, { key: 'B' });
  await decide('accept', 'q0', 'q4');
  const other = new Store(workspace);
  const stored = other.datasets.named(dataset);
  addItems(other, stored, {
    items: [{ ...(await item('q4')), id: 'made' }],
    author: { kind: 'model', name: 'writer' },
  });
  const { revision } = other.datasets.byId(stored.id);
  expect((await call('datasets.import', { path })).findings).toEqual([]);
  expect(other.datasets.byId(stored.id).revision).toBe(revision);

  const [q0, q1, q2, , q4] = readLines(path);
  write(path, jsonLines([q0, { ...q1, question: 'Reworded?' }, { ...q2, answer: 'right' }, { ...q4, answer: 'B' }]));
  expect((await call('datasets.import', { path })).findings).toMatchObject([
    { item: 'q1', rule: 'source-changed' },
    { item: 'q3', rule: 'source-changed' },
  ]);
  expect(other.datasets.items(stored.id).list.map(({ id, key }) => id + key)).toEqual([
    'q0B',
    'q1B',
    'q2B',
    'q4B',
    'q3B',
    'madeA',
  ]);
  // The source changed q4 after it was accepted.
  expect((await states()).slice(0, 4)).toEqual(['accepted', 'unreviewed', 'unreviewed', 'unreviewed']);
  expect(itemStatuses(other, stored).get('made')?.origin).toEqual({ kind: 'model', name: 'writer' });
  other.db.close();

  await call('curation.restore', { dataset, item: 'q1', revision: 3 });
  expect(await item('q1')).toMatchObject({ question: 'Reworded?', key: 'A' });
  expect((await call('datasets.import', { path })).findings).toMatchObject([{ item: 'q3' }]);
});

test('decisions, bulk actions, a blind pass and undo', async () => {
  const { folder, call, bring } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 4));
  const { edit, decide, undo, states } = studio(call, dataset);
  await decide('flag', 'q0');
  expect(await decide('flag', 'q0')).toBeNull();
  await call('curation.decide', { dataset, items: { state: 'unreviewed' }, decision: 'accept', reviewer: 'ann' });
  await edit('q0', { key: 'B' });
  await edit('q1', { key: 'B' });
  await edit('q2', { options: ['right', 'left'], tags: ['new'] });
  expect(await states()).toEqual(['flagged', 'unreviewed', 'accepted', 'accepted']);
  expect(await call('curation.datasets', {})).toMatchObject([
    { items: 4, groups: ['new'], states: { flagged: 1, unreviewed: 1, accepted: 2 } },
  ]);
  for (let step = 0; step < 4; step++) await undo();
  expect(await states()).toEqual(['flagged', 'unreviewed', 'unreviewed', 'unreviewed']);
  expect(await call('curation.datasets', {})).toMatchObject([
    { groups: [], states: { unreviewed: 3 }, lastChange: 'Flagged q0' },
  ]);
  expect(
    (await call('curation.item', { dataset, item: 'q1' })).history
      .map(({ summary, undone }) => [summary, undone])
      .sort(),
  ).toEqual([
    ['Accepted', true],
    ['Changed the key', true],
    ['Imported', false],
    ['Undid: Changed the key', false],
  ]);
  const first = await edit('q3', { question: 'First?' });
  await edit('q3', { question: 'Second?' });
  await expect(call('curation.undo', { dataset, change: first?.id })).rejects.toThrow('has changed since');

  const blind = () => call('curation.item', { dataset, item: 'q0', blindFor: 'bob' });
  expect(await blind()).toMatchObject({
    hidden: true,
    state: 'unreviewed',
    history: [],
    item: { key: null, source: { answer: '' } },
  });
  for (const answer of ['B', 'A']) await call('curation.answer', { dataset, item: 'q0', answer, reviewer: 'bob' });
  expect(await blind()).toMatchObject({ item: { key: 'A' }, opinions: [{ answer: 'right', matches: false }] });
  expect((await call('curation.validate', { dataset })).findings).toMatchObject([
    { item: 'q0', rule: 'blind-answer-differs' },
  ]);
  await call('curation.decide', { dataset, items: ['q0'], decision: 'reject', reviewer: 'bob', blind: true });
  expect((await states())[0]).toBe('disputed');
  expect((await call('curation.items', { dataset, undecidedBy: 'bob', offset: 0, limit: 9 })).total).toBe(3);
});

test.each([
  ['ann', 'bob'],
  ['bob', 'ann'],
])('files merge in either order (%s first), with agreement and a queue of disagreements', async (...order) => {
  const path = choiceDataset(scratch(), 6);
  const out = scratch();
  const work = async (reviewer: string, does: (own: ReturnType<typeof studio>) => Promise<unknown>) => {
    const { call, bring } = await openWorkspace();
    const dataset = await bring(path);
    await does(studio(call, dataset, reviewer));
    await call('curation.export', { dataset, out: join(out, `${reviewer}.jsonl`) });
  };
  await work('ann', async ({ decide }) => [
    await decide('accept', 'q0', 'q1', 'q4'),
    await decide('reject', 'q2', 'q3'),
  ]);
  await work('bob', async ({ edit, decide }) => {
    for (const id of ['q4', 'q5']) await edit(id, { key: 'B' });
    await decide('accept', 'q0', 'q1', 'q2', 'q4', 'q5');
    await decide('reject', 'q3');
  });
  const { call, bring } = await openWorkspace();
  const dataset = await bring(path);
  const { decide, undo, item, states } = studio(call, dataset, 'cy');
  const merge = () => call('curation.merge', { dataset, paths: order.map((name) => join(out, `${name}.jsonl`)) });
  expect(await merge()).toMatchObject({ disputed: 2, warnings: [] });
  expect(await states()).toEqual(['accepted', 'accepted', 'disputed', 'rejected', 'disputed', 'accepted']);
  expect((await item('q5')).key).toBe('B');
  const [pair] = (await call('curation.agreement', { dataset })).pairs;
  expect(pair).toMatchObject({ a: 'ann', b: 'bob', items: 5, percent: 60 });

  await decide('reject', 'q2', 'q4');
  expect(await merge()).toMatchObject({ reviews: 0, edits: 0, disputed: 0 });
  expect((await call('curation.agreement', { dataset })).pairs).toEqual([pair]);
  for (let step = 0; step < 3; step++) await undo();
  expect([new Set(await states()), (await item('q5')).key]).toEqual([new Set(['unreviewed']), 'A']);
});

test('the command line edits, rules, and merges a spreadsheet, and an export replaces no other file', async () => {
  const { folder, workspace, bring } = await openWorkspace();
  const path = choiceDataset(folder, 3);
  const dataset = await bring(path);
  const review = (name: string, ...args: string[]) => ['--workspace', workspace, 'review', name, dataset, ...args];
  const edited = await cli(review('edit', 'q0', '--options', 'up', 'UP', '--end', '00:02', '--reviewer', 'ann'));
  expect([edited.stdout, edited.stderr]).toEqual([
    'Changed the options and end.\n',
    expect.stringContaining('both say "up"'),
  ]);
  await cli(review('accept', '--all', '--reviewer', 'ann'));
  const sheet = write(
    join(folder, 'bob.csv'),
    'Item;Decision;Note\nq0;Rejected;twice up\nq1;maybe;\nq2;;\nq9;accept;\n',
  );
  const { json } = await cliJson(review('merge', sheet));
  expect(json).toMatchObject({
    reviews: 1,
    disputed: 1,
    warnings: [expect.stringContaining('line 3'), expect.stringContaining('q9')],
  });
  const before = readFileSync(path, 'utf8');
  expect((await cli(review('export', '--out', path))).status).toBe(2);
  expect(readFileSync(path, 'utf8')).toBe(before);
});
