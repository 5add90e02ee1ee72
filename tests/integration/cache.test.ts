import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Core } from '../../src/main/api/core';
import { MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { jsonLines, scratch, write } from '../support/files';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const sizeOf = (folder: string) => filesIn(folder).reduce((sum, path) => sum + statSync(path).size, 0);

test('two writers keep to one cap, count what an older version left, and drop what was used least recently', () => {
  const folder = scratch();
  write(join(folder, 'old/frame'), Buffer.alloc(60_000));
  const caches = [new FileCache(folder, 100_000), new FileCache(folder, 100_000)];
  for (let number = 0; number < 60; number++) {
    caches[number % 2]?.write(`video/${number}`, Buffer.alloc(7000));
    expect(sizeOf(folder)).toBeLessThanOrEqual(100_000);
  }
  expect(['old/frame', 'video/59'].map((name) => existsSync(join(folder, name)))).toEqual([false, true]);
  expect(sizeOf(folder)).toBeGreaterThan(60_000);
});

test('a file that lacks its end is made again, never sent', async () => {
  const cache = new FileCache(scratch(), 2 ** 30);
  const request = { path: numberedVideo(join(scratch(), 'v.mp4'), { frames: 30 }), kind: 'video' as const };
  const load = () =>
    new MediaService(cache, (_, content) => content).loaderFor(
      [],
      new AbortController().signal,
    )({ ...request, frames: 4, maxSide: 768 });
  const whole = await load();
  for (const [position, path] of filesIn(cache.folder).entries())
    truncateSync(path, position % 2 ? statSync(path).size >> 1 : 0);
  expect(await load()).toEqual(whole);
});

test('a playback copy is made although the cache is deleted under it', async () => {
  const cache = new FileCache(scratch(), 2 ** 30);
  const media = new MediaService(cache, (_, content) => content);
  const video = await media.video(numberedVideo(join(scratch(), 'v.avi'), { frames: 30, codec: ['-c:v', 'mpeg4'] }));
  let deletions = 0;
  const watch = setInterval(() => {
    if (deletions || !filesIn(cache.folder).some((path) => path.endsWith('.partial'))) return;
    rmSync(cache.folder, { recursive: true });
    deletions += 1;
  }, 1);
  const copy = await media.playable(video, () => undefined).finally(() => clearInterval(watch));
  expect((await media.video(copy.path)).probe.times).toHaveLength(30);
});

function questions(folder: string, answer: string): string {
  const rows = [0, 100, 200].flatMap((from) => {
    const media = join(folder, `${from}.mp4`);
    if (!existsSync(media)) numberedVideo(media, { frames: 31, from });
    return [1, 2, 3].map((end) => ({
      media,
      end,
      question: `${from} ${from + 10 * end}`,
      options: ['x', 'y'],
      answer,
    }));
  });
  return write(join(folder, 'questions.jsonl'), jsonLines(rows));
}

test('a run sends the right frames although its cache is deleted at every request', async () => {
  const { folder, workspace, server, bring, run } = await openWorkspace(() => {
    rmSync(join(workspace, 'cache'), { recursive: true, force: true, maxRetries: 5 });
    return 'A';
  });
  const done = await run({ dataset: await bring(questions(folder, 'A')), frames: 2, concurrency: 2 });
  expect(done.overall).toMatchObject({ correct: 9, failed: 0 });
  for (const { text, pictures } of server.seen) expect(text).toContain((await numbersOn(pictures)).join(' '));
});

test("a run's totals are kept for the next start, and never outlive a new reply or a corrected key", async () => {
  const { folder, workspace, bring, run, call } = await openWorkspace();
  const dataset = await bring(questions(folder, 'A'));
  const { id } = await run({ dataset, frames: 1 });
  const restarted = new Core({ workspace });
  onTestFinished(() => restarted.close());
  const correct = async () => (await restarted.call('runs.list', {})).map(({ overall }) => overall.correct);

  // Only a changed file can show that the figure comes from the file.
  const kept = filesIn(join(workspace, 'cache')).find((path) => path.endsWith(`run-${id}.json`)) as string;
  write(kept, readFileSync(kept, 'utf8').replace('"correct":9', '"correct":7'));
  expect(await correct()).toEqual([7]);
  await bring(questions(folder, 'B'));
  expect(await correct()).toEqual([0]);

  for (const answered of [1, 2]) {
    const { next } = await call('quiz.next', { dataset, person: 'Ann' });
    await call('quiz.answer', { dataset, person: 'Ann', item: next?.item.id as string, reply: 'B', seconds: 1 });
    expect(await correct()).toEqual([answered, 0]);
  }
});
