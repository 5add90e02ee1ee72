// OpenAI's Responses API is chosen by a model's name, or by what chat completions answer.
import { expect, test } from 'vitest';
import { responsesProvider } from '../../src/main/models/responses';
import { numberOf } from '../support/datasets';
import { isGreen, needle, searcher, ZOOM } from '../support/providers/needle';
import { ENCRYPTED } from '../support/providers/responses';
import { type Act, DIALECTS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { numbersOn } from '../support/videos';
import { coreOn } from '../support/workspace';

test('a model that only Responses has: frames, parameters, reasoning, cut-off replies, refusals and cost', async () => {
  const acts: Act[] = [{ text: 'A' }, { ends: 'length' }, { ends: 'refusal' }, { ends: 'blocked' }];
  const { server, quiz, run, call } = await providerWorkspace(
    DIALECTS.openai(),
    (asked) => acts[numberOf(asked)] as Act,
    {
      ...{ model: 'gpt-5.4-pro', max_tokens: 77, reasoning_effort: 'high', system_prompt: 'Be brief.' },
      extra_body: { seed: 1, stop: ['x'], verbosity: 'low', reasoning: { summary: 'auto' } },
    },
  );
  const { id, overall } = await run({ dataset: await quiz(4), frames: 4, concurrency: 1 });
  expect(overall).toMatchObject({ correct: 1, unread: 3, failed: 0 });
  expect(server.broken).toEqual([expect.stringContaining('temperature')]);
  expect(await numbersOn(server.asked[0]?.pictures ?? [])).toEqual([0, 13, 26, 39]);
  expect(server.asked[0]?.body).toMatchObject({
    ...{ store: false, instructions: 'Be brief.', max_output_tokens: 77, text: { verbosity: 'low' } },
    reasoning: { effort: 'high', summary: 'auto' },
  });
  const [first, ...others] = await Promise.all(
    [0, 1, 2, 3].map((n) => call('runs.result', { run: id, item: `q${n}` })),
  );
  expect(first?.answer.reply).toMatchObject({
    ...{ text: 'A', reasoning: 'Thinking.', warning: expect.stringMatching(/has no stop and seed/) },
    usage: { input: 1000, output: 10, cacheRead: 600, cacheWrite: 100 },
  });
  expect(others.map(({ score }) => score.why).join('|')).toMatch(/token limit.*\|.*refused.*\|.*refused/);
});

test.each([
  ['gpt-5.4', { reasoning_effort: 'low' }],
  ['gpt-5.6', {}],
  ['gpt-6-astra', {}],
])('%s calls tools, and gets back every item of its output', async (model, settings) => {
  const { server, dataset, run } = await needle(DIALECTS.openai(), searcher, { model, ...settings });
  expect([(await run({ dataset })).overall.correct, server.broken]).toEqual([1, []]);
  expect(await Promise.all(server.asked[2]?.pictures.map(isGreen) ?? [])).toEqual([false, true, true]);
  expect(server.asked[1]?.body.input.slice(1)).toMatchObject([
    { type: 'reasoning', id: 'rs_0', encrypted_content: ENCRYPTED },
    { type: 'message', phase: 'commentary' },
    { type: 'function_call', id: 'fc_0' },
    { type: 'function_call_output', call_id: 'call_0' },
  ]);
});

test('reasoning that came without its encrypted content is not sent back', async () => {
  const { server, dataset, run } = await needle(DIALECTS.openai({ encrypts: false }), searcher, { model: 'gpt-5.6' });
  expect([(await run({ dataset })).overall.correct, server.broken]).toEqual([1, []]);
});

test.each(['openai', 'azure', 'azure, dated'] as const)(
  '%s: under a name that tells nothing, one refusal is enough, also after a restart',
  async (name) => {
    const { server, dataset, run, workspace } = await needle(DIALECTS[name]({ behind: 'gpt-5.6' }), searcher);
    expect((await run({ dataset })).overall.correct).toBe(1);
    const next = coreOn(workspace);
    const again = await next.call('runs.start', { dataset, fresh: true });
    expect((await next.call('runs.wait', { run: again.id })).overall.correct).toBe(1);
    expect(server.broken).toEqual([expect.stringContaining('Function tools')]);
    expect((await next.call('runs.get', { run: again.id })).warnings).toEqual([]);

    server.script = () => ({ text: '<answer>green</answer>' });
    await run({ dataset, tools: false });
    expect(server.asked.at(-1)?.body).toHaveProperty('messages');
  },
);

test('a deployment that chat does not serve passes the connection test', async () => {
  const { server, call } = await providerWorkspace(DIALECTS.azure({ behind: 'gpt-5-codex' }));
  expect(await call('models.test', { name: 'm' })).toMatchObject({ reply: 'A', pictureError: null });
  expect(server.asked[0]?.body).toHaveProperty('input');
});

test('a loop that began on chat goes on through Responses, with no turn bought again', async () => {
  const model = { behind: 'gpt-5' };
  const { server, dataset, run } = await needle(DIALECTS.openai(model), (asked) => (asked.turns ? 'credit' : ZOOM));
  expect((await run({ dataset })).status).toBe('stopped');
  Object.assign(server.dialect, DIALECTS.openai({ behind: 'gpt-5.6' }));
  server.script = searcher;
  expect((await run({ dataset })).overall.correct).toBe(1);
  expect(server.asked.map(({ turns, body }) => `${turns} ${'input' in body}`)).toEqual([
    '0 false',
    '1 false',
    '1 true',
    '2 true',
  ]);
});

test("a gateway that passes on chat's refusal and has no Responses API stops the run with both answers", async () => {
  const inner = DIALECTS.openai({ behind: 'gpt-5.6' });
  const read: typeof inner.read = (incoming) =>
    inner.read({ ...incoming, url: new URL(incoming.url.href.replace('responses', 'none')) });
  const { dataset, run } = await needle({ ...inner, read }, searcher);
  expect(await run({ dataset })).toMatchObject({
    status: 'stopped',
    error: expect.stringMatching(/Function tools.*Responses API was tried.*HTTP 404/),
  });
});

test.each([
  ['server_error', 'transient'],
  ['invalid_image', 'item'],
])('a failed response with the code %s is billed, and is a failure of the kind %s', (code, failure) => {
  const options = {
    location: 'here',
    server: 'http://s',
    model: 'm',
    key: undefined,
    parameters: {},
    timeoutSeconds: 1,
  };
  const response = { status: 'failed', error: { code, message: 'No.' }, usage: { input_tokens: 5, output_tokens: 1 } };
  expect(() => responsesProvider.replyOf(response, 0, options)).toThrow(
    expect.objectContaining({ failure, usage: { input: 5, output: 1 } }),
  );
});

test.each([
  ['gpt-5.6', true, { mode: 'explicit' }, 1],
  ['gpt-5.6', false, { mode: 'explicit' }, 0],
  ['gpt-5.6-pro', true, { mode: 'explicit' }, 1],
  ['gpt-5.5', true, undefined, 0],
])(
  '%s with prompt_cache %s pays to write only what another question will read',
  async (model, cache, options, marks) => {
    const settings = { model, prompt_cache: cache, temperature: null };
    const { server, quiz, run } = await providerWorkspace(DIALECTS.openai(), undefined, settings);
    await run({ dataset: await quiz(1), frames: 2 });
    const { body } = server.asked[0] ?? {};
    expect(body.prompt_cache_options).toEqual(options);
    expect(JSON.stringify(body).match(/prompt_cache_breakpoint/g) ?? []).toHaveLength(marks);
  },
);

test.each(['gpt-5.4', 'gpt-5.4-pro'])('%s gets image_detail on each picture, and the run records it', async (model) => {
  const settings = { model, image_detail: 'original', temperature: null };
  const { server, quiz, run, call } = await providerWorkspace(DIALECTS.openai(), undefined, settings);
  const { id } = await run({ dataset: await quiz(1), frames: 2 });
  expect(JSON.stringify(server.asked[0]?.body).match(/"detail":"original"/g)).toHaveLength(2);
  expect(JSON.stringify((await call('runs.get', { run: id })).settings)).toContain('original');
});
