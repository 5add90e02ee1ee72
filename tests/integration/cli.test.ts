import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli, cliJson, startCli, startServing } from '../support/cli';
import { choiceDataset, numberOf, tempCompassFolder } from '../support/datasets';
import { readLines, scratch, write } from '../support/files';
import { type Answer, NEVER } from '../support/model-server';
import { openWorkspace } from '../support/workspace';

test('kill -9 at item 12 of 20, then again at once: 20 results, and no saved item asked twice', async () => {
  const { folder, workspace, server, call } = await openWorkspace();
  const args = ['run', choiceDataset(folder, 20), '--workspace', workspace, '--concurrency', '1'];
  for (const _kill of [1, 2]) {
    const { child, done } = startCli(args);
    server.answer = (seen) => {
      if (numberOf(seen) < 12) return 'A';
      child.kill('SIGKILL');
      return NEVER;
    };
    await done;
    expect(await call('runs.list', {})).toMatchObject([{ status: 'interrupted', done: 12 }]);
  }
  server.answer = () => 'A';
  expect((await cliJson(args)).json.tasks.custom).toMatchObject({ total: 20, correct: 20 });
  expect(server.seen.map(numberOf)).toEqual([
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14, 15, 16, 17, 18, 19,
  ]);
  expect((await cliJson(['doctor', '--workspace', workspace])).json.ok).toBe(true);
});

test.skipIf(process.platform === 'win32')('Ctrl+C saves the call under way and pauses', async () => {
  const gate = Promise.withResolvers<Answer>();
  const { folder, workspace, server, call } = await openWorkspace(() => gate.promise);
  const { child, done } = startCli(['run', choiceDataset(folder, 5), '--workspace', workspace, '--concurrency', '1']);
  await vi.waitUntil(() => server.seen.length === 1, 30_000);
  child.kill('SIGINT');
  await vi.waitUntil(async () => (await call('runs.get', { run: 1 })).status === 'pausing', 30_000);
  gate.resolve('A');
  expect(await done).toMatchObject({ status: 130, stdout: expect.stringContaining('1 of 5 results are saved') });
  expect((await cliJson(['resume', 'quiz-m', '--workspace', workspace])).json.tasks.custom.correct).toBe(5);
});

test('run, items, out, score, export and compare, with flags in either place and either spelling', async () => {
  const { folder, workspace, server } = await openWorkspace((seen) =>
    seen.model === 'judge' ? 'Verdict: correct' : 'The answer is A.',
  );
  const [items, out] = [join(folder, 'items.jsonl'), join(folder, 'out')];
  const run = [
    '--workspace',
    workspace,
    'run',
    tempCompassFolder(join(folder, 'tc')),
    '--task',
    'multi_choice',
    '--task',
    'yes_no',
  ];
  expect((await cliJson([...run, '--dry_run'])).json).toMatchObject({ items: 9, missing: 3, missingNames: ['17.mp4'] });
  expect(server.seen).toEqual([]);

  const { status, json } = await cliJson([
    ...run,
    '--available',
    '--judge_model',
    'judge',
    '--items',
    items,
    '--out',
    out,
  ]);
  expect([status, json.benchmark, json.reader]).toEqual([0, 'tempcompass', 'robust']);
  expect(json.tasks['multi-choice']).toMatchObject({
    total: 2,
    correct: 1,
    matched: 2,
    unread: 0,
    failed: 0,
    accuracy: 50,
    groups: { direction: { total: 2, correct: 1 } },
    subgroups: { 'object motion': { total: 2, correct: 1 } },
  });
  expect(readLines(items).slice(1, 3)).toEqual([
    { id: 'multi-choice/900_reverse/direction/0', task: 'multi-choice', read: 'A', outcome: 'wrong' },
    { id: 'yes_no/900/direction/0', task: 'yes_no', read: null, outcome: 'correct' },
  ]);

  const unused = join(folder, 'unused');
  expect((await cli(['score', join(out, 'predictions'), '--workspace', unused])).stdout).toMatch(
    /robust reader.*multi-choice +50\.0%.*official reader 0\.0%/s,
  );
  expect(existsSync(unused)).toBe(false);

  const withMissing = await cli([...run, '--no-judge', '--frames', '4']);
  expect(withMissing).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 failed (50.0% of those answered)'),
    stderr: expect.stringContaining('17.mp4 is missing'),
  });
  expect((await cli(['compare', 'tc-m', '2', '--workspace', workspace])).stdout).toMatch(/frames +8 +4/);
  const exported = await cliJson([
    'export',
    'tc-m',
    '--format',
    'csv',
    '--out',
    join(folder, 't.csv'),
    '--workspace',
    workspace,
  ]);
  expect(exported.json.files).toEqual([join(folder, 't.csv')]);
});

test('start, limit and indices choose the items, and a name stands for its dataset', async () => {
  const { folder, workspace, server, bring } = await openWorkspace();
  await bring(choiceDataset(folder, 10));
  for (const flags of [
    ['--start', '1', '--limit', '2'],
    ['--indices', '9,5-6', '--limit', '1'],
    ['--limit', '0'],
  ]) {
    expect((await cli(['run', 'quiz', '--workspace', workspace, ...flags])).status).toBe(0);
  }
  expect(server.seen.map(numberOf).sort()).toEqual([1, 2, 5, 6, 9]);
});

test('bad usage and bad input exit with 2 and a message, as JSON too', async () => {
  const { folder, workspace, server } = await openWorkspace(undefined, { m: { api_key_env: 'FJ_KEY' } });
  server.key = 'right';
  const quiz = choiceDataset(folder, 2);
  const cases: [string[], RegExp, Record<string, string>?][] = [
    [['frobnicate'], /no command "frobnicate"/],
    [['run', quiz, '--frames', 'many'], /whole number/],
    [['run', 'nothing'], /no dataset named "nothing"/],
    [['run', quiz, '--model', 'x'], /no model "x"/],
    [['run', quiz, '--task', 'x'], /no task "x"/],
    [['run', quiz, '--config', 'absent.yaml'], /absent\.yaml does not exist/],
    [['run', quiz], /FJ_KEY is not set/],
    [['run', quiz], /run stopped.*Check the key/, { FJ_KEY: 'wrong' }],
    [['run', quiz], /FRAMEJUDGE_FFMPEG names/, { FJ_KEY: 'right', FRAMEJUDGE_FFMPEG: join(folder, 'absent') }],
    [['score', quiz], /questions but no replies/],
    [['import', write(join(folder, 'bad.json'), '{"a": [}')], /bad\.json, line 1, column 8/],
  ];
  for (const [args, message, env] of cases) {
    expect(await cliJson([...args, '--workspace', workspace], env)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
      json: { error: { message: expect.stringMatching(message) } },
    });
  }
});

test.runIf(process.platform === 'linux')('with no display, the app is served on loopback instead', async () => {
  const { url, stop } = await startServing(['--workspace', scratch()], { DISPLAY: '', WAYLAND_DISPLAY: '' });
  expect((await fetch(url)).status).toBe(200);
  expect(await stop()).toMatchObject({ stderr: expect.stringContaining('There is no display') });
});
