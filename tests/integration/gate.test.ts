// Baseline files, and the exit status that CI goes by.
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
