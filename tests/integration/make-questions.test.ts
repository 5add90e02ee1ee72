import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { TASKS } from '../../src/main/benchmarks/streamgaze/tasks';
import { ringViewShape } from '../../src/main/media/ring-views';
import type { Input } from '../../src/shared/api';
import type { Format } from '../../src/shared/benchmarks/registry';
import { type Item, optionText } from '../../src/shared/items';
import { cliJson } from '../support/cli';
import { readJson, write } from '../support/files';
import { ACTIONS, greyAt, kitchen, LOOKS, writer } from '../support/making';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const dataset = 'd';

async function studio(benchmark: Format) {
  const opened = await openWorkspace(writer, { m: { price: { input: 1, output: 5 } } });
  const { call } = opened;
  await call('make.create', { name: dataset, benchmark });
  const step = async (request: Omit<Input<'make.start'>, 'dataset'>) => {
    const { run, waiting } = await call('make.start', { dataset, model: 'm', ...request });
    return { waiting, ...(run !== null && (await call('work.wait', { run }))) };
  };
  const items = async (task?: string, name = dataset): Promise<Item[]> => {
    const { rows } = await call('datasets.items', { dataset: name, task, offset: 0, limit: 1000 });
    return Promise.all(rows.map(async ({ id }) => (await call('datasets.item', { dataset: name, item: id })).item));
  };
  const decide = (decision: 'accept' | 'reject', chosen: Item[]) =>
    call('curation.decide', { dataset, decision, items: chosen.map(({ id }) => id) });
  const errors = async () =>
    (await call('curation.validate', { dataset })).findings.filter(({ severity }) => severity === 'error');
  /** Through the benchmark's own files and its importer. */
  const exported = async () => {
    await call('release.freeze', { dataset, version: 'v1' });
    const { path } = await call('release.export', { dataset, version: 'v1', out: join(opened.folder, 'release') });
    return { path, items: await items(undefined, await opened.bring(path)) };
  };
  return { ...opened, step, items, decide, errors, exported };
}

const substance = (items: Item[]) =>
  items
    .map(({ task, kind, question, options, key, media, check, conflict, groups, subgroup }) =>
      JSON.stringify([task, kind, question, options, key, media, check, conflict, groups, subgroup]),
    )
    .sort();

test('records become questions in four formats by two reviewed steps, and no call is paid for twice', async () => {
  const { call, folder, server, step, items, decide, errors, exported } = await studio('tempcompass');
  const clip = { path: numberedVideo(join(folder, 'count.mp4'), { frames: 20 }) };
  expect(await step({ step: 'questions' })).toEqual({ waiting: expect.stringContaining('no video yet') });
  await call('make.set', { dataset, recipe: { kind: 'reverse', clip } });
  expect(await step({ step: 'formats' })).toEqual({ waiting: expect.stringContaining('Write those first') });
  expect(await step({ step: 'questions' })).toEqual({ waiting: expect.stringContaining('no record yet for 2 videos') });
  await step({ step: 'records' });
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([16, 16]);
  const { records, recordsBy } = await call('make.medium', { dataset, media: 'count_reverse' });
  expect([recordsBy, records]).toMatchObject(['m', [{ aspect: 'direction', type: 'object motion' }]]);
  await call('make.records', {
    dataset,
    media: 'count_reverse',
    records: records.map((record) => ({ ...record, value: 'counting down' })),
  });

  await step({ step: 'questions', media: 'count', frames: 0 });
  await step({ step: 'questions' });
  expect(server.seen.slice(2).map(({ pictures }) => pictures.length)).toEqual([0, 16]);
  const choices = await items('multi-choice');
  expect(choices.map((item) => `${item.id} ${optionText(item, item.key)}`).sort()).toEqual([
    ...[0, 1].map((n) => `multi-choice/count/direction/${n} counting up`),
    ...[0, 1].map((n) => `multi-choice/count_reverse/direction/${n} counting down`),
  ]);
  expect(await step({ step: 'formats' })).toEqual({ waiting: expect.stringContaining('Review them first') });

  await decide('accept', choices);
  server.answer = (seen) => (seen.text.includes('"false"') ? '{"true": "only this"}' : writer(seen));
  expect(await step({ step: 'formats' })).toMatchObject({
    done: 0,
    failures: [{ jobs: 2, message: expect.stringContaining('JSON') }],
  });
  server.answer = writer;
  const before = server.seen.length;
  expect(await step({ step: 'formats' })).toMatchObject({ done: 2, total: 2, failures: [] });
  await step({ step: 'formats' });
  expect(server.seen.slice(before).map(({ text }) => text.includes('"false"'))).toEqual([true, true]);

  const all = await items();
  expect([...Map.groupBy(all, ({ task }) => task)].map(([task, own]) => `${own.length} ${task}`)).toEqual([
    '4 multi-choice',
    '8 yes_no',
    '6 caption_matching',
    '8 captioning',
  ]);
  expect(await errors()).toEqual([]);
  expect(await call('runs.list', { dataset })).toEqual([]);
  const release = await exported();
  expect(substance(release.items)).toEqual(substance(all));
  expect(readJson(join(release.path, 'meta_info.json')).count_reverse.eval_dim.direction).toEqual({
    subject: 'counter',
    direction: 'counting down',
    type: 'object motion',
  });
});

test('gaze becomes episodes, object lists and all ten tasks, and generating again keeps what was reviewed', async () => {
  const { call, folder, server, step, items, decide, errors, exported } = await studio('streamgaze');
  const { video, gaze } = kitchen(folder);
  const media = 'kitchen.mp4';
  await call('make.add', { dataset, paths: [video], gaze: { path: gaze } });
  expect(await step({ step: 'objects' })).toEqual({ waiting: expect.stringContaining('Find the fixations first') });
  const found = async (thresholds = {}) => (await call('make.fixations', { dataset, thresholds })).videos[0];
  expect(await found({ darkBelow: 0, sceneChange: 1 })).toMatchObject({ fixations: 6, episodes: 6 });
  expect(await found()).toMatchObject({ fixations: 4, dark: 1, sceneChange: 1, episodes: 4 });

  expect(await step({ step: 'attributes' })).toEqual({ waiting: expect.stringContaining('List the objects first') });
  expect((await call('make.plan', { dataset, step: 'objects', model: 'm' })).estimate.requests).toBe(8);
  server.answer = (seen) => (seen.text.includes('"objects"') ? { status: 401 } : writer(seen));
  const stopped = await step({ step: 'objects', concurrency: 1 });
  expect(stopped).toMatchObject({ status: 'stopped', done: 0 });
  server.answer = writer;
  await call('work.resume', { run: stopped.id as number });
  await call('work.wait', { run: stopped.id as number });
  expect(server.seen.filter(({ text }) => text.includes('"gazed"'))).toHaveLength(4);
  const masked = server.seen.find(({ text }) => text.includes('not to be listed: mug'));
  expect(masked?.text).toContain('named in this video: kettle; lid');
  const greys = await Promise.all([0.5, 0.8].map((x) => greyAt(masked?.pictures[1] as Buffer, x, 0.5)));
  expect(greys.map((grey) => Math.round(grey / 20))).toEqual([0, 8]);
  // The estimate prices the pictures that are really sent.
  for (const [side, sent] of [
    ['inside', server.seen[0]],
    ['outside', masked],
  ] as const) {
    const { width, height } = await sharp(sent?.pictures[0]).metadata();
    expect(ringViewShape({ width: 320, height: 180 }, side)).toEqual({
      pictures: sent?.pictures.length,
      size: { width, height },
    });
  }
  await step({ step: 'attributes' });
  await call('make.import', { dataset, path: write(join(folder, 'actions.csv'), ACTIONS) });
  const { episodes } = await call('make.medium', { dataset, media });
  expect(episodes.map(({ start, end, main }) => [start, end, main?.name])).toEqual(
    LOOKS.map(({ main }, look) => [8 * look + 1, 8 * look + 7, main]),
  );

  const made = await call('make.generate', { dataset });
  expect(made.tasks.flatMap(({ task, questions }) => (questions ? task : []))).toEqual(TASKS);
  expect(made.filtered.map(({ filter }) => filter).sort()).toEqual(['body part', 'furniture']);
  const all = await items();
  expect(JSON.stringify(all)).not.toContain('left hand');
  expect(await errors()).toEqual([]);
  expect(substance((await exported()).items)).toEqual(substance(all));
  expect(await call('make.generate', { dataset })).toMatchObject({ added: 0, changed: 0, dropped: 0, kept: 0 });

  const tasks = ['present_object_identification_hard'];
  const [first, second] = (await items(tasks[0])) as [Item, Item];
  await decide('accept', [first]);
  for (const [id, name] of ['teapot', 'cup'].entries())
    await call('make.episode', {
      dataset,
      media,
      id,
      episode: { ...(episodes[id] as (typeof episodes)[0]), main: { name } },
    });
  await call('make.episode', { dataset, media, id: 3 });
  expect(await call('make.generate', { dataset, tasks })).toMatchObject({ added: 0, changed: 1, dropped: 1, kept: 1 });
  expect((await items(tasks[0])).map((item) => optionText(item, item.key))).toEqual(['kettle', 'knife', 'cup']);
  await call('curation.undo', { dataset });
  expect(await items(tasks[0])).toContainEqual(second);
  await call('make.generate', { dataset, tasks });
  expect(await items(tasks[0])).toHaveLength(3);
  expect(await found()).toMatchObject({ episodes: 4, kept: 3 });
});

test('the published metadata CSV gives questions before its videos are at hand, and a bad row is named', async () => {
  const { call, folder, items } = await studio('streamgaze');
  const thing = (name: string) =>
    `{'object_identity': '${name}', 'detailed_caption': ""The cook's ${name}, (clean).""}`;
  const list = (names: string[]) => `"[${names.map(thing).join(', ')}]"`;
  const rows = LOOKS.map(
    ({ main, inside, outside }, look) =>
      `${look === 2 ? 'op01-r01.mp4' : 'OP01-R01'},${10 * look},${10 * look + 4.5},4.5,"${thing(main)}",${list(inside)},${list(outside)}`,
  );
  const head =
    'video_name,episode_start_time,episode_end_time,duration,representative_object,other_objects_in_cropped_area,other_objects_outside_fov';
  const path = write(
    join(folder, 'egtea.csv'),
    [head, ...rows, `OP01-R01,50,55,5,"{'object_identity': ",[],[]`].join('\n'),
  );
  expect(await call('make.import', { dataset, path })).toEqual({
    kind: 'episodes',
    rows: 4,
    videos: 1,
    missing: 1,
    faults: [expect.stringContaining('line 6: representative_object')],
  });
  expect((await call('make.medium', { dataset, media: 'OP01-R01' })).episodes[0]).toMatchObject({
    end: 4.5,
    main: { name: 'kettle', caption: "The cook's kettle, (clean)." },
    inside: [{ name: 'lid' }],
  });
  const { tasks } = await call('make.generate', { dataset });
  expect(tasks.flatMap(({ task, questions }) => (questions ? [] : task))).toEqual([
    'present_object_attribute_recognition',
    'present_future_action_prediction',
  ]);
  const before = await items();
  await call('make.import', { dataset, path });
  await call('make.generate', { dataset });
  expect(await items()).toEqual(before);
});

test('a typed question takes the shape of its format, and one that does not fit is refused', async () => {
  const { call, folder, items } = await studio('custom');
  const video = numberedVideo(join(folder, 'v.mp4'), { frames: 20 });
  const picture = write(
    join(folder, 'p.jpg'),
    await sharp({ create: { width: 400, height: 200, channels: 3, background: 'white' } })
      .withMetadata({ orientation: 6 })
      .jpeg()
      .toBuffer(),
  );
  const typed = async (benchmark: Format, media: string, fields: Partial<Input<'make.item'>>) => {
    await call('make.create', { name: benchmark, benchmark }).catch(() => undefined);
    await call('make.add', { dataset: benchmark, paths: [media] });
    await call('make.item', { dataset: benchmark, media, question: 'Which?', answer: 'A', ...fields });
    return (await items(undefined, benchmark)).at(-1);
  };
  expect(await typed('custom', video, { options: ['B', 'A'], end: 1.2 })).toMatchObject({
    options: [{ text: 'B' }, { text: 'A' }],
    key: 'B',
    media: { end: 1.2 },
  });
  expect(
    await typed('visualneedle', picture, { target: [10, 300, 30, 320], alsoRight: ['a'], groups: ['text'] }),
  ).toMatchObject({ task: 'visualneedle', evidence: { box: [10, 300, 30, 320] }, alsoRight: ['a'], groups: ['text'] });
  expect(await typed('streamgaze', video, { task: TASKS[8], answer: 'Yes', end: 1 })).toMatchObject({
    key: 'yes',
    media: { start: 0, end: 1 },
  });
  expect(await typed('videoautobench', video, { persona: 'A cook', rejected: 'Worse' })).toMatchObject({
    id: 'rejected/v_made-0',
    key: 'Worse',
    sharedReply: 'v_made-0',
  });
  const choice = { groups: ['speed'], options: ['fast', 'slow'] };
  await expect(typed('tempcompass', video, { ...choice, task: 'captioning' })).rejects.toThrow(
    /Add one for speed first/,
  );
  await typed('tempcompass', video, choice);
  expect(await typed('tempcompass', video, { ...choice, task: 'captioning' })).toMatchObject({
    id: 'captioning/v/speed/0',
    key: 'fast',
    check: { key: 'A' },
  });

  await call('make.records', {
    dataset: 'tempcompass',
    media: 'v',
    records: [{ aspect: 'speed', subject: 'it', value: 'fast' }],
  });
  const meta = write(join(folder, 'meta_info.json'), {
    v: { eval_dim: { speed: null, order: { event1: 'a', event2: 'b' } } },
  });
  await call('make.import', { dataset: 'tempcompass', path: meta });
  expect((await call('make.medium', { dataset: 'tempcompass', media: 'v' })).records).toMatchObject([
    { value: 'fast' },
    { value: 'a', after: 'b' },
  ]);

  await expect(typed('custom', video, { end: 5 })).rejects.toThrow(/ends at 2\.00 s/);
  await expect(typed('custom', video, { options: ['x', 'y'], answer: 'z' })).rejects.toThrow(/neither/);
  await expect(typed('visualneedle', picture, { target: [300, 10, 320, 30] })).rejects.toThrow(/200 x 400/);
  await expect(typed('visualneedle', video, {})).rejects.toThrow(/is not a picture/);
  await expect(typed('tempcompass', video, { ...choice, end: 1 })).rejects.toThrow(/no place for "end"/);
});

test('the command line makes a set and its questions', async () => {
  const { folder, workspace } = await studio('tempcompass');
  const [a, b] = ['a', 'b'].map((name) => numberedVideo(join(folder, `${name}.mp4`), { frames: 10 })) as [
    string,
    string,
  ];
  const make = (...args: string[]) => cliJson(['make', ...args, '--workspace', workspace]);
  const set = await make('order', dataset, a, b, '--second-end', '0.5', '--shows', 'rising', '--other', 'falling');
  expect(set.json.videos.map(({ name }: { name: string }) => name)).toEqual(['a_b_0.mp4', 'a_b_1.mp4', 'a_b_2.mp4']);
  const { estimate } = (await make('questions', dataset, '--model', 'm', '--limit', '2', '--dry-run')).json;
  expect(estimate).toMatchObject({
    requests: 2,
    cost: expect.closeTo((estimate.inputTokens + 5 * estimate.outputTokens) / 1e6, 9),
  });
  expect(await make('questions', dataset, '--model', 'm')).toMatchObject({
    status: 0,
    json: { work: { done: 3 } },
    stderr: expect.stringContaining('Estimate: 3 requests'),
  });
  expect(await make('formats', dataset, '--model', 'm')).toMatchObject({ status: 1, json: { work: null } });
  expect((await make('captioning', dataset, '--unreviewed')).json).toMatchObject({ added: 12 });
});
