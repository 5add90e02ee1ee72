// The demo, in a workspace that is also a project's folder. It takes long to draw, so the second test goes on from the first.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson } from '../support/cli';
import { filesHolding, scratch } from '../support/files';
import { watchNetwork } from '../support/network';
import { OWN, plantOwnFiles } from '../support/own-files';
import { coreOn } from '../support/workspace';

const workspace = scratch();
const expectUntouched = plantOwnFiles(workspace);
const namesIn = (tar: string) => execFileSync('tar', ['-tf', tar], { encoding: 'utf8' }).trim().split(/\r?\n/);

test('in the demo, the baseline that follows motion beats one frame on set accuracy, and one answer scores 0', async () => {
  const network = watchNetwork();
  const { status, json } = await cliJson(['demo', '--workspace', workspace], network.env);
  expect(network.seen()).toEqual(['watching node']);
  type Sheet = { tasks: Record<string, { sets: { accuracy: number }; unread: number; failed: number }> };
  const sets = ({ tasks }: Sheet) => Object.values(tasks).map((task) => task.sets.accuracy);
  const [motion, single, blind] = json.runs.map(sets);
  expect([status, blind]).toEqual([0, [0, 0, 0, 0]]);
  expect(Math.min(...motion)).toBeGreaterThan(Math.max(...single) + 50);
  const [plain, withGaze] = json.gaze_runs;
  expect([Object.keys(withGaze.tasks).length, withGaze.headline > plain.headline + 30]).toEqual([10, true]);
  // The searching baseline reads its tags from the crops, so with black ones it does no better than with no picture.
  const found = json.search_runs.map(({ condition, tasks }) => [condition, tasks.visualneedle.correct]);
  expect(Object.fromEntries(found)).toEqual({ standard: 10, 'no-tools': 2, 'crop-black': 2, 'text-only': 2 });
  // Shown one frame, the same tracker has nothing to go on.
  const starved = await cliJson([
    'run',
    'demo-2',
    '--model',
    'baseline-motion',
    '--task',
    'multi-choice',
    '--frames',
    '1',
    '--workspace',
    workspace,
  ]);
  expect(sets(starved.json)).toEqual([0]);

  // The audit finds the items planted in the draft, and none of its sound ones.
  const inWorkspace = async (...args: string[]) => (await cliJson([...args, '--workspace', workspace])).json;
  for (const model of ['baseline-motion', 'baseline-single-frame'])
    await inWorkspace('run', 'demo-draft', '--model', model);
  const { findings } = await inWorkspace('audit', 'demo-draft', '--model', 'baseline-motion', '--flag');
  expect(findings).toMatchObject([
    { item: 'planted-no-video', rule: 'no-video-needed' },
    { item: 'planted-one-frame', rule: 'one-frame-enough' },
    { item: 'planted-any-order', rule: 'order-not-needed' },
    { item: 'planted-wrong-key', rule: 'models-against-key' },
  ]);
  expect(await inWorkspace('review', 'list', 'demo-draft', '--state', 'flagged')).toHaveLength(4);
}, 300_000);

test('the demo, backups and restores leave the files of a project alone, and no backup takes them in', async () => {
  const { call } = coreOn(workspace);
  const demo = await call('demo.build', {});
  expect(demo).toMatchObject({ dataset: 'demo-2', arena: 'demo-arena' });
  expect(await call('demo.build', {})).toEqual(demo);
  expect((await call('datasets.list', {})).filter(({ missing }) => missing)).toEqual([]);
  await call('models.defaults', { activeModel: 'baseline-motion' });

  const out = scratch();
  const { path } = await call('workspace.backup', { out });
  expect(filesHolding(out, OWN)).toEqual([]);
  expect(namesIn(path)).toEqual(expect.arrayContaining(['demo-2/meta_info.json', 'demo-gaze-2/gaze/meadow.csv']));
  rmSync(join(workspace, 'demo-2/videos/ball.mp4'));
  expect((await call('workspace.restore', { path })).warnings).toEqual([]);
  expect(existsSync(join(workspace, 'demo-2/videos/ball.mp4'))).toBe(true);
  expectUntouched();

  // Another project has a folder of its own where this backup has the demo's.
  const elsewhere = scratch();
  const expectOthersUntouched = plantOwnFiles(elsewhere, ['demo-2/meta_info.json', 'demo-arena/notes.txt']);
  const there = coreOn(elsewhere);
  expect((await there.call('workspace.restore', { path })).warnings.join()).toContain('demo-2 as demo-2-2');
  expect((await there.call('datasets.list', {})).filter(({ missing }) => missing)).toEqual([]);
  await there.call('workspace.backup', { out });
  expect([filesHolding(out, OWN), readdirSync(join(elsewhere, 'demo-arena'))]).toEqual([[], ['notes.txt']]);
  expectOthersUntouched();
}, 300_000);
