import {
  appendFileSync,
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { battleRecord, MODELS, scripted } from '../support/arena';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { write } from '../support/files';
import { HAS_PYTHON } from '../support/python';
import { numberedVideo, numberOn } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const video = (path: string, from: number) => numberedVideo(path, { frames: 40, from });
const DIFFERS = /content differs.*--force/;

async function evaluated() {
  const space = await openWorkspace();
  const dataset = await space.bring(choiceDataset(space.folder, 2));
  return { ...space, dataset, clip: join(space.folder, 'clip.mp4'), id: (await space.run({ dataset })).id };
}

test('a video that is replaced after a run is noticed by export, report, validate and resume', async () => {
  const { folder, workspace, server, call, dataset, clip, id } = await evaluated();
  video(clip, 500);
  const changed = [expect.stringContaining('clip.mp4 has changed since 2 replies were given')];
  expect((await call('runs.export', { run: id, out: join(folder, 'out') })).warnings).toEqual(changed);
  expect((await call('runs.report', { run: id })).warnings).toEqual(changed);
  expect(await call('runs.plan', { dataset })).toMatchObject({
    warnings: changed,
    resumes: { done: 0 },
    estimate: { requests: 2 },
  });
  const report = await call('report', { run: id });
  expect([report.warnings, [readFileSync(report.index, 'utf8')]]).toEqual([changed, changed]);
  expect((await call('runs.result', { run: id, item: 'q0' })).mediaChanged).toBe(true);
  expect((await cli(['validate', dataset, '--json', '--workspace', workspace])).stdout).toContain('media-changed');

  expect([(await cli(['resume', '1', '--workspace', workspace])).stderr]).toEqual(changed);
  expect([server.seen.length, (await call('runs.report', { run: id })).warnings]).toEqual([4, []]);
  expect(await numberOn(server.seen[3]?.pictures[0] as Buffer)).toBeGreaterThanOrEqual(500);
});

test.skipIf(!HAS_PYTHON)('it is noticed for a model that reads the file itself too', async () => {
  const { workspace, config, call, run, dataset, clip } = await evaluated();
  write(join(workspace, 'Mine.py'), 'class Mine:\n  def Run(self, file, inp): return "A"');
  write(config, { models: { py: { model_type: 'python', module: 'Mine.py' } } });
  const { id } = await run({ dataset, model: 'py' });
  video(clip, 500);
  expect(await call('runs.changedMedia', { run: id })).toContain('clip.mp4 has changed');
});

test('one changed byte anywhere in a large file makes it another file', async () => {
  const { folder, workspace, server, bring } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 1));
  const clip = join(folder, 'clip.mp4');
  const padding = Buffer.alloc(100 * 2 ** 20);
  padding.writeUInt32BE(padding.length);
  padding.write('free', 4);
  appendFileSync(clip, padding);
  const callsWith = async (byte: number) => {
    const file = openSync(clip, 'r+');
    // The sample takes the first 256 KB of about every 800 KB.
    writeSync(file, Buffer.from([byte]), 0, 1, 500_000);
    closeSync(file);
    rmSync(join(workspace, 'cache'), { recursive: true, force: true });
    const { call } = coreOn(workspace);
    await call('runs.wait', { run: (await call('runs.start', { dataset })).id });
    return server.seen.length;
  };
  expect([await callsWith(0), await callsWith(0), await callsWith(1), await callsWith(0)]).toEqual([1, 1, 2, 2]);
});

describe('relinking', () => {
  test('takes a namesake with other content only on the word of the user', async () => {
    const { folder, call, dataset, clip } = await evaluated();
    rmSync(clip);
    const other = video(join(folder, 'other/clip.mp4'), 500);
    await expect(call('datasets.relink', { dataset, path: join(folder, 'other') })).rejects.toThrow(DIFFERS);
    await expect(call('datasets.relink', { dataset, media: 'clip.mp4', path: other })).rejects.toThrow(DIFFERS);
    await expect(
      call('datasets.import', { path: join(folder, 'quiz.jsonl'), videos: join(folder, 'other') }),
    ).rejects.toThrow(DIFFERS);
    expect((await call('datasets.list', {}))[0]?.missing).toBe(1);
    expect(await call('datasets.relink', { dataset, path: join(folder, 'other'), force: true })).toMatchObject({
      found: 1,
      missing: 0,
    });
  });

  test('finds the content under another name, and passes over its namesake', async () => {
    const { folder, server, call, run, dataset, clip } = await evaluated();
    video(join(folder, 'moved/clip.mp4'), 500);
    renameSync(clip, join(folder, 'moved/renamed.mp4'));
    expect(await call('datasets.relink', { dataset, path: join(folder, 'moved') })).toMatchObject({ found: 1 });
    await run({ dataset });
    expect(server.seen).toHaveLength(2);
  });

  test('knows a file that no run has seen by its size, and never takes what is not a video', async () => {
    const { folder, call, bring } = await openWorkspace();
    const dataset = await bring(choiceDataset(folder, 1));
    rmSync(join(folder, 'clip.mp4'));
    numberedVideo(join(folder, 'other/clip.mp4'), { frames: 90 });
    await expect(call('datasets.relink', { dataset, path: join(folder, 'other') })).rejects.toThrow(DIFFERS);
    const notes = write(join(folder, 'notes.txt'), 'Not a video.');
    await expect(call('datasets.relink', { dataset, media: 'clip.mp4', path: notes, force: true })).rejects.toThrow(
      'notes.txt',
    );
  });
});

describe('two videos named intro.mp4', () => {
  async function twoFolders() {
    const space = await openWorkspace(scripted, MODELS);
    const [first, second] = ['first', 'second'].map((name) => join(space.folder, name)) as [string, string];
    video(join(first, 'intro.mp4'), 0);
    video(join(second, 'intro.mp4'), 500);
    /** The hundreds of the first frame of each request: 0 for the first video, and 5 for the second. */
    const step = async (arena: string, request: object) => {
      space.server.seen.length = 0;
      for (const run of (await space.call('arena.start', { arena, ...request })).runs)
        await space.call('work.wait', { run });
      return Promise.all(
        space.server.seen.map(async ({ pictures }) => Math.floor((await numberOn(pictures[0] as Buffer)) / 100)),
      );
    };
    await space.call('import', { path: first, name: 'yard' });
    expect(await step('yard', { step: 'simulate', models: ['examiner'] })).toEqual([0]);
    return { ...space, first, second, step };
  }
  const ANSWER = { step: 'answer', models: ['kestrel-9b', 'osprey-2b'], pair: true };

  test('stay two in one arena, however often they are imported', async () => {
    const { call, first, second, step } = await twoFolders();
    for (const path of [second, first, second])
      expect((await call('arena.import', { path, name: 'yard' })).arena.videos).toBe(2);
    expect(await step('yard', ANSWER)).toEqual(Array(6).fill(0));
    expect(await step('yard', { step: 'simulate', models: ['examiner'] })).toEqual([5]);
  });

  test("a battle file never takes another arena's video by its name alone", async () => {
    const { folder, call } = await twoFolders();
    const path = write(join(folder, 'battles.json'), [battleRecord('a1', 'b2', { video_id: 'intro', qid: 'intro_1' })]);
    expect((await call('arena.import', { path })).arena).toMatchObject({ videos: 1, missing: 1 });
  });

  test("an arena's video is not swapped by a relink, or by a change of its file", async () => {
    const { folder, call, first, second, step } = await twoFolders();
    await expect(call('arena.link', { arena: 'yard', path: second })).rejects.toThrow(DIFFERS);
    mkdirSync(join(folder, 'kept'));
    renameSync(join(first, 'intro.mp4'), join(folder, 'kept/intro.mp4'));
    copyFileSync(join(second, 'intro.mp4'), join(first, 'intro.mp4'));
    expect(await step('yard', ANSWER)).toEqual([]);
    expect((await call('arena.import', { path: first })).arena.videos).toBe(2);
    await call('arena.link', { arena: 'yard', path: join(folder, 'kept') });
    expect(await step('yard', ANSWER)).toEqual(Array(6).fill(0));
  });
});
