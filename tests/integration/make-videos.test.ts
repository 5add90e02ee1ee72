import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cutReel, formatOf, framesIn, reverseReel } from '../../src/main/media/edit';
import { ffmpegCandidates } from '../../src/main/media/ffmpeg';
import { probeVideo } from '../../src/main/media/probe';
import { scratch } from '../support/files';
import { BITS, ffmpeg, numberedVideo, variableRateVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

/** The number on every frame, in each of `rows` stacked pictures. */
function numbersIn(path: string, rows = 1): number[][] {
  const bars = ffmpeg([
    '-i',
    `file:${path}`,
    '-vf',
    `scale=${BITS}:${rows}:flags=area,format=gray`,
    '-fps_mode',
    'passthrough',
    '-f',
    'rawvideo',
    '-',
  ]);
  const all = Array.from({ length: bars.length / BITS }, (_, at) =>
    bars.subarray(at * BITS, (at + 1) * BITS).reduce((sum, grey, bit) => sum + (grey > 127 ? 2 ** bit : 0), 0),
  );
  return Array.from({ length: rows }, (_, row) => all.filter((_, at) => at % rows === row));
}
const run = (from: number, length: number, step = 1) =>
  Array.from({ length }, (_, index) => from + Math.floor(index * step));

async function studio() {
  const workspace = await openWorkspace();
  await workspace.call('make.create', { name: 'd', benchmark: 'tempcompass' });
  return workspace;
}

describe.each([...new Set(ffmpegCandidates().map((path) => path.replace(/^\/bin/, '/usr/bin')))])(
  'conflicting videos with %s',
  (path) => {
    const chooseIt = () => {
      vi.stubEnv('FRAMEJUDGE_FFMPEG', path);
      onTestFinished(() => void vi.unstubAllEnvs());
    };

    test('reversing in pieces loses and doubles no frame, and keeps a steady clock', async () => {
      chooseIt();
      const folder = scratch();
      const source = numberedVideo(join(folder, 'a.mp4'), {
        frames: 53,
        rate: '30000/1001',
        more: ['-output_ts_offset', '3'],
      });
      const stretch = { video: { path: source, fingerprint: '', probe: await probeVideo(source) }, speed: 1 };
      const editing = { signal: new AbortController().signal, onFrames: () => undefined };
      const format = formatOf(stretch);
      const reel = await cutReel(
        stretch,
        { ...format, path: join(folder, 'x.mp4'), frames: framesIn(stretch, format) },
        editing,
      );
      const reversed = await reverseReel(reel, join(folder, 'r.mp4'), editing, 17 * 192 * 96 * 1.5);
      expect(numbersIn(reversed.path)).toEqual([run(52, 53, -1)]);
      const { times } = await probeVideo(reversed.path);
      expect(Math.max(...times.map((time, frame) => Math.abs(time - frame / 29.97)))).toBeLessThan(0.001);
      expect(readdirSync(folder).sort()).toEqual(['a.mp4', 'r.mp4', 'x.mp4']);
    });

    test('speeds are stacked and cut to the shorter, and two clips are joined at once and in both orders', async () => {
      chooseIt();
      const { call, folder } = await studio();
      const clip = numberedVideo(join(folder, "-my take_1: 100% 'x'.mp4"), { frames: 30 });
      const second = numberedVideo(join(folder, 'b.mov'), {
        frames: 10,
        rate: '20',
        from: 500,
        filter: 'scale=385:193',
        codec: ['-c:v', 'mjpeg'],
      });
      const speeds = await call('make.set', {
        dataset: 'd',
        recipe: { kind: 'speeds', clip: { path: clip, start: 1, end: 1.9 }, factor: 0.5 },
        story: { subject: 'the counter', shows: 'running' },
      });
      expect(speeds.videos.map(({ name }) => name)).toEqual([0, 1, 2].map((n) => `my-take-1-100-x_concat_${n}.mp4`));
      const [normal, slow] = [run(10, 10), run(10, 10, 0.5)];
      expect(speeds.videos.map((video) => numbersIn(video.path, 2))).toEqual([
        [slow, slow],
        [normal, slow],
        [slow, normal],
      ]);
      expect(
        (await call('make.medium', { dataset: 'd', media: speeds.videos[1]?.name as string })).records,
      ).toMatchObject([{ subject: 'the counter above', value: 'running faster than the counter below' }]);

      const order = await call('make.set', {
        dataset: 'd',
        recipe: { kind: 'order', id: 'a', clip: { path: clip, end: 1.5, speed: 2 }, second: { path: second } },
        story: { shows: 'low', other: 'high' },
      });
      const [both, xy, yx] = order.videos.map((video) => video.path) as [string, string, string];
      const [x, y] = [run(0, 8, 2), run(500, 5, 2)];
      expect(order.videos.map(({ name }) => name)).toEqual(['a_b_0.mp4', 'a_b_1.mp4', 'a_b_2.mp4']);
      expect(numbersIn(both, 2)).toEqual([x, [...y, 508, 508, 508]]);
      expect([numbersIn(xy), numbersIn(yx)]).toEqual([[[...x, ...y]], [[...y, ...x]]]);
      expect((await call('make.medium', { dataset: 'd', media: 'a_b_2' })).records).toMatchObject([
        { aspect: 'order', value: 'high', after: 'low' },
      ]);
    });
  },
);

test('a clip of varying rate keeps its timing, and nothing is overwritten or left half made', async () => {
  const { call, core, folder } = await studio();
  const out = join(folder, 'out');
  const request = {
    dataset: 'd',
    out,
    recipe: { kind: 'reverse' as const, clip: { path: variableRateVideo(join(folder, 'v.mp4')) } },
  };
  const stop = core.listen((event) => event.type === 'progress' && event.share > 0 && void call('tasks.cancel', {}));
  await expect(call('make.set', request)).rejects.toMatchObject({ kind: 'cancelled' });
  stop();
  expect(readdirSync(out)).toEqual([]);

  const [forwards = [], backwards] = (await call('make.set', request)).videos.flatMap(({ path }) => numbersIn(path));
  expect(forwards[50]).toBe(25);
  expect(backwards).toEqual(forwards.toReversed());
  await expect(call('make.set', request)).rejects.toThrow(/v\.mp4 exists already/);
  await expect(
    call('make.set', { ...request, recipe: { kind: 'clip', clip: { ...request.recipe.clip, start: 12 } } }),
  ).rejects.toThrow(/lasts 10\.00 s/);
  expect((await call('make.preview', request)).map(({ name }) => name)).toEqual(['v.mp4', 'v_reverse.mp4']);
  expect((await call('datasets.list', {})).map(({ name }) => name)).toEqual(['d']);
});
