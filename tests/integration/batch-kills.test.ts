// `run --batch` as a real command, killed at each step of a batch's life.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KINDS, type Moment } from '../support/batches/server';
import { batchWorkspace, byNumber, numbersOf, upTo } from '../support/batches/workspace';
import { cliJson, startCli } from '../support/cli';
import { coreOn } from '../support/workspace';

const ITEMS = 6;
const MOMENTS: Moment[] = ['upload', 'submitted', 'download'];

test.for(KINDS)('%s: a kill at any step buys each item once, and gives the score of a plain run', async (kind) => {
  const { server, workspace, folder, core, quiz } = await batchWorkspace(kind, byNumber);
  const dataset = await quiz(ITEMS);
  await core.close();
  const copy = (name: string) => {
    cpSync(workspace, join(folder, name), { recursive: true });
    return join(folder, name);
  };
  const resultsIn = async (path: string, request?: { batch?: true }) => {
    const { call } = coreOn(path);
    if (request) await call('runs.wait', { run: (await call('runs.start', { dataset, ...request })).id });
    const { overall, status, spent } = await call('runs.get', { run: 1 });
    const items = upTo(ITEMS).map(
      async (n) => (await call('runs.result', { run: 1, item: `q${n}` })).answer.reply?.text,
    );
    return { overall, status, calls: spent.calls, replies: await Promise.all(items) };
  };
  const plain = await resultsIn(copy('plain'), {});
  expect(plain).toMatchObject({ status: 'done', calls: ITEMS, overall: { correct: 4, total: ITEMS } });

  for (const moment of MOMENTS) {
    server.bought.plain.length = server.bought.batched.length = 0;
    const [path, before] = [copy(moment), server.batches.length];
    const args = ['run', dataset, '--batch', '--workspace', path];
    const { child, done } = startCli(args);
    server.at[moment] = async () => {
      child.kill('SIGKILL');
      await done;
      return undefined;
    };
    const killed = await done;
    expect(server.at[moment], killed.stderr).toBeUndefined();
    expect(killed.stdout).toBe('');
    // The command itself collects once for each service, and the core, which starts sooner, the other times.
    if (moment === 'submitted') expect(await cliJson(args)).toMatchObject({ status: 0, json: { headline: 66.67 } });
    expect(await resultsIn(path, moment === 'submitted' ? undefined : { batch: true }), moment).toEqual(plain);
    server.release();
    expect(server.batches.length - before, moment).toBe(1);
    expect(numbersOf(server.bought.batched), moment).toEqual(upTo(ITEMS));
    expect(server.bought.plain).toEqual([]);
  }
  expect(server.broken).toEqual([]);
});

test('the command says what is waiting, leaves with --no-wait, lists the batch, and cancels it', async () => {
  const { server, workspace, quiz } = await batchWorkspace('openai', byNumber);
  const dataset = await quiz(ITEMS);
  server.isHolding = true;
  const left = await startCli(['run', dataset, '--batch', '--no-wait', '--workspace', workspace]).done;
  expect(left.status).toBe(75);
  expect(left.stdout).toMatch(/6 requests to "m" are waiting at the provider, in 1 batch, since \w+ \d+/);
  expect((await cliJson(['batches', '--workspace', workspace])).json).toMatchObject([
    { run: 'quiz-m', status: 'waiting', waiting: { batches: [{ id: 'batch_0', requests: 6 }] } },
  ]);
  server.run(server.batches[0], 2);
  expect(await cliJson(['cancel', 'quiz-m', '--workspace', workspace])).toMatchObject({
    status: 0,
    json: { status: 'cancelled', done: 2, total: 6, waiting: null },
  });
});
