// Questions with several media, subtitles, and keys that are numbers, spans or boxes, on each kind of model.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, write } from '../support/files';
import { DIALECTS, PROVIDERS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { HAS_PYTHON } from '../support/python';
import { ffmpeg, numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const CHOICE = { question: 'Which?', options: ['left', 'right'], answer: 'A' };
const table = (folder: string, rows: object[]) => write(join(folder, 'set.jsonl'), jsonLines(rows));

/** Two videos whose frames are numbered from 0 and from 100, and a picture with the number 200. */
function threeMedia(folder: string): string[] {
  numberedVideo(join(folder, 'a.mp4'), { frames: 20 });
  numberedVideo(join(folder, 'b.mp4'), { frames: 20, from: 100 });
  numberedVideo(join(folder, 'c.png'), { frames: 1, from: 200, codec: [] });
  return ['a.mp4', 'b.mp4', 'c.png'];
}
const firstFrame = (folder: string) => (clip: Buffer) =>
  ffmpeg(['-i', write(join(folder, 'sent.mp4'), clip), '-frames:v', '1', '-f', 'mjpeg', '-']);

test.each(PROVIDERS)('%s gets two videos and a picture, numbered and in order', async (name) => {
  const { folder, server, configure, bring, run } = await providerWorkspace(DIALECTS[name](), undefined, {
    temperature: null,
  });
  const dataset = await bring(table(folder, [{ media: threeMedia(folder), ...CHOICE }]));
  expect((await run({ dataset, frames: 2 })).overall.correct).toBe(1);
  expect(await numbersOn(server.asked[0]?.pictures ?? [])).toEqual([0, 19, 100, 119, 200]);
  expect(server.asked[0]?.text).toMatch(/^Video 1:\nVideo 2:\nPicture 1:\nWhich\?/);

  if (['gemini', 'openrouter', 'vllm', 'sglang', 'llamacpp'].includes(name)) {
    configure({ send_clips: true });
    expect((await run({ dataset })).overall.correct).toBe(1);
    const { clips = [], pictures = [] } = server.asked[1] ?? {};
    expect(await numbersOn([...clips.map(firstFrame(folder)), ...pictures])).toEqual([0, 100, 200]);
  }
  expect(server.broken).toEqual([]);
});

test('clips that fit a request to Gemini alone, but not together, are uploaded', async () => {
  const { folder, server, bring, run } = await providerWorkspace(DIALECTS.gemini(), undefined, { send_clips: true });
  const media = threeMedia(folder);
  const padding = Buffer.alloc(9e6);
  padding.write('free', padding.writeUInt32BE(padding.length));
  for (const name of media.slice(0, 2)) appendFileSync(join(folder, name), padding);
  const { overall } = await run({ dataset: await bring(table(folder, [{ media, ...CHOICE }])) });
  expect([overall.correct, server.dialect.files.length, server.broken]).toEqual([1, 2, []]);
});

test.each([
  'baseline-motion',
  'baseline-single-frame',
  'baseline-gaze',
  'baseline-search',
  ...(HAS_PYTHON ? ['py'] : []),
])('%s fails the questions with several media, and answers the others', async (model) => {
  const { folder, workspace, config, call, bring, run } = await openWorkspace();
  write(join(workspace, 'Mine.py'), 'class Mine:\n  def Run(self, file, inp): return "A"\n');
  write(config, { models: { py: { model_type: 'python', module: 'Mine.py' } } });
  const media = threeMedia(folder);
  const several = Array.from({ length: 6 }, (_, n) => ({ id: `s${n}`, media, ...CHOICE }));
  const dataset = await bring(table(folder, [...several, { id: 'one', media: 'a.mp4', ...CHOICE }]));

  expect((await call('runs.plan', { dataset, model })).warnings.join()).toContain('6 items with several will fail');
  expect(await run({ dataset, model })).toMatchObject({
    status: 'done',
    overall: { total: 7, failed: 6 },
    firstFailure: expect.stringContaining(`"${model}" takes one video or picture, and this question has 3`),
  });
  expect((await run({ dataset, model, mode: 'text-only' })).overall.failed).toBe(0);
});

test('the baselines give a number, a span and a box that can be read, and the tracker finds the right ones', async () => {
  const { folder, call, bring, run } = await openWorkspace();
  const scene =
    "color=gray:s=320x240:d=8:r=5[a];color=red:s=40x40:d=8:r=5[b];[a][b]overlay=x='40+50*clip(t-2,0,4)':y=100";
  ffmpeg(['-filter_complex', scene, '-pix_fmt', 'yuv420p', join(folder, 'a.mp4')]);
  ffmpeg(['-i', join(folder, 'a.mp4'), '-frames:v', '1', join(folder, 'a.png')]);
  const dataset = await bring(
    table(folder, [
      { media: 'a.mp4', question: 'How many things move?', answer: '1', answer_type: 'number' },
      { media: 'a.mp4', question: 'The red square moves.', answer: '2-6', answer_type: 'spans' },
      { media: 'a.png', question: 'Where is the red square?', answer: '40, 100, 80, 140', answer_type: 'box' },
    ]),
  );
  expect((await run({ dataset, model: 'baseline-motion' })).overall.correct).toBe(3);
  for (const { name: model, baseline } of (await call('models.list', {})).models)
    for (const mode of baseline?.role === 'answers' ? (['standard', 'text-only'] as const) : [])
      expect((await run({ dataset, model, mode })).overall, model).toMatchObject({ total: 3, unread: 0, failed: 0 });
});

test('subtitles go only when asked for, and only those within the window, with frames and with a clip', async () => {
  const { folder, server, configure, call, run, quiz } = await providerWorkspace(DIALECTS.vllm());
  numberedVideo(join(folder, 'a.mp4'), { frames: 90 });
  const cues = ['before', 'during', 'after'].map(
    (text, n) => `00:00:0${3 * n},100 --> 00:00:0${3 * n + 2},900\n${text}\n`,
  );
  write(join(folder, 'a.srt'), cues.map((cue, n) => `${n + 1}\n${cue}`).join('\n'));
  const path = table(folder, [{ media: 'a.mp4', captions: 'a.srt', start: 3, end: 6, ...CHOICE }]);
  const dataset = (await call('datasets.import', { path, map: { subtitles: 'captions' } })).dataset.name;

  expect((await call('runs.plan', { dataset })).subtitles).toEqual({ videos: 1, sent: false });
  await run({ dataset });
  expect((await run({ dataset, subtitles: true })).variant).toBe('with subtitles');
  configure({ send_clips: true });
  await run({ dataset, subtitles: true });
  expect(server.asked.map(({ text }) => text.split('Which?')[0]?.trim())).toEqual([
    '',
    'during',
    'Subtitles:\n[0.1 s] during',
  ]);
  await expect(run({ dataset: await quiz(1), subtitles: true })).rejects.toThrow('--map subtitles=COLUMN');
});
