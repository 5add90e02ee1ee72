import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { isRepeat } from '../../src/main/curation/make/drafts/sift';
import type { Input } from '../../src/shared/api';
import { rightAnswer } from '../../src/shared/items';
import { cliJson } from '../support/cli';
import { DRAFTS, drafting } from '../support/drafting';
import { write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const dataset = 'd';
const brief = 'What is done in the kitchen';
const price = { input: 1, output: 5 };

async function studio(drafts?: object[]) {
  const opened = await openWorkspace(drafting(drafts), { m: { price }, judge: { price }, free: {} });
  const { call, folder } = opened;
  const clips = join(folder, 'clips');
  numberedVideo(write(join(clips, 'a.mp4'), ''), { frames: 40 });
  const request = { dataset, step: 'drafts', model: 'm', checker: 'judge', brief, count: 6 } as const;
  const add = async () => {
    if ((await call('datasets.list', {})).length === 0)
      await call('make.create', { name: dataset, benchmark: 'custom' });
    await call('make.add', { dataset, paths: [clips] });
  };
  const draft = async (more: Partial<Input<'make.start'>> = {}) => {
    const { run } = await call('make.start', { ...request, ...more });
    return run === null ? null : call('work.wait', { run });
  };
  const reviews = async () => {
    const { rows } = await call('datasets.items', { dataset, offset: 0, limit: 100 });
    return Promise.all(rows.map(({ id }) => call('curation.item', { dataset, item: id })));
  };
  return { ...opened, clips, request, add, draft, reviews };
}

test('of drafts with a wrong key, a shortcut and a duplicate, exactly those are flagged or dropped', async () => {
  const { call, server, folder, bring, add, request, draft, reviews } = await studio();
  await add();
  const { estimate } = await call('make.plan', request);
  expect([estimate.requests, server.seen.length]).toEqual([19, 0]);
  expect(await draft()).toMatchObject({ status: 'done', done: 1, failures: [] });

  const [written, ...checks] = server.seen;
  expect(written.pictures).toHaveLength(16);
  expect(written.text).toContain(brief);
  expect(written.text).toContain('Frame at 0.5 s');
  expect(new Set(checks.map(({ body }) => body.model)).has(written.body.model)).toBe(false);
  expect(checks.find(({ text }) => text.includes('ball'))?.text).toContain('from 0.0 s to 1.1 s');

  const all = await reviews();
  expect(all.map(({ item, state }) => [item.question, rightAnswer(item), state, item.evidence?.spans])).toEqual([
    [DRAFTS.good.question, 'red', 'unreviewed', [[1, 2]]],
    [DRAFTS.sameKey.question, 'red', 'unreviewed', [[2, 2]]],
    [DRAFTS.wrongKey.question, 'left', 'flagged', [[0, 1]]],
    [DRAFTS.shortcut.question, 'a knife', 'flagged', [[1, 2]]],
    [DRAFTS.lucky.question, 'two', 'unreviewed', [[1, 2]]],
  ]);
  expect(all.flatMap(({ opinions }) => opinions.map(({ author, note }) => `${author.name}: ${note}`))).toEqual([
    'judge: Shown the evidence, it answered “right”, but the key is “left”.',
    'judge: With no video, it chose the key in all 4 orders of the options.',
  ]);
  expect(new Set(all.slice(0, 4).map(({ item }) => item.key)).size).toBe(4);
  expect((await call('make.drafts', { dataset })).dropped).toEqual([
    {
      media: 'a.mp4',
      question: DRAFTS.duplicate.question,
      kind: 'duplicate',
      reason: 'It repeats “What colour is the cup?”.',
    },
  ]);
  expect((await call('release.card', { dataset })).markdown).toContain(
    'A model wrote, or supplied the labels for, 5 items (100.0%). No person has reviewed them.',
  );

  await call('release.freeze', { dataset, version: 'v1' });
  const { path } = await call('release.export', { dataset, version: 'v1', out: join(folder, 'release') });
  const released = await call('datasets.item', { dataset: await bring(path), item: 'made-1' });
  expect(released.item).toMatchObject({ key: all[1].item.key, evidence: { spans: [[2, 2]] } });

  // Again, by another model, and after an undo: nothing is doubled, and nothing is paid for.
  const paid = server.seen.length;
  expect([await draft(), await draft({ model: 'judge' })]).toEqual([null, null]);
  await call('curation.undo', { dataset });
  expect(await reviews()).toEqual([]);
  await draft();
  expect((await reviews()).map(({ state }) => state)).toEqual(all.map(({ state }) => state));
  expect(server.seen.length).toBe(paid);

  // More are asked for: the writer is told what there is, and a rejected question does not return.
  await call('curation.decide', { dataset, decision: 'reject', items: [(await reviews())[2].item.id] });
  await draft({ count: 8 });
  expect(server.seen.slice(paid).map(({ text }) => /Write 2 .*- Which way does the ball roll/s.test(text))).toEqual([
    true,
  ]);
  expect(await call('make.drafts', { dataset })).toMatchObject({ drafted: 5, dropped: { length: 7 } });
});

test('a budget stops the work, which goes on with no call made twice, and a bad file or reply fails alone', async () => {
  const { good, wrongKey, shortcut } = DRAFTS;
  const { call, server, clips, add, draft, reviews } = await studio([
    { ...good, evidence: ['0:01', '4.2 s'] },
    { ...wrongKey, evidence: [30, 40] },
    { ...shortcut, wrong: ['A knife.', 'a sock', 'a cloud'] },
  ]);
  write(join(clips, 'broken.mp4'), 'not a video');
  write(join(clips, 'gone.mp4'), '');
  await sharp({ create: { width: 64, height: 48, channels: 3, background: 'red' } }).toFile(join(clips, 'cup.png'));
  await add();
  rmSync(join(clips, 'gone.mp4'));
  await expect(draft({ checker: 'free', budget: 1 })).rejects.toThrow('"free" has none');
  await expect(draft({ task: 'late' })).rejects.toThrow('no facet "task"');
  expect(await draft({ budget: 1e-9, concurrency: 1 })).toMatchObject({ status: 'stopped', done: 0 });

  const answer = server.answer;
  server.answer = (seen) => (seen.text.includes('ball') && !seen.text.includes('JSON') ? '' : answer(seen));
  const work = await draft();
  expect(work).toMatchObject({ done: 1, total: 3 });
  expect(work?.failures.map(({ message }) => message).sort()).toEqual([
    expect.stringContaining('broken.mp4'),
    expect.stringContaining('empty or cut off'),
  ]);
  server.answer = answer;
  await call('work.resume', { run: work?.id as number });
  expect(await call('work.wait', { run: work?.id as number })).toMatchObject({ done: 2 });
  expect(server.seen.filter(({ text }) => text.includes('JSON'))).toHaveLength(2);
  expect((await reviews()).map(({ item, state }) => [item.media.name, state, item.evidence?.spans])).toEqual([
    ['a.mp4', 'unreviewed', [[1, 4]]],
    ['cup.png', 'unreviewed', undefined],
    ['cup.png', 'flagged', undefined],
  ]);
  expect((await call('make.drafts', { dataset, media: 'a' })).dropped.map(({ reason }) => reason)).toEqual([
    'The video ends at 4.00 s, before 40 s.',
    'It lacks a right answer and three different wrong ones.',
  ]);
  expect((await call('make.pending', { dataset, step: 'drafts', brief })).waiting).toContain('1 file cannot be found');
});

test('one command goes from a folder and a brief to drafts', async () => {
  const { workspace, clips } = await studio();
  const flags = [
    '--from',
    clips,
    '--brief',
    brief,
    '--model',
    'm',
    '--checker',
    'judge',
    '--count',
    '3',
    '--tag',
    'food',
  ];
  const { drafts, work } = (await cliJson(['make', 'questions', dataset, ...flags, '--workspace', workspace])).json;
  expect(work).toMatchObject({ step: 'drafts', done: 1 });
  expect(drafts).toMatchObject({ drafted: 3, flagged: [{ item: 'made-2', flags: [{ check: 'evidence' }] }] });
  expect(drafts.dropped.map(({ kind }) => kind)).toEqual(['duplicate', 'surplus', 'surplus']);
});

test.each([
  ['What does the man lift first? cup|pan', 'Which thing does the man lift first? the cup|egg', true],
  ['What does the man lift? cup|pan|egg', 'What does the man lift? pan|cup|egg', true],
  ['那个男人先拿起了什么? 杯子|锅', '男人先拿起什么? 杯子|鸡蛋', true],
  ['What happens first? he sits|he waves', 'What happens first? it rains|it snows', false],
  ['What does the man lift first? cup|pan', 'What does the man lift last? cup|pan', false],
  ['What does the tall man lift? cup|pan', 'What does the tall man never lift? cup|pan', false],
  [
    'What is in the left hand of the tall woman in the long red coat? cup|pan',
    'What is in the right hand of the tall woman in the long red coat? cup|pan',
    false,
  ],
])('“%s” and “%s” are one question: %s', (a, b, isSame) => {
  const asked = (text: string) => ({ question: text.split('? ')[0], answers: text.split('? ')[1].split('|') });
  expect([isRepeat(asked(a), asked(b)), isRepeat(asked(b), asked(a))]).toEqual([isSame, isSame]);
});
