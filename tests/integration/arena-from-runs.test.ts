import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clipId, clipOf, withoutClip } from '../../src/shared/arena/clips';
import { numberOf } from '../support/datasets';
import { readJson, write } from '../support/files';
import { contentOf } from '../support/packs';
import { canvas } from '../support/pictures';
import { machine, quizRows, usualAnswer } from '../support/transfer';
import { numbersOn } from '../support/videos';

type Machine = Awaited<ReturnType<typeof machine>>;

async function battlesIn({ call, folder }: Machine, arena: string) {
  const out = join(folder, `${Math.random()}.json`);
  await call('arena.export', { arena, format: 'battles', out });
  return readJson(out) as Record<string, string>[];
}

test('stored replies become battles with no call, once, and a further run adds only its own', async () => {
  const here = await machine(quizRows(), { m: { model: 'zebra-7b' }, other: {}, judge: {} });
  const { call, run, server } = here;
  const first = await run();
  server.answer = (seen) => {
    if (seen.model !== 'zebra-7b') return usualAnswer(seen);
    if (numberOf(seen) === 4) return 'A, says Zebra 7B';
    return numberOf(seen) === 1 ? { status: 400 } : numberOf(seen) === 2 ? '<think>Hm.</think>B' : usualAnswer(seen);
  };
  const second = await run({ frames: 2 });
  const third = await run({ model: 'other' });
  const bought = server.seen.length;
  const runs = [first.id, second.id];

  expect(await call('arena.planFromRuns', { runs, name: 'duel', disagree: true })).toMatchObject({ battles: 1 });
  expect(await call('arena.list', {})).toEqual([]);
  await call('arena.fromRuns', { runs, name: 'duel', disagree: true });
  const [battle] = await battlesIn(here, 'duel');
  expect(battle.question).toBe('Question 2?\n\nA. left\nB. right');
  expect(Object.values(battle)).toEqual(
    expect.arrayContaining(['A. left', 'B. right', 'm (one frame)', 'm (2 frames)']),
  );

  const all = await call('arena.fromRuns', { runs: runs.toReversed(), name: 'duel' });
  expect(all).toMatchObject({
    battles: 7,
    added: 6,
    warnings: [expect.stringMatching(/^1 reply is failed/)],
    arena: { missing: 0, waiting: 0 },
  });
  const { battles } = await call('arena.queue', { arena: 'duel', judge: 'Ann', count: 9, except: [] });
  expect(JSON.stringify(battles)).toContain('A, says [model]');
  expect(JSON.stringify(battles)).not.toMatch(/frame|zebra/i);

  const more = await call('arena.fromRuns', { runs: [...runs, third.id], name: 'duel' });
  expect(more).toMatchObject({ battles: 22, added: 15, arena: { battles: 22, questions: 8 } });
  expect((await call('arena.fromRuns', { runs: [third.id, first.id], name: 'duel' })).added).toBe(0);
  expect(server.seen).toHaveLength(bought);

  const again = await run({ model: 'other', fresh: true });
  const { contestants } = await call('arena.fromRuns', { runs: [third.id, again.id], name: 'duel' });
  expect(contestants.map(({ name }) => name)).toEqual(['other', `other (run ${again.id})`]);
  await expect(call('arena.fromRuns', { runs: [third.id, again.id], name: 'none', disagree: true })).rejects.toThrow(
    'disagree on no question',
  );
  await expect(call('arena.fromRuns', { runs, name: 'quiz' })).rejects.toThrow("a dataset's name");
  await expect(call('arena.fromRuns', { runs: [first.id, first.name], name: 'none' })).rejects.toThrow('two runs');
  expect(await call('arena.list', {})).toHaveLength(1);
});

test('people and the model judge see the window or the picture that the runs saw', async () => {
  const [row] = quizRows();
  const here = await machine(
    [
      { ...row, start: 1, end: 1.5 },
      { ...row, id: 'still', question: 'Question 1?', media: 'still.png' },
      { ...row, id: 'both', media: ['v0.mp4', 'v1.mp4'] },
    ],
    { m: {}, other: {}, judge: {} },
  );
  const { call, run, server, folder } = here;
  write(join(folder, 'data/still.png'), await canvas(64, 64, 'red').png().toBuffer());
  const runs = [(await run()).id, (await run({ model: 'other' })).id];
  expect(await call('arena.fromRuns', { runs, name: 'duel' })).toMatchObject({
    battles: 2,
    warnings: [expect.stringContaining('several videos')],
  });
  const { battles } = await call('arena.queue', { arena: 'duel', judge: 'Ann', count: 9, except: [] });
  expect(battles.map(({ video }) => video)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'video', start: 1, end: 1.5 }),
      expect.objectContaining({ kind: 'image' }),
    ]),
  );

  const out = join(folder, 'pack');
  await call('packs.arena', { arena: 'duel', people: ['Bo'], out });
  const packed = contentOf(out).battles.map(({ video }) => [video.kind, video.start, video.end]);
  expect(packed.sort()).toEqual([
    ['image', undefined, undefined],
    ['video', 1, 1.5],
  ]);

  server.answer = () => '[Overall Judge]\nA';
  const started = await call('arena.start', { arena: 'duel', step: 'judge', models: ['judge'], singleOrder: true });
  await call('work.wait', { run: started.runs[0] });
  expect((await call('arena.list', {}))[0].modelVerdicts).toBe(2);
  const [window, picture] = server.callsTo('judge').sort((a, b) => numberOf(a) - numberOf(b));
  expect(window.text).toContain('A. left\nB. right');
  expect(await numbersOn(window.pictures)).toEqual([10, 15]);
  expect([picture.pictures.length, picture.text]).toEqual([1, expect.stringContaining('the one picture')]);
});

test.each([
  { name: 'a.mp4', kind: 'video' },
  { name: 'a.mp4', kind: 'video', start: 0, end: 2.5 },
  { name: 'talk [2019-2020]', kind: 'video', start: 3 },
  { name: 'a.png', kind: 'image' },
  { name: 'row-7', kind: 'image' },
] as const)('a video id keeps %j', ({ name, ...clip }) => {
  const id = clipId({ name, ...clip });
  expect([withoutClip(id), clipOf(id)]).toEqual([name, clip]);
});
