// An error that every item will get stops the run after a few calls, with the server's words and the remedy.
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { jsonLines, write } from '../support/files';
import type { Dialect } from '../support/providers/dialect';
import { needle, searcher } from '../support/providers/needle';
import { DIALECTS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';

test.each(['wrapped', 'bare'])('vLLM without a tool parser, its error %s', async (noTools) => {
  const { server, dataset, run } = await needle(DIALECTS.vllm({ noTools }), searcher);
  expect(await run({ dataset })).toMatchObject({
    status: 'stopped',
    error: expect.stringMatching(/"auto" tool choice requires.*Start vLLM with --enable-auto-tool-choice/),
  });
  Object.assign(server.dialect, DIALECTS.vllm());
  expect((await run({ dataset })).overall.correct).toBe(1);
});

const budget = (thinkingBudget: number) => ({
  extra_body: { generationConfig: { thinkingConfig: { thinkingBudget } } },
});

test.each([
  [budget(0), 1, /Budget 0 is invalid.*remove thinkingBudget/],
  [budget(99_999), 1, /\(99999\) is invalid.*remove thinkingBudget/],
  [{ ...budget(100), reasoning_effort: 'low' }, 1, /only one of.*remove thinkingBudget/],
  [{ reasoning_effort: 'minimal' }, 1, /MINIMAL is not supported.*remove reasoning_effort/],
  [{ reasoning_effort: 'none' }, 5, /5 calls in a row.*Check its server and its settings.*invalid argument/],
])('Gemini with %j stops after %d', async (settings, calls, error) => {
  const model = { model: 'gemini-3-pro', temperature: null };
  const { server, quiz, run, call, configure } = await providerWorkspace(DIALECTS.gemini(), undefined, model);
  configure(settings);
  const { id, ...stopped } = await run({ dataset: await quiz(7), frames: 1, concurrency: 1 });
  expect([stopped.status, stopped.error, server.broken.length]).toEqual([
    'stopped',
    expect.stringMatching(error),
    calls,
  ]);
  configure({});
  await call('runs.resume', { run: id });
  expect((await call('runs.wait', { run: id })).overall.correct).toBe(7);
});

test('a request over the limit of tokens a minute is not waited for, and smaller ones pass', async () => {
  const dialect = DIALECTS.openai({ tokensAMinute: 3000 });
  const { server, quiz, run } = await providerWorkspace(dialect, undefined, { temperature: null });
  const dataset = await quiz(7);
  const { error } = await run({ dataset, frames: 4, concurrency: 1 });
  expect([error, server.broken.length]).toEqual([
    expect.stringMatching(/Limit 3000, Requested 4000.*fewer or smaller/),
    5,
  ]);
  expect((await run({ dataset, frames: 3 })).overall.correct).toBe(7);
});

test('a server that answers each first turn and refuses each second stops a search', async () => {
  const inner = DIALECTS.vllm();
  const dialect: Dialect = {
    ...inner,
    say: (said, asked) =>
      asked.turns
        ? { status: 400, body: { error: `Never heard of it (${crypto.randomUUID().slice(0, 6)}1).` } }
        : inner.say(said, asked),
  };
  const { server, folder, bring, run } = await providerWorkspace(dialect, searcher);
  const rows = Array.from({ length: 8 }, (_, n) => ({
    question: `What is ${n}?`,
    answer: 'a',
    image_path: `${n}.png`,
  }));
  for (const [n, { image_path }] of rows.entries())
    await sharp({ create: { width: 400 + n, height: 400, channels: 3, background: 'grey' } }).toFile(
      join(folder, image_path),
    );
  const dataset = await bring(write(join(folder, 'needles.jsonl'), jsonLines(rows)));
  expect(await run({ dataset, concurrency: 1 })).toMatchObject({ status: 'stopped', errorCode: 'calls-failing' });
  expect(server.asked).toHaveLength(10);
});

test.each([
  ['gemini-3.6-flash', [], /ignores the temperature/],
  ['gemini-3-future', [expect.stringContaining('topP')], /can repeat itself/],
])('%s answers whatever its sampling settings, and the plan warns of them', async (model, broken, warning) => {
  const settings = { model, extra_body: { top_p: 0.5 } };
  const { server, quiz, run, call, configure } = await providerWorkspace(DIALECTS.gemini(), undefined, settings);
  const request = { dataset: await quiz(1), frames: 1 };
  expect((await call('runs.plan', request)).warnings).toEqual([expect.stringMatching(warning)]);
  expect([(await run(request)).overall.correct, server.broken]).toEqual([1, broken]);
  configure({ temperature: null });
  expect((await call('runs.plan', request)).warnings).toEqual([]);
});
