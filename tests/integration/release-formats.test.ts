// Releases for Hugging Face, lmms-eval and VLMEvalKit. release-real-tools.test.ts loads them with those tools.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseTable } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { datasetFor } from '../../src/main/api/evaluation';
import type { Call } from '../../src/shared/api';
import type { Item } from '../../src/shared/items';
import { layoutOf, onDisk } from '../support/catalogue';
import { startHub } from '../support/downloads';
import { filesHolding, jsonLines, readJson, readLines, scratch, write } from '../support/files';
import { withDatabase } from '../support/fixtures';
import { streamGazeFolder } from '../support/gaze';
import { SOURCES, type Source } from '../support/releases';
import { RICH_ROWS, richDataset } from '../support/rich-items';
import { AWKWARD_TEXT, awkwardReply, frozenToolDataset, TOOL_ROWS } from '../support/tool-releases';
import { ffmpeg, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const FORMATS = ['huggingface', 'lmms-eval', 'vlmevalkit'];

async function itemsOf(call: Call, dataset: string): Promise<Item[]> {
  const { rows } = await call('curation.items', { dataset, offset: 0, limit: 1000 });
  return Promise.all(rows.map(async ({ id }) => (await call('curation.item', { dataset, item: id })).item));
}

const EVERY_KIND: [string, (folder: string) => Source | Promise<Source>][] = [
  ...Object.entries(SOURCES),
  ['several media, numbers, spans and boxes', async (folder) => ({ path: await richDataset(folder) })],
  [
    'columns that look like fields',
    async (folder) => {
      const row = {
        media: 'a.mp4',
        question: 'Which?',
        options: ['2', '1'],
        answer: 'A',
        prediction_of: 1,
        judge: 'x',
      };
      return {
        path: await richDataset(folder, [row, { media: 'a.mp4', question: 'No key?' }, RICH_ROWS[3] as object]),
      };
    },
  ],
  ...['nextgqa', 'vinoground', 'streamingbench', 'mmmu-pro'].map((id): (typeof EVERY_KIND)[number] => [
    id,
    () => ({ path: onDisk(layoutOf(id)) }),
  ]),
];

test('an export, imported into a new workspace and exported again, has equal items of every kind', async () => {
  const [home, elsewhere] = [await openWorkspace(), await openWorkspace()];
  for (const [index, [name, build]] of EVERY_KIND.entries()) {
    const source = await build(join(scratch(), 'source'));
    const before = (await home.call('datasets.import', { ...source, name })).dataset;
    // Cutting and sampling take time. NExT-GQA has the video's length in its prompt.
    const hasMedia = index < 7 || name === 'nextgqa';
    const format = hasMedia ? FORMATS[index % 3] : 'huggingface';
    const request = { dataset: name, format, media: hasMedia };
    const first = await home.call('release.export', { ...request, out: scratch() });
    expect(first.warnings, name).toEqual([]);
    const { dataset } = await elsewhere.call('datasets.import', { path: first.path, name });
    expect(dataset.benchmark).toBe(before.benchmark);
    const second = await elsewhere.call('release.export', { ...request, out: scratch() });
    const rowsIn = ({ path }: typeof first) => readLines(join(path, 'questions.jsonl'));
    expect(rowsIn(second), name).toEqual(rowsIn(first));
    // A name that leads out of the dataset's folder is not published.
    const plain = (items: Item[]) => JSON.parse(JSON.stringify(items).replaceAll('../left/', 'media/'));
    expect(plain(await itemsOf(elsewhere.call, name)), name).toEqual(plain(await itemsOf(home.call, name)));
  }
});

test('each format runs by path or by hub name with the same requests and scores', async () => {
  const [home, hub] = [await openWorkspace(awkwardReply), await startHub()];
  const dataset = await frozenToolDataset(home.call, join(home.folder, 'source'));
  const outcome = async ({ call, run, server }: typeof home, name: string) => {
    const { benchmark, tasks, headline, metrics } = await call('runs.report', {
      run: (await run({ dataset: name, download: true })).id,
    });
    const requests = server.seen.map(({ text, pictures }) => text + pictures.map((own) => own.toString('base64')));
    return { benchmark, tasks, headline, metrics, requests: requests.sort() };
  };
  const expected = await outcome(home, dataset);
  for (const format of FORMATS) {
    const { path, commands } = await home.call('release.export', { dataset, version: 'v1.0', format, out: scratch() });
    expect(commands.map(({ command }) => command)).toContain(
      `hf upload OWNER/turns-all-1-v1-0 ${path} . --repo-type dataset`,
    );
    expect(await home.call('release.verify', { path })).toMatchObject({ changed: [], missing: [], unlisted: [] });
    expect(filesHolding(path, home.folder)).toEqual([]);
    hub.serve(`me/${format}`, path);
    const other = await openWorkspace(awkwardReply);
    const { name } = await datasetFor(other.call, format === 'lmms-eval' ? path : `hf:me/${format}`, {
      download: true,
    });
    expect(await outcome(other, name), format).toEqual(expected);
  }
  expect(hub.sent('.tsv') + hub.sent('clips/')).toBe(0);
});

test("Hugging Face gets a row a question, a cut clip and the hub's header", async () => {
  const { call, folder } = await openWorkspace();
  const dataset = await frozenToolDataset(call, join(folder, 'source'));
  const request = { dataset, version: 'v1.0', format: 'huggingface' };
  const { path, limits } = await call('release.export', { ...request, out: scratch() });
  expect(await call('release.limits', request)).toEqual(limits);
  expect(limits.join()).toMatch(/2 questions are cut.*whole video's start/);
  const rows = readLines(join(path, 'test/metadata.jsonl'));
  expect(rows).toMatchObject(TOOL_ROWS.map(({ id, question }) => ({ id, question })));
  expect(rows[1]).toMatchObject({ file_name: 'clips/a_1-1.9.mp4', answer: 'B', source_window: '1-1.9' });
  const frames = scratch();
  ffmpeg([
    '-i',
    join(path, 'test', rows[1].file_name),
    '-vf',
    "select='eq(n,0)+gte(n,9)'",
    '-fps_mode',
    'passthrough',
    join(frames, '%d.png'),
  ]);
  expect(await numbersOn([1, 2].map((n) => readFileSync(join(frames, `${n}.png`))))).toEqual([10, 19]);
  expect(() => readFileSync(join(frames, '3.png'))).toThrow();
  const card = readFileSync(join(path, 'README.md'), 'utf8');
  expect(parseYaml(card.split('---\n')[1] as string, { version: '1.1' })).toMatchObject({
    pretty_name: `${dataset} v1.0`,
    license: 'cc-by-4.0',
    configs: [{ config_name: 'default', data_files: [{ split: 'test', path: 'test/**' }] }],
  });
  expect(card).toContain('\n\\~~~{{ 7\\*7 }}');
});

test("the lmms-eval task's scorer agrees with FrameJudge, and a log imports", async () => {
  const { call, folder, run } = await openWorkspace(awkwardReply);
  const dataset = await frozenToolDataset(call, join(folder, 'source'));
  const request = { dataset, version: 'v1.0', format: 'lmms-eval', out: scratch() };
  await expect(call('release.export', { ...request, media: false })).rejects.toThrow('Include the media');
  const { path } = await call('release.export', request);
  expect(filesHolding(path, '7*7').sort()).toEqual(['questions.jsonl', 'release.json', 'test.jsonl']);
  const report = await call('runs.report', { run: (await run({ dataset })).id });
  const ask = (requests: object[]) =>
    execFileSync(process.execPath, [join(path, 'scorer.cjs')], {
      input: jsonLines(requests).replaceAll('\u2028', '\\u2028'),
    })
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const [scoring, rows] = [readJson(join(path, 'scoring.json')), readLines(join(path, 'test.jsonl'))];
  const replies = rows.map(({ prompt }) => awkwardReply({ text: prompt }));
  const scores = ask(rows.map(({ item }, index) => ({ scoring, item: JSON.parse(item), reply: replies[index] })));
  expect(scores.map(({ outcome }) => outcome)).toEqual(report.items.map(({ outcome }) => outcome));
  expect(ask(scoring.metrics.map(({ metric }: { metric: object }) => ({ metric, scores })))).toEqual(
    [report.headline, { value: report.tasks[0]?.accuracy }, ...report.metrics.slice(1)].map(({ value }) => value),
  );

  const logs = scratch();
  const samples = rows.map(({ ids }, doc_id) => ({
    doc_id,
    filtered_resps: doc_id ? replies[doc_id] : '[LMMS_EVAL_REQUEST_FAILED after 5 retries] 500',
    framejudge_ids: ids,
  }));
  write(join(logs, 'org__m/2026_samples_turns.jsonl'), jsonLines(samples));
  const { runs } = await call('datasets.import', { path: logs });
  const imported = await call('runs.report', { run: runs[0]?.id as number });
  expect(imported).toMatchObject({ model: 'org/m', items: [{ outcome: 'failed' }, ...report.items.slice(1)] });
});

test("VLMEvalKit gets the window's frames once, and texts that pandas leaves alone", async () => {
  const { call, folder } = await openWorkspace();
  const dataset = await frozenToolDataset(call, join(folder, 'source'));
  const { path } = await call('release.export', { dataset, version: 'v1.0', format: 'vlmevalkit', out: scratch() });
  const table = (name: string): Record<string, string>[] =>
    parseTable(readFileSync(join(path, `turns_all_1_v1_0${name}.tsv`)), { delimiter: '\t', columns: true });
  const [first, cut, again] = table('');
  expect(first).toMatchObject({
    id: '000\u00a0',
    question: `Question 0? ${AWKWARD_TEXT}`,
    C: 'None\u00a0',
    answer: 'B',
  });
  const frames = cut?.image?.match(/[\w+/=]+/g)?.map((text) => Buffer.from(text, 'base64'));
  expect(await numbersOn(frames ?? [])).toEqual([10, 13, 16, 19]);
  expect(again?.image).toBe('0');
  expect(table('_open').map(({ id }) => id)).toEqual(['k0', 'k1', 'k2', 'k3', 'k4']);
});

test("a question whose file is missing stays out of the tool's table, and that is said first", async () => {
  const { call, bring, folder } = await openWorkspace();
  const dataset = await bring(await richDataset(join(folder, 'source')));
  rmSync(join(folder, 'source/b.mp4'));
  const request = { dataset, format: 'lmms-eval' };
  expect(await call('release.limits', request)).toContain(
    "lmms-eval's table leaves out 2 questions with a missing file.",
  );
  const { path } = await call('release.export', { ...request, out: scratch() });
  expect(readLines(join(path, 'test.jsonl')).flatMap(({ ids }) => ids)).toEqual(['count', 'box']);
  expect(readLines(join(path, 'questions.jsonl'))).toHaveLength(4);
});

test('gaze and subtitles reach FrameJudge through any format', async () => {
  const [home, elsewhere] = [await openWorkspace(), await openWorkspace()];
  for (const source of [{ path: streamGazeFolder(scratch()) }, SOURCES.videoautobench(join(scratch(), 'source'))]) {
    const dataset = (await home.call('datasets.import', source)).dataset.name;
    await elsewhere.bring((await home.call('release.export', { dataset, format: 'huggingface', out: scratch() })).path);
  }
  const sideFiles = ({ workspace }: typeof home) =>
    withDatabase(workspace, (db) =>
      db.prepare("SELECT name, info ->> '$.gaze.path' gaze, info ->> '$.subtitles' subtitles FROM media").all(),
    ).flatMap(({ name, ...paths }) =>
      Object.values(paths).flatMap((path) => (path ? [[name, readFileSync(path, 'utf8')]] : [])),
    );
  expect(sideFiles(home).length).toBeGreaterThan(1);
  expect(sideFiles(elsewhere)).toEqual(sideFiles(home));
});
