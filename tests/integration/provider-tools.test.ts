import { expect, test } from 'vitest';
import { ZOOM_TOOL } from '../../src/main/models/capabilities';
import { anthropicDialect } from '../support/providers/anthropic';
import type { Dialect } from '../support/providers/dialect';
import { isGreen, needle, searcher, ZOOM } from '../support/providers/needle';
import { DIALECTS, PROVIDERS } from '../support/providers/server';

test.each(PROVIDERS)('%s: crops come back, and the search ends in its answer', async (name) => {
  const { server, dataset, run } = await needle(DIALECTS[name](), searcher);
  expect((await run({ dataset })).overall.correct).toBe(1);
  expect([server.broken, server.asked.map(({ hasTools }) => hasTools)]).toEqual([[], [true, true, true]]);
  expect(await Promise.all(server.asked[2]?.pictures.map(isGreen) ?? [])).toEqual([false, true, true]);
});

test('a signature survives a stop in the middle of the loop', async () => {
  const { server, dataset, run } = await needle(DIALECTS.gemini(), (asked) => (asked.turns ? 'credit' : ZOOM));
  expect((await run({ dataset })).status).toBe('stopped');
  server.script = searcher;
  expect((await run({ dataset })).overall.correct).toBe(1);
  expect([server.broken, server.asked.map(({ turns }) => turns)]).toEqual([[], [0, 1, 1, 2]]);
});

test("Anthropic's Files API gets each picture once, and again only when it has lost one", async () => {
  const troubles = ['server', 'cut'] as const;
  let attempt = 0;
  const { server, dataset, run } = await needle(anthropicDialect(), (asked) => troubles[attempt++] ?? searcher(asked));
  const { files } = server.dialect;
  expect((await run({ dataset, dataFormat: 'file' })).overall.correct).toBe(1);
  expect(JSON.stringify(server.asked.map(({ body }) => body))).not.toContain('base64');
  expect(await Promise.all([...files.values()].map(isGreen))).toEqual([false, true]);

  files.clear();
  expect((await run({ dataset, dataFormat: 'file', fresh: true })).overall.correct).toBe(1);
  expect([files.size, server.broken]).toEqual([2, [expect.stringContaining('File not found')]]);
});

test('with boxes in pixels, Anthropic is told to refuse a picture rather than shrink it', async () => {
  const { server, dataset, run } = await needle(anthropicDialect(), searcher, {
    tools: { [ZOOM_TOOL]: { bbox_scale: 'pixels' } },
  });
  await run({ dataset });
  expect(server.asked[0]?.body.messages[0].content[0].transformations).toEqual({ oversized_image: 'error' });
});

test('a server that counts too few tokens to have passed the tools on is pointed out', async () => {
  const answer = () => ({ text: '<answer>green</answer>' });
  const warningsFrom = async (dialect: Dialect) => {
    const { dataset, run, call } = await needle(dialect, answer);
    return (await call('runs.get', { run: (await run({ dataset })).id })).warnings.map(({ message }) => message);
  };
  // The first counts nothing for tools, and the second a thousand tokens for any prompt.
  expect(await warningsFrom(anthropicDialect())).toEqual([
    expect.stringContaining('to have shown the model its tools'),
  ]);
  expect(await warningsFrom(DIALECTS.vllm())).toEqual([]);
});
