import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { streamGaze } from '../../src/main/benchmarks/streamgaze/index';
import { MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import type { Item } from '../../src/shared/items';
import { cliJson } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { ROOT, readJson, scratch, write } from '../support/files';
import { dotOn, missBy, streamGazeFolder } from '../support/gaze';
import { isAlive } from '../support/local-model';
import type { Seen } from '../support/model-server';
import { HAS_PYTHON } from '../support/python';
import { numberedVideo, numbersOn, variableRateVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

async function open(...options: Parameters<typeof openWorkspace>) {
  const opened = await openWorkspace(...options);
  const path = streamGazeFolder(join(opened.folder, 'walks'));
  const asked = (part: string) => opened.server.seen.filter(({ text }) => text.includes(part));
  return { ...opened, path, asked, dataset: await opened.bring(path) };
}

const ends = async ({ pictures }: Seen) => numbersOn([pictures[0] as Buffer, pictures.at(-1) as Buffer]);

describe('windows', () => {
  test('each task gets 16 frames from its own window, and a missing video is never asked about', async () => {
    const { dataset, run, asked, server } = await open();
    expect((await run({ dataset, concurrency: 1 })).overall).toMatchObject({ total: 13, failed: 1 });
    expect(server.seen).toHaveLength(12);
    expect(await Promise.all(asked('past_').map(ends))).toEqual(Array(4).fill([0, 140]));
    expect(await Promise.all(asked('present_').map(ends))).toEqual(Array(4).fill([20, 140]));
    expect(await Promise.all(asked('proactive_').map(ends))).toEqual([
      [0, 10],
      [0, 40],
      [0, 10],
      [0, 40],
    ]);
    expect(asked('past_')[0]?.pictures).toHaveLength(16);
    expect([asked('past_')[0]?.text, asked('proactive_')[0]?.text]).toMatchSnapshot();
  });

  test('at a variable rate, or from a late start, no later frame is sent with either spacing', async () => {
    const { folder, bring, run, server } = await openWorkspace();
    variableRateVideo(join(folder, 's/videos/variable.mp4'));
    numberedVideo(join(folder, 's/videos/late.mp4'), {
      frames: 300,
      rate: '30000/1001',
      more: ['-output_ts_offset', '7'],
    });
    const entries = ['variable.mp4', 'late.mp4'].map((video) => ({
      video,
      questions: [{ question: 'Q?', time_stamp: 5, options: ['x', 'y'], answer: 'A' }],
    }));
    const dataset = await bring(write(join(folder, 's/qa/past_scene_recall.json'), entries));
    await run({ dataset, concurrency: 1, frames: 5 });
    const { settings } = await run({ dataset, concurrency: 1, frames: 5, spacing: 'recent' });
    expect(await Promise.all(server.seen.map(({ pictures }) => numbersOn(pictures)))).toEqual([
      [0, 6, 12, 18, 25],
      [0, 37, 74, 111, 149],
      [0, 10, 18, 23, 25],
      [0, 65, 111, 139, 149],
    ]);
    expect(settings.spacing).toBe('recent');
  });
});

describe('with gaze', () => {
  test('it is drawn on the sampled frames with no video rendered, and drawn again for the result view', async () => {
    const { workspace, core, dataset, run, call, server } = await open();
    const { id } = await run({ dataset, gaze: true, limit: 1 });
    const [{ pictures, text }] = server.seen as [Seen];
    expect(text).toMatch(/^The video has marks.*green dot.*red ring/);
    expect(missBy(await dotOn(pictures.at(-1) as Buffer), 140)).toBeLessThanOrEqual(2);
    expect(
      readdirSync(join(workspace, 'cache'), { recursive: true }).filter((name) => String(name).endsWith('.mp4')),
    ).toEqual([]);
    const { answer, mediaId } = await call('runs.result', { run: id, item: 'past_scene_recall/0/0' });
    const fresh = new MediaService(new FileCache(scratch(), 2 ** 30), (_, content) => content);
    expect((await fresh.resend('', answer.media[0] as never, 15)).equals(pictures[15] as Buffer)).toBe(true);
    expect(await core.media(`/media/sent/${mediaId}/${answer.id}/15`)).toMatchObject({
      bytes: new Uint8Array(pictures[15] as Buffer),
    });
  });

  test("changed gaze is asked again, the user's overlay video comes first, and no gaze fails before any call", async () => {
    const { path, dataset, run, call, server } = await open();
    const request = { dataset, gaze: true, limit: 1 };
    await run(request);
    await call('gaze.attach', {
      dataset,
      media: 1,
      source: { path: join(path, 'dataset/gaze/walk.csv'), offset: 0.5 },
    });
    await run(request);
    expect(missBy(await dotOn(server.seen[1]?.pictures.at(-1) as Buffer), 139)).toBeLessThanOrEqual(2);
    await call('gaze.attach', { dataset, media: 1, source: null });
    const { id } = await run({ ...request, frames: 2 });
    expect((await call('runs.result', { run: id, item: 'past_scene_recall/0/0' })).score).toMatchObject({
      outcome: 'failed',
      why: expect.stringContaining('walk.mp4 has no gaze'),
    });
    numberedVideo(join(path, 'dataset/videos/gaze_viz_video/walk.mp4'), { frames: 160, rate: '2', from: 1000 });
    await run(request);
    expect([server.seen.length, await ends(server.seen[2] as Seen)]).toEqual([3, [1000, 1140]]);
  });
});

test('a salience map is one more picture, and a faulty question is named while the rest load', async () => {
  const { path, call, run, server } = await open();
  write(
    join(path, 'dataset/maps/m.png'),
    await sharp({ create: { width: 8, height: 8, channels: 3, background: 'grey' } })
      .png()
      .toBuffer(),
  );
  const questions = [
    { question: 'Cup?', test_info: [{ realtime: 1, type: 1, salience_map_path: '/theirs/m.png' }] },
    { question: 'Pan?', test_info: [{ realtime: 'soon', type: 1 }] },
  ];
  write(join(path, 'dataset/qa/proactive_gaze_triggered_alert.json'), [{ video_path: 'walk.mp4', questions }]);
  const { dataset, findings } = await call('datasets.import', { path });
  expect(findings).toMatchObject([
    { message: expect.stringMatching(/alert\.json, line \d+ \(entry 1, question 2\): realtime is "soon"/) },
  ]);
  await run({ dataset: dataset.name, tasks: ['proactive_gaze_triggered_alert'], options: { alert: 'now' } });
  expect(server.seen.map(({ pictures, text }) => [pictures.length, text.includes('right now')])).toEqual([
    [3 + 1, true],
  ]);
});

test('both conditions are run, written, and scored again offline with either reader', async () => {
  const { folder, workspace, path } = await open(({ text }) =>
    text.includes('Alert') ? 'Yes' : text.includes('green dot') ? 'B' : 'It is a plate.',
  );
  const out = join(folder, 'out');
  const { json } = await cliJson(['run', path, '--both-conditions', '--out', out, '--workspace', workspace]);
  expect(json.tasks.proactive_gaze_triggered_alert).toMatchObject({
    total: 2,
    accuracy: 50,
    precision: 50,
    recall: 100,
    f1: 66.67,
  });
  expect([json.headline, json.with_gaze.headline, json.comparison.tasks.past_scene_recall]).toMatchObject([
    85,
    85,
    { items: 2, difference: 0 },
  ]);
  expect(readdirSync(join(out, 'm/results_viz'))).toHaveLength(11);
  expect(readJson(join(out, 'm/results/evaluation_summary.json')).tasks).toEqual(json.tasks);
  const [found, gone] = readJson(join(out, 'm/results/past_scene_recall_output.json'));
  expect(found).toMatchObject({
    ...readJson(join(path, 'dataset/qa/past_scene_recall.json'))[0],
    model_predictions: [
      { time_stamp: '01:10', model_prediction: 'It is a plate.', model_response_time_formatted: '00:00' },
    ],
  });
  expect(gone).not.toHaveProperty('model_predictions');
  expect(
    readJson(join(out, 'm/results/proactive_gaze_triggered_alert_output.json'))[0].questions[0].test_info[1],
  ).toMatchObject({ realtime: 20, type: 1, response: 'Yes', cost: expect.any(Number) });

  const score = async (...args: string[]) => (await cliJson(['score', ...args])).json;
  expect((await score(join(out, 'm/results'))).tasks).toEqual(json.tasks);
  expect(await score(out, '--reader', 'official')).toMatchObject({
    left_out: 1,
    headline: 10,
    tasks: { past_scene_recall: { total: 1, correct: 0 } },
  });
  expect(await score(out, '--reader', 'official', '--gaze')).toMatchObject({ headline: 90 });
});

test.each([
  ['choice', 'B', 'the answer is b.', true],
  ['choice', 'B', 'It is a plate: B', false],
  ['choice', 'B', 'plate', undefined],
  ['yes-no', 'no', "I don't know", true],
  ['yes-no', 'yes', 'No, my eyes see nothing', true],
  ['yes-no', 'yes', 'No', false],
])("the authors' rule: %s with key %s, given %j", (kind, key, reply, correct) => {
  const item = { kind, key, options: [] } as unknown as Item;
  expect(streamGaze.officialScorer?.score(item, reply, { reader: 'official' }).outcome).toBe(
    correct === undefined ? 'unread' : correct ? 'correct' : 'wrong',
  );
});

test('a person is asked forward in time, is never sent the key, and becomes a run', async () => {
  const { dataset, call } = await open();
  const asked: (number | undefined)[] = [];
  for (
    let { next } = await call('quiz.next', { dataset, person: 'Kim' });
    next;
    { next } = await call('quiz.next', { dataset, person: 'Kim' })
  ) {
    expect(Object.keys(next.item).sort()).toEqual(['id', 'kind', 'media', 'moreMedia', 'options', 'question', 'task']);
    asked.push(next.item.media.end);
    await call('quiz.answer', {
      dataset,
      person: 'Kim',
      item: next.item.id,
      reply: next.item.kind === 'choice' ? 'B' : 'No',
      seconds: 1,
    });
  }
  expect(asked).toEqual([5, 5, 20, 20, ...Array(8).fill(70)]);
  expect(await call('runs.list', {})).toMatchObject([
    { model: 'Kim', person: true, overall: { total: 12, correct: 10 } },
  ]);
});

describe.skipIf(!HAS_PYTHON)('Python models', () => {
  async function withWrapper(body: string, entry: object = {}) {
    const opened = await open();
    write(
      join(opened.workspace, 'src/model/Mine.py'),
      `import json, os, time\nfrom model.modelclass import Model\nclass Mine(Model):\n  def __init__(self):\n    print("loading"); os.system("echo from a child")\n${body}\n`,
    );
    write(opened.config, {
      models: { py: { model_type: 'python', module: 'src/model/Mine.py', class: 'Mine', ...entry } },
    });
    const reply = async (run: number, item: string) => (await opened.call('runs.result', { run, item })).answer;
    return { ...opened, reply, log: () => opened.call('models.log', { name: 'py' }) };
  }
  const framesIn = async (path: string) =>
    (
      await new MediaService(new FileCache(scratch(), 2 ** 30), (_, content) => content).loaderFor(
        [],
        new AbortController().signal,
      )({ path, kind: 'video', frames: 2, maxSide: 768 })
    ).pictures;

  test('the example runs unchanged, on this benchmark and on another', async () => {
    const { folder, config, dataset, run, bring, call } = await open();
    write(config, {
      models: { py: { model_type: 'python', module: join(ROOT, 'examples/WindowModel.py'), class: 'WindowModel' } },
    });
    expect(await run({ dataset, model: 'py', available: true })).toMatchObject({
      overall: { total: 12, correct: 2, unread: 0, failed: 0 },
      warnings: [{ message: expect.stringContaining('trusted to keep to it') }],
    });
    expect(await run({ dataset: await bring(choiceDataset(folder, 2)), model: 'py' })).toMatchObject({
      overall: { correct: 2 },
      warnings: [],
    });
    const log = await call('models.log', { name: 'py' });
    expect([log.match(/Loaded\./g)?.length, log]).toEqual([
      1,
      expect.stringContaining('Asked about walk.mp4 from 10 to 70 s'),
    ]);
  });

  test("it gets the reference's arguments, and under gaze a video with the overlay", async () => {
    const { path, dataset, run, reply, log } = await withWrapper(
      '  def Run(self, file, inp, a, b, asked, omni, proactive, salience):\n    return json.dumps([file, a, b, asked, omni, proactive, salience]), 1.5',
    );
    const { id } = await run({ dataset, model: 'py', available: true });
    const given = async (run: number, item: string) => JSON.parse((await reply(run, item)).reply?.text ?? '');
    expect(await given(id, 'present_future_action_prediction/0/0')).toEqual([
      join(path, 'dataset/videos/original_video/walk.mp4'),
      10,
      70,
      70.1,
      false,
      false,
      null,
    ]);
    expect((await given(id, 'proactive_gaze_triggered_alert/0/0/1')).slice(1, 4)).toEqual([0, 20, 0]);
    expect([(await reply(id, 'past_scene_recall/0/0')).reply?.seconds, await log()]).toEqual([
      1.5,
      expect.stringContaining('loading\nfrom a child'),
    ]);
    const [overlaid] = await given(
      (await run({ dataset, model: 'py', gaze: true, limit: 1 })).id,
      'past_scene_recall/0/0',
    );
    expect(missBy(await dotOn((await framesIn(overlaid))[0] as Buffer), 0)).toBeLessThanOrEqual(2);
  });

  test.each([
    ['takes no window', 'file, inp', {}],
    ['is not trusted', 'file, inp, *rest', { cut_clips: true }],
  ])('one that %s gets a clip of the window alone', async (_, parameters, entry) => {
    const { dataset, run, reply } = await withWrapper(`  def Run(self, ${parameters}):\n    return file`, entry);
    const { id, warnings } = await run({ dataset, model: 'py', tasks: ['present_future_action_prediction'] });
    expect([
      await numbersOn(await framesIn((await reply(id, 'present_future_action_prediction/0/0')).reply?.text ?? '')),
      warnings,
    ]).toEqual([[20, 140], []]);
  });

  test('an exception, a crash and a hang each fail one item with a traceback, and the process restarts', async () => {
    const faults = ['raise ValueError("no weights")', 'import ctypes; ctypes.string_at(0)', 'time.sleep(60)'].map(
      (fault, n) => `    if "Question ${n}" in inp: ${fault}`,
    );
    const { folder, run, bring, reply, log } = await withWrapper(
      `  def Run(self, file, inp):\n${faults.join('\n')}\n    return "A"`,
      { timeout: 2 },
    );
    const { id, overall } = await run({ dataset: await bring(choiceDataset(folder, 4)), model: 'py' });
    expect(overall).toMatchObject({ failed: 3, correct: 1 });
    const errors = await Promise.all(['q0', 'q1', 'q2'].map(async (item) => (await reply(id, item)).error));
    expect(errors).toEqual(
      [
        /Traceback.*Mine\.py.*ValueError: no weights/s,
        ...(process.platform === 'win32'
          ? // There ctypes turns the fault into an exception, and no signal can ask a process where it is.
            [/access violation/, /no answer within 2 s/]
          : [/SIGSEGV.*Mine\.py", line 8/s, /no answer within 2 s.*Mine\.py", line 9/s]),
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect((await log()).match(/^loading$/gm)).toHaveLength(process.platform === 'win32' ? 2 : 3);
  });

  test.each([
    ['is closed', 'return "A"'],
    ...(process.platform === 'win32' ? [] : [['crashes', 'import os; os._exit(1)']]),
  ])('its workers end when it %s', async (_, ending) => {
    const worker = 'subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])';
    const { folder, core, run, bring, log } = await withWrapper(
      `  def Run(self, file, inp):\n    import subprocess, sys\n    print("worker", ${worker}.pid, flush=True)\n    ${ending}`,
    );
    await run({ dataset: await bring(choiceDataset(folder, 1)), model: 'py' });
    await expect.poll(log).toMatch(/^worker \d+/m);
    const pid = Number(/^worker (\d+)/m.exec(await log())?.[1]);
    await core.close();
    await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
  });

  test('a class or an interpreter that cannot be loaded stops the run, with the cause', async () => {
    for (const [entry, cause] of [
      [{ class: 'Other' }, /no attribute 'Other'/],
      [{ python: './absent' }, /could not be started/],
    ] as const) {
      const { dataset, run } = await withWrapper('  def Run(self, file, inp): return "A"', entry);
      expect(await run({ dataset, model: 'py' })).toMatchObject({
        status: 'stopped',
        error: expect.stringMatching(cause),
      });
    }
  });
});
