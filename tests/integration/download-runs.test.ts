// Running a benchmark by its name: what is asked before a download, and what stays the same as media come and go.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { filesUnder } from '../../src/main/store/files';
import { cli, cliJson } from '../support/cli';
import { startHub } from '../support/downloads';
import { write } from '../support/files';
import { watchNetwork } from '../support/network';
import { NEXTQA, nextQaOf } from '../support/published';
import { coreOn, openWorkspace } from '../support/workspace';

async function withQuestions(videos = 4) {
  const hub = await startHub();
  const { files, media } = nextQaOf(videos, 70_000);
  const commit = hub.serve(NEXTQA.id, files);
  const opened = await openWorkspace(() => 'A');
  await opened.call('downloads.questions', { benchmark: 'nextqa', download: true });
  const root = join(opened.workspace, 'downloads/nextqa');
  const isOf = (body: Buffer, id: number) => body.includes(media[`NExTVideo/${id}.mp4`]);
  return { ...opened, hub, files, commit, root, isOf, videos: () => filesUnder(join(root, 'NExTVideo')).sort() };
}

const ALL = { dataset: 'nextqa', frames: 1, download: true };

test('off a terminal, `run ID` says the size and fetches nothing until --yes, and then only what its items need', async () => {
  const hub = await startHub();
  hub.serve(NEXTQA.id, nextQaOf(10).files);
  const { workspace } = await openWorkspace(() => 'A');
  const network = watchNetwork();
  const args = ['run', 'nextqa', '--limit', '3', '--frames', '1', '--workspace', workspace];
  const refused = await cli(args, network.env);
  expect(refused.stderr).toMatch(/Questions: 1 file to download, [\d.]+ kB; .* of disk is free\. Give --yes to agree/);
  expect([refused.status, hub.sent()]).toEqual([2, 0]);

  const { json, stderr } = await cliJson([...args, '--yes'], network.env);
  expect(stderr).toMatch(/Media: 3 files to download, [\d.]+ kB; .* of disk is free/);
  expect(stderr).not.toContain('will fail');
  expect(json.metrics.overall).toBeCloseTo(200 / 3, 1);
  const listed = (await cliJson(['benchmarks', '--workspace', workspace], network.env)).json;
  expect(listed.find(({ id }) => id === 'nextqa')).toMatchObject({ title: 'NExT-QA', media: { here: 3, total: 10 } });
  expect(network.seen().filter((line) => !/^watching|127\.0\.0\.1/.test(line))).toEqual([]);
});

test('a plan gives the exact size, and a start without consent asks and makes no run', async () => {
  const { call, videos } = await withQuestions();
  const request = { dataset: 'nextqa', limit: 2 };
  const { download, missing, estimate } = await call('runs.plan', request);
  expect([download.files, download.isEstimate, missing, estimate.requests]).toEqual([2, false, 0, 2]);
  expect(download.bytes).toBe(2 * nextQaOf(1, 70_000).media['NExTVideo/1000.mp4'].length);
  await expect(call('runs.start', request)).rejects.toMatchObject({
    code: 'needs-download',
    confirmation: { answers: [{ input: { download: true } }] },
  });
  await expect(call('curation.startAudit', request)).rejects.toThrow('Media: 2 files to download');
  expect([await call('runs.list', {}), videos()]).toEqual([[], []]);
  expect((await call('runs.plan', { ...request, mode: 'text-only' })).download).toBeNull();
});

test('a run works on the videos that have arrived while the first is stuck, pauses, and resumes', async () => {
  const { hub, call, isOf, server, videos } = await withQuestions(6);
  hub.fault = (_, body) => (isOf(body, 1000) ? { hang: 1000 } : undefined);
  const { id: run } = await call('runs.start', { ...ALL, concurrency: 1 });
  await vi.waitFor(
    async () =>
      expect(await call('runs.get', { run })).toMatchObject({
        done: 5,
        status: 'running',
        downloading: { files: 5, totalFiles: 6 },
      }),
    60_000,
  );
  await expect(call('downloads.free', { id: 'nextqa' })).rejects.toThrow('is using it');
  await call('runs.pause', { run });
  expect(await call('runs.wait', { run })).toMatchObject({ status: 'paused', done: 5, downloading: null });

  hub.fault = undefined;
  await expect(call('runs.resume', { run })).rejects.toThrow('Media: 1 file to download');
  await call('runs.resume', { run, download: true });
  expect(await call('runs.wait', { run })).toMatchObject({ status: 'done', overall: { correct: 3, failed: 0 } });
  expect([server.seen.length, videos().length]).toEqual([6, 6]);
});

test('a damaged video stops the run only after the others are answered, and fails no item', async () => {
  const { hub, run, isOf } = await withQuestions();
  hub.fault = (_, body) => (isOf(body, 1000) ? { body: Buffer.from(body).fill(0, 500, 900) } : undefined);
  expect(await run(ALL)).toMatchObject({
    status: 'stopped',
    done: 3,
    error: expect.stringContaining('1000.mp4 in videos.zip'),
  });
  hub.fault = undefined;
  expect(await run(ALL)).toMatchObject({ status: 'done', done: 4, overall: { failed: 0 } });
});

test('freeing the space keeps the dataset, its runs and the files of the user, and no reply is bought again', async () => {
  const { hub, call, run, server, root, files, videos } = await withQuestions();
  const first = await run({ ...ALL, limit: 2 });
  const [before] = await call('datasets.list', {});
  write(join(root, 'NExTVideo/mine.mp4'), 'put here by the user');
  expect((await call('downloads.free', { id: 'nextqa' })).bytes).toBeGreaterThan(140_000);
  expect([videos(), existsSync(join(root, NEXTQA.questions))]).toEqual([['mine.mp4'], false]);

  hub.serve(NEXTQA.id, { ...files, ...nextQaOf(9).files });
  hub.requests.length = 0;
  expect(await call('runs.plan', { dataset: 'nextqa', frames: 1, limit: 2 })).toMatchObject({
    download: null,
    missing: 0,
  });
  expect(await run({ dataset: 'nextqa', frames: 1, limit: 2 })).toMatchObject({ id: first.id, overall: first.overall });
  expect(hub.requests).toEqual([]);

  expect(await run(ALL)).toMatchObject({ done: 4, copied: 2 });
  expect(await call('runs.changedMedia', { run: first.id })).toBeNull();
  expect(server.seen).toHaveLength(4);
  await call('downloads.questions', { benchmark: 'nextqa' });
  expect(await call('datasets.list', {})).toEqual([{ ...before, missing: 0 }]);

  await call('datasets.remove', { dataset: 'nextqa' });
  await call('downloads.free', { id: 'nextqa' });
  await call('downloads.questions', { benchmark: 'nextqa', download: true });
  expect((await call('datasets.list', {}))[0].items).toBe(9);
});

test('a workspace that is moved finds its downloads, and one that has lost them fetches the same commit', async () => {
  const { hub, core, call, workspace, commit } = await withQuestions();
  await call('downloads.media', { dataset: 'nextqa', limit: 1, download: true });
  await core.close();
  hub.serve(NEXTQA.id, { 'README.md': 'emptied' });
  renameSync(workspace, `${workspace}-moved`);
  const moved = coreOn(`${workspace}-moved`);
  expect(await moved.call('datasets.list', {})).toMatchObject([
    { missing: 3, source: join(`${workspace}-moved`, 'downloads/nextqa') },
  ]);
  rmSync(join(`${workspace}-moved`, 'downloads'), { recursive: true });
  expect(await moved.call('downloads.media', { dataset: 'nextqa', download: true })).toMatchObject({
    files: 4,
    missing: 0,
  });
  expect(hub.requests.at(-1).path).toContain(commit);
});

test("a dataset of the user's with a benchmark's name is left as it is", async () => {
  const hub = await startHub();
  hub.serve(NEXTQA.id, nextQaOf(2).files);
  const { call, folder } = await openWorkspace();
  const path = write(join(folder, 'own.csv'), 'media,question,answer\na.mp4,Is it day?,yes\n');
  await call('datasets.import', { path, name: 'nextqa' });
  expect((await call('downloads.questions', { benchmark: 'nextqa', download: true })).dataset).toBe('nextqa-2');
  await expect(call('downloads.media', { dataset: 'nextqa', download: true })).rejects.toThrow('was not downloaded');
  expect((await call('runs.plan', { dataset: 'nextqa' })).missing).toBe(1);
});
