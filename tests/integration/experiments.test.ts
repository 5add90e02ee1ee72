import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { Decoder } from '../../src/main/media/decoder';
import { axisOf } from '../../src/shared/experiments/axes';
import { experimentFileSchema } from '../../src/shared/experiments/file';
import { cliJson } from '../support/cli';
import { numberOf } from '../support/datasets';
import { ended, grid, videoQuiz } from '../support/experiments';
import { ROOT, readJson, scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { checkpointFiles, RUNS_SCRIPTS, standInPython, writeFolder } from '../support/local-model';
import type { Seen } from '../support/model-server';
import { coreOn, openWorkspace } from '../support/workspace';

const FRAMES = { axes: [axisOf('frames', [2, 3])] };
const TEXT_ONLY = { settings: { mode: 'text-only' as const } };
/** A call costs a cent. */
const PRICED = { price: { input: 10, output: 0 } };

async function setUp(answer: Parameters<typeof openWorkspace>[0] = () => 'A', models: Record<string, object> = {}) {
  const opened = await openWorkspace(answer, { a: {}, b: {}, c: {}, ...models });
  const experiment = (...given: Parameters<typeof grid>) =>
    ended(opened.call, opened.call('experiments.start', grid(...given)));
  const quiz = (name: string, ...rest: [number[], { files?: boolean; from?: number }?]) =>
    opened.bring(videoQuiz(opened.folder, name, ...rest));
  return { ...opened, experiment, quiz };
}

function countDecodes() {
  const spy = vi.spyOn(Decoder.prototype, 'decode');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([{ path }]) => path.slice(-6)).sort();
}

test('a 2 by 2 grid makes exactly its calls, none when run again, and only the new ones once it has grown', async () => {
  const { server, experiment, quiz, call, run } = await setUp();
  const decoded = countDecodes();
  await quiz('quiz', [2, 1, 2]);
  const calls = () =>
    server.seen
      .splice(0)
      .map((seen) => `${seen.model} ${seen.pictures.length} ${numberOf(seen)}`)
      .sort();
  const each = (...cells: string[]) => cells.flatMap((cell) => [0, 1, 2, 3, 4].map((n) => `${cell} ${n}`));

  expect((await call('experiments.plan', grid(['quiz'], ['a', 'b'], FRAMES))).estimate.requests).toBe(20);
  const first = await experiment(['quiz'], ['a', 'b'], FRAMES);
  expect(calls()).toEqual(each('a 2', 'a 3', 'b 2', 'b 3'));
  expect(decoded()).toEqual(['v0.mp4', 'v1.mp4', 'v2.mp4']);
  expect(first.table.rows.map(({ model }) => model)).toEqual([
    'a (2 frames)',
    'a (3 frames)',
    'b (2 frames)',
    'b (3 frames)',
  ]);

  expect((await experiment(['quiz'], ['a', 'b'], FRAMES)).table).toEqual(first.table);
  expect(calls()).toEqual([]);

  const alone = await run({ dataset: 'quiz', model: 'c', frames: 2 });
  calls();
  const grown = await experiment(['quiz'], ['a', 'b', 'c'], FRAMES);
  expect(calls()).toEqual(each('c 3'));
  expect(grown.cells.map((cell) => cell.run?.id)).toEqual([1, 2, 3, 4, alone.id, 6]);
  await experiment(['quiz'], ['b']);
  expect((await call('experiments.list', {})).map(({ name, total }) => [name, total])).toEqual([
    ['quiz-2', 5],
    ['quiz', 30],
  ]);
});

test('a fast model waits for a slow one before their frames would leave the cache', async () => {
  vi.stubEnv('FRAMEJUDGE_CACHE_MB', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { server, experiment, quiz } = await setUp(undefined, { a: { concurrency: 1 }, b: { concurrency: 1 } });
  await quiz('quiz', [6, 1, 1, 1]);
  server.answer = async ({ model }) => (model === 'b' ? new Promise((resolve) => setTimeout(resolve, 15, 'A')) : 'A');
  await experiment(['quiz'], ['a', 'b'], { settings: { frames: 4 } });
  const place = (model: string, n: number) =>
    server.seen.findIndex((seen) => seen.model === model && numberOf(seen) === n);
  expect(place('a', 8)).toBeGreaterThan(place('b', 5));
});

test.runIf(RUNS_SCRIPTS)('local models that do not fit together are each loaded once', async () => {
  const { folder, config, experiment, quiz } = await setUp();
  const worker = standInPython({ accelerators: [{ device: 'cuda:0', memory: 3000, bfloat16: true }] });
  const entry = (name: string) => ({
    model_type: 'transformers',
    model: writeFolder(join(folder, name), checkpointFiles()),
    python: worker.python,
  });
  write(config, { models: { x: entry('x'), y: entry('y') } });
  const decoded = countDecodes();
  const datasets = [await quiz('one', [1, 1]), await quiz('two', [1, 1], { from: 2 })];
  const { status } = await experiment(datasets, ['x', 'y'], FRAMES);
  expect([status, worker.questions().length]).toEqual(['done', 16]);
  expect(worker.loads().map((load) => load.folder)).toEqual([join(folder, 'x'), join(folder, 'y')]);
  expect(decoded()).toEqual(['v0.mp4', 'v1.mp4']);
});

test('one budget covers all cells, but not what a run cost before it joined', async () => {
  const { server, call, run, experiment, quiz } = await setUp(undefined, { a: PRICED, b: PRICED, c: PRICED });
  await quiz('quiz', Array(10).fill(1), { files: false });
  await run({ dataset: 'quiz', model: 'a', mode: 'text-only' });
  const stopped = await experiment(['quiz'], ['a', 'b', 'c'], { ...TEXT_ONLY, budget: 0.075 });
  expect([stopped.status, server.seen.length, stopped.spent?.toFixed(2)]).toEqual(['stopped', 17, '0.07']);
  await experiment(['quiz'], ['a', 'b', 'c'], { ...TEXT_ONLY, budget: 0.075 });
  expect(server.seen.length).toBe(17);
  const done = await ended(call, call('experiments.resume', { name: 'quiz', budget: 0.205 }));
  expect([done.status, server.seen.length, done.budget]).toEqual(['done', 30, 0.205]);
});

test.for(['pause', 'cancel'] as const)('a %s reaches every cell, and a resume buys only the rest', async (action) => {
  const held = Promise.withResolvers<string>();
  const { server, call, quiz } = await setUp(() => held.promise, { a: { concurrency: 1 }, b: { concurrency: 1 } });
  await quiz('quiz', [1, 1, 1], { files: false });
  const experiment = grid(['quiz'], ['a', 'b'], TEXT_ONLY);
  const { name } = await call('experiments.start', experiment);
  await expect.poll(() => server.seen.length).toBe(2);
  await expect(call('experiments.start', experiment)).rejects.toMatchObject({ kind: 'busy' });
  await expect(call('experiments.remove', { name })).rejects.toMatchObject({ kind: 'busy' });
  await call(`experiments.${action}`, { name });
  held.resolve('A');
  const { status, done } = await call('experiments.wait', { name });
  expect([status, done]).toEqual(action === 'pause' ? ['paused', 2] : ['cancelled', 0]);
  expect((await ended(call, call('experiments.resume', { name }))).done).toBe(6);
  expect(server.seen.length).toBe(action === 'pause' ? 6 : 8);
});

test('a varied setting offers each protocol, and runs at different rates still share one decode', async () => {
  const { call, experiment, quiz, server } = await setUp();
  const offered = (await call('experiments.settings', {})).map(({ name }) => name);
  expect(offered).toEqual(expect.arrayContaining(['fps', 'timestamps', 'repeats', 'seed', 'circular', 'step']));
  const decoded = countDecodes();
  await experiment([await quiz('quiz', [1])], ['a'], { axes: [axisOf('fps', [0.5, 1])] });
  expect([server.seen.map(({ pictures }) => pictures.length).sort(), decoded()]).toEqual([[2, 4], ['v0.mp4']]);
});

test('ties are marked by a paired test, and not by whether intervals overlap', async () => {
  // b is right wherever a is, but on 1 in 40. So is c, but on 8 in 40.
  const wrongBelow: Record<string, number> = { a: 16, b: 17, c: 24 };
  const { experiment, quiz, call } = await setUp((seen) => (numberOf(seen) < wrongBelow[seen.model] ? 'B' : 'A'));
  await quiz('quiz', Array(40).fill(1), { files: false });
  const { table } = await experiment(['quiz'], ['a', 'b', 'c'], TEXT_ONLY);
  const [a, b, c] = table.rows.map(({ cells }) => cells[0]);
  expect([a?.isTied, b?.isTied, c?.isTied]).toEqual([true, true, false]);
  expect(c?.high).toBeGreaterThan(a?.low as number);
  expect(
    (await call('paper.table', { runs: [1, 2, 3], ties: true })).rows.map(({ cells }) => cells[0]?.isTied),
  ).toEqual([true, true, false]);
});

test('a cell whose every call failed reads as failed, and not as 0', async () => {
  const { experiment, quiz } = await setUp(({ model }) => (model === 'b' ? { status: 400 } : 'A'));
  const { table } = await experiment([await quiz('quiz', [1], { files: false })], ['a', 'b'], TEXT_ONLY);
  expect(table.rows[1]).toEqual({ model: 'b', cells: [null], failed: [0] });
});

test('a faulty grid is refused before anything is bought or stored', async () => {
  const { server, call, quiz } = await setUp();
  await quiz('quiz', [1], { files: false });
  const faults = [
    [grid(['quiz'], ['a', 'typo']), /typo on quiz: There is no model "typo"/],
    [
      grid(['quiz'], ['a'], { axes: [axisOf('reader', ['robust', 'official'])] }),
      /"reader official".* no runs of its own/,
    ],
    [grid(['quiz'], ['a'], { axes: [...FRAMES.axes, ...FRAMES.axes] }), /varied twice/],
    [{ ...grid(['quiz'], []), models: [{ model: 'a' }, { model: 'a', system: 'Be brief.' }] }, /both be "a on quiz"/],
    [grid(['quiz'], ['a'], { budget: 1 }), /^A budget needs prices/],
    [grid(['quiz'], ['a'], { untilDecided: {} }), /needs two models/],
  ] as const;
  for (const [experiment, message] of faults)
    await expect(call('experiments.start', experiment)).rejects.toThrow(message);
  expect([server.seen, await call('runs.list', {}), await call('experiments.list', {})]).toEqual([[], [], []]);
});

test('removing an experiment keeps its runs, and a purge of its dataset leaves nothing of it', async () => {
  const { call, experiment, quiz } = await setUp();
  await quiz('quiz', [1], { files: false });
  const { name } = await experiment(['quiz'], ['a', 'b'], TEXT_ONLY);
  await call('experiments.remove', { name });
  expect([await call('experiments.list', {}), (await call('runs.list', {})).length]).toEqual([[], 2]);
  await call('experiments.restore', { name });
  await call('runs.remove', { run: 2 });
  expect((await call('experiments.get', { name })).cells[1]).toMatchObject({
    run: null,
    problem: 'Its run was removed.',
  });
  await call('datasets.remove', { dataset: 'quiz' });
  await call('removed.purge', { kind: 'dataset', id: 1, confirmed: true });
  await quiz('quiz', [1], { files: false });
  expect((await experiment(['quiz'], ['c'], TEXT_ONLY)).name).toBe(name);
});

test('in a workspace of format 6, an experiment takes up a released run and buys nothing for it', async () => {
  const { call } = coreOn(releasedWorkspace('format-6', scratch(), false));
  const experiment = grid(['fx'], ['baseline-blind'], { settings: { judge: 'baseline-judge', frames: 2 } });
  const { cells } = await ended(call, call('experiments.start', experiment));
  expect(cells).toMatchObject([{ run: { id: 1, status: 'done', spent: { calls: 4 } } }]);
});

test('a file names its benchmarks, prompts and settings, and a mistake in it has a line', async () => {
  const { folder, server, call } = await setUp();
  videoQuiz(join(folder, 'data'), 'quiz', [1, 1]);
  write(join(folder, 'prompts/think.txt'), 'Think first. {question}');
  const text = [
    'models: [a, {model: b, label: Ours, system: Be brief.}]',
    'benchmarks: [{dataset: data/quiz.jsonl, limit: 1}]',
    'settings: {max_side: 64, frames: 2}',
    'vary:\n  prompt: [null, prompts/think.txt]',
  ].join('\n');
  const path = write(join(folder, 'paper.yaml'), text);
  const { name, table } = await ended(call, call('experiments.start', await call('experiments.read', { path })));
  expect([name, ...table.rows.map(({ model }) => model)]).toEqual([
    'paper',
    'a (default prompt)',
    'a (prompt think)',
    'Ours (default prompt)',
    'Ours (prompt think)',
  ]);
  const traits = ({ model, text }: Seen) => [model, text.includes('Be brief.'), text.includes('Think first.')].join();
  expect(server.seen.map(traits).sort()).toEqual(['a,false,false', 'a,false,true', 'b,true,false', 'b,true,true']);
  for (const [right, wrong, message] of [
    ['max_side', 'maxside', /line 3: There is no key "maxside" here. Use one of: .*max_side/],
    ['prompt: [null', 'frames: [0', /line 5: "frames" must be at least 1/],
    ['think.txt', 'thought.txt', /thought\.txt/],
  ] as const)
    await expect(call('experiments.read', { path: write(path, text.replace(right, wrong)) })).rejects.toThrow(message);
});

test('the published schema is the one that is enforced, and the example fits it', async () => {
  const schema = z.toJSONSchema(experimentFileSchema, { io: 'input', target: 'draft-7', reused: 'ref' });
  const path = join(ROOT, 'configs/experiment.schema.json');
  if (process.env.FRAMEJUDGE_WRITE_SCHEMA) write(path, JSON.stringify(schema, null, 2));
  expect(readJson(path), 'Write it anew with FRAMEJUDGE_WRITE_SCHEMA=1').toEqual(schema);
  experimentFileSchema.parse(parse(readFileSync(join(ROOT, 'examples/experiment.yaml'), 'utf8')));
});

test('the command goes on past cells that fail, says so, and writes the table and the curve', async () => {
  const answer = ({ model, pictures }: Seen) => (model === 'b' ? { status: 401 } : pictures.length > 2 ? 'A' : 'B');
  const { folder, workspace } = await setUp(answer, { c: { api_key: `\${NO_SUCH_KEY}` } });
  const out = join(folder, 'out');
  const models = ['a', 'b', 'c'].flatMap((model) => ['--model', model]);
  const flags = ['--frames', '2,3', '--vary', 'shuffle=off', '--out', out, '--workspace', workspace];
  const { status, json } = await cliJson(['experiment', videoQuiz(folder, 'quiz', [1, 1]), ...models, ...flags]);
  expect(status).toBe(1);
  expect(json.runs.slice(0, 2)).toMatchObject([
    { model: 'a', headline: 0, values: { frames: 2, shuffle: false }, status: 'done' },
    { model: 'a', headline: 100, run_id: 2, tasks: { custom: { total: 2 } } },
  ]);
  expect(json.failed.map(({ model }: { model: string }) => model)).toEqual(['b', 'b', 'c', 'c']);
  expect(json.failed[3].error).toContain('NO_SUCH_KEY');
  expect(readdirSync(out).sort()).toEqual(
    ['curve', 'table'].flatMap((file) => ['csv', 'md', 'svg', 'tex'].map((end) => `${file}.${end}`)),
  );
  const read = (file: string) => readFileSync(join(out, file), 'utf8');
  expect(read('table.md')).toMatch(/\| c \(2 frames, no shuffle\) \| failed \|[\s\S]*on quiz failed before/);
  expect(read('table.csv')).toContain('"b (3 frames, no shuffle)",,,,,,,,failed');
  expect(read('curve.csv')).toContain('quiz,a (no shuffle),3,100.0,34.2,100.0,2,no,2');
});
