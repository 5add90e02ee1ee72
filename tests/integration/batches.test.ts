// Runs that go through a batch service: splitting, matching, resending, judging and the budget.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { anthropicBatches } from '../../src/main/models/batch/anthropic';
import { geminiBatches } from '../../src/main/models/batch/gemini';
import { openAiBatches } from '../../src/main/models/batch/openai';
import { battleRecord, many, scripted, videoFolder } from '../support/arena';
import { KINDS } from '../support/batches/server';
import { batchWorkspace, byNumber, numbersOf, upTo } from '../support/batches/workspace';
import { numberOf } from '../support/datasets';
import { write } from '../support/files';
import { needle, searcher } from '../support/providers/needle';
import { DIALECTS } from '../support/providers/server';

const CLIENTS = { openai: openAiBatches, anthropic: anthropicBatches, gemini: geminiBatches };
const batch = true;
const sizes = ({ batches }: { batches: { entries: unknown[] }[] }) => batches.map(({ entries }) => entries.length);

test.for(KINDS)('%s: batches keep to the limits, cost half, and share their replies with plain runs', async (kind) => {
  const { server, run, quiz, call, workspace } = await batchWorkspace(kind, byNumber);
  const dataset = await quiz(7);
  const client = CLIENTS[kind];
  expect(client.limits.requests).toBeLessThanOrEqual(server.limits.requests);
  expect(client.limits.bytes).toBeLessThan(server.limits.bytes);
  const usual = client.limits;
  onTestFinished(() => void Object.assign(client, { limits: usual }));

  client.limits = { ...usual, requests: 3 };
  const batched = await run({ dataset, batch, mode: 'text-only' });
  expect(batched).toMatchObject({ status: 'done', waiting: null, copied: 0, overall: { correct: 4, total: 7 } });
  expect(sizes(server)).toEqual([3, 3, 1]);
  const plain = await run({ dataset, mode: 'text-only', fresh: true });
  expect(batched.spent).toEqual({ ...plain.spent, cost: expect.closeTo((plain.spent.cost ?? 0) / 2, 9) });
  const bodies = (asked: typeof server.bought.plain) => new Set(asked.map(({ body }) => body));
  expect(bodies(server.bought.batched)).toEqual(bodies(server.bought.plain));

  // A plain run pays for two items, a batch for three more, and another plain run for none.
  await run({ dataset, limit: 2 });
  const bytes = 2.5 * JSON.stringify(server.bought.plain.at(-1)?.body).length;
  [client.limits, server.limits.bytes] = [{ ...usual, bytes }, bytes + 20];
  const { id } = await run({ dataset, batch, limit: 5 });
  expect(sizes(server).slice(3)).toEqual([2, 1]);
  expect(await run({ dataset, limit: 4 })).toMatchObject({ copied: 4, spent: { calls: 0 } });
  expect((await call('runs.result', { run: id, item: 'q4' })).answer).toMatchObject({
    prompt: expect.stringContaining('Question 4?'),
    reply: { text: expect.stringContaining('(for 4)') },
    media: [{ frames: { length: 8 } }],
  });
  expect(server.broken).toEqual([]);
  expect(server.files.size, 'uploads are deleted').toBe(0);
  expect(readdirSync(join(workspace, '.framejudge/batches'))).toEqual([]);
});

test.for(KINDS)('%s: what failed or expired is sent again, three times at most', async (kind) => {
  const { server, call, quiz } = await batchWorkspace(kind, (asked) => {
    if (numberOf(asked) === 0) return 'server';
    if (numberOf(asked) !== 1) return byNumber(asked);
    const error = { message: 'The picture is corrupt.', type: 'invalid_request_error', status: 'INVALID_ARGUMENT' };
    return { status: 400, body: { error } };
  });
  server.isHolding = true;
  const request = { dataset: await quiz(6), batch, mode: 'text-only', concurrency: 1 } as const;
  const { id } = await call('runs.start', request);
  const waiting = await call('runs.wait', { run: id, once: true });
  expect(waiting).toMatchObject({ status: 'waiting', done: 0, waiting: { batches: [{ requests: 6 }] } });
  server.run(server.batches[0], 4);
  server.end(server.batches[0], 'expired');
  expect((await call('runs.wait', { run: id, once: true })).status).toBe('waiting');
  // The same command again collects, and leaves failures for when the run has ended.
  await call('runs.start', request);
  server.release();
  const ended = await call('runs.wait', { run: id });
  expect(ended).toMatchObject({ status: 'done', retryable: 2, overall: { failed: 2, correct: 3 } });
  // Gemini gives no results of a batch that expired.
  expect(sizes(server)).toEqual(kind === 'gemini' ? [6, 6, 1] : [6, 3, 1]);
  expect((await call('runs.result', { run: id, item: 'q1' })).answer.error).toMatch(/HTTP 400 The picture is corrupt/);

  server.script = byNumber;
  await call('runs.retry', { run: id });
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'done', retryable: 0, overall: { correct: 4 } });
  expect(sizes(server).slice(3)).toEqual([2]);
});

test.for(KINDS)('%s: a submit whose reply is an error is looked for, and never simply repeated', async (kind) => {
  const { server, run, quiz } = await batchWorkspace(kind, byNumber);
  const request = { dataset: await quiz(3), batch, mode: 'text-only' } as const;
  server.at.submitted = () => {
    // Others' batches of the same size, which fill more than a page.
    for (const n of upTo(3)) {
      const entries = upTo(3).map((id) => ({ id: `theirs-${id}`, path: '', body: {} }));
      server.batches.push({ ...server.batches[0], id: `theirs_${n}`, entries, given: {}, ending: 'expired' });
    }
    return { status: 503, body: { error: { message: 'Upstream timed out.' } } };
  };
  // The results' connection breaks once, too.
  server.at.download = () => undefined;
  expect(await run(request)).toMatchObject({ status: 'done', overall: { correct: 2, failed: 0 } });
  server.release();
  expect(numbersOf(server.bought.batched)).toEqual(upTo(3));
});

test.for(KINDS)('%s: a server that cannot be reached stops the run, with nothing left to wait for', async (kind) => {
  const { server, run, quiz } = await batchWorkspace(kind, byNumber);
  server.stop();
  const stopped = await run({ dataset: await quiz(1), batch, mode: 'text-only' });
  expect(stopped).toMatchObject({ status: 'stopped', waiting: null, error: expect.stringMatching(/be reached/) });
});

test('an error that every request gets stops the run, after the replies that came are saved', async () => {
  const { server, run, quiz } = await batchWorkspace('anthropic', (asked) =>
    numberOf(asked) < 3 ? 'credit' : byNumber(asked),
  );
  const request = { dataset: await quiz(5), batch, mode: 'text-only' } as const;
  expect(await run(request)).toMatchObject({
    status: 'stopped',
    done: 2,
    error: expect.stringMatching(/out of credit/),
  });
  server.script = byNumber;
  expect(await run(request)).toMatchObject({ status: 'done', overall: { total: 5, failed: 0 } });
  expect(sizes(server)).toEqual([5, 3]);
});

test('a refused parameter is left out of the next batch, and a full queue is given less', async () => {
  const { server, run, quiz, configure } = await batchWorkspace('openai', byNumber);
  configure({ temperature: 0.2 });
  server.queue = 3;
  const dataset = await quiz(8);
  const ended = await run({ dataset, batch, mode: 'text-only' });
  expect(ended).toMatchObject({
    status: 'done',
    warnings: [{ message: expect.stringMatching(/refused temperature/) }],
  });
  expect(sizes(server)).toEqual([8, 4, 2, 2, 2, 2, 2]);
  expect(numbersOf(server.bought.batched)).toEqual(upTo(8));

  server.queue = 0;
  const stopped = await run({ dataset, batch, limit: 2, fresh: true });
  expect(stopped).toMatchObject({ status: 'stopped', error: expect.stringMatching(/Enqueued token limit/) });
});

test.for([
  ['openai', DIALECTS.openai({ behind: 'gpt-5.6' }), [1, 1, 1, 1]],
  ['anthropic', undefined, [1, 1, 1]],
  ['gemini', undefined, [1, 1, 1]],
] as const)('%s: a search with tools takes a batch a turn', async ([kind, dialect, expected]) => {
  const { server } = await batchWorkspace(kind, searcher, dialect);
  const search = await needle(DIALECTS[kind](), searcher);
  write(search.config, { defaults: { active_model: 'm' }, models: { m: server.entry() } });
  const ended = await search.run({ dataset: search.dataset, batch });
  expect(ended).toMatchObject({ status: 'done', overall: { correct: 1 }, spent: { calls: 3 } });
  expect(sizes(server)).toEqual(expected);
  if (kind === 'openai') expect(server.batches.at(-1)?.given.endpoint).toBe('/v1/responses');
});

test("a run's judge is batched too, unless only a plain server has it", async () => {
  const { server, plainServer, run, call, quiz, configure } = await batchWorkspace('anthropic', ({ body }) => ({
    text: body.model === 'arbiter' ? 'Correct' : 'Hard to say.',
  }));
  const dataset = await quiz(3);
  const { id, overall } = await run({ dataset, batch, judge: 'judge', mode: 'text-only' });
  expect(overall).toMatchObject({ correct: 3, unread: 0 });
  expect(server.batches.map(({ entries }) => entries.map(({ body }) => body.model))).toEqual([
    ['seer', 'seer', 'seer'],
    ['arbiter', 'arbiter', 'arbiter'],
  ]);

  configure({}, { local: { model: 'local', model_server: plainServer.url } });
  plainServer.answer = () => 'Incorrect';
  await call('runs.resume', { run: id, judge: 'local' });
  expect((await call('runs.wait', { run: id })).overall).toMatchObject({ correct: 0, unread: 0 });
  expect(server.batches).toHaveLength(2);

  await expect(run({ dataset, batch, model: 'baseline-blind' })).rejects.toThrow(
    /no batch service for "baseline-blind"/,
  );
  const tried = await run({ dataset, batch, model: 'local' });
  expect(tried).toMatchObject({ status: 'stopped', waiting: null, error: expect.stringMatching(/no batch service/) });
});

test("an arena's judge sends both orders of every battle in one batch", async () => {
  const { server, call, folder } = await batchWorkspace('gemini', ({ text }) => ({
    text: scripted({ model: 'judge', text }),
  }));
  await call('import', { path: videoFolder(join(folder, 'yard')) });
  await call('import', { path: write(join(folder, 'battles.json'), many(3)), name: 'yard' });
  const { runs } = await call('arena.start', { arena: 'yard', step: 'judge', models: ['judge'], frames: 2, batch });
  expect(await call('work.wait', { run: runs[0] })).toMatchObject({ status: 'done', done: 3, spent: { calls: 6 } });
  expect(sizes(server)).toEqual([6]);
});

test("the wait for one battle's answers does not name its contestants", async () => {
  const { server, call, folder } = await batchWorkspace('openai', () => ({ text: 'A cart.' }));
  server.isHolding = true;
  const unanswered = battleRecord('m', 'judge', { 'model a answer': undefined, 'model b answer': undefined });
  await call('import', { path: videoFolder(join(folder, 'yard')) });
  await call('import', { path: write(join(folder, 'battles.json'), [unanswered]), name: 'yard' });
  const { runs } = await call('arena.start', { arena: 'yard', step: 'answer', battles: [1], frames: 1, batch });
  const { waiting } = await call('work.wait', { run: runs[0], once: true });
  expect(waiting?.batches).toMatchObject([{ model: 'a contestant' }]);
});

test('the plan gives the saving, and leaves out what is submitted', async () => {
  const { server, call, quiz } = await batchWorkspace('openai', byNumber);
  const request = { dataset: await quiz(4), mode: 'text-only' } as const;
  const [plain, batched] = [await call('runs.plan', request), await call('runs.plan', { ...request, batch })];
  const half = expect.closeTo((plain.estimate.cost ?? 0) / 2, 9);
  expect(plain.estimate.cost).toBeGreaterThan(0);
  expect(batched).toMatchObject({ estimate: { cost: half }, batch: { isKnown: true, plain: [], saving: half } });
  expect(plain.batch).toEqual(batched.batch);
  server.isHolding = true;
  await call('runs.wait', { run: (await call('runs.start', { ...request, batch })).id, once: true });
  expect((await call('runs.plan', request)).estimate.requests).toBe(0);
});

test('a budget that the verdicts would pass stops the run with every answer saved', async () => {
  const { server, call, quiz } = await batchWorkspace('openai', () => ({ text: 'Hard to say.' }));
  const request = { dataset: await quiz(3), batch, mode: 'text-only', judge: 'judge', concurrency: 1 } as const;
  server.isHolding = true;
  const { id } = await call('runs.start', request);
  await call('runs.wait', { run: id, once: true });
  await call('runs.resume', { run: id, budget: 0.001 });
  server.release();
  const ended = await call('runs.wait', { run: id });
  expect(ended).toMatchObject({ errorCode: 'budget-reached', waiting: null, spent: { calls: 3 } });
});

test('the budget counts what is submitted, over the runs that were started together', async () => {
  // Each reply costs $0.000505 in a batch, and could cost $0.08.
  const { server, call, quiz } = await batchWorkspace('openai', byNumber);
  const dataset = await quiz(20);
  server.isHolding = true;
  const request = { dataset, batch, mode: 'text-only', budget: 0.01 } as const;
  const { ids } = await call('runs.startAll', { requests: [request, { ...request, system: 'Be brief.' }] });
  for (const run of ids) expect((await call('runs.wait', { run, once: true })).status).toBe('waiting');
  expect(sizes(server)).toEqual([1]);
  server.release();
  for (const run of ids) await call('runs.wait', { run });
  const runs = await Promise.all(ids.map((run) => call('runs.get', { run })));
  expect(runs.map(({ errorCode }) => errorCode)).toEqual(['budget-reached', 'budget-reached']);
  expect(server.bought.batched).toHaveLength(19);

  await call('runs.resume', { run: ids[0], budget: 5, withGroup: true });
  for (const run of ids) expect((await call('runs.wait', { run })).status).toBe('done');
  expect(server.bought.batched).toHaveLength(40);
});
