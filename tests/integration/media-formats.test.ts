// ffmpeg opens real media, and nothing that leads to another file or draws text.
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cutReel } from '../../src/main/media/edit';
import { fingerprintOf } from '../../src/main/media/fingerprint';
import { headerSeconds } from '../../src/main/media/probe';
import { renderVideo } from '../../src/main/media/render';
import { write } from '../support/files';
import { file, load, open, withEachFfmpeg } from '../support/media';
import { numberedVideo, numbersOn } from '../support/videos';

const QUALITY = ['-q:v', '2'];
const VIDEOS: Record<string, string[] | undefined> = {
  'a.m2ts': undefined,
  'a.3gp': undefined,
  'a.flv': undefined,
  'a.nut': undefined,
  'a.h264': undefined,
  'a.webm': ['-c:v', 'libvpx', '-pix_fmt', 'yuv420p'],
  'a.ivf': ['-c:v', 'libvpx', '-pix_fmt', 'yuv420p'],
  'a.wmv': QUALITY,
  'a.mpg': QUALITY,
  'a.mxf': QUALITY,
  'a.y4m': [],
  'a.apng': [],
};

withEachFfmpeg(() => {
  test.each(Object.entries(VIDEOS))('%s opens', async (name, codec) => {
    const { pictures } = await load(numberedVideo(file(name), { frames: 3, from: 5, rate: '25', codec }));
    expect(await numbersOn(pictures)).toEqual([5, 6, 7]);
  });

  test.each(['a.bmp', 'a.ppm', 'a.jp2'])('%s, which sharp cannot read, opens as one frame', async (name) => {
    const { pictures } = await load(numberedVideo(file(name), { frames: 1, from: 5, codec: [] }));
    expect(await numbersOn(pictures)).toEqual([5]);
  });

  test('a file that names other files, or is text, is opened by nothing that runs ffmpeg', async () => {
    const real = numberedVideo(file('private.ts'), { frames: 10 });
    const folder = dirname(real);
    numberedVideo(join(folder, 'private%d.bmp'), { frames: 3, codec: [] });
    const files = {
      'list.m3u8': '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nprivate.ts\n#EXT-X-ENDLIST\n',
      'joined.mp4': 'ffconcat version 1.0\nfile private.ts\nduration 1\n',
      'drawing.mp4': '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"></svg>',
      'notes.txt': 'A line of private notes.\n'.repeat(500),
      'private%d.bmp': 'a pattern',
    };
    const { probe } = await open().media.video(real);
    const work = { signal: new AbortController().signal, onFrames: () => undefined, onProgress: () => undefined };
    const reel = { width: 64, height: 64, rate: 10, matrix: probe.matrix, frames: 1, path: file('out.mp4') };
    for (const [name, text] of Object.entries(files)) {
      const path = write(join(folder, name), text);
      const video = { path, probe, fingerprint: await fingerprintOf(path) };
      const refusal = 'is not in a video or picture format that FrameJudge opens';
      await expect(load(path), name).rejects.toThrow(refusal);
      await expect(renderVideo(video, reel.path, work), name).rejects.toThrow(refusal);
      await expect(cutReel({ video, speed: 1 }, reel, work), name).rejects.toThrow(refusal);
      expect(await headerSeconds(path), name).toBeUndefined();
    }
  });
});

test("an MP4's length is read without ffmpeg, unless it comes in fragments", async () => {
  const [whole, fragmented] = [[], ['-movflags', 'frag_keyframe']].map((flags, index) =>
    numberedVideo(file(`${index}.mp4`), { frames: 31, rate: '25', codec: ['-c:v', 'mpeg4', '-g', '10', ...flags] }),
  );
  expect(await headerSeconds(fragmented)).toBe(1.24);
  vi.stubEnv('FRAMEJUDGE_FFMPEG', file('absent'));
  expect([await headerSeconds(whole), await headerSeconds(fragmented)]).toEqual([1.24, undefined]);
});
