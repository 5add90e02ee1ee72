// A workspace in a folder that holds the user's own files, some of them named like FrameJudge's.
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadSharp } from '../../src/main/media/sharp';
import { filesUnder } from '../../src/main/store/files';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { HASH, OWN, plantOwnFiles } from '../support/own-files';
import { HAS_PYTHON } from '../support/python';
import { numberedVideo } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

afterEach(() => void vi.unstubAllEnvs());

test('a run whose cache is full leaves the files of a project alone', async () => {
  vi.stubEnv('FRAMEJUDGE_CACHE_MB', '0.02');
  const { folder, workspace, bring, run } = await openWorkspace();
  const expectUntouched = plantOwnFiles(workspace, { more: ['cache/tally'] });
  expect((await run({ dataset: await bring(choiceDataset(folder, 2)), frames: 40 })).overall.correct).toBe(2);
  const [cache = ''] = readdirSync(join(workspace, 'cache')).filter((name) => /^framejudge-/.test(name));
  const cached = filesUnder(join(workspace, 'cache', cache)).map(
    (name) => lstatSync(join(workspace, 'cache', cache, name)).size,
  );
  expect(cached.length).toBeGreaterThan(1);
  expect(cached.reduce((sum, size) => sum + size)).toBeLessThan(0.02 * 2 ** 20);
  expectUntouched();
});

test("what version 0.1.0 cached is removed, and the user's files among it stay", async () => {
  const workspace = releasedWorkspace('format-6', scratch());
  const expectUntouched = plantOwnFiles(workspace);
  const jpeg = await loadSharp()({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .jpeg()
    .toBuffer();
  const clip = readFileSync(numberedVideo(join(scratch(), 'v.mp4'), { frames: 3 }));
  const video = 'a'.repeat(32);
  const old = Object.entries({
    tally: Buffer.alloc(40),
    [`${video}/probe-2.json`]: '{"times":[0,0.1]}',
    [`${video}/768-3.jpg`]: jpeg,
    [`${video}/playback.mp4`]: clip,
    [`${video}/clip-0-5-plain.mp4.abcdef-12-01234567.partial`]: clip,
    [`${HASH}/2048--1.jpg`]: jpeg,
    [`previews/${video}-0.mp4`]: clip,
    [`measures/${video}`]: '2',
    'derived/run-1.json': `{"stamp":"${video}","value":{}}`,
  }).map(([name, content]) => write(join(workspace, 'cache', name), content));
  expect(await coreOn(workspace).call('runs.list', {})).toHaveLength(2);
  expect([...old, join(workspace, 'cache', video)].filter(existsSync)).toEqual([]);
  expectUntouched();
});

test('a restore keeps a file that differs where it is, and points the dataset at the copy that it brings', async () => {
  const { workspace, call, core, bring } = await openWorkspace();
  await bring(choiceDataset(join(workspace, 'media'), 1));
  const clip = join(workspace, 'media/clip.mp4');
  const original = readFileSync(clip);
  const { path } = await call('workspace.backup', {});
  write(clip, OWN);
  for (const _ of [1, 2]) {
    await call('workspace.restore', { path });
    expect(readdirSync(join(workspace, 'media')).sort()).toEqual(['clip-2.mp4', 'clip.mp4', 'quiz.jsonl']);
  }
  const { path: played } = (await core.media('/media/video/1')) as { path: string };
  expect([readFileSync(played), readFileSync(clip, 'utf8')]).toEqual([original, OWN]);
});

test.skipIf(process.platform === 'win32')(
  'a restore writes through no link, and refuses a file in the way of a folder',
  async () => {
    const { workspace, config, call } = await openWorkspace();
    await call('datasets.list', {});
    const prompt = write(join(workspace, 'prompts/custom-open.txt'), '{question}');
    const { path } = await call('workspace.backup', {});
    const shared = [config, prompt].map((link) => {
      const target = write(join(scratch(), 'shared'), `# ${OWN}`);
      rmSync(link);
      symlinkSync(target, link);
      return target;
    });
    const { warnings } = await call('workspace.restore', { path });
    expect(warnings.map((warning) => readlinkSync(/kept as (.*)\.$/.exec(warning)?.[1] ?? ''))).toEqual(shared);
    expect([...shared, prompt].map((file) => readFileSync(file, 'utf8'))).toEqual([
      `# ${OWN}`,
      `# ${OWN}`,
      '{question}',
    ]);

    const elsewhere = scratch();
    write(join(elsewhere, 'prompts'), OWN);
    await expect(coreOn(elsewhere).call('workspace.restore', { path })).rejects.toThrow(/prompts is in the way/);
    expect(await coreOn(elsewhere).call('datasets.list', {})).toEqual([]);
  },
);

test('a workspace that is copied or moved by hand uses its own media, and buys no reply again', async () => {
  const { folder, workspace, core, server, bring, run } = await openWorkspace();
  const dataset = await bring(choiceDataset(join(workspace, 'made/quiz'), 2));
  await run({ dataset });
  await core.close();
  const [copy, old, partial, moved, restored] = ['copy', 'old', 'partial', 'moved', 'restored'].map((name) =>
    join(folder, name),
  );
  const expectMediaIn = async (home, holder = home) => {
    const { call } = coreOn(home);
    expect(await call('datasets.list', {})).toMatchObject([
      { missing: 0, source: join(holder, 'made/quiz/quiz.jsonl') },
    ]);
    const again = await call('runs.start', { dataset });
    expect((await call('runs.wait', { run: again.id })).overall.correct).toBe(2);
    expect(server.seen).toHaveLength(2);
  };
  for (const to of [copy, old, partial]) cpSync(workspace, to, { recursive: true });
  // Made before the copy is first opened, and while the original is there.
  const { path } = await coreOn(copy).call('workspace.backup', {});
  await expectMediaIn(copy);
  rmSync(join(partial, 'made/quiz'), { recursive: true });
  await expectMediaIn(partial, workspace);

  renameSync(workspace, moved);
  await expectMediaIn(moved);
  rmSync(join(old, '.framejudge/place'));
  await expectMediaIn(old);
  await coreOn(restored).call('workspace.restore', { path });
  await expectMediaIn(restored);
});

test.skipIf(!HAS_PYTHON)("a Python model's output is not added to the user's log of the same name", async () => {
  const { folder, workspace, call, bring, run } = await openWorkspace(undefined, {
    py: { model_type: 'python', module: 'Loud.py' },
  });
  const expectUntouched = plantOwnFiles(workspace);
  write(
    join(workspace, 'Loud.py'),
    'class Loud:\n  def Run(self, file, inp):\n    print("hello", flush=True)\n    return "A"\n',
  );
  await run({ dataset: await bring(choiceDataset(folder, 1)), model: 'py' });
  await expect.poll(async () => JSON.stringify(await call('models.log', { name: 'py' }))).toContain('hello');
  expectUntouched();
});
