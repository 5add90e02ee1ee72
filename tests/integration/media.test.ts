import { chmodSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { MediaService } from '../../src/main/media/service';
import { REFERENCE, write } from '../support/files';
import { FFMPEGS, file, load, open, request, withEachFfmpeg } from '../support/media';
import { ffmpeg, numberedVideo, numbersOn, variableRateVideo } from '../support/videos';

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

test('there is an ffmpeg to test with', () => {
  expect(FFMPEGS.length).toBeGreaterThanOrEqual(Number(process.env.FRAMEJUDGE_REQUIRE_FFMPEGS ?? 1));
});

withEachFfmpeg(() => {
  test('at a variable rate, no frame after the window is sent', async () => {
    const { pictures, sent } = await load(variableRateVideo(file('v.mp4')), { end: 5, frames: 6 });
    expect(await numbersOn(pictures)).toEqual([0, 5, 10, 15, 20, 25]);
    expect(sent.frames.map((frame) => frame.time)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test.each([
    ['offset.mp4', undefined, ['-output_ts_offset', '1.5']],
    ['stream.ts', undefined, []],
    ['matroska.mkv', undefined, []],
    ['no-times.avi', ['-c:v', 'mpeg4', '-bf', '2', '-q:v', '2'], []],
    ['hevc.mp4', ['-c:v', 'libx265', '-pix_fmt', 'yuv420p10le', '-x265-params', 'log-level=none'], []],
  ])('%s at 29.97 fps: the sampler and the playable file agree on every frame', async (name, codec, more) => {
    const path = numberedVideo(file(name), { frames: 45, rate: '30000/1001', codec, more });
    const { pictures, sent } = await load(path, { frames: 45 });
    expect(await numbersOn(pictures)).toEqual(range(45));
    for (const { index, time } of sent.frames) expect(time).toBeCloseTo((index * 1001) / 30_000, 2);

    const { media } = open();
    const playable = await media.playable(await media.video(path), () => undefined);
    const copy = await load(playable.path, { frames: 45 });
    expect((await media.video(playable.path)).probe).toMatchObject({
      codec: 'h264',
      pixelFormat: 'yuv420p',
      origin: 0,
    });
    expect(await numbersOn(copy.pictures)).toEqual(range(45));
    for (const { index, time } of copy.sent.frames) expect(time).toBeCloseTo(sent.frames[index]?.time ?? -1, 4);
  });

  test('frames that an edit list hides are not part of the video', async () => {
    const trimmed = file('trimmed.mp4');
    ffmpeg(['-ss', '1', '-i', numberedVideo(file('whole.mp4'), { frames: 40 }), '-c', 'copy', trimmed]);
    expect(await numbersOn((await load(trimmed, { frames: 2 })).pictures)).toEqual([10, 39]);
  });

  test('seeking, and lists too long for one pass, give the frames of a plain decode', async () => {
    const path = numberedVideo(file('long.mp4'), { frames: 900, more: ['-output_ts_offset', '3'] });
    expect(await numbersOn((await load(path, { start: 61.3, end: 62, maxSide: 48 })).pictures)).toEqual([
      613, 614, 615, 616, 617, 618, 619, 620,
    ]);
    expect(await numbersOn((await load(path, { frames: 900, maxSide: 48 })).pictures)).toEqual(range(900));
  });

  test('a short video gives what it has, and says so', async () => {
    const { pictures, warnings } = await load(numberedVideo(file('five.mp4'), { frames: 5 }), { frames: 16 });
    expect(await numbersOn(pictures)).toEqual(range(5));
    expect(warnings).toEqual(['five.mp4 gave 5 of the 16 frames wanted.']);
  });

  test('a file cut short gives what could be read, and says so', async () => {
    const path = numberedVideo(file('cut.mp4'), { frames: 300, more: ['-movflags', '+faststart'] });
    const whole = readFileSync(path);
    truncateSync(path, Math.floor((whole.indexOf('mdat') + whole.length) / 2));
    const { pictures, sent, warnings } = await load(path);
    expect(await numbersOn(pictures)).toEqual(sent.frames.map((frame) => Math.round(frame.time * 10)));
    expect(pictures.length).toBeGreaterThanOrEqual(7);
    expect(warnings[0]).toMatch(/cut\.mp4 is cut short: 1\d\.\d s of 30\.0 s/);
  });

  test('what is no video is refused by name', async () => {
    await expect(load(write(file('notes.mp4'), 'not a video'))).rejects.toThrow(
      /notes\.mp4 is not a readable video.*Replace it/,
    );
    await expect(load(numberedVideo(file('short.mp4'), { frames: 100 }), { start: 12 })).rejects.toThrow(
      /ends at 10\.00 s, before this item's start at 12 s/,
    );
  });

  test('rotation, odd sizes and non-square pixels come out as displayed', async () => {
    // The matrix goes straight into the track header, as ffmpeg 5 and 9 share no option that writes it.
    const bytes = readFileSync(numberedVideo(file('plain.mp4'), { frames: 3, from: 5 }));
    const matrix = bytes.indexOf('tkhd') + 44;
    [0, 0x10000, 0, -0x10000, 0].forEach((value, index) => void bytes.writeInt32BE(value, matrix + 4 * index));
    const turned = await load(write(file('turned.mp4'), bytes), { frames: 1 });
    expect(turned.sent).toMatchObject({ width: 96, height: 192 });
    expect(await numbersOn([await sharp(turned.pictures[0]).rotate(-90).toBuffer()])).toEqual([6]);

    const odd = await load(
      numberedVideo(file('odd.mp4'), {
        frames: 3,
        filter: 'scale=191:95,setsar=1',
        codec: ['-c:v', 'libx264', '-pix_fmt', 'yuv444p'],
      }),
    );
    expect([odd.sent.width, odd.sent.height, await numbersOn(odd.pictures)]).toEqual([191, 95, [0, 1, 2]]);
    const wide = await load(numberedVideo(file('wide.mp4'), { frames: 3, filter: 'setsar=2' }));
    expect(await sharp(wide.pictures[0]).metadata()).toMatchObject({ width: 384, height: 96 });
  });

  const notOnWindows = process.platform === 'win32' ? [] : ['"quoted".mp4', 'a:b.mp4'];
  test.each([...notOnWindows, 'with space.mp4', "it's.mp4", '100%d.mp4', '-i.mp4', '@list.mp4', '视频 ü.mp4'])(
    'the name %s works as any other',
    async (name) => {
      const path = numberedVideo(file(name), { frames: 3, codec: ['-c:v', 'mpeg4', '-q:v', '2'] });
      const { media } = open();
      expect(await numbersOn((await load(path)).pictures)).toEqual([0, 1, 2]);
      expect(statSync((await media.playable(await media.video(path), () => undefined)).path).size).toBeGreaterThan(0);
    },
  );

  test.skipIf(!REFERENCE)('real MPEG-4 Part 2 footage gets an H.264 copy with the same timing', async () => {
    const { media } = open();
    const video = await media.video(join(REFERENCE, 'gaze/worldCamera.mp4'));
    const copy = await media.video((await media.playable(video, () => undefined)).path);
    expect([video.probe.codec, copy.probe.codec]).toEqual(['mpeg4', 'h264']);
    expect(copy.probe.times.map((time) => time.toFixed(3))).toEqual(video.probe.times.map((time) => time.toFixed(3)));
  });
});

describe('the frame service', () => {
  test.skipIf(process.platform === 'win32')(
    "decodes a video once for a whole run's requests, and not at all for the next run",
    async () => {
      const path = numberedVideo(file('v.mp4'), { frames: 100 });
      const log = file('calls');
      const counting = write(file('ffmpeg'), `#!/bin/sh\necho "$*" >> ${log}\nexec ${FFMPEGS[0]} "$@"\n`);
      chmodSync(counting, 0o755);
      vi.stubEnv('FRAMEJUDGE_FFMPEG', counting);
      const requests = range(9).map((second) => request(path, { start: second, end: second + 1, frames: 2 }));
      const { cache } = open();
      for (const _run of [1, 2]) {
        const loader = new MediaService(cache, (_, content) => content).loaderFor(
          requests,
          new AbortController().signal,
        );
        for (const own of requests)
          expect(await numbersOn((await loader(own)).pictures)).toEqual([10 * (own.start ?? 0), 10 * (own.end ?? 0)]);
      }
      vi.unstubAllEnvs();
      expect(readFileSync(log, 'utf8').match(/framecrc|image2pipe/g)).toEqual(['framecrc', 'image2pipe']);
    },
  );

  test('keeps to its cap, and works on when its cache is deleted', async () => {
    const { cache, media } = open(6000);
    const own = request(numberedVideo(file('v.mp4'), { frames: 30 }), { frames: 30 });
    const loader = media.loaderFor([own], new AbortController().signal);
    const { sent } = await loader(own);
    const sizes = sent.frames.map(({ index }) => cache.read(`${sent.fingerprint}/768-${index}.jpg`)?.length ?? 0);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(6000);
    expect(sizes.at(-1)).toBeGreaterThan(0);
    rmSync(cache.folder, { recursive: true });
    expect(await numbersOn((await loader(own)).pictures)).toEqual(range(30));
  });

  test('a clip that two runs want is still cut for one when the other is cancelled', async () => {
    const { media } = open();
    const wanted = request(numberedVideo(file('v.mp4'), { frames: 40 }), { end: 2 });
    await media.video(wanted.path);
    const cancelled = new AbortController();
    const [first, second] = [cancelled, new AbortController()].map(({ signal }) => media.asFile(wanted, true, signal));
    cancelled.abort();
    await expect(first).rejects.toThrow(/abort/);
    expect((await media.video((await second)?.path ?? '')).probe.times).toHaveLength(21);
  });

  test('draws a sent frame again byte for byte, and never from a file that has changed', async () => {
    const path = numberedVideo(file('v.mp4'), { frames: 30 });
    const { sent, pictures } = await load(path);
    expect((await open().media.resend(path, sent, 3)).equals(pictures[3] as Buffer)).toBe(true);
    numberedVideo(path, { frames: 30, from: 500 });
    await expect(open().media.resend(path, sent, 3)).rejects.toThrow(/has changed since it was sent/);
  });
});
