// Ollama is shown every frame or none, and what its /v1 answered on part of them is asked for again.
import { expect, test } from 'vitest';
import { entrySchema } from '../../src/main/models/entry';
import { Settings } from '../../src/main/models/settings';
import type { Dialect } from '../support/providers/dialect';
import { needle, searcher } from '../support/providers/needle';
import { ollamaDialect } from '../support/providers/ollama';
import { providerWorkspace } from '../support/providers/workspace';
import { numbersOn } from '../support/videos';

const PLAIN = ['completion', 'vision'];

/** As through a gateway, which is also how version 0.1.0 reached it. */
const onlyV1 = (dialect: Dialect): Dialect => ({
  ...dialect,
  read: (incoming) => (incoming.url.pathname.startsWith('/api') ? { status: 404, body: {} } : dialect.read(incoming)),
});

test.each([{ preset: 'ollama' }, { preset: undefined }])('with %j, the model sees all 8 frames', async (settings) => {
  const { server, quiz, run, call } = await providerWorkspace(
    ollamaDialect({ capabilities: PLAIN }),
    undefined,
    settings,
  );
  const { id, overall } = await run({ dataset: await quiz(2) });
  expect([overall.correct, server.broken, server.dialect.contexts]).toEqual([2, [], [8192, 8192]]);
  expect(await numbersOn(server.asked[0]?.pictures ?? [])).toEqual([0, 5, 11, 16, 22, 27, 33, 39]);
  expect((await call('runs.get', { run: id })).warnings).toEqual([]);
});

test('its usual port is enough to know it by', () => {
  const entry = entrySchema.parse({ model_server: 'http://gpu1:11434/v1' });
  expect(new Settings('m', entry, 'models.yaml').served().provider).toBe('ollama');
});

test('parameters go where its own API reads them', async () => {
  const { server, call } = await providerWorkspace(ollamaDialect(), undefined, {
    ...{ max_completion_tokens: 9, reasoning_effort: 'none' },
    extra_body: {
      stop: 'x',
      top_k: 3,
      keep_alive: '1h',
      response_format: { type: 'json_object' },
      options: { seed: 4 },
    },
  });
  await call('models.test', { name: 'm' });
  expect(server.asked[0]?.body).toMatchObject({ think: false, keep_alive: '1h', format: 'json' });
  expect(server.asked[0]?.body.options).toEqual({
    num_ctx: 4096,
    num_predict: 9,
    temperature: 0,
    stop: ['x'],
    top_k: 3,
    seed: 4,
  });
  expect((await call('models.offered', { name: 'm' })).map(({ id }) => id)).toEqual(['other', 'seer']);
});

test.each([
  ['json', [8192, 20_480, 20_480]],
  ['text', [8192, 16_384, 32_768, 32_768]],
  ['cuts', [8192, 16_384, 32_768, 32_768]],
] as const)(
  'the context grows once for frames that take more than expected, with overflow %s',
  async (overflow, contexts) => {
    const { server, quiz, run } = await providerWorkspace(
      ollamaDialect({ capabilities: PLAIN, pictureTokens: 2200, overflow }),
    );
    expect((await run({ dataset: await quiz(2) })).overall.correct).toBe(2);
    expect(server.dialect.contexts).toEqual(contexts);
  },
);

test('a reply that the context cut short is asked for with more room', async () => {
  const dialect = ollamaDialect({ capabilities: PLAIN, pictureTokens: 1000, replyTokens: 500 });
  const { quiz, run } = await providerWorkspace(dialect);
  expect((await run({ dataset: await quiz(1) })).overall.correct).toBe(1);
  expect(dialect.contexts).toEqual([8192, 12_288]);
});

test.each([
  [{ trained: 4096 }, {}, /does not fit the 4,096 tokens of context that seer allows. Send fewer/],
  [{ trained: 4096, overflow: 'cuts' as const }, {}, /does not fit the 4,096 tokens/],
  [{}, { extra_body: { num_ctx: 5000 } }, /5,000 tokens .* raise num_ctx of "m"/],
  [{ capabilities: ['completion'] }, {}, /seer cannot see pictures/],
])('what a model with %j and %j cannot be shown is never scored', async (model, settings, error) => {
  const { quiz, run, server } = await providerWorkspace(ollamaDialect(model), undefined, settings);
  const stopped = await run({ dataset: await quiz(9) });
  expect(stopped).toMatchObject({ status: 'stopped', error: expect.stringMatching(error), overall: { correct: 0 } });
  expect(server.dialect.contexts.length).toBeLessThan(7);
});

test('a model without tools stops the run at once', async () => {
  const { dataset, run } = await needle(ollamaDialect({ capabilities: PLAIN }), searcher);
  expect(await run({ dataset })).toMatchObject({ status: 'stopped', error: expect.stringMatching(/--no-tools/) });
});

test('another digest is another model', async () => {
  const { server, quiz, run } = await providerWorkspace(ollamaDialect());
  const request = { dataset: await quiz(1), frames: 1 };
  const first = await run(request);
  Object.assign(server.dialect, ollamaDialect({ digest: 'a9b8c7' }));
  expect([(await run(request)).id === first.id, server.asked.length]).toEqual([false, 2]);
});

test('replies from /v1 are asked for again only where frames may have been dropped, and only once', async () => {
  const sighted = ({ pictures }: { pictures: Buffer[] }) => ({ text: pictures.length % 4 === 0 ? 'A' : 'B' });
  const dialect = ollamaDialect({ pictureTokens: 256 });
  const { server, quiz, run, call } = await providerWorkspace(onlyV1(dialect), sighted, { preset: undefined });
  const dataset = await quiz(3);
  const [few, many] = [await run({ dataset, frames: 4 }), await run({ dataset, frames: 8 })];
  expect([few.overall.correct, many.overall.correct]).toEqual([3, 0]);
  expect(JSON.stringify((await call('runs.get', { run: many.id })).warnings)).toMatch(/Give Ollama's own address/);

  Object.assign(server.dialect, dialect);
  server.asked.length = 0;
  expect(await run({ dataset, frames: 4 })).toMatchObject({ id: few.id, overall: { correct: 3 } });
  expect(server.asked).toEqual([]);
  expect((await call('runs.report', { run: many.id })).warnings.join()).toMatch(/3 replies came through Ollama/);
  expect(await call('runs.plan', { dataset, frames: 8 })).toMatchObject({ estimate: { requests: 3 } });

  // Another run does not copy them, and the first then takes that run's reply.
  expect((await run({ dataset, frames: 8, limit: 1 })).overall.correct).toBe(1);
  await call('runs.resume', { run: many.id });
  expect((await call('runs.wait', { run: many.id })).overall.correct).toBe(3);
  await run({ dataset, frames: 8 });
  expect([server.asked.length, (await call('runs.get', { run: many.id })).warnings]).toEqual([3, []]);
});
