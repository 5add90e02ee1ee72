import { expect, test } from 'vitest';
import { CONTESTANTS, many, PERSONA, roundRobin, scripted } from '../support/arena';
import { readJson } from '../support/files';
import { ALL, arena, openArena } from '../support/open-arena';

async function withQuestions(count: number) {
  const opened = await openArena();
  for (let n = 0; n < count; n++)
    await opened.call('arena.ask', { arena, video: '@cart', persona: PERSONA, question: `What is thing ${n}?` });
  return opened;
}

test('a sampled model meets each rival once on a question, however often it is drawn', async () => {
  const { call, exported } = await openArena(roundRobin(11));
  const draw = (seed: number) => call('arena.sample', { arena, model: 'judge', count: 33, seed });
  const plan = await call('arena.plan', { arena, step: 'answer', models: ['judge'], sample: { count: 33, seed: 0 } });
  expect(plan.estimate.requests).toBe(11);
  const first = await draw(0);
  expect(await draw(0)).toEqual({ ...first, added: 0 });
  for (const seed of [1, 2, 3, 4, 5, 6]) await draw(seed);
  const pairings = readJson(await exported('battles', 'all.json')).map((record: Record<string, string>) =>
    [record.question, record['model a'], record['model b']].sort().join(),
  );
  expect([pairings.length, new Set(pairings).size]).toEqual([66, 66]);
});

test('a limit takes the next questions that have no battle, as the estimate says', async () => {
  const { call, step, summary } = await withQuestions(5);
  const request = { step: 'answer', models: CONTESTANTS, pair: true, limit: 2 } as const;
  for (const [requests, battles, unpaired] of [
    [6, 6, 3],
    [6, 12, 1],
    [3, 15, 0],
    [0, 15, 0],
  ]) {
    expect((await call('arena.plan', { arena, ...request })).estimate.requests).toBe(requests);
    await step(request);
    expect(await summary()).toMatchObject({ battles, unpaired, waiting: 0 });
  }
});

test('evolved questions and missing answers are asked with the frames used before, and every step stays listed', async () => {
  const { call, server, step } = await withQuestions(1);
  server.answer = (seen) => (seen.model === 'osprey-2b' ? { status: 400 } : scripted(seen));
  await step({ step: 'answer', models: CONTESTANTS.slice(0, 2), pair: true, frames: 2 });
  server.answer = scripted;
  await step({ step: 'answer' });
  let battle = 1;
  for (const question of ['Why?', 'Why so?', 'Why, exactly?']) {
    battle = (await call('arena.decide', { arena, battle, decision: 'accept', edits: { question } })).battle ?? 0;
    const plan = (frames?: number) => call('arena.plan', { arena, step: 'answer', battles: [battle], frames });
    expect(await plan()).toEqual(await plan(2));
    expect(await plan()).not.toEqual(await plan(5));
    await step({ step: 'answer', battles: [battle] });
  }
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual(Array(9).fill(2));
  expect(await call('work.list', { kind: 'arena', name: arena })).toHaveLength(8);
});

test('an answer that was cut off is marked in every battle that it serves, and in an export', async () => {
  const { call, server, step, next, summary, exported } = await withQuestions(1);
  server.answer = (seen) =>
    seen.model === 'heron-1b' ? { message: { content: 'It rolls and' }, finish: 'length' } : scripted(seen);
  await step({ step: 'answer', models: CONTESTANTS.slice(1), pair: true });
  await step({ step: 'answer', models: CONTESTANTS, pair: true });
  const marked = (await next('kim', 3)).flatMap(({ cutOff, left, right }) =>
    cutOff.map((side) => ({ a: left, b: right })[side]),
  );
  expect([marked, (await summary())?.cutOff]).toEqual([['It rolls and', 'It rolls and'], 1]);
  await call('import', { path: await exported('battles', 'all.json'), name: 'copy' });
  expect((await call('arena.battles', { arena: 'copy', judge: 'kim', show: 'cut-off', ...ALL })).total).toBe(2);
});

test('a question that was cut off is not taken from an examiner', async () => {
  const { server, step, summary, detail } = await openArena(many(1));
  server.answer = (seen) => ({ message: { content: scripted(seen) }, finish: 'length' });
  for (const name of ['simulate', 'evolve'] as const)
    expect(await step({ step: name, models: ['examiner'], limit: 1 })).toMatchObject([
      { done: 0, failures: [{ message: expect.stringContaining('cut off') }] },
    ]);
  expect([await summary(), await detail(1)]).toMatchObject([
    { questions: 1, proposed: 0 },
    { examining: { status: 'failed' } },
  ]);
});

test.each([401, 400])(
  "a contestant's %i shows on its battle, in the list and in the lineage, until it answers",
  async (status) => {
    const { call, server, step, detail } = await openArena(many(1));
    const child =
      (await call('arena.decide', { arena, battle: 1, decision: 'accept', edits: { question: 'Why?' } })).battle ?? 0;
    expect(await detail(child)).toMatchObject({ waiting: true, answering: undefined });
    server.answer = (seen) =>
      seen.model === 'kestrel-9b' ? { status, error: { message: 'Go away' } } : scripted(seen);
    await step({ step: 'answer', battles: [child] });
    const failed = async () =>
      (await call('arena.battles', { arena, judge: 'kim', ...ALL })).rows.map((row) => row.failed);
    // The one answer would be known to be the other model's.
    expect(await detail(child)).toMatchObject({
      answers: { a: null, b: null },
      answering: { status: 'failed', error: expect.stringMatching(/Go away|key/) },
    });
    expect([await failed(), (await detail(1)).lineage.map((round) => round.failed)]).toEqual([
      [true, true],
      [false, true],
    ]);
    server.answer = scripted;
    await step({ step: 'answer', battles: [child] });
    expect([await failed(), (await detail(child)).answering]).toEqual([[false, false], undefined]);
  },
);

test('a written question is signed, and comes back from removal as it was', async () => {
  const { call } = await openArena();
  const questions = async () =>
    (await call('arena.video', { arena, video: '@cart' })).questions.map(({ qid, author }) => [qid, author]).sort();
  for (const question of ['One?', 'Two?'])
    await call('arena.ask', { arena, video: '@cart', persona: '', question, author: 'Kim' });
  const { videoId: video, ...removed } = await call('arena.unask', { arena, question: 1 });
  await call('arena.ask', { arena, video, ...removed });
  expect(await questions()).toEqual([
    ['@cart_4', 'Kim'],
    ['@cart_5', 'Kim'],
  ]);
});
