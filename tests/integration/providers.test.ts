// Every provider, against a loopback server that holds requests to its rules.

import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Core } from '../../src/main/api/core';
import { probeVideo } from '../../src/main/media/probe';
import { PERSONA, videoFolder } from '../support/arena';
import { numberOf } from '../support/datasets';
import { filesHolding, jsonLines, write } from '../support/files';
import { streamGazeFolder } from '../support/gaze';
import { anthropicDialect, PICTURE_TOKENS, TEXT_TOKENS } from '../support/providers/anthropic';
import { KEY } from '../support/providers/dialect';
import { geminiDialect } from '../support/providers/gemini';
import { type Act, DIALECTS, PROVIDERS, type Provider } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { numberedVideo, numbersOn } from '../support/videos';

afterEach(() => vi.unstubAllEnvs());

const HOSTED: Provider[] = ['openai', 'azure', 'anthropic', 'gemini', 'gemini, compatible', 'openrouter'];
const HIDES_REASONING: Provider[] = ['openai', 'azure', 'azure, dated', 'gemini, compatible'];
const REFUSES: Partial<Record<Provider, RegExp>> = {
  openai: /refused temperature 0, so it is left out/,
  azure: /refused temperature 0/,
  'azure, dated': /refused max_completion_tokens, so it is sent as max_tokens/,
  anthropic: /refused temperature 0/,
};

// Ollama has no refusals and no filter.
test.each(PROVIDERS.filter((name) => name !== 'ollama'))(
  '%s: frames, a token cap, reasoning, cut-off replies, refusals and its model list',
  async (name) => {
    const acts: Act[] = [{ text: 'A' }, { ends: 'length' }, { ends: 'refusal' }, { ends: 'blocked' }];
    const { server, quiz, run, call } = await providerWorkspace(
      DIALECTS[name](),
      (asked) => acts[numberOf(asked)] as Act,
      {
        max_tokens: 77,
      },
    );
    const { id, overall } = await run({ dataset: await quiz(4), frames: 4, concurrency: 1 });
    expect(overall).toMatchObject({ correct: 1, unread: 3, failed: 0 });
    expect(await numbersOn(server.asked[0]?.pictures ?? [])).toEqual([0, 13, 26, 39]);
    expect(JSON.stringify(server.asked[0]?.body)).toMatch(/"(?:max_tokens|max_completion_tokens|maxOutputTokens)":77/);

    const [first, ...others] = await Promise.all(
      [0, 1, 2, 3].map((n) => call('runs.result', { run: id, item: `q${n}` })),
    );
    expect(first?.answer.reply?.reasoning).toBe(HIDES_REASONING.includes(name) ? undefined : 'Thinking.');
    expect(first?.answer.reply?.usage?.output).toBe(10);
    expect(others.map(({ score }) => score.why)).toEqual([
      expect.stringMatching(/token limit/),
      expect.stringMatching(/refused/),
      expect.stringMatching(/refused/),
    ]);
    const refused = REFUSES[name];
    expect(server.broken).toHaveLength(refused ? 1 : 0);
    expect(first?.answer.warnings).toEqual(refused ? [expect.stringMatching(refused)] : []);
    expect((await call('models.offered', { name: 'm' })).map((model) => model.id)).toEqual(['other', 'seer']);
  },
);

test.each(HOSTED)('%s: a wrong key and an empty account stop the run at once, and it resumes', async (name) => {
  const { server, quiz, run, call, configure, workspace } = await providerWorkspace(DIALECTS[name](), undefined, {
    temperature: null,
  });
  configure({ api_key: 'wrong-key-2' });
  const { id, ...stopped } = await run({ dataset: await quiz(4), frames: 1, concurrency: 1 });
  expect(stopped).toMatchObject({ status: 'stopped', done: 0, error: expect.stringMatching(/Check the key of "m"/) });
  expect([stopped.error?.includes('wrong-key-2'), server.broken.length]).toEqual([false, 1]);

  const resume = async () => {
    await call('runs.resume', { run: id });
    return call('runs.wait', { run: id });
  };
  configure({});
  server.script = (asked) => (numberOf(asked) < 2 ? { text: 'A' } : 'credit');
  expect(await resume()).toMatchObject({ status: 'stopped', done: 2, error: expect.stringMatching(/out of credit/) });
  server.script = () => ({ text: 'A' });
  expect(await resume()).toMatchObject({ status: 'done', done: 4 });
  expect(server.asked.map(numberOf)).toEqual([0, 1, 2, 2, 3]);
  expect(filesHolding(workspace, KEY)).toEqual([expect.stringContaining('models.yaml')]);
});

test.each<Provider>(['openai', 'azure', 'anthropic', 'gemini'])(
  "%s: the environment's credentials never reach a server that the config names",
  async (name) => {
    for (const variable of [
      'OPENAI_API_KEY',
      'AZURE_OPENAI_API_KEY',
      'ANTHROPIC_API_KEY',
      'ANTHROPIC_AUTH_TOKEN',
      'GEMINI_API_KEY',
    ])
      vi.stubEnv(variable, 'from-the-environment');
    for (const variable of ['OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_CUSTOM_HEADERS'])
      vi.stubEnv(variable, 'x-secret: from-the-environment');
    const { server, call } = await providerWorkspace(DIALECTS[name](), undefined, { api_key: undefined });
    await expect(call('models.test', { name: 'm' })).rejects.toThrow(/Check the key/);
    expect(server.headers).toHaveLength(1);
    expect(JSON.stringify(server.headers)).not.toContain('from-the-environment');
  },
);

test.each<Provider>(['anthropic', 'gemini'])(
  '%s takes StreamGaze, and an arena with subtitles among the frames',
  async (name) => {
    const { server, folder, bring, run, call } = await providerWorkspace(DIALECTS[name](), undefined, {
      temperature: null,
    });
    const dataset = await bring(streamGazeFolder(join(folder, 'walks')));
    expect((await run({ dataset, available: true, limit: 1, frames: 2 })).overall).toMatchObject({
      total: 1,
      failed: 0,
      unread: 0,
    });

    await call('import', { path: videoFolder(join(folder, 'yard')) });
    await call('arena.ask', { arena: 'yard', video: '-boat', persona: PERSONA, question: 'What floats?' });
    const { runs } = await call('arena.start', {
      arena: 'yard',
      step: 'answer',
      models: ['m', 'baseline-blind'],
      pair: true,
    });
    const ended = await Promise.all(runs.map((own) => call('work.wait', { run: own })));
    expect(ended).toMatchObject([{ done: 1 }, { done: 1 }]);
    expect([server.broken, server.asked.at(-1)?.text]).toEqual([[], expect.stringMatching(/Cast off!.*What floats/s)]);
  },
);

describe('refused parameters', () => {
  test('are remembered after a restart, until a connection test tries them again', async () => {
    const settings = { preset: undefined, max_tokens: 9 };
    const { server, quiz, run, workspace } = await providerWorkspace(DIALECTS.openai(), undefined, settings);
    const dataset = await quiz(6);
    expect((await run({ dataset, frames: 1 })).overall.correct).toBe(6);
    server.broken.length = 0;

    const next = new Core({ workspace });
    onTestFinished(() => next.close());
    const { id } = await next.call('runs.start', { dataset, frames: 2 });
    expect((await next.call('runs.wait', { run: id })).overall.correct).toBe(6);
    expect(server.broken).toEqual([]);
    expect(server.asked.at(-1)?.body.max_completion_tokens).toBe(9);
    expect((await next.call('runs.get', { run: id })).warnings).toEqual([
      { message: expect.stringMatching(/refused temperature.*refused max_tokens/), calls: 6 },
    ]);
    expect((await next.call('models.test', { name: 'm' })).warnings).toEqual([expect.stringMatching(/temperature/)]);
    expect(server.broken).toHaveLength(2);
  });

  test('LM Studio gets the only name for the cap that it reads', async () => {
    const { server, call } = await providerWorkspace(DIALECTS.lmstudio(), undefined, { max_completion_tokens: 9 });
    await call('models.test', { name: 'm' });
    expect(server.asked[0]?.body).toMatchObject({ max_tokens: 9, temperature: 0 });
  });
});

test('too many frames fail with the reason, and are never thinned', async () => {
  const { server, bring, run, call, folder } = await providerWorkspace(DIALECTS.azure(), undefined, {
    temperature: null,
  });
  numberedVideo(join(folder, 'long.mp4'), { frames: 60 });
  const file = write(
    join(folder, 'q.jsonl'),
    jsonLines([{ id: 'q', media: 'long.mp4', question: 'Why?', answer: 'yes' }]),
  );
  const { id } = await run({ dataset: await bring(file), frames: 51 });
  expect((await call('runs.result', { run: id, item: 'q' })).answer.error).toMatch(/Too many images/);
  expect(server.asked).toEqual([]);
});

describe('caching and prices', () => {
  test('Anthropic: the frames are written to the cache once, however many calls go at once', async () => {
    const slow = async () => sleep(30, { text: 'A' });
    const settings = { temperature: null, price: { input: 2, output: 10 } };
    const { quiz, run } = await providerWorkspace(anthropicDialect(), slow, settings);
    const { spent } = await run({ dataset: await quiz(9), frames: 8, concurrency: 4 });
    const frames = 8 * PICTURE_TOKENS;
    expect(spent.input).toBe(9 * (frames + TEXT_TOKENS));
    expect(spent.cost).toBeCloseTo((2 * (1.25 * frames + 8 * 0.1 * frames + 9 * TEXT_TOKENS) + 9 * 10 * 10) / 1e6, 10);
  });

  test('OpenAI: questions on one video share a cache key, and a newer model gets a mark on the last frame', async () => {
    const settings = { temperature: null, model: 'gpt-5.6' };
    const { server, quiz, run } = await providerWorkspace(DIALECTS.openai(), undefined, settings);
    await run({ dataset: await quiz(2), frames: 3 });
    const [first, second] = server.asked.map(({ body }) => body);
    expect([typeof first.prompt_cache_key, first.prompt_cache_key]).toEqual(['string', second.prompt_cache_key]);
    const marked = first.messages[0].content.map((part: object) => 'prompt_cache_breakpoint' in part);
    expect(marked).toEqual([false, false, true, false]);
  });

  test.each<[Provider, object | undefined, number | null]>([
    ['gemini', { input: 1000, output: 2000, cache_read: 100 }, 0.4 + 0.06 + 0.02],
    ['vllm', { input: 1000, output: 2000 }, 1 + 0.02],
    ['vllm', undefined, null],
    ['openrouter', undefined, 0.5],
  ])('%s at %j costs %s', async (name, price, cost) => {
    const { quiz, run } = await providerWorkspace(DIALECTS[name](), undefined, { price });
    const { spent } = await run({ dataset: await quiz(1), frames: 1 });
    expect(spent.cost).toEqual(cost === null ? null : expect.closeTo(cost, 10));
  });
});

describe('clips', () => {
  const rows = (window: object) =>
    jsonLines(
      [0, 1].map((n) => ({ media: 'v.mp4', question: `Question ${n}?`, options: ['x', 'y'], answer: 'A', ...window })),
    );

  test.each<Provider>(['gemini', 'vllm', 'llamacpp'])('%s gets a clip that holds only the window', async (name) => {
    const { server, folder, bring, run } = await providerWorkspace(DIALECTS[name](), undefined, { send_clips: true });
    numberedVideo(join(folder, 'v.mp4'), { frames: 40 });
    const dataset = await bring(write(join(folder, 'q.jsonl'), rows({ start: 1, end: 2 })));
    expect((await run({ dataset })).overall.correct).toBe(2);
    expect(server.asked[0]?.pictures).toEqual([]);
    const { times } = await probeVideo(write(join(folder, 'sent.mp4'), server.asked[0]?.clips[0] as Buffer));
    expect(times).toHaveLength(11);
  });

  test('Gemini: a large video with a name in any script is uploaded once, and used when it has been processed', async () => {
    const settings = { send_clips: true, video_fps: 2 };
    const { server, folder, bring, run } = await providerWorkspace(geminiDialect(), undefined, settings);
    const video = join(folder, '视频.mp4');
    numberedVideo(video, { frames: 40 });
    const padding = Buffer.alloc(15e6);
    padding.write('free', padding.writeUInt32BE(padding.length));
    appendFileSync(video, padding);
    expect(
      (await run({ dataset: await bring(write(join(folder, 'q.jsonl'), rows({ media: '视频.mp4' }))) })).overall
        .correct,
    ).toBe(2);
    expect([server.dialect.files.length, server.broken]).toEqual([1, []]);
    expect(server.asked[1]?.clips[0]?.equals(readFileSync(video))).toBe(true);
    expect(server.asked[1]?.body.contents[0].parts[0].videoMetadata).toEqual({ fps: 2 });
  });

  test('a provider that takes none says so before any call', async () => {
    const { quiz, run } = await providerWorkspace(anthropicDialect(), undefined, { send_clips: true });
    await expect(run({ dataset: await quiz(1) })).rejects.toThrow(/send_clips of "m".*Anthropic takes no video/);
  });
});
