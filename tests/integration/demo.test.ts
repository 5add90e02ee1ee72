// The demo, in a workspace that is also a project's folder. It takes long to draw, so each test goes on from the one before.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli';
import { filesHolding, ROOT, scratch } from '../support/files';
import { watchNetwork } from '../support/network';
import { OWN, plantOwnFiles } from '../support/own-files';
import { coreOn } from '../support/workspace';

const workspace = scratch();
// The tutorials need the name "demo". The demo's other folders must take other names.
const expectUntouched = plantOwnFiles(workspace, { without: 'demo/' });
const namesIn = (tar: string) => execFileSync('tar', ['-tf', tar], { encoding: 'utf8' }).trim().split(/\r?\n/);

test('in the demo, the baseline that follows motion beats one frame on set accuracy, and one answer scores 0', async () => {
  const network = watchNetwork();
  const first = ['run', 'demo', '--model', 'baseline-motion', '--limit', '2', '--workspace', workspace];
  expect((await cliJson(first, network.env)).json.tasks['multi-choice'].total).toBe(2);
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
}, 300_000);

test("the tutorials' commands work, in the order in which they are given", async () => {
  const folder = scratch();
  const printed = new Map<string, string>();
  for (const name of ['evaluate', 'judge', 'curate']) {
    const tutorial = readFileSync(join(ROOT, 'docs/tutorials', `${name}.md`), 'utf8');
    for (const [line, command, status = 0] of tutorial.matchAll(/^framejudge (.+?)(?: +# exits (\d))?$/gm)) {
      const args = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
      const finished = await cli([...args, '--workspace', workspace], {}, folder);
      expect(finished.status, `${line}\n${finished.stderr}`).toBe(Number(status));
      printed.set(args[0], finished.stdout);
    }
  }
  expect(printed.get('compare')).toContain('worse');
  expect(printed.get('diagnose')).toContain('same answer on 18 of 18');
  // The audit finds the items planted in the draft, and none of its sound ones.
  const audited = [...printed.get('audit').matchAll(/^warning ([\w-]+):.*\(1\)\n +([\w-]+)/gm)];
  expect(Object.fromEntries(audited.map(([, rule, item]) => [item, rule]))).toEqual({
    'planted-no-video': 'no-video-needed',
    'planted-one-frame': 'one-frame-enough',
    'planted-any-order': 'order-not-needed',
    'planted-wrong-key': 'models-against-key',
  });
  expect(printed.get('run')).toContain('12/12');
  expect(readdirSync(folder).sort()).toEqual(['demo-v1', 'pack', 'pairs.md', 'results']);
}, 300_000);

test('the demo, backups and restores leave the files of a project alone, and no backup takes them in', async () => {
  const { call } = coreOn(workspace);
  const demo = await call('demo.build', {});
  expect(demo).toMatchObject({ dataset: 'demo', arena: 'demo-arena' });
  expect(await call('demo.build', {})).toEqual(demo);
  expect((await call('datasets.list', {})).filter(({ missing }) => missing)).toEqual([]);
  await call('models.defaults', { activeModel: 'baseline-motion' });

  const out = scratch();
  const { path } = await call('workspace.backup', { out });
  expect(filesHolding(out, OWN)).toEqual([]);
  expect(namesIn(path)).toEqual(expect.arrayContaining(['demo/meta_info.json', 'demo-gaze-2/gaze/meadow.csv']));
  rmSync(join(workspace, 'demo/videos/ball.mp4'));
  expect((await call('workspace.restore', { path })).warnings).toEqual([]);
  expect(existsSync(join(workspace, 'demo/videos/ball.mp4'))).toBe(true);
  expectUntouched();

  // Another project has a folder of its own where this backup has the demo's.
  const elsewhere = scratch();
  const expectOthersUntouched = plantOwnFiles(elsewhere, { more: ['demo-arena/notes.txt'] });
  const there = coreOn(elsewhere);
  expect((await there.call('workspace.restore', { path })).warnings.join()).toContain('demo as demo-2');
  expect((await there.call('datasets.list', {})).filter(({ missing }) => missing)).toEqual([]);
  await there.call('workspace.backup', { out });
  expect([filesHolding(out, OWN), readdirSync(join(elsewhere, 'demo-arena'))]).toEqual([[], ['notes.txt']]);
  expectOthersUntouched();
}, 300_000);
