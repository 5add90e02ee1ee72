import { readdirSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { evaluate } from '../../src/main/hosts/library/evaluate';
import { cliJson, startCli } from '../support/cli';
import { jsonLines, write } from '../support/files';
import type { Answer, ModelServer } from '../support/model-server';
import { canvas } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

/** A dollar for each 1,000 tokens out. */
const price = { input: 0, output: 1000 };

async function questions(length: number, answer: ModelServer['answer'], model: object = { price }) {
  const space = await openWorkspace(answer, { m: model });
  write(join(space.folder, 'a.png'), await canvas(32, 32, 'red').png().toBuffer());
  const rows = Array.from({ length }, (_, id) => ({ id, media: 'a.png', question: `Is ${id} red?`, answer: 'yes' }));
  return { ...space, dataset: await space.bring(write(join(space.folder, 'set.jsonl'), jsonLines(rows))) };
}

const json = (body: object | string): Answer => ({
  raw: (response) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(typeof body === 'string' ? body : JSON.stringify(body)),
});
const YES = [{ message: { content: 'yes' } }];
const costing = (tokens: number, choices: object[] = YES) =>
  json({ choices, usage: { prompt_tokens: 5, completion_tokens: tokens } });

test.each([1, 5, 60])('after %i cheap replies, costly ones pass the budget by at most three calls', async (cheap) => {
  let calls = 0;
  const { run, dataset } = await questions(150, async () => (calls++ < cheap ? costing(1) : sleep(80, costing(1000))));
  const { status, spent } = await run({ dataset, budget: 12, concurrency: 32 });
  expect(status).toBe('stopped');
  expect(spent.cost).toBeGreaterThan(11);
  expect(spent.cost).toBeLessThanOrEqual(15);
});

test('an ample budget still reaches the full concurrency', async () => {
  let [inFlight, most] = [0, 0];
  const { run, dataset } = await questions(
    80,
    async () => {
      most = Math.max(most, ++inFlight);
      await sleep(150);
      inFlight--;
      return costing(10);
    },
    { price: { input: 1, output: 4 } },
  );
  expect((await run({ dataset, budget: 10, concurrency: 8 })).status).toBe('done');
  expect(most).toBe(8);
});

test('a billed response with no message is costed, and its retries keep to the budget', async () => {
  const { server, call, run, dataset } = await questions(5, () => costing(1000, []), { price, retry_wait: 0.001 });
  const stopped = await run({ dataset, budget: 6.5, concurrency: 1 });
  expect([stopped.status, stopped.spent, server.seen.length]).toMatchObject([
    'stopped',
    { calls: 6, output: 6000, cost: 6 },
    6,
  ]);
  server.answer = () => costing(1000);
  await call('runs.resume', { run: stopped.id, budget: 20 });
  expect(await call('runs.wait', { run: stopped.id })).toMatchObject({
    overall: { correct: 4, failed: 1 },
    spent: { cost: 10 },
  });
});

test.each(['1e30', '1e999', '-5'])('a token count of %s loses no reply and stops no run', async (tokens) => {
  const absurd = `{"choices":${JSON.stringify(YES)},"usage":{"prompt_tokens":${tokens},"completion_tokens":1}}`;
  const { run, dataset } = await questions(4, (seen) => (seen.text.includes('Is 2') ? json(absurd) : costing(1000)));
  expect(await run({ dataset, budget: 3.5, concurrency: 1 })).toMatchObject({ status: 'stopped', done: 3 });
  expect(await run({ dataset, budget: 10 })).toMatchObject({
    status: 'done',
    overall: { correct: 4 },
    warnings: [{ message: expect.stringContaining('impossible token count'), calls: 1 }],
  });
});

test.each([200, 400])('an endless HTTP %i body fails its item alone', async (status) => {
  let sent = 0;
  const flood = (response: ServerResponse) => {
    response.writeHead(status, { 'content-type': 'application/json' });
    const more = () => {
      sent += 2 ** 20;
      response.write(Buffer.alloc(2 ** 20, 'file '), (error) => error || more());
    };
    more();
  };
  const { run, dataset } = await questions(3, (seen) => (seen.text.includes('Is 1') ? { raw: flood } : 'yes'));
  expect(await run({ dataset })).toMatchObject({ status: 'done', overall: { correct: 2, failed: 1 } });
  expect(sent).toBeLessThan(40 * 2 ** 20);
});

test('two overlapping runs at once, here and in another process, buy each request once', async () => {
  const { workspace, server, run, dataset } = await questions(24, () => sleep(150, 'yes'));
  const other = cliJson(['run', dataset, '--limit', '20', '--concurrency', '2', '--workspace', workspace]);
  await vi.waitUntil(() => server.seen.length > 0, 60_000);
  const runs = await Promise.all([run({ dataset }), run({ dataset, limit: 22 })]);
  expect([...runs.map(({ overall }) => overall.correct), (await other).json.tasks.custom.correct]).toEqual([
    24, 22, 20,
  ]);
  expect(server.seen).toHaveLength(24);
  expect(readdirSync(join(workspace, 'locks')).filter((name) => name.startsWith('request-'))).toEqual([]);
});

test('a run does not wait for the request of a process that was killed', async () => {
  const { workspace, server, run, dataset } = await questions(2, () => new Promise(() => undefined));
  const { child, done } = startCli(['run', dataset, '--limit', '1', '--workspace', workspace]);
  await vi.waitUntil(() => server.seen.length > 0, 60_000);
  server.answer = () => 'yes';
  const waiting = run({ dataset });
  await vi.waitUntil(() => server.seen.length === 2, 60_000);
  child.kill('SIGKILL');
  await done;
  expect((await waiting).overall.correct).toBe(2);
});

test('evaluate() sends nothing on a dry run, or with an option that it does not know', async () => {
  const { workspace, server, dataset } = await questions(3, () => 'yes');
  expect(await evaluate({ workspace, dataset, dryRun: true })).toMatchObject({ run: null, estimate: { requests: 3 } });
  await expect(evaluate({ workspace, dataset, dry_run: true })).rejects.toThrow('has no option "dry_run"');
  expect(server.seen).toEqual([]);
});

test('stored replies are never presented as a fresh run', async () => {
  const { workspace, call, dataset } = await questions(4, () => 'yes');
  const again = async (...flags: string[]) =>
    (await cliJson(['run', dataset, ...flags, '--workspace', workspace])).json;
  const notCalled = [expect.stringContaining('"m" was not called')];
  expect(await again('--limit', '3')).toMatchObject({ replies: { new: 3, stored: 0 }, warnings: [] });
  expect(await again('--limit', '3')).toMatchObject({ replies: { new: 0, stored: 3 }, warnings: notCalled });
  expect(await again()).toMatchObject({ replies: { new: 1, stored: 3 }, warnings: [] });
  expect((await call('runs.get', { run: 2 })).copied).toBe(3);
  expect(await evaluate({ workspace, dataset, limit: 2 })).toMatchObject({
    replies: { new: 0, stored: 2 },
    warnings: notCalled,
  });
});
