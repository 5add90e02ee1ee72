// Full, read-only and unplugged disks.
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Core } from '../../src/main/api/core';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import { probeVideo } from '../../src/main/media/probe';
import { cli } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { smallDisk } from '../support/disks';
import { jsonLines, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import { numberedVideo, numbersOn } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

/** One question on a video that ffmpeg must read itself, and that plays only through a copy. */
function oldVideoDataset(folder: string): string {
  numberedVideo(join(folder, 'clip.avi'), { frames: 200, codec: ['-c:v', 'mpeg4', '-q:v', '2'] });
  return write(join(folder, 'old.jsonl'), jsonLines([{ media: 'clip.avi', question: 'Is it old?', answer: 'yes' }]));
}

test.for([
  ['nearly full', 4 * 2 ** 20],
  ['full to the last byte', 0],
] as const)(
  'on a disk that is %s a run stops at once, and resumes with nothing bought twice',
  async ([, left], context) => {
    const disk = smallDisk(context);
    const { folder, server, call, bring, run } = await openWorkspace(
      (seen) => {
        if (numberOf(seen) === 4) disk.fill(left);
        return 'A';
      },
      undefined,
      disk.path,
    );
    const stopped = await run({ dataset: await bring(choiceDataset(folder, 12)), concurrency: 1 });
    expect(stopped).toMatchObject({
      status: 'stopped',
      error: expect.stringMatching(/workspace.* is full.* Free some space/),
    });
    expect([server.seen.length, stopped.done]).toEqual([5, left ? 5 : 4]);
    await call('runs.resume', { run: 1 }).then(() => call('runs.wait', { run: 1 }), String);
    expect(server.seen).toHaveLength(5);

    disk.free();
    await call('runs.resume', { run: 1 });
    expect(await call('runs.wait', { run: 1 })).toMatchObject({
      status: 'done',
      error: null,
      overall: { correct: 12 },
    });
    expect(server.seen).toHaveLength(12);
  },
);

test('on a full disk every kind of write says so, changes nothing, and works once there is room', async (context) => {
  const disk = smallDisk(context, 8);
  const { folder, workspace, config, call, bring } = await openWorkspace(undefined, undefined, disk.path);
  const dataset = await bring(oldVideoDataset(folder));
  const quiz = choiceDataset(scratch(), 3);
  const { path } = await call('workspace.backup', { out: scratch() });
  const writes = [
    () => call('media.video', { id: 1 }),
    () => bring(quiz),
    () => call('curation.decide', { dataset, items: {}, decision: 'accept' }),
    () => call('models.defaults', { judgeModel: 'judge' }),
    () => call('release.export', { dataset, out: join(disk.path, 'release') }),
    () => call('workspace.backup', {}),
    () => call('workspace.restore', { path }),
  ];
  const state = () => [rowsOf(workspace), readFileSync(config, 'utf8')];
  const before = state();
  disk.fill();
  for (const attempt of writes)
    await expect(attempt(), String(attempt)).rejects.toThrow(
      new RegExp(`${disk.path}.* its disk is full. Free some space`),
    );
  expect(await call('datasets.list', {})).toHaveLength(1);
  expect(state()).toEqual(before);
  expect(readdirSync(disk.path, { recursive: true }).join()).not.toMatch(/partial|restoring/);
  disk.free();
  for (const attempt of writes) await attempt();
});

test('a workspace that needs an upgrade on a full disk is left as it was', async (context) => {
  const disk = smallDisk(context, 4);
  const workspace = releasedWorkspace('format-6', disk.path, false);
  const { call } = coreOn(workspace);
  for (const left of [0, 2 ** 17]) {
    disk.fill(left);
    await expect(call('datasets.list', {})).rejects.toThrow(/its disk is full/);
    disk.free();
    expect(withDatabase(workspace, (db) => db.pragma('user_version', { simple: true }))).toBe(6);
  }
  expect(await call('datasets.list', {})).not.toEqual([]);
});

test('a read-only workspace is read, scored, played, exported and backed up, and a write says why it cannot be', async (context) => {
  const disk = smallDisk(context);
  const workspace = releasedWorkspace('format-6', join(disk.path, 'new'));
  const old = releasedWorkspace('format-6', join(disk.path, 'old'), false);
  const owner = new Core({ workspace });
  await owner.call('datasets.import', { path: oldVideoDataset(scratch()) });
  const { mediaId } = await owner.call('datasets.item', {
    dataset: 'old',
    item: (await owner.call('datasets.items', { dataset: 'old', offset: 0, limit: 1 })).rows[0].id,
  });
  await owner.close();
  disk.remount('ro');

  const { call } = coreOn(workspace);
  const out = scratch();
  expect((await call('runs.report', { run: 1 })).items).toHaveLength(3);
  expect(await call('media.video', { id: mediaId })).toMatchObject({ converted: true });
  expect((await call('curation.validate', { dataset: 'fx' })).items).toBe(3);
  expect((await call('runs.export', { run: 1, out: join(out, 'run') })).files).not.toEqual([]);
  expect((await call('release.export', { dataset: 'fx', out: join(out, 'release') })).files).toContain('SHA256SUMS');
  const { path } = await call('workspace.backup', { out });
  for (const attempt of [
    () => call('datasets.remove', { dataset: 'fx' }),
    () => call('runs.start', { dataset: 'fx', model: 'baseline-blind' }),
    () => call('models.defaults', { activeModel: 'baseline-blind' }),
    () => call('workspace.backup', {}),
    () => call('workspace.restore', { path }),
    () => coreOn(join(disk.path, 'another')).call('datasets.list', {}),
  ])
    await expect(attempt(), String(attempt)).rejects.toThrow(
      new RegExp(`${disk.path}.* it is read-only. Make it writable`),
    );
  expect(await coreOn(old).call('runs.get', { run: 1 })).toMatchObject({ status: 'done', done: 3 });

  disk.remount('rw');
  await call('datasets.remove', { dataset: 'fx' });
});

test('a workspace whose drive is pulled out stops its run, says so, and is not made anew', async (context) => {
  const disk = smallDisk(context);
  const { folder, workspace, server, call, bring, run } = await openWorkspace(
    (seen) => {
      if (numberOf(seen) === 2) disk.unplug();
      return 'A';
    },
    undefined,
    disk.path,
  );
  await run({ dataset: await bring(choiceDataset(folder, 9)), concurrency: 1 }).catch(String);
  expect(server.seen).toHaveLength(3);
  await expect(call('runs.list', {})).rejects.toThrow(
    /workspace cannot be read or written. Check that its drive is connected/,
  );
  expect(existsSync(join(workspace, 'framejudge.db'))).toBe(false);
});

test('without its media drive, items fail by name and nothing is bought; with it back, all is as before', async () => {
  const drive = join(scratch(), 'drive');
  const [unplug, plug] = [() => renameSync(drive, `${drive}-out`), () => renameSync(`${drive}-out`, drive)];
  const { server, call, core, bring, run } = await openWorkspace((seen) => {
    if (numberOf(seen) === 1) unplug();
    return 'A';
  });
  const dataset = await bring(choiceDataset(drive, 4));
  await call('release.freeze', { dataset, version: 'v1', licence: 'MIT', waivers: [] });
  const exportIt = () => call('release.export', { dataset, version: 'v1', out: join(scratch(), 'out') });
  const missing = async () =>
    (await call('curation.validate', { dataset })).findings.filter(({ rule }) => rule.endsWith('-media'));

  // Pulled out in the middle of the first run, and still out when the second starts.
  for (const _ of [1, 2])
    expect((await run({ dataset, concurrency: 1 })).overall).toMatchObject({ correct: 2, failed: 2 });
  const advice = /clip\.mp4 is missing\. Connect its drive/;
  expect((await call('runs.result', { run: 1, item: 'q3' })).answer?.error).toMatch(advice);
  await expect(core.media('/media/video/1')).rejects.toThrow(advice);
  expect(await missing()).toMatchObject(Array(4).fill({ message: expect.stringMatching(advice) }));
  await expect(exportIt()).rejects.toThrow(/clip\.mp4 .* is missing now. Put it back/);
  expect(await call('datasets.list', {})).toMatchObject([{ missing: 1 }]);

  plug();
  expect((await run({ dataset, concurrency: 1 })).overall).toMatchObject({ correct: 4, failed: 0 });
  expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 3]);
  expect(await core.media('/media/video/1')).toMatchObject({ path: join(drive, 'clip.mp4') });
  expect([await missing(), (await exportIt()).warnings]).toEqual([[], []]);
  expect(await call('datasets.list', {})).toMatchObject([{ missing: 0 }]);
});

test.skipIf(process.platform === 'win32').each([
  ['probes', 'framecrc'],
  ['decodes', 'select='],
  ['converts', '+faststart'],
])('a drive that goes while ffmpeg %s leaves no half of a video in the cache or in a request', async (_, sign) => {
  const { folder, server, call, core, bring, run } = await openWorkspace(() => 'yes');
  const dataset = await bring(oldVideoDataset(folder));
  const clip = join(folder, 'clip.avi');
  // The real ffmpeg finds the file ending half-way, and afterwards it is gone.
  const script = `#!/bin/sh
case "$*" in *'${sign}'*) ;; *) exec '${ffmpegPath()}' "$@" ;; esac
mv '${clip}' '${clip}.out' && head -c ${readFileSync(clip).length >> 1} '${clip}.out' > '${clip}'
'${ffmpegPath()}' "$@"; status=$?; rm -f '${clip}'; exit $status
`;
  const wrapper = write(join(folder, 'ffmpeg'), script);
  chmodSync(wrapper, 0o755);
  vi.stubEnv('FRAMEJUDGE_FFMPEG', wrapper);
  onTestFinished(() => void vi.unstubAllEnvs());
  if (sign === 'select=') expect((await run({ dataset, frames: 4 })).overall.failed).toBe(1);
  else await expect(call('media.video', { id: 1 })).rejects.toThrow(/clip\.avi is missing/);
  vi.unstubAllEnvs();
  renameSync(`${clip}.out`, clip);

  expect((await run({ dataset, frames: 4 })).overall.correct).toBe(1);
  expect(await Promise.all(server.seen.map(({ pictures }) => numbersOn(pictures)))).toEqual([[0, 66, 132, 199]]);
  const copy = (await core.media('/media/video/1')) as { path: string };
  expect((await probeVideo(copy.path)).times).toHaveLength(200);
});

test.skipIf(process.platform !== 'linux')(
  'a folder that can never be made is an error, not an endless wait',
  async () => {
    const { folder, workspace, call, bring, run } = await openWorkspace();
    const dataset = await bring(choiceDataset(folder, 1));
    await run({ dataset });
    const logged = await cli(['run', dataset, '--log-dir', '/proc/x/y', '--workspace', workspace]);
    expect([logged.status, logged.stderr]).toEqual([2, expect.stringMatching(/\/proc\/x.* cannot be written/)]);
    await expect(call('release.export', { dataset, out: '/proc/x/y' })).rejects.toThrow(
      /\/proc\/x\/y cannot be written/,
    );
    await expect(coreOn('/proc/x/y').call('datasets.list', {})).rejects.toThrow(/\/proc\/x\/y.* cannot be opened/);
  },
);
