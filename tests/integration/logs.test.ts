import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli';
import { ROOT, readJson } from '../support/files';
import type { Seen } from '../support/model-server';
import { looksOf, needleSet, ON_TARGET, TARGET, turnOf, zoom } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

const itemOf = ({ text }: Seen) => Number(/Question (\d)/.exec(text)?.[1]);
const searching = (seen: Seen) => (turnOf(seen) ? '<answer>red</answer>' : zoom(ON_TARGET));

test('a run writes its log folder, which scores, is mended in place from any workspace, and makes a report', async () => {
  const { folder, workspace, config, server } = await openWorkspace(async (seen) => {
    if (itemOf(seen) === 0) await sleep(400);
    return itemOf(seen) === 1 ? { status: 400 } : itemOf(seen) === 2 ? '' : searching(seen);
  });
  const log = join(folder, 'log');
  const flags = [
    '--dataset_file',
    await needleSet(folder, [{}, {}, {}, {}]),
    '--workers',
    '1',
    '--concurrency',
    '4',
    '--max-null-retries',
    '0',
  ];
  const first = await cli(['run', ...flags, '--log-dir', log, '--workspace', workspace]);
  expect(first.status).toBe(1);
  expect(first.stdout.match(/^\[\d\] \w+/gm)).toEqual(['[0] correct', '[1] failed', '[2] unread', '[3] correct']);
  expect(readFileSync(join(log, 'results_summary.txt'), 'utf8').trim().split('\n')).toHaveLength(4);
  expect(readdirSync(join(log, 'sample_000000'))).toEqual([
    'original_image.png',
    'result.json',
    'sample_000000.log',
    'tool_01.jpg',
  ]);
  expect((await looksOf(join(log, 'sample_000000/tool_01.jpg'))).colour).toEqual([255, 0, 0]);
  expect(readJson(join(log, 'structured_results.json')).samples[0]).toMatchObject({
    ...{ prediction: 'red', answer: 'red', correct: true, found_target: true, judge_result: null },
    tokens: { input: 2000, output: 20 },
    tool_steps: [{ tool: 'image_zoom_in_tool_reason', picture: { bbox: TARGET } }],
  });
  expect((await cliJson(['score', log])).json.tasks.visualneedle).toMatchObject({
    total: 4,
    correct: 2,
    unread: 1,
    failed: 1,
  });

  // In the run's own workspace, a sample whose folder is gone comes back at no cost.
  rmSync(join(log, 'sample_000003'), { recursive: true });
  server.answer = (seen) => (itemOf(seen) === 2 ? '' : searching(seen));
  const askedBy = async (args: string[]) => {
    server.seen.length = 0;
    const { json } = await cliJson(['run', '--retry-dir', log, ...args]);
    return [[...new Set(server.seen.map(itemOf))].sort(), json.tasks.visualneedle.correct];
  };
  expect(await askedBy(['--workspace', workspace])).toEqual([[1, 2], 3]);
  expect(readdirSync(join(log, 'sample_000003'))).toContain('tool_01.jpg');
  server.answer = searching;
  expect(await askedBy(['--workspace', join(folder, 'elsewhere'), '--config', config])).toEqual([[2], 4]);
  expect(readJson(join(log, 'structured_results.json')).summary.visualneedle).toMatchObject({ total: 4, correct: 4 });
  const backups = readdirSync(log).filter((name) => name.startsWith('structured_results.json.'));
  expect(backups.map((name) => readJson(join(log, name)).summary.visualneedle.correct).sort()).toEqual([2, 3]);

  await cli(['report', log, '--limit', '2', '--max-image-bytes', '2000']);
  expect(readdirSync(join(log, 'html'))).toEqual(['index.html', 'sample_000000.html', 'sample_000001.html']);
  const embedded = readFileSync(join(log, 'html/sample_000000.html'), 'utf8').match(/(?<=;base64,)[^"]+/g) ?? [];
  expect(embedded.map((text) => Buffer.from(text, 'base64').length <= 2000)).toEqual([true, true]);
});

test("a log folder is made in the workspace unless that is turned off, and another run's is moved aside", async () => {
  const { folder, workspace, server, call, bring, run } = await openWorkspace(searching);
  const dataset = await bring(await needleSet(folder));
  const logOf = async (...more: string[]) =>
    (await cliJson(['run', dataset, '--workspace', workspace, ...more])).json.log_dir;
  expect([await logOf('--limit', '0'), server.seen.length]).toEqual([undefined, 0]);
  const verbose = await cli(['run', dataset, '--workspace', workspace, '--no-auto-log-dir', '--verbose']);
  expect(verbose.stdout).toContain('tool_01.jpg, from [400, 300, 600, 450] of the original');
  expect(readdirSync(workspace)).not.toContain('runs');
  const made = await logOf();
  expect(made).toMatch(/runs.m_\d{8}_\d{6}$/);

  await call('runs.export', { run: (await run({ dataset, mode: 'crop-black' })).id, out: made });
  const aside = readdirSync(made).find((name) => name.startsWith('earlier_')) ?? '';
  expect([aside, ''].map((name) => readJson(join(made, name, 'structured_results.json')).request.mode)).toEqual([
    'standard',
    'crop-black',
  ]);
});

test('the package exports evaluate(), whose own process passes on samples and hears an abort', async () => {
  const { folder, workspace, config } = await openWorkspace(searching);
  const options = {
    dataset: await needleSet(folder, [{}, { answer: 'blue' }]),
    workspace,
    logDir: join(folder, 'log'),
  };
  const script = `import { evaluate } from 'framejudge';
    const [options, samples, reason] = [${JSON.stringify(options)}, [], new Error('Enough.')];
    const [stopped, done] = await Promise.all([
      evaluate({ ...options, workspace: options.workspace + '-2', config: ${JSON.stringify(config)}, signal: AbortSignal.abort(reason) }).catch((error) => error === reason),
      evaluate({ ...options, onSample: (text) => samples.push(text) }),
    ]);
    console.log(JSON.stringify({ ...done, stopped, samples: samples.length }));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ stopped: true, samples: 2 },
    tasks: { visualneedle: { total: 2, correct: 1, tools: { calls: 2 } } },
    items: [{ outcome: 'correct' }, { read: 'red', outcome: 'unread' }],
  });
  expect(readJson(join(folder, 'log/structured_results.json')).samples).toHaveLength(2);
});
