// A real model, from a machine that has no torch. It downloads several gigabytes, so FRAMEJUDGE_TEST_REAL_MODEL=1 turns it on.
// Each time has a new environment. Set UV_CACHE_DIR and HF_HOME to keep the downloads between times.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { environmentPaths } from '../../src/main/models/transformers/environment';
import { findUv } from '../../src/main/setup/uv';
import { STARTER_MODEL } from '../../src/shared/local-models';
import { cliJson } from '../support/cli';
import { jsonLines, REFERENCE, ROOT, scratch, write } from '../support/files';
import { ffmpeg } from '../support/videos';
import { coreOn } from '../support/workspace';

const TOOLS = { ruff: 'ruff@0.17.8', ty: 'ty@1.5.0' };
const MINUTES = 60_000;

/** Fails with all that the program printed. */
const succeed = (program: string, args: string[], env = {}) =>
  promisify(execFile)(program, args, { cwd: ROOT, env: { ...process.env, ...env } }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });

/** TempCompass's real pair, or else two clips that are drawn here. Any model that sees knows what each shows. */
function videos(folder: string): { media: string; question: string; answer: string }[] {
  const real = join(REFERENCE, 'tempcompass/videos/1021488277');
  if (REFERENCE && existsSync(`${real}.mp4`))
    return ['', '_reverse'].map((suffix) => ({
      media: `${real}${suffix}.mp4`,
      question: 'What is shown?',
      answer: 'pineapple',
    }));
  return ['red', 'blue'].map((colour) => {
    ffmpeg(['-f', 'lavfi', '-i', `color=${colour}:size=128x128:duration=2`, join(folder, `${colour}.mp4`)]);
    return { media: `${colour}.mp4`, question: 'What colour is it?', answer: colour };
  });
}

describe.runIf(process.env.FRAMEJUDGE_TEST_REAL_MODEL)('with torch', { timeout: 15 * MINUTES }, () => {
  test('one command sets up a real model and ends with a score', async () => {
    // With one thread, it shares a busy machine without spinning.
    vi.stubEnv('OMP_NUM_THREADS', '1');
    // PyPI is in reach wherever the project can be installed.
    vi.stubEnv('FRAMEJUDGE_TORCH_BUILD', process.env.FRAMEJUDGE_TORCH_BUILD ?? 'pypi');
    const folder = scratch();
    const workspace = join(folder, 'workspace');
    const rows = videos(folder).flatMap(({ media, question, answer }, video) => [
      { id: `open-${video}`, media, question, answer },
      { id: `choice-${video}`, media, question, options: ['a train', answer], answer: 'B' },
    ]);
    const dataset = write(join(folder, 'quiz.jsonl'), jsonLines(rows));
    const model = `hf:${STARTER_MODEL.checkpoint}`;
    expect(existsSync(environmentPaths().home)).toBe(false);

    const { status, json, stderr } = await cliJson([
      'run',
      dataset,
      '--model',
      model,
      '--frames',
      '2',
      '--yes',
      '--workspace',
      workspace,
    ]);
    expect([status, json.tasks.custom.total, json.warnings], stderr).toEqual([0, 4, []]);

    const { call } = coreOn(workspace);
    const replies = await Promise.all(
      rows.map(async ({ id }) => (await call('runs.result', { run: json.run_id, item: id })).answer.reply),
    );
    for (const index of [0, 2]) expect(replies[index]?.text?.toLowerCase()).toContain(rows[index]?.answer);
    expect(replies.map((reply) => (reply?.usage?.cacheRead ?? 0) > 128)).toEqual([false, true, false, true]);
    expect((await call('runs.get', { run: json.run_id })).settings.model).toMatchObject({
      parameters: { commit: expect.stringMatching(/^\w{40}$/) },
    });
    expect(
      readFileSync(join(workspace, 'logs', `${model.replaceAll(/[:/]/g, '_')}.log`), 'utf8').match(/^--- /gm),
    ).toHaveLength(1);

    const { id } = await call('runs.start', { dataset: 'quiz', model, frames: 1, limit: 2, likelihood: true });
    await call('runs.wait', { run: id });
    const { items } = await call('runs.report', { run: id });
    expect(items).toMatchObject([{ id: 'choice-0', outcome: 'correct', probabilities: { A: expect.any(Number) } }]);
  });

  test('the tests in tests/python pass, on tiny models of five architectures', async () => {
    const { python, bytecode } = environmentPaths();
    const args = [
      '-X',
      `pycache_prefix=${bytecode}`,
      '-m',
      'unittest',
      'discover',
      '--buffer',
      '--start-directory',
      'tests/python',
    ];
    const env = { PYTHONPATH: 'resources/python', HF_HUB_OFFLINE: '1', HF_MODULES_CACHE: scratch() };
    expect((await succeed(python, args, env)).stderr).toMatch(/Ran [1-9]\d+ tests.*OK/s);
  });

  test('the Python source is formatted, and passes its linter and type checker', async () => {
    const uv = await findUv({ signal: new AbortController().signal });
    const { python } = environmentPaths();
    const tool = (name: keyof typeof TOOLS, ...args: string[]) =>
      succeed(uv, ['tool', 'run', '--python', python, TOOLS[name], ...args]);
    await tool('ruff', 'format', '--check', '--no-cache');
    await tool('ruff', 'check', '--no-cache');
    await tool('ty', 'check', '--python', python);
  });
});
