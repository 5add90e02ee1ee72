// Frame rates, timestamps, repeats, seeds, rotated options and training steps.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportSheet } from '../../src/shared/stats/sheet';
import { KINDS } from '../support/batches/server';
import { batchWorkspace } from '../support/batches/workspace';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, scratch, write } from '../support/files';
import type { Seen } from '../support/model-server';
import { canvas } from '../support/pictures';
import { HAS_PYTHON } from '../support/python';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const mode = 'text-only';
const labelOf = (text: string, option: string) => new RegExp(`(\\w)[.:] [^\\n]*${option}`).exec(text)?.[1] ?? '';
const seedIn = ({ body }: Seen) => (body as { seed?: number }).seed;

test('a model that always says A gets 0 under rotation, and one that knows gets 100', async () => {
  const { call, run, bring, server, folder } = await openWorkspace(
    ({ model, text }) => (model === 'm' ? 'A' : labelOf(text, 'left')),
    { m: {}, knows: {} },
  );
  const dataset = await bring(choiceDataset(folder, 4));
  expect((await run({ dataset, mode })).overall.accuracy).toBe(100);
  const request = { dataset, mode, circular: true } as const;
  expect((await call('runs.plan', request)).estimate).toMatchObject({ requests: 4, stored: 4 });
  const always = await run(request);
  expect(always).toMatchObject({ overall: { accuracy: 0, total: 4 }, variant: 'circular', spent: { calls: 4 } });
  const knows = await run({ ...request, model: 'knows' });
  expect(knows.overall.accuracy).toBe(100);
  expect((await call('runs.compare', { a: always.id, b: knows.id })).overall).toMatchObject({ gained: 4 });

  const { score, attempts } = await call('runs.result', { run: always.id, item: 'q0' });
  expect(score).toMatchObject({ chosen: 'B', why: expect.stringContaining('Right in 1 of 2 orders') });
  expect(attempts).toMatchObject([
    { rotation: 0, score: { outcome: 'correct' } },
    { rotation: 1, item: { key: 'B' }, answer: { prompt: expect.stringContaining('A. right\nB. left') } },
  ]);
  const asked = server.seen.length;
  const trial = await call('trials.start', { run: always.id, item: 'q0', system: 'Look.' });
  expect((await call('trials.wait', trial)).result?.score.outcome).toBe('correct');
  expect(server.seen).toHaveLength(asked + 1);
});

test('options in a question’s text are rotated for both readers, and other questions are asked once', async () => {
  const { call, run, bring, folder } = await openWorkspace(
    ({ text }) => text.split('\n').find((line) => /^(?:\w\.|Option \d:) .*left/.test(line)) ?? 'yes',
  );
  const dataset = await bring(tempCompassFolder(folder));
  const request = { dataset, mode, circular: true, tasks: ['multi-choice', 'caption_matching', 'yes_no'] };
  const plan = await call('runs.plan', request as never);
  expect(plan.estimate.requests).toBe(3 * (3 + 2 + 2));
  expect(plan.warnings).toContain('6 items with no options to rotate will be asked in the usual way.');
  const { id } = await run(request as never);
  for (const reader of ['robust', 'official'] as const) {
    const { tasks } = reportSheet(await call('runs.report', { run: id, reader }));
    expect([tasks['multi-choice']?.correct, tasks.caption_matching?.correct]).toEqual([2, 2]);
  }
  await expect(run({ dataset, circular: true, tasks: ['yes_no'] })).rejects.toThrow('leave out --circular');
});

test('repeats are fresh calls, more of them buy only the new ones, and every export keeps them', async () => {
  const asked = new Map<string, number>();
  const { call, run, bring, server, folder } = await openWorkspace(({ text, model }) => {
    if (model === 'judge') return 'Verdict: correct';
    asked.set(text, (asked.get(text) ?? 0) + 1);
    return ['A', 'B', 'Hard to say.', { status: 400 }, 'B'][(asked.get(text) ?? 0) - 1] ?? 'A';
  });
  const dataset = await bring(choiceDataset(folder, 2));
  const request = { dataset, mode, judge: 'judge' } as const;
  await run(request);
  expect(await run({ ...request, repeats: 2 })).toMatchObject({ spent: { calls: 2 }, overall: { accuracy: 50 } });
  expect((await call('runs.plan', { ...request, repeats: 4 })).estimate).toMatchObject({ requests: 4, stored: 4 });
  const failing = await run({ ...request, repeats: 4 });
  expect(failing).toMatchObject({ retryable: 2, overall: { total: 2, correct: 1, failed: 0.5 } });
  const { id, retryable } = await run({ ...request, repeats: 4 });
  expect([id, retryable, server.callsTo('m').length, server.callsTo('judge').length]).toEqual([failing.id, 0, 10, 2]);
  const figures = { headline: 50, headline_repeats: [100, 0, 100, 0] };
  expect(reportSheet(await call('runs.report', { run: id }))).toMatchObject(figures);

  const other = await openWorkspace();
  for (const format of ['results', 'log']) {
    const out = scratch();
    await call('runs.export', { run: id, format, out });
    expect(reportSheet(await call('score', { path: out }))).toMatchObject(figures);
    await other.call('datasets.import', { path: out });
    const [imported] = await other.call('runs.list', {});
    expect(reportSheet(await other.call('runs.report', { run: imported?.id ?? 0 }))).toMatchObject(figures);
  }
});

test.for(KINDS)('%s: all repeats and rotations go in one batch, with a seed where one is taken', async (kind) => {
  const { server, run, quiz } = await batchWorkspace(kind, () => ({ text: 'A' }));
  const done = await run({ dataset: await quiz(2), mode, batch: true, repeats: 2, circular: true, seed: 7 });
  expect(done).toMatchObject({ status: 'done', overall: { accuracy: 0, total: 2, failed: 0 }, spent: { calls: 8 } });
  expect(server.batches.map(({ entries }) => entries.length)).toEqual([8]);
  const seeded = server.bought.batched.filter(({ body }) => JSON.stringify(body).match(/"seed":7\b/));
  expect(seeded).toHaveLength(kind === 'anthropic' ? 0 : 4);
});

test('a batch whose seed is refused is sent again without it', async () => {
  const refusal = { status: 400, body: { error: { message: 'Unrecognized request argument supplied: seed' } } };
  const { run, quiz } = await batchWorkspace('openai', ({ body }) =>
    /"seed/.test(JSON.stringify(body)) ? refusal : { text: 'A' },
  );
  expect((await run({ dataset: await quiz(1), mode, batch: true, seed: 7 })).overall.correct).toBe(1);
});

test('a seed reaches the server, differs by repeat, and leaves a sample’s replies to the whole run', async () => {
  const { run, bring, server, folder } = await openWorkspace(() => 'A', {
    m: {},
    own: { extra_body: { seed: 5 } },
    strict: {},
  });
  server.takes = ['seed'];
  const rows = [0, 1].map((id) => ({ id, media: `${id}.png`, question: `Q${id}`, options: ['x', 'y'], answer: 'A' }));
  const dataset = await bring(write(join(folder, 'two.jsonl'), jsonLines(rows)));
  const seeds = async (more: object) => {
    await run({ dataset, mode, concurrency: 1, ...more });
    return server.seen.splice(0).map(seedIn);
  };
  expect(await seeds({ sample: 1, seed: 3 })).toEqual([3]);
  expect(await seeds({})).toEqual([undefined]);
  expect(await seeds({ seed: 0 })).toEqual([0, 0]);
  expect(await seeds({ seed: 0 })).toEqual([]);
  expect(new Set([0, ...(await seeds({ seed: 0, repeats: 3, limit: 1 }))]).size).toBe(3);
  expect(await seeds({ model: 'own', repeats: 2, limit: 1 })).toEqual([5, expect.not.toBeOneOf([5, undefined])]);
  server.takes = [];
  expect(await run({ dataset, mode, model: 'strict', seed: 1 })).toMatchObject({
    overall: { correct: 2 },
    warnings: [{ message: expect.stringContaining('refused seed 1') }],
  });
});

test.runIf(HAS_PYTHON)('a seed repeats a Python model’s draws, which differ from question to question', async () => {
  const { call, run, bring, folder, config } = await openWorkspace();
  const module = write(
    join(folder, 'Dice.py'),
    'import random\nclass Dice:\n    def Run(self, file, prompt):\n        return random.random()\n',
  );
  write(config, { models: { dice: { model_type: 'python', module, class: 'Dice' } } });
  const request = {
    dataset: await bring(choiceDataset(folder, 2)),
    model: 'dice',
    mode,
    seed: 1,
    fresh: true,
  } as const;
  const draws = [];
  for (const { id } of [await run(request), await run(request)])
    for (const item of ['q0', 'q1']) draws.push((await call('runs.result', { run: id, item })).answer.reply?.text);
  expect(draws.slice(2)).toEqual(draws.slice(0, 2));
  expect(draws[0]).not.toBe(draws[1]);
});

test('checkpoints behind one name share no reply, across steps or training runs', async () => {
  const { run, bring, folder } = await openWorkspace();
  const request = { dataset: await bring(choiceDataset(folder, 2)), mode } as const;
  const calls = [];
  for (const more of [{}, { step: 0, label: 'a' }, { step: 1, label: 'a' }, { step: 1, label: 'b' }])
    calls.push((await run({ ...request, ...more })).spent.calls);
  expect(calls).toEqual([2, 2, 2, 2]);
  expect(await run({ ...request, step: 1, label: 'a' })).toMatchObject({ id: 3, step: 1, spent: { calls: 2 } });
});

test('frames follow the rate up to the model’s limit, with their times, and subtitles end with the window', async () => {
  const { call, run, bring, server, folder } = await openWorkspace(() => 'A', {
    m: { max_pictures: 5 },
    clips: { send_clips: true },
  });
  numberedVideo(join(folder, 'clip.mp4'), { frames: 40 });
  write(join(folder, 'clip.json'), [
    { timestamp: [1, 2], text: 'Before.' },
    { timestamp: [2.2, 3.5], text: 'It falls.' },
    { timestamp: [2.7, 2.8], text: 'Crash.' },
  ]);
  const row = { media: 'clip.mp4', subtitles: 'clip.json', question: 'Q', options: ['x', 'y'], answer: 'A' };
  const rows = [
    { id: 'whole', ...row },
    { id: 'window', ...row, start: 1, end: 2.6 },
  ];
  const path = write(join(folder, 'set.jsonl'), jsonLines(rows));
  const dataset = (await call('datasets.import', { path, map: { subtitles: 'subtitles' } })).dataset.name;
  const sent = async (more: object) => {
    await run({ dataset, ...more });
    const seen = server.seen.splice(0).sort((a, b) => b.pictures.length - a.pictures.length);
    return { frames: await Promise.all(seen.map(({ pictures }) => numbersOn(pictures))), text: seen[1]?.text };
  };
  expect((await sent({ fps: 1 })).frames).toEqual([
    [0, 10, 20, 30],
    [10, 20],
  ]);
  const plan = await call('runs.plan', { dataset, fps: 2 });
  expect(plan.warnings).toEqual([expect.stringContaining('too long for 2 fps. Each of those gets 5 frames')]);
  const { frames, text } = await sent({ fps: 2, timestamps: true, subtitles: true });
  expect(frames).toEqual([
    [0, 9, 19, 29, 39],
    [10, 15, 20, 25],
  ]);
  expect(text).toContain('Frame at 1 s:\nFrame at 1.5 s:\nBefore.\nFrame at 2 s:\nFrame at 2.5 s:\n');
  expect(text).not.toMatch(/falls|Crash/);

  await expect(run({ dataset, model: 'clips', fps: 1 })).rejects.toThrow('picks its own frames');
  write(join(folder, 'still.png'), await canvas(8, 8, 'red').png().toBuffer());
  const stills = await bring(
    write(join(folder, 'stills.jsonl'), jsonLines([{ ...row, subtitles: undefined, media: 'still.png' }])),
  );
  await expect(run({ dataset: stills, timestamps: true })).rejects.toThrow('about pictures');
});
