import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { filesUnder } from '../../src/main/store/files';
import type { Experiment } from '../../src/shared/experiments/api';
import { axisOf } from '../../src/shared/experiments/axes';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { numberOf } from '../support/datasets';
import { startHub } from '../support/downloads';
import { ended, grid, videoQuiz } from '../support/experiments';
import { jsonLines, write } from '../support/files';
import type { ModelServer, Seen } from '../support/model-server';
import { NEXTQA, nextQaOf } from '../support/published';
import { openWorkspace } from '../support/workspace';

const SIZES = Array.from({ length: 36 }, (_, video) => 1 + (video % 2));
const ITEMS = 54;
/** `a` and its twin are right on a third of the questions, and `b` on all. */
const usual = (seen: Seen) => (seen.model === 'b' || numberOf(seen) % 3 === 0 ? 'A' : 'B');

async function setUp(answer: ModelServer['answer'] = usual, models: Record<string, object> = {}) {
  const opened = await openWorkspace(answer, { a: {}, b: {}, twin: {}, ...models });
  const { call, server } = opened;
  await opened.bring(videoQuiz(opened.folder, 'quiz', SIZES, { files: false }));
  const decide = (models: string[], more: Partial<Experiment> = {}, dataset = 'quiz') =>
    ended(
      call,
      call(
        'experiments.start',
        grid([dataset], models, { settings: { mode: 'text-only' }, untilDecided: {}, ...more }),
      ),
    );
  const asked = (model: string) =>
    server
      .callsTo(model)
      .map(numberOf)
      .sort((a, b) => a - b);
  return { ...opened, decide, asked };
}

test('it stops early, says everywhere that the runs are partial, and finishes them with no reply bought again', async () => {
  const { folder, server, call, run, decide, asked } = await setUp();
  const { name, status, decisions, table } = await decide(['a', 'b']);
  const { items } = decisions[0];
  expect([status, decisions]).toMatchObject([
    'partial',
    [{ verdict: 'better', settled: true, total: ITEMS, runs: [1, 2] }],
  ]);
  expect(items).toBeLessThan(0.7 * ITEMS);
  expect([asked('a'), server.seen.length]).toEqual([asked('b'), 2 * items]);

  expect(table.rows.map(({ cells }) => cells[0]?.isPartial)).toEqual([true, true]);
  expect(reportSheet(await call('runs.report', { run: 1 })).partial).toEqual({ items, total: ITEMS });
  expect((await call('runs.list', {})).map((listed) => listed.status)).toEqual(['partial', 'partial']);
  expect((await call('compare.runs', { runs: [1, 2] })).warnings.join()).toContain('is partial');
  expect((await call('paper.table', { runs: [2] })).notes.join()).toContain('a partial run');
  const { files } = await call('runs.export', { run: 1, format: 'csv', out: join(folder, 'a.csv') });
  expect(readFileSync(files[0], 'utf8')).toContain(`partial: ${items} of ${ITEMS} items`);

  expect((await decide(['a', 'b'])).decisions).toEqual(decisions);
  expect(server.seen.length).toBe(2 * items);
  await run({ dataset: 'quiz', model: 'a', mode: 'text-only' });
  const again = await decide(['a', 'b']);
  expect([again.decisions, again.cells.map((cell) => cell.run?.status)]).toEqual([decisions, ['done', 'partial']]);
  const finished = await ended(call, call('experiments.resume', { name, finish: true }));
  expect([finished.status, asked('a'), asked('b')]).toEqual([
    'done',
    [...Array(ITEMS).keys()],
    [...Array(ITEMS).keys()],
  ]);
  expect((await call('runs.report', { run: 2 })).partial).toBeUndefined();
});

test('the seed settles what is asked and decided, whichever replies come first', async () => {
  const outcome = async (seed: number, answer?: ModelServer['answer'], concurrency = 1) => {
    const { decide, asked } = await setUp(answer, { a: { concurrency }, b: { concurrency } });
    return [(await decide(['a', 'b'], { untilDecided: { seed } })).decisions, asked('a'), asked('b')];
  };
  const wrongOnesLast = (seen: Seen) => sleep(usual(seen) === 'B' ? 20 : 0, usual(seen));
  const inOrder = await outcome(5);
  expect(await outcome(5, wrongOnesLast, 16)).toEqual(inOrder);
  expect((await outcome(6))[1]).not.toEqual(inOrder[1]);
});

test('each model is compared with the first, and stops by itself', async () => {
  const { decide, asked } = await setUp();
  const { decisions } = await decide(['a', 'b', 'twin'], { untilDecided: { margin: 20 } });
  expect(decisions.map(({ rows, verdict, equal }) => [rows, verdict, equal])).toEqual([
    [['a', 'b'], 'better', false],
    [['a', 'twin'], 'unclear', true],
  ]);
  const [better, equal] = decisions.map(({ items }) => items);
  expect(better).toBeLessThan(equal);
  expect(['b', 'twin', 'a'].map((model) => asked(model).length)).toEqual([better, equal, equal]);
});

test('repeats and rotations are asked in the same rounds', async () => {
  const { server, decide } = await setUp(({ model, text }) => (model === 'b' && /B\W+left/.test(text) ? 'B' : 'A'));
  const { decisions } = await decide(['a', 'b'], { settings: { mode: 'text-only', repeats: 2, circular: true } });
  expect(decisions).toMatchObject([{ verdict: 'better', difference: 100 }]);
  expect(server.seen).toHaveLength(8 * decisions[0].items);
});

test('with one model, its settings are compared', async () => {
  const { decide } = await setUp(({ text }) => (text.includes('Guess.') ? 'B' : 'A'));
  const { decisions } = await decide(['a'], { axes: [axisOf('system', { plain: null, guess: 'Guess.' })] });
  expect(decisions).toMatchObject([{ rows: ['a (system plain)', 'a (system guess)'], verdict: 'worse' }]);
});

test('failed calls do not make a model worse, and a model that stops does not cost its rival a whole run', async () => {
  const flaky = (seen: Seen) => (seen.model === 'b' && numberOf(seen) % 3 ? { status: 400 } : 'A');
  const { server, call, decide, asked } = await setUp(flaky);
  const unsure = await decide(['a', 'b']);
  expect(unsure.decisions).toMatchObject([
    { verdict: 'unclear', equal: false, settled: true, failed: 36, items: ITEMS },
  ]);

  server.answer = ({ model }) => (model === 'twin' ? { status: 401 } : 'A');
  server.seen.length = 0;
  const stopped = await decide(['a', 'twin'], { settings: { mode: 'text-only', system: 'Again.' } });
  expect([stopped.status, stopped.decisions[0].settled]).toEqual(['stopped', false]);
  expect(asked('a').length).toBeLessThan(20);

  // Resume on a run's own page keeps to the experiment's rule.
  server.answer = ({ model }) => (model === 'twin' ? 'B' : 'A');
  await call('runs.resume', { run: stopped.decisions[0].runs[1], withGroup: true });
  expect(await ended(call, Promise.resolve(stopped))).toMatchObject({
    status: 'partial',
    decisions: [{ verdict: 'worse' }],
  });
});

test('it decides on the headline, and not on the share of right answers', async () => {
  // `a` is right on the 30 questions of one kind, and `b` on the 20 of the four others.
  const { folder, call, decide } = await setUp((seen) => (numberOf(seen) < 30 === (seen.model === 'a') ? 'A' : 'B'));
  const rows = [...Array(50).keys()].map((n) => ({
    n,
    question: `Question ${n}?`,
    x: 'left',
    y: 'right',
    key: 'A',
    kind: n < 30 ? 'big' : `small${n % 4}`,
  }));
  const benchmark = write(join(folder, 'kinds.yaml'), {
    id: 'kinds',
    title: 'Kinds',
    fields: { id: 'n', media: '{n}.mp4', question: 'question', options: ['x', 'y'], answer: 'key' },
    facets: { kind: 'kind' },
    metrics: [{ name: 'mean', over: ['kind'], headline: true }],
  });
  const { dataset } = await call('datasets.import', {
    path: write(join(folder, 'kinds.jsonl'), jsonLines(rows)),
    benchmark,
  });
  const { decisions } = await decide(['a', 'b'], {}, dataset.name);
  expect(decisions).toMatchObject([{ verdict: 'better' }]);
  expect([decisions[0].low < 60, decisions[0].difference > 40]).toEqual([true, true]);
});

test('a retry of its failures leaves a partial run partial', async () => {
  const { server, call, decide } = await setUp((seen) => (server.seen.length === 1 ? { status: 400 } : usual(seen)));
  const { cells } = await decide(['a', 'b']);
  const { id, done } = cells.find(({ run }) => run?.retryable)?.run ?? {};
  await call('runs.retry', { run: id });
  expect(await call('runs.wait', { run: id })).toMatchObject({ status: 'partial', done, retryable: 0 });
});

test("a catalogue benchmark's videos are fetched once, after a question, and only those of the rounds that are asked", async () => {
  const hub = await startHub();
  const { files, media } = nextQaOf(24, 70_000);
  hub.serve(NEXTQA.id, files);
  const { folder, workspace, call } = await openWorkspace(() => 'A', { a: {}, b: {} });
  const text = 'models: [a, b]\nbenchmarks: [nextqa]\nsettings: {frames: 1}\nuntil_decided: {margin: 50}';
  const path = write(join(folder, 'e.yaml'), text);
  await expect(call('experiments.read', { path })).rejects.toMatchObject({ code: 'needs-download' });
  const experiment = await call('experiments.read', { path, download: true });
  await expect(call('experiments.start', experiment)).rejects.toThrow('24 files to download');
  const before = hub.sent();
  const { decisions } = await ended(call, call('experiments.start', { ...experiment, download: true }));
  expect(decisions).toMatchObject([{ equal: true, videos: 16, failed: 0 }]);
  expect(filesUnder(join(workspace, 'downloads/nextqa/NExTVideo'))).toHaveLength(16);
  expect(hub.sent() - before).toBeLessThan(20 * media['NExTVideo/1000.mp4'].length);
});

test('the command gives its decisions as JSON, and exits 0', async () => {
  const { workspace, server } = await setUp();
  const flags = ['--model', 'b', '--model', 'a', '--mode', 'text-only', '--until-decided', '--workspace', workspace];
  const { status, json } = await cliJson(['experiment', 'quiz', ...flags]);
  const items = server.seen.length / 2;
  expect([status, json.decisions]).toMatchObject([
    0,
    [{ a: json.runs[0].run, b: json.runs[1].run, verdict: 'worse', items }],
  ]);
  expect(json.runs[0]).toMatchObject({ status: 'partial', partial: { items, total: ITEMS } });
});
