// The sources of the benchmarks with code of their own, each in its published layout.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { datasetFor } from '../../src/main/api/evaluation';
import { filesUnder } from '../../src/main/store/files';
import { inParts, startHub, tarOf } from '../support/downloads';
import { jsonLines } from '../support/files';
import { videoOf } from '../support/published';
import { parquetOf, zipOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

const videos = (...names: string[]) => Object.fromEntries(names.map((name) => [name, videoOf(name)]));
const picture = (background: string) => sharp({ create: { width: 64, height: 64, channels: 3, background } });

/** Runs a benchmark by its id. `media` are the videos, pictures and subtitles that are then on disk. */
async function runById(id: string, request: object, reply = 'A') {
  const opened = await openWorkspace(() => reply);
  const { name: dataset } = await datasetFor(opened.call, id, { download: true });
  const run = await opened.run({ dataset, frames: 2, download: true, ...request });
  const root = join(opened.workspace, 'downloads', id);
  const media = () =>
    filesUnder(root)
      .filter((name) => /\.(?:mp4|png)$|_en\.json$/.test(name))
      .sort();
  return { ...opened, result: run, root, media };
}

test('TempCompass: a parquet file for each task, and a zip', async () => {
  const row = (video_id: string) => ({ video_id, question: 'Is it day?', answer: 'yes', dim: 'action' });
  const choice = { ...row('3'), question: 'What?\nA. one\nB. two', answer: 'A. one' };
  (await startHub()).serve('lmms-lab/TempCompass', {
    'yes_no/test-00000-of-00001.parquet': parquetOf([row('1'), row('2')]),
    'multi-choice/test-00000-of-00001.parquet': parquetOf([choice]),
    'tempcompass_videos.zip': zipOf(videos('videos/1.mp4', 'videos/2.mp4', 'videos/3.mp4')),
  });
  const { result, media } = await runById('tempcompass', { tasks: ['yes_no'] }, 'yes');
  expect([result.overall.correct, media()]).toEqual([2, ['videos/1.mp4', 'videos/2.mp4']]);
});

test.each([
  ['gzipped in videos/', (name: string, tar: Buffer) => ({ [`videos/${name}.tar.gz`]: gzipSync(tar) })],
  ['plain at the top', (name: string, tar: Buffer) => ({ [`${name}.tar`]: tar })],
])('StreamGaze, with its archives %s: a run with gaze fetches the overlay videos alone', async (_, archive) => {
  const questions = [{ question: 'What?', time_stamp: '00:01', options: ['A. one', 'B. two'], answer: 'A' }];
  (await startHub()).serve('daeunni/StreamGaze', {
    'qa/past_scene_recall.json': JSON.stringify(['a.mp4', 'b.mp4'].map((video_path) => ({ video_path, questions }))),
    ...archive('videos_egtea_original', await tarOf(videos('x/a.mp4'))),
    ...archive('videos_egtea_viz', await tarOf(videos('viz/a.mp4'))),
    ...archive('videos_holoassist_original', await tarOf(videos('y/b.mp4'))),
    ...archive('videos_holoassist_viz', await tarOf(videos('viz/b.mp4'))),
  });
  const { result, media, call, run, root } = await runById('streamgaze', { gaze: true, start: 1 });
  expect([result.overall.correct, media()]).toEqual([1, ['videos/gaze_viz_video/b.mp4']]);
  expect(await call('runs.plan', { dataset: 'streamgaze' })).toMatchObject({
    missing: 0,
    download: { files: 2, isEstimate: true },
  });
  expect((await run({ dataset: 'streamgaze', frames: 2, download: true })).overall.correct).toBe(2);
  expect(readFileSync(join(root, 'videos/original_video/b.mp4'))).toEqual(videoOf('y/b.mp4'));
});

test('VisualNeedle: loose pictures on GitHub, and never those with the box drawn', async () => {
  const hub = await startHub();
  hub.serveOnGitHub('Tencent-Hunyuan/VisualNeedle', { 'README.md': 'The harness alone' });
  const { call } = await openWorkspace();
  await expect(call('downloads.questions', { benchmark: 'visualneedle', download: true })).rejects.toThrow(
    'has no file **/visualneedle_300en.jsonl. Get the files from their authors',
  );
  const row = (id: string) => ({
    id,
    question: 'Colour?',
    answer: 'red',
    image_path: `images/${id}.png`,
    image_url: `https://example.com/${id}.png`,
    bbox: [1, 1, 9, 9],
  });
  const [red, boxed] = await Promise.all(['red', 'blue'].map((colour) => picture(colour).png().toBuffer()));
  hub.serveOnGitHub('Tencent-Hunyuan/VisualNeedle', {
    'data/visualneedle_300en.jsonl': jsonLines([row('a'), row('b')]),
    ...{ 'data/images/a.png': red, 'data/images/b.png': red, 'data/images_bbox/a.png': boxed },
  });
  const { result, media, root } = await runById('visualneedle', { limit: 1, tools: false }, '<answer>red</answer>');
  expect([result.overall.correct, media()]).toEqual([1, ['images/a.png']]);
  expect(readFileSync(join(root, 'images/a.png'))).toEqual(red);
});

test('OVO-Bench: questions on GitHub, and a split tar on the hub', async () => {
  const hub = await startHub();
  const row = (id: number, video: string) => ({
    id,
    task: 'EPM',
    video,
    realtime: 1,
    question: 'What?',
    options: ['one', 'two'],
    gt: 0,
    answer: 'one',
  });
  hub.serveOnGitHub('JoeLeelyf/OVO-Bench', {
    'data/ovo_bench_new.json': JSON.stringify([row(0, 'Ego4D/clips/a.mp4'), row(1, 'COIN/a.mp4')]),
  });
  const tar = await tarOf(videos('src_videos/Ego4D/clips/a.mp4', 'src_videos/COIN/a.mp4'));
  hub.serve('JoeLeelyf/OVO-Bench', {
    ...inParts('src_videos.tar.part', tar, 5),
    'chunked_videos.tar.partaa': 'unused',
  });
  const { result, media, root } = await runById('ovo-bench', { start: 1 });
  expect([result.overall.correct, media()]).toEqual([1, ['src_videos/COIN/a.mp4']]);
  expect(readFileSync(join(root, media()[0]))).toEqual(videoOf(media()[0]));
});

test('QVHighlights: questions on GitHub, and loose videos in a folder for each first letter', async () => {
  const hub = await startHub();
  const row = (qid: number, vid: string) => ({
    qid,
    query: 'A dog',
    vid,
    duration: 2,
    relevant_windows: [[0, 2]],
    relevant_clip_ids: [0],
    saliency_scores: [[4, 4, 4]],
  });
  hub.serveOnGitHub('jayleicn/moment_detr', {
    'data/highlight_val_release.jsonl': jsonLines([row(1, 'Ab_60.0_210.0'), row(2, '-c_0.0_150.0')]),
  });
  hub.serve('ayushsdev/qvhighlights-videos', videos('a/Ab_60.0_210.0.mp4', '-/-c_0.0_150.0.mp4'));
  const { result, media } = await runById('qvhighlights', {}, '0-2');
  expect([result.overall.accuracy, media()]).toEqual([100, ['videos/-c_0.0_150.0.mp4', 'videos/Ab_60.0_210.0.mp4']]);
});

test("VideoAutoBench and VideoAutoArena: LongVideoBench's videos, with their subtitles", async () => {
  const hub = await startHub();
  const asked = (video_id: string) => ({ video_id, persona: 'A cook', question: `What is ${video_id}?` });
  const question = (id: string) => ({ ...asked(id), 'selected answer': 'Soup', 'rejected answer': 'Cake' });
  hub.serveOnGitHub('VideoAutoArena/VideoAutoBench', {
    'data/videoautobench.latest.json': JSON.stringify({ q1: question('a'), q2: question('b') }),
  });
  const battle = (id: string) => ({
    ...asked(id),
    'model a': 'x',
    'model b': 'y',
    'model a answer': 'Soup',
    'model b answer': 'Cake',
    winner: 'a',
  });
  const history = zipOf({ 'battle.history.w.judge.latest.json': JSON.stringify([battle('b'), battle('a')]) });
  hub.serveOnGitHub('VideoAutoArena/VideoAutoArena', { 'data/battle.history.w.judge.latest.json.zip': history });
  const ids = ['a', 'b', 'c'];
  const listed = ids.map((id) => ({
    video_id: id,
    video_path: `${id}.mp4`,
    subtitle_path: `${id}_en.json`,
    duration_group: 15,
    starting_timestamp_for_subtitles: 100,
  }));
  const subtitles = ids.map((id) => [
    `subtitles/${id}_en.json`,
    JSON.stringify([{ timestamp: [100, 102], text: `said in ${id}` }]),
  ]);
  hub.serve('longvideobench/LongVideoBench', {
    'lvb_test_wo_gt.json': JSON.stringify(listed),
    'subtitles.tar': await tarOf(Object.fromEntries(subtitles)),
    ...inParts('videos.tar.part.', await tarOf(videos(...ids.map((id) => `videos/${id}.mp4`))), 2),
  });
  const { server, media, call } = await runById('videoautobench', { limit: 1 });
  expect(media()).toEqual(['data/subtitles/a_en.json', 'data/videos/a.mp4']);
  expect(server.seen[0].text).toContain('said in a');

  const { dataset, kind } = await call('downloads.questions', { benchmark: 'videoautoarena', download: true });
  expect(await call('downloads.media', { dataset, limit: 1, download: true })).toMatchObject({ files: 2, missing: 0 });
  expect([kind, await call('arena.list', {})]).toMatchObject([
    'arena',
    [{ name: 'videoautoarena', battles: 2, videos: 2, missing: 1 }],
  ]);
});

test('withheld videos fail their items alone, and the plan says where to apply for them', async () => {
  const row = (video: string) =>
    JSON.stringify([{ video, question: 'What?', candidates: ['one', 'two'], answer: 'one' }]);
  (await startHub()).serve('OpenGVLab/MVBench', {
    'json/action_antonym.json': row('1.mp4'),
    'json/fine_grained_pose.json': row('pose.avi'),
    'video/ssv2_video.zip': zipOf(videos('ssv2_video/1.mp4')),
  });
  const { result, call, root } = await runById('mvbench', {});
  expect(result.overall).toMatchObject({ correct: 1, failed: 1 });
  expect((await call('runs.plan', { dataset: 'mvbench' })).warnings).toContainEqual(
    expect.stringContaining(`NTU RGB+D videos. Put them in ${join(root, 'video/nturgbd')}`),
  );
});
