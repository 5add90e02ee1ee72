// What the catalogue's benchmarks show a model, and their files in other states than the usual.
import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rightAnswer } from '../../src/shared/items';
import { reportSheet } from '../../src/shared/stats/sheet';
import { layoutOf, obey, onDisk, PICTURES, say, VIDEO } from '../support/catalogue';
import { REFERENCE, readJson, scratch, write } from '../support/files';
import type { ModelServer } from '../support/model-server';
import { looksOf } from '../support/pictures';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

async function open(id: string, answer: ModelServer['answer'] = obey, changes = {}) {
  const space = await openWorkspace(answer);
  const layout = layoutOf(id);
  const folder = onDisk({ ...layout, questions: { ...layout.questions, ...changes } });
  return { ...space, folder, dataset: await space.bring(folder) };
}

/** The items as a source gives them. */
async function rowsOf(call: Awaited<ReturnType<typeof openWorkspace>>['call'], path: string) {
  const { dataset, findings } = await call('datasets.import', { path });
  const { rows } = await call('datasets.items', { dataset: dataset.name, offset: 0, limit: 500 });
  const items = await Promise.all(
    rows.map(async ({ id }) => (await call('datasets.item', { dataset: dataset.name, item: id })).item),
  );
  return { benchmark: dataset.benchmark, findings, items };
}

test('Video-MME sends subtitles only when asked, for the videos that have some', async () => {
  const { run, dataset, server } = await open('video-mme');
  const spoken = () => server.seen.splice(0).filter(({ text }) => /(?<!>)A spoken line/.test(text)).length;
  await run({ dataset, frames: 1 });
  expect(spoken()).toBe(0);
  expect([(await run({ dataset, frames: 1, subtitles: true })).overall.failed, spoken()]).toEqual([0, 2]);
});

test('LongVideoBench takes the offset off its subtitles, and its test set has no keys', async () => {
  const { call, run, dataset, server, folder } = await open('longvideobench');
  await run({ dataset, frames: 1, limit: 1 });
  expect(server.seen[0]?.text).toContain('A spoken line');
  const { items, findings } = await rowsOf(call, join(folder, 'lvb_test_wo_gt.json'));
  expect([items.map(({ key }) => key), findings.map(({ severity }) => severity)]).toEqual([[null], ['warning']]);
});

test('EgoSchema writes a position for each question of its full set, which has no keys', async () => {
  const { call, run, bring, folder } = await open('egoschema');
  const { id } = await run({ dataset: await bring(join(folder, 'GENERATION')), frames: 1 });
  const { files } = await call('runs.export', { run: id, format: 'submission', out: scratch() });
  expect(readJson(files[0] as string)).toEqual({ 'uid-0': 4, 'uid-1': 0 });
});

test('MVBench shows a window of a folder of frames, and its official reader passes an empty reply', async () => {
  const { call, run, bring, folder, server } = await open('mvbench', () => '', {
    'json/episodic_reasoning.json': JSON.stringify([
      { video: 'clip', question: 'Who?', candidates: ['x', 'y'], answer: 'y', start: 3, end: 4 },
    ]),
  });
  numberedVideo(join(folder, 'video/tvqa/frames_fps3_hq/clip/%05d.jpg'), { frames: 15, codec: ['-q:v', '2'] });
  const { id, overall } = await run({ dataset: await bring(folder), tasks: ['episodic_reasoning'], frames: 4 });
  expect(await numbersOn(server.seen[0]?.pictures ?? [])).toEqual([9, 10, 11, 12]);
  expect([overall.unread, (await call('runs.report', { run: id, reader: 'official' })).headline.value]).toEqual([
    1, 100,
  ]);
});

test('a file that MVBench and TVBench both have is told by its videos or its path, and otherwise asked about', async () => {
  const { call } = await openWorkspace();
  const benchmarkOf = async (files: Record<string, string | Buffer>, folder = '.') => {
    const questions = {
      [`${folder}/json/action_count.json`]: layoutOf('tvbench').questions['json/action_count.json'] as string,
      ...files,
    };
    return (await call('datasets.preview', { path: onDisk({ questions }) + (folder === '.' ? '' : `/${folder}`) }))
      .benchmark;
  };
  expect(await benchmarkOf({ 'video/action_count/c.mp4': VIDEO })).toBe('tvbench');
  expect(await benchmarkOf({ 'video/perception/videos/c.mp4': VIDEO })).toBe('mvbench');
  expect(await benchmarkOf({}, 'TVBench')).toBe('tvbench');
  await expect(benchmarkOf({})).rejects.toThrow('--benchmark mvbench|tvbench');
});

test('a task whose file is damaged is reported and kept, and a row that moves keeps its id', async () => {
  const { call, folder } = await open('mlvu');
  const path = join(folder, 'MLVU/json/1_plotQA.json');
  write(path, readJson(path).reverse());
  write(join(folder, 'MLVU/json/4_count.json'), '[{"video": "p.mp4", "quest');
  const { items, findings } = await rowsOf(call, folder);
  expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining('4_count.json') }]);
  expect(items.map(({ id }) => id)).toEqual(['1_plotQA/2', '1_plotQA/1', '1_plotQA/0', '4_count/0', '4_count/1']);
});

test('Charades-STA is read from its authors’ lines too', async () => {
  const { call } = await openWorkspace();
  const path = write(join(scratch(), 'charades_sta_test.txt'), 'AO8RW 0.0 6.9##a person puts a book away.\nbroken\n');
  expect(await rowsOf(call, path)).toMatchObject({
    benchmark: 'charades-sta',
    items: [{ question: 'a person puts a book away.', key: '0-6.9', media: { name: 'AO8RW.mp4' } }],
    findings: [{ message: expect.stringContaining('line 2') }],
  });
  expect((await rowsOf(call, path)).items[0]?.media.end).toBeUndefined();
});

test('pictures come from within a table, in order, and a TSV row may name the row that holds its own', async () => {
  const { call, run, dataset, server } = await open('mmmu-pro');
  await run({ dataset, limit: 1 });
  expect(await Promise.all(server.seen[0]?.pictures.map(looksOf) ?? [])).toEqual(
    await Promise.all([PICTURES.red, PICTURES.blue].map(looksOf)),
  );
  const rows = [PICTURES.red.toString('base64'), '0'].map((image, index) =>
    [index, 'A', 'Q', ...'wxyz', 'single', index, image].join('\t'),
  );
  const path = write(
    join(scratch(), 'hr_bench_4k.tsv'),
    ['index\tanswer\tquestion\tA\tB\tC\tD\tcategory\tcycle_category\timage', ...rows].join('\n'),
  );
  expect((await call('datasets.import', { path })).dataset).toMatchObject({
    benchmark: 'hr-bench',
    items: 2,
    media: 1,
    missing: 0,
  });
});

test('Vinoground scores only whole pairs', async () => {
  const { call, run, dataset } = await open('vinoground');
  const { id } = await run({ dataset, frames: 1, limit: 7 });
  const { headline, metrics } = await call('runs.report', { run: id });
  expect([headline, ...metrics.filter(({ name }) => name === 'text_score')].map(({ items }) => items)).toEqual([1, 2]);
});

describe('StreamingBench', () => {
  test('shows the minute before a question, or all before it, and earlier questions with their keys', async () => {
    const question = {
      task_type: 'Counting',
      question: say('A'),
      time_stamp: '00:01:05',
      answer: 'A',
      options: ['x', 'y'],
    };
    const { run, dataset, server, folder } = await open('streamingbench', obey, {
      'src/data/questions_real.json': JSON.stringify([
        { questions: [question], video_path: './videos/sample_1_real.mp4' },
      ]),
    });
    numberedVideo(join(folder, 'data/real/sample_1/video.mp4'), { frames: 70, rate: '1' });
    const ends = async (options = {}) => {
      await run({ dataset, tasks: ['real'], frames: 70, maxSide: 96, options });
      const { pictures = [] } = server.seen.pop() ?? {};
      return numbersOn([pictures[0], pictures.at(-1)] as Buffer[]);
    };
    expect([await ends(), await ends({ history: 'all' })]).toEqual([
      [5, 65],
      [0, 65],
    ]);
    await run({ dataset, tasks: ['sqa'], frames: 1, concurrency: 1 });
    expect(server.seen.map(({ text }) => /At 5 s: Say «A» A\. red .* Answer: C/.test(text))).toEqual([false, true]);
  });

  test.each([
    { from: 7, calls: 6, output: 'A goal!', correct: 1 },
    { from: 3, calls: 2, output: 'A miss', correct: 0 },
    { from: 8, calls: 7, output: 'goal', correct: 0 },
    { from: 99, calls: 7, output: 'goal', correct: 0 },
  ])(
    'polls each second, and a yes at $from s with "$output" scores $correct',
    async ({ from, calls, output, correct }) => {
      const { call, run, dataset, server } = await open('streamingbench', async ({ text, pictures }) => {
        const [last = 0] = await numbersOn(pictures.slice(-1));
        return text.includes('yes or no') ? (last / 2 >= from ? 'Yes.' : 'No.') : output;
      });
      const request = { dataset, tasks: ['proactive'], frames: 2 };
      const { id, overall } = await run(request);
      await run(request);
      expect([overall.correct, overall.unread, server.seen.length]).toEqual([correct, 0, calls]);
      const { files } = await call('runs.export', { run: id, format: 'results', out: scratch() });
      const alone = write(join(scratch(), 'results.jsonl'), readFileSync(files[0] as string));
      expect((await call('score', { path: alone })).headline.value).toBe(100 * correct);
    },
  );
});

test.each(['video-mme', 'nextgqa', 'vinoground', 'egoschema', 'mmmu-pro'])(
  'files in the shape of a submission to %s are scored, wherever they were made',
  async (id) => {
    const { call, run, dataset, folder } = await open(id);
    const { files } = await call('runs.export', {
      run: (await run({ dataset, frames: 1 })).id,
      format: 'submission',
      out: scratch(),
    });
    const out = scratch();
    for (const file of files) copyFileSync(file, join(out, basename(file)));
    const path = files.length > 1 ? out : join(out, basename(files[0] as string));
    expect(reportSheet(await call('score', { path, dataset: folder, reader: 'official' }))).toMatchObject(
      layoutOf(id).sheet,
    );
  },
);

test.each(['longvideobench', 'nextgqa', 'vinoground', 'streamingbench'])(
  'a release of %s imports as that benchmark',
  async (id) => {
    const { call, run, bring, dataset, server } = await open(id);
    await call('release.freeze', { dataset, version: '1' });
    const { path } = await call('release.export', { dataset, version: '1', out: join(scratch(), 'out') });
    await run({ dataset, frames: 1 });
    const asked = server.seen.length;
    const again = await run({ dataset: await bring(path), frames: 1, reader: 'official' });
    expect(server.seen).toHaveLength(asked);
    expect(reportSheet(await call('runs.report', { run: again.id }))).toMatchObject({
      ...layoutOf(id).sheet,
      benchmark: id,
    });
  },
);

describe.skipIf(!REFERENCE)('the authors’ own question files', () => {
  const at = (...parts: string[]) => join(REFERENCE, ...parts);

  test('NExT-GQA', async () => {
    const { benchmark, items, findings } = await rowsOf((await openWorkspace()).call, at('nextgqa'));
    const spans = items.map(({ evidence }) => evidence?.spans ?? []);
    expect([benchmark, findings, items.length, new Set(items.map(({ media }) => media.name)).size]).toEqual([
      'nextgqa',
      [],
      200,
      185,
    ]);
    expect(items.map(rightAnswer)).toEqual(items.map(({ source }) => source.answer));
    expect([
      items[0]?.id,
      items[0]?.key,
      spans.filter(({ length }) => length > 1).length,
      Math.min(...spans.flat(2)),
    ]).toEqual(['2574374895_8', 'C', 23, -0.1]);
  });

  test('MLVU', async () => {
    const { benchmark, items, findings } = await rowsOf((await openWorkspace()).call, at('mlvu'));
    const rows = ['1_plotQA', '2_needle'].flatMap((task) => readJson(at('mlvu', `${task}.first-100.json`)));
    expect(items.map(({ key }) => key)).toEqual(
      rows.map(({ candidates, answer }) => 'ABCD'[candidates.lastIndexOf(answer)] ?? null),
    );
    expect([benchmark, items.length, findings.map(({ item }) => item)]).toEqual(['mlvu', 200, ['2_needle/34']]);
  });

  test('StreamingBench', async () => {
    const { benchmark, items, findings } = await rowsOf((await openWorkspace()).call, at('streamingbench'));
    const questions = readJson(at('streamingbench/questions_real.first-150.json')).flatMap(
      (record) => record.questions,
    );
    expect(items.map(({ key }) => key)).toEqual(questions.map(({ answer }) => answer));
    const distinct = (values: unknown[]) => new Set(values).size;
    expect([benchmark, findings, items.length, items[0]?.media.end]).toEqual(['streamingbench', [], 165, 31]);
    expect([distinct(items.map(({ media }) => media.name)), distinct(items.flatMap(({ groups }) => groups))]).toEqual([
      33, 10,
    ]);
  });
});
