// Every export of every benchmark scores and imports again as the run that it came from.
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Call, ScoreReport } from '../../src/shared/api';
import type { RunRequest } from '../../src/shared/requests';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { jsonLines, ROOT, readJson, scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { gazeTable } from '../support/gaze';
import type { Answer, Seen } from '../support/model-server';
import { ON_TARGET, turnOf, zoom } from '../support/pictures';
import { replyByContent, SOURCES, type Source } from '../support/releases';
import { numberedVideo, numbersOn } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const files =
  (videos: string[], texts: Record<string, unknown>) =>
  (folder: string): Source => {
    for (const [index, name] of videos.entries())
      numberedVideo(join(folder, name), { frames: name.endsWith('.png') ? 1 : 40, from: 100 * index, codec: [] });
    for (const [name, content] of Object.entries(texts)) write(join(folder, name), content);
    return { path: folder };
  };
const each = <T>(row: (n: number) => T) => [0, 1, 2, 3, 4, 5].map(row);

const richItems = files(['a.mp4', 'b.mp4', 'c.png'], {
  'items.jsonl': jsonLines([
    { id: 'three', media: ['a.mp4', 'b.mp4', 'c.png'], question: 'Which?', options: ['left', 'right'], answer: 'A' },
    { id: 'span', media: 'a.mp4', question: 'It opens.', answer: '0-4', answer_type: 'spans' },
    { id: 'box', media: 'c.png', question: 'Where?', answer: '0, 0, 40, 40', answer_type: 'box' },
    ...each((n) => ({ id: `n${n}`, media: 'b.mp4', question: `How many, ${n}?`, answer: '2', answer_type: 'number' })),
  ]),
});

function withGaze(folder: string): Source {
  for (const name of 'ab') write(join(folder, `gaze/${name}.csv`), gazeTable(each((second) => second)));
  return SOURCES.streamgaze(folder);
}

const BENCHMARKS: [string, (folder: string) => Source | Promise<Source>, Partial<RunRequest>, string[]][] = [
  ['custom', SOURCES.custom, { shuffle: true }, ['results']],
  ['custom with several media and targets', richItems, { label: 'mine' }, ['results']],
  ['tempcompass', SOURCES.tempcompass, { reader: 'official' }, ['predictions', 'auto_eval_results', 'merged_result']],
  ['streamgaze', withGaze, { gaze: true, options: { alert: 'now' } }, ['results']],
  ['videoautobench', SOURCES.videoautobench, { mode: 'text-only' }, ['replies', 'judge']],
  ['visualneedle', SOURCES.visualneedle, { mode: 'crop-black' }, []],
  [
    'nextqa',
    files(['NExTVideo/17.mp4'], {
      'val.csv': `video,question,answer,qid,type,a0,a1,a2,a3,a4\n${each((n) => `17,why ${n},${n % 2},${n},${['CW', 'TP'][n % 2]},left,right,r,s,t\n`).join('')}`,
    }),
    {},
    ['results', 'predictions'],
  ],
  [
    'ovo-bench',
    files(['src_videos/v.mp4'], {
      'ovo_bench_new.json': [
        ...each((id) => ({
          id,
          task: 'EPM',
          video: 'v.mp4',
          realtime: 2,
          question: `Way ${id}?`,
          options: ['left', 'right'],
          gt: 1,
        })),
        { id: 6, task: 'REC', video: 'v.mp4', activity: 'clapping', test_info: [{ realtime: 1, count: 2 }] },
      ],
    }),
    {},
    ['offline', 'results'],
  ],
  [
    'qvhighlights',
    files(['videos/v.mp4'], {
      'highlight_val_release.jsonl': jsonLines(
        each((qid) => ({ qid, query: `Door ${qid}`, vid: 'v', relevant_windows: [[0, qid + 1]] })),
      ),
    }),
    {},
    ['results', 'submission'],
  ],
  [
    "a user's benchmark file",
    files(['a.mp4'], {
      'benchmark.yaml':
        'id: mine\nfields: {media: clip, question: ask, answer: gold}\nfacets: {skill: code}\nsolver: {prompt: "Look. {question}"}\nmetrics: [{name: macro, over: skill, headline: true}, {by: skill}]\n',
      'test.csv': `clip,ask,gold,code\n${each((n) => `a.mp4,Way ${n}?,left,${n % 3 ? 'c' : 'o'}\n`).join('')}`,
    }),
    {},
    ['results'],
  ],
];

/** Among its replies are a failure, one that is cut off, and ones that only a judge can grade. */
function model(): (seen: Seen) => Answer {
  let calls = 0;
  return (seen) => {
    if (seen.model === 'judge') return replyByContent(seen);
    if (seen.body.tools && turnOf(seen) === 0) return zoom(ON_TARGET);
    if (seen.text.includes('pairs')) return '[[0, 2]]';
    if (seen.text.includes('one box')) return '[0, 0, 40, 30]';
    calls += 1;
    if (calls === 2) return 'It is hard to put into words.';
    if (calls === 3) return { status: 400 };
    return calls === 4 ? { message: { content: 'A cart goes left, so' }, finish: 'length' } : replyByContent(seen);
  };
}

const sheetOf = (report: ScoreReport) => ({
  ...reportSheet({ ...report, replies: undefined, missing: undefined }),
  items: report.items,
});

/** All that the app shows of a run and that does not depend on where it is. */
async function shown(call: Call, run: number) {
  const { settings, label, gaze, condition, done, total } = await call('runs.get', { run });
  const report = await call('runs.report', { run });
  const results = await Promise.all(report.items.map(({ id }) => call('runs.result', { run, item: id })));
  return {
    ...{ label, gaze, condition, done, total, sheet: sheetOf(report), settings: { ...settings, dataset: undefined } },
    results: results.map(({ item, score, verdict }) => [item, score, verdict?.reply?.text]),
  };
}

async function runOn(source: (folder: string) => Source | Promise<Source>, request: Partial<RunRequest> = {}) {
  const space = await openWorkspace(model());
  const given = await source(join(space.folder, 'data'));
  const dataset = (await space.call('datasets.import', given)).dataset.name;
  const common = { dataset, judge: 'judge', frames: 2, maxSide: 64, system: 'Be brief.', concurrency: 1 };
  const { id } = await space.run({ ...common, ...request });
  const exportAs = async (format: string, out = scratch()) => ({
    ...(await space.call('runs.export', { run: id, format, out })),
    out,
  });
  return { ...space, id, common, exportAs, questions: given.path };
}

const elsewhere = () => coreOn(join(scratch(), 'workspace')).call;
const importedRuns = async (call: Call, path: string) =>
  (await call('datasets.import', { path })).runs.map(({ id }) => id);

test.each(BENCHMARKS)('%s', async (name, source, request, formats) => {
  const { call, id, exportAs, questions, server } = await runOn(source, request);
  const original = await shown(call, id);
  expect((await call('runs.get', { run: id })).formats).toEqual(formats);
  expect(server.callsTo('judge').length > 0).toBe(name !== 'qvhighlights');

  for (const format of ['log', ...formats, ...(formats.length > 1 ? ['all'] : [])]) {
    const { out, files: written, run_file: runFile } = await exportAs(format);
    expect(sheetOf(await call('score', { path: out })), format).toEqual(original.sheet);
    expect(await importedRuns(call, out), format).toEqual([id]);

    const fresh = elsewhere();
    const [copy = 0] = await importedRuns(fresh, out);
    expect(await shown(fresh, copy), format).toEqual(original);
    expect(await importedRuns(fresh, out), format).toEqual([copy]);

    // Exported again from there, it is still the first run.
    const again = scratch();
    await fresh('runs.export', { run: copy, format, out: again });
    expect(await importedRuns(call, again), format).toEqual([id]);
    expect(sheetOf(await call('score', { path: again })), format).toEqual(original.sheet);

    if (runFile && format !== 'all') {
      rmSync(runFile);
      // The benchmark's own files can still be read by themselves.
      const bare = await call('score', { path: written.length === 1 ? written.join() : out, dataset: questions });
      expect(bare.items.length, format).toBe(original.total);
    } else if (!runFile) {
      const { tasks, headline, metrics } = original.sheet;
      expect(readJson(join(out, 'structured_results.json'))).toMatchObject(
        JSON.parse(JSON.stringify({ summary: tasks, headline, metrics })),
      );
    }
  }
  expect([(await call('runs.list', {})).length, (await call('datasets.list', {})).length]).toEqual([1, 1]);
});

test('runs of one model keep their rows apart, and join the questions that are there', async () => {
  const { call, run, id, common, questions } = await runOn(SOURCES.custom);
  const runs = [id, (await run({ ...common, frames: 3 })).id, (await run({ ...common, system: '' })).id];
  const out = scratch();
  for (const run of runs) await call('runs.export', { run, out: join(out, `${run}.jsonl`) });
  await expect(call('score', { path: out })).rejects.toThrow('own-m, own-m-2, own-m-3. Choose one with --model');
  expect((await call('score', { path: out, model: 'own-m-2' })).items).toHaveLength(12);

  const fresh = elsewhere();
  await fresh('datasets.import', { path: questions });
  await fresh('datasets.import', { path: out });
  const rows = async (from: Call) =>
    (await from('compare.overview', {})).rows.map(({ model, cells }) => [model, cells.map((cell) => cell?.value)]);
  expect(await rows(fresh)).toEqual(await rows(call));
  expect(await rows(fresh)).toHaveLength(3);
});

test('a part of an export is that part, tasks that were run apart score together, and an edited file is read as it is', async () => {
  const { call, run, id, common, exportAs } = await runOn(SOURCES.tempcompass, { tasks: ['yes_no', 'captioning'] });
  const {
    out,
    files: [yesNo = ''],
  } = await exportAs('predictions');
  const tasksIn = async (path: string) => (await call('score', { path })).tasks.map(({ task }) => task).sort();
  expect([await tasksIn(yesNo), await importedRuns(call, yesNo)]).toEqual([['yes_no'], [id]]);
  expect(await tasksIn(dirname(yesNo))).toEqual(['captioning', 'yes_no']);
  const other = await run({ ...common, tasks: ['multi-choice'] });
  await call('runs.export', { run: other.id, format: 'predictions', out });
  expect(await tasksIn(out)).toEqual(['captioning', 'multi-choice', 'yes_no']);

  write(yesNo, readFileSync(yesNo, 'utf8').replace(/"prediction": .*/g, '"prediction": "yes"'));
  const edited = await call('score', { path: yesNo });
  expect(edited.items.map(({ read }) => read)).toEqual(Array(6).fill('yes'));
  expect(edited.warnings).toEqual([expect.stringContaining('has changed since it was exported')]);
});

test('a run that has gone on is still known by its export, and a damaged run file loses no results', async () => {
  const { call, id, exportAs } = await runOn(SOURCES.custom);
  const { out, run_file: runFile = '' } = await exportAs('results');
  await call('runs.wait', { run: (await call('runs.retry', { run: id })).id });
  expect(await importedRuns(call, out)).toEqual([id]);

  write(runFile, readFileSync(runFile, 'utf8').replace('"kind":"choice"', '"kind":"riddle"'));
  const { items, warnings } = await call('score', { path: out });
  expect([items.length, warnings]).toEqual([12, [expect.stringContaining(`${runFile}, line 2: item.kind is wrong`)]]);
});

test('questions are imported with the log folder that lies among them', async () => {
  const { exportAs, questions } = await runOn(SOURCES.tempcompass);
  await exportAs('log', join(questions, 'logs/mine'));
  const { dataset, runs } = await elsewhere()('datasets.import', { path: questions });
  expect([dataset.name, dataset.missing, runs.map(({ name }) => name)]).toEqual(['data', 0, ['data-m']]);
});

test('a log, its report and a score table show several media, spans, boxes and the metrics', async () => {
  const { call, exportAs } = await runOn(richItems);
  const { out } = await exportAs('log');
  const [three] = readJson(join(out, 'structured_results.json')).samples;
  expect(three.frames.map(({ media }: { media: string }) => media)).toEqual([
    'a.mp4',
    'a.mp4',
    'b.mp4',
    'b.mp4',
    'c.png',
  ]);
  const pictures = three.frames.map(({ file }: { file: string }) => readFileSync(join(out, 'sample_000000', file)));
  expect(await numbersOn(pictures)).toEqual([0, 39, 100, 139, 200]);

  await call('report', { run: out });
  const page = (name: string) => readFileSync(join(out, `html/${name}.html`), 'utf8');
  expect(page('index')).toContain('<small>Mean IoU</small><b>62.50%</b>');
  expect(page('sample_000000')).toContain('What the model saw of b.mp4');
  expect(page('sample_000001')).toContain('title="0 to 2 s" style="left:0%;width:50%"');
  expect(page('sample_000002')).toContain('points="0,0 40,0 40,30 0,30"');
  const {
    files: [table = ''],
  } = await exportAs('csv');
  expect(readFileSync(table, 'utf8')).toMatch(/^all,metric,iou,62\.5,/m);
});

test('an export does not join questions that were made from poorer results', async () => {
  const { call, id, exportAs } = await runOn(SOURCES.tempcompass, { tasks: ['captioning'] });
  const [bare, whole] = [await exportAs('predictions'), await exportAs('predictions')];
  rmSync(bare.run_file ?? '');
  const fresh = elsewhere();
  await importedRuns(fresh, bare.out);
  const [copy = 0] = await importedRuns(fresh, whole.out);
  expect(await shown(fresh, copy)).toEqual(await shown(call, id));
});

/** A log folder's summary as format 6 wrote it. */
function olderLog(name: string, folder: string): string {
  const text = readFileSync(join(ROOT, `tests/fixtures/format-6-logs/${name}.json`), 'utf8');
  return dirname(
    write(join(folder, 'log/structured_results.json'), text.replace('{folder}', folder.replaceAll('\\', '/'))),
  );
}

test.each([
  ['custom', 1],
  ['visualneedle', 2],
])(
  'an older log of %s scores, is known in its workspace, and imports elsewhere with its settings',
  async (name, id) => {
    const folder = scratch();
    const { call } = coreOn(releasedWorkspace('format-6', folder));
    const path = olderLog(name, folder);
    const { summary, settings } = readJson(join(path, 'structured_results.json'));
    expect(reportSheet(await call('score', { path })).tasks).toEqual(summary);
    expect(await importedRuns(call, path)).toEqual([id]);

    const fresh = elsewhere();
    const [run = 0] = await importedRuns(fresh, path);
    const { dataset, judge, reader, ...kept } = settings;
    expect((await fresh('runs.get', { run })).settings).toMatchObject(kept);
    expect(reportSheet(await fresh('runs.report', { run })).tasks).toEqual(summary);
  },
);

test("an older log is retried with its flat option, and without its model's new prompts", async () => {
  const { folder, workspace, server } = await openWorkspace(() => 'No', {
    'baseline-blind': { system_prompt: 'New.' },
  });
  numberedVideo(join(folder, 'sg/videos/original_video/a.mp4'), { frames: 20 });
  const points = [0.5, 1].map((realtime, type) => ({ realtime, type }));
  write(join(folder, 'sg/qa/proactive_gaze_triggered_alert.json'), [
    { video_path: 'a.mp4', questions: [{ question: 'Alert me', test_info: points }] },
  ]);
  const path = olderLog('streamgaze', folder);
  const { json } = await cliJson(['run', '--retry-dir', path, '--workspace', workspace]);
  expect(server.seen.map(({ text }) => /^You are watching.*right now/s.test(text))).toEqual([true, true]);
  expect(json.tasks.proactive_gaze_triggered_alert).toMatchObject({ total: 2, correct: 1, recall: 0 });
  expect(readJson(join(path, 'structured_results.json')).request).toMatchObject({ alert: 'now' });
});
