import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Core } from '../../src/main/api/core';
import { toSheet } from '../../src/shared/stats/sheet';
import { choiceDataset, numberOf, tempCompassFolder } from '../support/datasets';
import { filesHolding, write } from '../support/files';
import { type Answer, NEVER, type Seen } from '../support/model-server';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

async function quiz(count: number, ...options: Parameters<typeof openWorkspace>) {
  const opened = await openWorkspace(...options);
  const file = choiceDataset(opened.folder, count);
  return { ...opened, file, dataset: await opened.bring(file) };
}

const until = (holds: () => boolean) => vi.waitUntil(holds, { timeout: 30_000, interval: 10 });

test('a request holds the frames, then the exact prompt, at temperature 0', async () => {
  const { folder, server, bring, run, call } = await openWorkspace();
  const { id } = await run({
    dataset: await bring(tempCompassFolder(join(folder, 'tc'))),
    available: true,
    concurrency: 1,
  });
  const [first] = server.seen as [Seen];
  expect(await numbersOn(first.pictures)).toEqual([0, 7, 14, 21, 28, 35, 42, 49]);
  expect((first.body.messages[0].content as { type: string }[]).map((part) => part.type)).toEqual([
    ...Array(8).fill('image_url'),
    'text',
  ]);
  expect(first.body.temperature).toBe(0);
  expect(server.seen.slice(0, 5).map((seen) => seen.text)).toEqual([
    'Where does the cart go?\nA. rolling left\nB. rolling right\nC. nowhere\nPlease directly give the best option:',
    'Is the cart rolling left?\nPlease answer yes or no:',
    'Is the cart rolling right?\nPlease answer yes or no:',
    'Which fits?\nOption 1: The cart rolls left.\nOption 2: The cart rolls right.\nPlease directly give the best option:',
    expect.stringMatching(/^Write a caption\.\n.*Generated Caption:$/s),
  ]);
  const { answer } = await call('runs.result', { run: id, item: 'multi-choice/900/direction/0' });
  expect(answer.prompt).toBe(first.text);
  expect(answer.media[0]?.frames.map((frame) => frame.time)).toEqual([0, 0.7, 1.4, 2.1, 2.8, 3.5, 4.2, 4.9]);
});

describe('failures', () => {
  test('2 right, 4 wrong and 2 always failing is 25%, or 33.3% of those answered; a retry asks only for the 2', async () => {
    const { dataset, server, run, call } = await quiz(8, (seen) =>
      numberOf(seen) < 2 ? 'A' : numberOf(seen) < 6 ? 'B' : { status: 500 },
    );
    const { id, status, retryable } = await run({ dataset });
    const { tasks } = toSheet('custom', 'robust', (await call('runs.report', { run: id })).tasks);
    expect(tasks.custom).toMatchObject({ total: 8, correct: 2, failed: 2, accuracy: 25, accuracy_answered: 33.33 });
    expect([status, retryable, server.seen.length]).toEqual(['done', 2, 6 + 2 * 4]);

    server.seen.length = 0;
    server.answer = () => 'A';
    await call('runs.retry', { run: id });
    expect((await call('runs.wait', { run: id })).overall).toMatchObject({ correct: 4, failed: 0 });
    expect(server.seen.map(numberOf).sort()).toEqual([6, 7]);
  });

  test('rate limits, cut connections and stalls are tried again, after the wait that the server asks for', async () => {
    const script: Answer[] = [
      { status: 429, headers: { 'retry-after-ms': '1200' } },
      { raw: (response) => response.destroy() },
      { raw: (response) => void response.writeHead(200, { 'content-type': 'application/json' }).write('{') },
    ];
    const { dataset, server, run } = await quiz(1, () => script.shift() ?? 'A', { m: { timeout: 1 } });
    expect((await run({ dataset })).overall.correct).toBe(1);
    expect(server.seen).toHaveLength(4);
    expect((server.seen[1]?.at ?? 0) - (server.seen[0]?.at ?? 0)).toBeGreaterThan(1150);
  });

  test('a refused request fails its item at once, and an unreadable video only its own', async () => {
    const { folder, server, bring, run, call } = await openWorkspace((seen) =>
      /Which fits/.test(seen.text) ? { status: 400 } : 'A',
    );
    write(join(tempCompassFolder(join(folder, 'tc')), 'videos/900_reverse.mp4'), 'junk');
    const { id, overall } = await run({ dataset: await bring(join(folder, 'tc')) });
    expect([overall.total, overall.failed, server.seen.length]).toEqual([15, 11, 5]);
    const why = async (video: string) =>
      (await call('runs.result', { run: id, item: `multi-choice/${video}/direction/0` })).score.why;
    expect(await why('900_reverse')).toMatch(/900_reverse\.mp4 is not a readable video/);
    expect(await why('17')).toMatch(/17\.mp4 is missing\. Connect its drive, relink it/);
  });

  test.each([
    [{ status: 429, error: { code: 'insufficient_quota' } }, /out of credit/],
    [{ status: 404 }, /Check model \("m"\) and model_server/],
    [{ status: 400, error: { code: 'unsupported_value', param: 'reasoning_effort' } }, /remove reasoning_effort/],
  ])('%j stops the run at once, and it resumes', async (refusal, message) => {
    const { dataset, server, run, call } = await quiz(6, (seen) => (numberOf(seen) < 2 ? 'A' : refusal));
    const stopped = await run({ dataset, concurrency: 1 });
    expect(stopped).toMatchObject({ status: 'stopped', done: 2, error: expect.stringMatching(message) });
    server.answer = () => 'A';
    await call('runs.resume', { run: stopped.id });
    expect(await call('runs.wait', { run: stopped.id })).toMatchObject({ status: 'done', done: 6, error: null });
    expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 2, 3, 4, 5]);
  });

  test('a dead server stops the run, which takes a corrected address while it has no reply', async () => {
    const { dataset, server, config, run, call } = await quiz(3, undefined, { m: { max_retries: 1 } });
    await server.stop();
    const { id, error } = await run({ dataset });
    expect(error).toContain(`${server.url} cannot be reached`);
    expect(error).toContain(`model_server of "m" in ${config}`);
    write(config, (await server.start()).config({ m: {} }));
    await call('runs.resume', { run: id });
    expect((await call('runs.wait', { run: id })).done).toBe(3);
    write(config, server.config({ m: { temperature: 1 } }));
    await expect(call('runs.resume', { run: id })).rejects.toThrow(/settings of "m" have changed/);
  });

  test('an unplugged drive loses no reply', async () => {
    const { folder, dataset, server, run } = await quiz(3);
    await run({ dataset });
    renameSync(join(folder, 'clip.mp4'), join(folder, 'away.mp4'));
    expect((await run({ dataset })).overall).toMatchObject({ correct: 3, failed: 0 });
    expect(server.seen).toHaveLength(3);
  });
});

describe('pause and cancel', () => {
  test('a pause saves the calls under way, from this process or another, and a resume asks only for the rest', async () => {
    const gate = Promise.withResolvers<Answer>();
    const { workspace, dataset, server, call } = await quiz(10, () => gate.promise);
    const other = new Core({ workspace });
    onTestFinished(() => other.close());
    const { id: run } = await call('runs.start', { dataset, concurrency: 3 });
    await until(() => server.seen.length === 3);
    await expect(other.call('runs.start', { dataset })).rejects.toThrow(/already going/);
    await other.call('runs.pause', { run });
    expect((await other.call('runs.get', { run })).status).toBe('pausing');
    await call('runs.pause', { run });
    gate.resolve('A');
    expect(await call('runs.wait', { run })).toMatchObject({ status: 'paused', done: 3 });
    await other.call('runs.resume', { run });
    expect(await other.call('runs.wait', { run })).toMatchObject({ status: 'done', done: 10 });
    expect(server.seen).toHaveLength(10);
  });

  test('a cancel from another process drops the calls under way and keeps the rest', async () => {
    const { workspace, dataset, server, call } = await quiz(10, (seen) => (numberOf(seen) < 4 ? 'A' : NEVER));
    const other = new Core({ workspace });
    onTestFinished(() => other.close());
    const { id: run } = await call('runs.start', { dataset, concurrency: 1 });
    await until(() => server.seen.length === 5);
    await other.call('runs.cancel', { run });
    expect(await call('runs.wait', { run })).toMatchObject({ status: 'cancelled', done: 4, overall: { failed: 0 } });
  });
});

describe('the reply cache', () => {
  test('serves an equal request, and nothing else', async () => {
    const { folder, dataset, server, run, call } = await quiz(2);
    const callsFor = async (request: object) => {
      server.seen.length = 0;
      const { id } = await run({ dataset, ...request });
      return [id, server.seen.length];
    };
    expect(await callsFor({})).toEqual([1, 2]);
    expect(await callsFor({})).toEqual([1, 0]);
    expect(await callsFor({ limit: 1 })).toEqual([2, 0]);
    expect(await callsFor({ frames: 16 })).toEqual([3, 2]);
    expect((await call('runs.compare', { a: 1, b: 3 })).settings).toEqual([{ setting: 'frames', a: 8, b: 16 }]);
    numberedVideo(join(folder, 'clip.mp4'), { frames: 40, from: 200 });
    expect(await callsFor({})).toEqual([1, 2]);
    expect((await numbersOn(server.seen[0]?.pictures ?? []))[0]).toBe(200);
    expect(await callsFor({ fresh: true })).toEqual([4, 2]);
  });

  test.each<[Answer, RegExp]>([
    ['', /empty/],
    [{ message: { content: '<think>A seems' }, finish: 'length' }, /token limit/],
    [{ message: { content: null, reasoning_content: 'The answer is A' } }, /reasoning but no answer/],
    [{ message: { content: null, refusal: 'Not allowed' } }, /refused: Not allowed/],
  ])('%j is unread with its cause, goes to no judge, and is asked again', async (answer, cause) => {
    const { dataset, server, run, call } = await quiz(1, () => answer);
    const { id } = await run({ dataset, judge: 'judge' });
    expect((await call('runs.result', { run: id, item: 'q0' })).score).toMatchObject({
      outcome: 'unread',
      why: expect.stringMatching(cause),
    });
    await run({ dataset, judge: 'judge' });
    expect(server.seen.map((seen) => seen.model)).toEqual(['m', 'm']);
  });

  test('a corrected key rescores for free, and a changed question alone is asked again', async () => {
    const { file, dataset, server, run, bring, call } = await quiz(3);
    const { id } = await run({ dataset });
    write(
      file,
      readFileSync(file, 'utf8').replace('"answer":"A"', '"answer":"B"').replace('Question 2?', 'Question 7?'),
    );
    await bring(file);
    expect(await call('runs.get', { run: id })).toMatchObject({ total: 3, done: 2, overall: { correct: 1 } });
    expect((await run({ dataset })).done).toBe(3);
    expect(server.seen.slice(3).map(numberOf)).toEqual([7]);
  });
});

describe('the judge', () => {
  test('stopped after 5 of 10 verdicts it makes 5 more; another judge makes 10, and the tested model none', async () => {
    const { dataset, server, run, call } = await quiz(10, (seen) =>
      seen.model === 'm' ? 'Hard to put in words.' : numberOf(seen) < 5 ? 'Verdict: correct' : NEVER,
    );
    const { id } = await call('runs.start', { dataset, judge: 'judge', concurrency: 10 });
    await vi.waitUntil(
      async () => server.seen.length === 20 && (await call('runs.get', { run: id })).done === 5,
      30_000,
    );
    await call('runs.cancel', { run: id });
    await call('runs.wait', { run: id });

    server.seen.length = 0;
    server.answer = () => 'Well, that is INCORRECT.';
    expect((await run({ dataset, judge: 'judge' })).overall).toMatchObject({ correct: 5, unread: 0, matched: 0 });
    expect(server.seen.map((seen) => seen.model)).toEqual(Array(5).fill('judge'));
    expect(await run({ dataset, judge: 'judge2' })).toMatchObject({ id, overall: { correct: 0, unread: 0 } });
    expect(server.seen.slice(5).map((seen) => seen.model)).toEqual(Array(10).fill('judge2'));
    expect((await run({ dataset, judge: null })).overall.unread).toBe(10);
  });

  test('a reply with no verdict is unread, and is retried alone', async () => {
    const { dataset, server, run, call } = await quiz(3, (seen) =>
      seen.model === 'm' ? 'Hm.' : numberOf(seen) === 1 ? 'Interesting!' : 'correct',
    );
    const { id, overall, retryable } = await run({ dataset, judge: 'judge' });
    expect([overall.correct, overall.unread, retryable]).toEqual([2, 1, 1]);
    server.seen.length = 0;
    await call('runs.retry', { run: id });
    await call('runs.wait', { run: id });
    expect(server.seen.map((seen) => [seen.model, numberOf(seen)])).toEqual([['judge', 1]]);
  });

  test('a caption is graded on the multi-choice question, from the caption alone', async () => {
    const { folder, server, bring, run, call } = await openWorkspace((seen) =>
      seen.model === 'm' ? 'Information B fits.\nCaption: A cart rolls left.' : 'Answer: A',
    );
    const { id } = await run({
      dataset: await bring(tempCompassFolder(join(folder, 'tc'))),
      tasks: ['captioning'],
      available: true,
      judge: 'judge',
    });
    expect((await call('runs.report', { run: id })).items.map((line) => [line.read, line.outcome])).toEqual([
      ['A cart rolls left.', 'correct'],
      ['A cart rolls left.', 'wrong'],
    ]);
    const [asked] = server.callsTo('judge') as [Seen];
    expect(asked.pictures).toEqual([]);
    expect(asked.text).toMatchSnapshot();
  });
});

test('exactly 4,096 prompt tokens for 32 frames warns that the input was cut', async () => {
  const { dataset, run } = await quiz(2, (seen) => ({
    message: { content: 'A' },
    promptTokens: 4096 + 77 * numberOf(seen),
  }));
  expect((await run({ dataset, frames: 32 })).warnings).toEqual([
    { calls: 1, message: expect.stringMatching(/exactly 4,096 prompt tokens.*probably cut/) },
  ]);
});

test('a 40,000-character reply with its answer at the end survives export and import', async () => {
  const long = `${'The cart, a plain thing, rolls on. '.repeat(1143)}\nThe answer is A.`;
  const { folder, dataset, bring, run, call } = await quiz(1, () => long);
  for (const request of [
    { dataset },
    { dataset: await bring(tempCompassFolder(join(folder, 'tc'))), tasks: ['multi-choice'], limit: 1 },
  ]) {
    const out = join(folder, `out-${request.dataset}`);
    await call('runs.export', { run: (await run(request)).id, out });
    const { runs, dataset: home } = await call('datasets.import', { path: out });
    const { items } = await call('runs.report', { run: runs[0]?.id ?? 0, reader: 'robust' });
    expect([home.name, items]).toMatchObject([request.dataset, [{ read: 'A', outcome: 'correct' }]]);
    expect((await call('runs.result', { run: runs[0]?.id ?? 0, item: items[0]?.id ?? '' })).answer.reply?.text).toBe(
      long,
    );
  }
});

test("a workspace's own prompt file is used, and the run says so", async () => {
  const { workspace, dataset, server, run } = await quiz(1);
  write(join(workspace, 'prompts/custom-choice.txt'), '{question}\nBest Option: {braces}\n');
  const { settings } = await run({ dataset });
  expect(server.seen[0]?.text).toBe('Question 0?\nA. left\nB. right\nBest Option: {braces}');
  expect(settings.prompts).toEqual({ 'custom-choice': expect.stringMatching(/^workspace \w{12}$/) });
});

test('cost adds up from the prices, and is unknown without them', async () => {
  const { dataset, run } = await quiz(2, undefined, { m: { price: { input: 2, output: 100 } }, unpriced: {} });
  expect((await run({ dataset })).spent).toEqual({ calls: 2, input: 2000, output: 20, cost: 0.006 });
  expect((await run({ dataset, model: 'unpriced' })).spent.cost).toBeNull();
});

describe('keys', () => {
  const KEY = 'sk-test-5f1c9a7e';

  test('an unset variable is named before any run exists', async () => {
    const { dataset, call } = await quiz(1, undefined, { m: { api_key: `\${FJ_NOT_SET}` } });
    await expect(call('runs.start', { dataset })).rejects.toThrow(/FJ_NOT_SET is not set, and "m" in .*models\.yaml/);
    expect(await call('runs.list', {})).toEqual([]);
  });

  test('a key reaches its server and nothing else, even when the server quotes it back', async () => {
    const { folder, dataset, server, run, call } = await quiz(1);
    server.key = KEY;
    await call('models.setKey', { name: 'm', key: `${KEY}-wrong`, keep: false });
    expect((await run({ dataset })).error).toMatch(/Bearer \[key\].*Check the key of "m"/);
    await call('models.setKey', { name: 'm', key: KEY, keep: false });
    const done = await run({ dataset });
    await call('runs.export', { run: done.id, out: join(folder, 'out') });
    expect(done.overall.correct).toBe(1);
    expect(JSON.stringify([done, await call('models.list', {})])).not.toContain(KEY);
    expect(filesHolding(folder, KEY)).toEqual([]);
  });

  test("a server with no key is not sent the environment's OpenAI credentials", async () => {
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID', 'OPENAI_ADMIN_KEY'])
      vi.stubEnv(name, KEY);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', `X-Gateway-Key: ${KEY}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { dataset, server, run } = await quiz(1);
    await run({ dataset });
    expect(JSON.stringify(server.seen[0]?.headers)).not.toMatch(/authorization|sk-test/);
  });
});
