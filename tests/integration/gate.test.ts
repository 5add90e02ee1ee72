// Curves over steps, baseline files, and the exit status that CI goes by.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyGate } from '../../src/main/hosts/cli/gate';
import type { Session } from '../../src/main/hosts/cli/session';
import { checkpointQuiz } from '../support/checkpoints';
import { cliJson } from '../support/cli';
import { numberOf } from '../support/datasets';
import { write } from '../support/files';
import { openWorkspace } from '../support/workspace';

/** The models are named for how many of the twenty questions they get right. */
async function withRuns() {
  const opened = await openWorkspace((seen) => (numberOf(seen) < Number(seen.model.slice(1)) ? 'A' : 'B'), {
    r18: {},
    r17: {},
    r4: {},
  });
  const dataset = await opened.bring(checkpointQuiz(opened.folder));
  const score = async (model: string, more = {}) =>
    (await opened.run({ dataset, model, mode: 'text-only', ...more })).id;
  return { ...opened, score };
}

test('only a drop beyond both chance and the margin fails', async () => {
  const { call, score, workspace } = await withRuns();
  const [a, noise, drop] = [await score('r18'), await score('r17'), await score('r4')];
  const passes = async (b: number, margin: number) =>
    applyGate({ note() {}, warn() {} } as unknown as Session, [await call('runs.compare', { a, b })], margin).passed;
  expect([await passes(noise, 0), await passes(drop, 0), await passes(drop, 60)]).toEqual([true, false, true]);
  const { status, json } = await cliJson([
    'compare',
    `${a}`,
    `${noise}`,
    `${drop}`,
    '--fail-if-worse',
    '2',
    '--workspace',
    workspace,
  ]);
  expect([status, json.gate]).toEqual([1, { margin: 2, passed: false, worse: ['quiz-r4-text-only'] }]);
});

test('a curve joins a label’s checkpoints, and keeps other settings and labels apart', async () => {
  const { call, score, folder } = await withRuns();
  const label = 'sft';
  await score('r4');
  await score('r4', { label, step: 200 });
  await score('r4', { label, step: 0 });
  const newer = await score('r18', { label, step: 200 });
  await score('r17', { label, step: 200, repeats: 2 });
  await score('r17', { label: 'rl', step: 200, limit: 10 });
  const [curve, other] = await call('compare.steps', {});
  expect([other, curve?.points.map(({ line, x, value }) => `${line} ${x} ${value}`)]).toEqual([
    undefined,
    ['rl 200 100', 'sft 0 20', 'sft 200 90', 'sft (2 repeats) 200 85'],
  ]);
  expect(curve?.points[2]?.run).toBe(newer);
  const { file } = await call('compare.exportSteps', { out: join(folder, 'steps.svg') });
  expect(readFileSync(file, 'utf8')).toContain('sft (2 repeats)');
});

test('a baseline file is the same from any workspace, and pairs as its run does', async () => {
  const [here, there] = [await withRuns(), await withRuns()];
  const file = join(here.folder, 'baseline.json');
  const save = async ({ call }: typeof here, run: number, out = file) => {
    await call('runs.export', { run, format: 'baseline', out });
    return readFileSync(out, 'utf8');
  };
  const a = await here.score('r18', { repeats: 2 });
  await save(there, await there.score('r4'));
  expect(await save(there, await there.score('r18', { repeats: 2 }))).toBe(await save(here, a));

  const b = await here.score('r4', { limit: 12 });
  const { overall, warnings } = await here.call('compare.baseline', { file, run: b });
  expect(overall).toEqual((await here.call('runs.compare', { a, b })).overall);
  expect(warnings).toEqual([
    expect.stringContaining("only 12 of the baseline's 20"),
    expect.stringContaining('repeats'),
  ]);

  const other = write(join(here.folder, 'other.json'), { mine: true });
  await expect(save(here, a, other)).rejects.toThrow('--force');
  await expect(here.call('compare.baseline', { file: other, run: b })).rejects.toThrow('--format baseline');
});
