// What else may happen while a batch is at the provider.
import { expect, test, vi } from 'vitest';
import { KINDS, type Kind, OTHER_KEY } from '../support/batches/server';
import { batchWorkspace, byNumber, numbersOf, upTo } from '../support/batches/workspace';
import { coreOn } from '../support/workspace';

const SOON = { timeout: 60_000, interval: 20 };

/** A run of four items, which are in a batch that the provider holds. */
async function waitingRun(kind: Kind = 'openai', more = {}) {
  const opened = await batchWorkspace(kind, byNumber);
  const { call, server } = opened;
  const plain = { dataset: await opened.quiz(6), mode: 'text-only', limit: 4, ...more } as const;
  const before = await call('workspace.backup', {});
  server.isHolding = true;
  const { id } = await call('runs.start', { ...plain, batch: true });
  expect((await call('runs.wait', { run: id, once: true })).status).toBe('waiting');
  const bought = () => numbersOf([...server.bought.plain, ...server.bought.batched]);
  return { ...opened, id, plain, bought, before };
}

test('an app that is opened later collects by itself', async () => {
  const { core, server, workspace, id } = await waitingRun();
  await core.close();
  server.release();
  const app = coreOn(workspace);
  app.collectsBatches = true;
  expect(await app.call('runs.activity', { before: [] })).toMatchObject({ going: [id], isBusy: false });
  await vi.waitFor(async () => expect((await app.call('runs.get', { run: id })).status).toBe('done'), SOON);
});

test('without --batch, and in another process, what is out is waited for and the rest is called', async () => {
  const { server, workspace, call, id, plain, bought } = await waitingRun();
  await call('runs.start', plain);
  expect((await call('runs.wait', { run: id, once: true })).status).toBe('waiting');
  const other = coreOn(workspace).call;
  const wider = await other('runs.start', { ...plain, limit: 6 });
  expect(await other('runs.wait', { run: wider.id, once: true })).toMatchObject({
    status: 'waiting',
    done: 2,
    waiting: { batches: [{ otherRun: 'quiz-m-text-only' }] },
  });
  server.release();
  expect(await other('runs.wait', { run: wider.id })).toMatchObject({ status: 'done', copied: 4, spent: { calls: 2 } });
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'done', copied: 0, spent: { calls: 4 } });
  expect(bought()).toEqual(upTo(6));
});

test('two processes that batch the same requests at once buy each once', async () => {
  const { server, workspace, call, quiz } = await batchWorkspace('gemini', byNumber);
  const request = { dataset: await quiz(12), mode: 'text-only', batch: true } as const;
  const ended = [call, coreOn(workspace).call].map(async (own, n) =>
    own('runs.wait', { run: (await own('runs.start', { ...request, limit: 11 + n })).id }),
  );
  expect((await Promise.all(ended)).map(({ done }) => done)).toEqual([11, 12]);
  expect(numbersOf(server.bought.batched)).toEqual(upTo(12));
});

test('the same command with --fresh collects its run', async () => {
  const { server, call, id, plain, bought } = await waitingRun('openai', { fresh: true });
  server.release();
  expect((await call('runs.start', { ...plain, batch: true })).id).toBe(id);
  await call('runs.wait', { run: id });
  expect(bought()).toEqual(upTo(4));
});

test.for(KINDS)('%s: a cancel reaches the provider, keeps what was finished, and sends nothing more', async (kind) => {
  const { server, call, id } = await waitingRun(kind);
  server.run(server.batches[0], 1);
  await expect(call('runs.remove', { run: id })).rejects.toThrow(/has a batch at the provider/);
  await expect(call('datasets.remove', { dataset: 'quiz' })).rejects.toThrow(/has a batch at the provider/);
  await call('runs.cancel', { run: id, batches: true });
  const kept = kind === 'gemini' ? 0 : 1;
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'cancelled', done: kept, waiting: null });
  expect(server.batches.map(({ ending }) => ending)).toEqual(['cancelled']);

  await call('runs.resume', { run: id, batch: false });
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'done', overall: { total: 4, failed: 0 } });
  expect(server.bought.plain).toHaveLength(4 - kept);
  await call('runs.remove', { run: id });
  await call('removed.purge', { kind: 'run', id, confirmed: true });
});

test('a pause ends the wait, and leaves the batch at the provider', async () => {
  const { server, call, id } = await waitingRun();
  const wait = call('runs.wait', { run: id });
  await call('runs.pause', { run: id });
  await call('runs.cancel', { run: id });
  expect((await wait).status).toBe('waiting');
  expect(server.batches[0]?.isCancelling).toBeUndefined();
});

test('a changed key, address or setting never buys the batch again', async () => {
  const { server, call, id, configure, bought } = await waitingRun('anthropic');
  server.release();
  configure({ api_key: OTHER_KEY });
  await expect(call('runs.wait', { run: id })).rejects.toThrow(
    /batch_0 of "m" cannot be collected: the key has changed/,
  );
  expect((await call('runs.get', { run: id })).waiting?.problem).toMatch(/key has changed/);
  configure({ model_server: `${server.url}/v1` });
  await expect(call('runs.wait', { run: id })).rejects.toThrow(/address has changed/);
  configure({ max_tokens: 9 });
  await expect(call('runs.wait', { run: id })).rejects.toThrow(/settings of "m" have changed/);
  configure();
  expect((await call('runs.wait', { run: id })).status).toBe('done');
  expect(bought()).toEqual(upTo(4));
});

test('a submit with no reply is not taken for lost under another key, and can be given up', async () => {
  const { server, call, quiz, configure } = await batchWorkspace('gemini', byNumber);
  server.at.submitted = () => void configure({ api_key: OTHER_KEY });
  const { id } = await call('runs.start', { dataset: await quiz(2), mode: 'text-only', batch: true });
  await expect(call('runs.wait', { run: id })).rejects.toThrow(/key has changed/);
  await expect(call('runs.cancel', { run: id, batches: true })).rejects.toMatchObject({
    confirmation: { answers: [{ input: { abandon: true } }] },
  });
  await call('runs.cancel', { run: id, batches: true, abandon: true });
  expect(await call('runs.get', { run: id })).toMatchObject({ status: 'cancelled', waiting: null });
  await call('runs.remove', { run: id });
  expect(server.batches).toHaveLength(1);
});

test('a backup keeps the batch, and a restore may not forget it', async () => {
  const { server, call, id, before, bought } = await waitingRun();
  await expect(call('workspace.restore', { path: before.path })).rejects.toThrow(/would forget, and then buy again/);
  const during = await call('workspace.backup', {});
  server.release();
  await call('runs.wait', { run: id });
  await call('workspace.restore', { path: during.path });
  expect(await call('runs.get', { run: id })).toMatchObject({ status: 'waiting', done: 0 });
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'done', spent: { calls: 4 } });
  expect(bought()).toEqual(upTo(4));
});

test('verdicts that the run no longer wants are still costed, and serve if it wants them again', async () => {
  const { server, call, run, quiz } = await batchWorkspace('openai', ({ body }) => ({
    text: body.model === 'arbiter' ? 'Correct' : 'Hard to say.',
  }));
  const { id } = await run({ dataset: await quiz(2), mode: 'text-only' });
  server.isHolding = true;
  await call('runs.resume', { run: id, judge: 'judge', batch: true });
  await call('runs.wait', { run: id, once: true });
  await call('runs.resume', { run: id, judge: null });
  server.release();
  expect(await call('runs.wait', { run: id })).toMatchObject({ spent: { calls: 4 }, overall: { unread: 2 } });
  await call('runs.resume', { run: id, judge: 'judge' });
  expect(await call('runs.wait', { run: id })).toMatchObject({ spent: { calls: 4 }, overall: { correct: 2 } });
});
