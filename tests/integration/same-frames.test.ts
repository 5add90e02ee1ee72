// Speed never changes a result: every way of decoding gives the very pixels of a plain decode.

import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type DecodedFrame, decodeFrames, stretchesOf } from '../../src/main/media/decode';
import { Decoder } from '../../src/main/media/decoder';
import { Lanes } from '../../src/main/media/lanes';
import { groupsFor, neededPackets } from '../../src/main/media/mp4/groups';
import { readTrack, type Track } from '../../src/main/media/mp4/track';
import { listVideo, probeVideo } from '../../src/main/media/probe';
import { MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { fitInside } from '../../src/shared/geometry';
import { seededRandom } from '../../src/shared/stats/random';
import { scratch, write } from '../support/files';
import { FFMPEGS, withEachFfmpeg } from '../support/media';
import { ffmpeg } from '../support/videos';

const FRAMES = 72;
/** Both ends, neighbours, and frames on either side of a keyframe; some groups have none. */
const WANTED = [0, 5, 6, 22, 23, 24, 49, 58, 71];
const x264 = (settings = '') => [
  '-c:v',
  'libx264',
  '-x264-params',
  `keyint=12:scenecut=0:bframes=3:b-adapt=0${settings}`,
];
const VARIABLE_RATE = ['-vf', "setpts='if(lt(N,30),N*5,N+120)'", '-bsf:v', 'setts=pts=PTS:dts=DTS:duration=1/30/TB'];

/** The options that make each video, and whether lanes give all of its frames, some, or none as it has no index. */
const VIDEOS: Record<string, [string[], 'all' | 'some' | 'none']> = {
  'b-frames.mp4': [['-f', 'lavfi', '-i', 'sine=duration=3', ...x264()], 'all'],
  'variable-rate.mp4': [[...VARIABLE_RATE, ...x264()], 'all'],
  'offset-bt709.mov': [[...x264(), '-output_ts_offset', '1.5', '-colorspace', 'bt709', '-color_range', 'pc'], 'all'],
  'negative-delays-10-bit.mp4': [[...x264(), '-movflags', '+negative_cts_offsets', '-pix_fmt', 'yuv420p10le'], 'all'],
  'no-edits.mp4': [[...x264(':fake-interlaced=1'), '-use_editlist', '0'], 'all'],
  'open-gop.mp4': [x264(':open-gop=1'), 'some'],
  'open-gop-variable-offset.mkv': [[...VARIABLE_RATE, ...x264(':open-gop=1'), '-output_ts_offset', '2'], 'none'],
  'open-gop-hevc.mp4': [['-c:v', 'libx265', '-x265-params', 'log-level=none:keyint=12:min-keyint=12'], 'none'],
};

function encode(name: string, options: string[]): string {
  const path = join(scratch(), name);
  const source = ['-f', 'lavfi', '-i', `testsrc2=size=128x96:rate=30000/1001,trim=end_frame=${FRAMES}`];
  ffmpeg([...source, ...options, '-fps_mode', 'passthrough', path]);
  return path;
}

/** A video, and a check of frames against all of it decoded from start to end with no tricks. */
async function withPlainDecode(path: string, maxSide = 100) {
  const probe = await probeVideo(path);
  const size = fitInside(probe, maxSide);
  const filter = `scale=${size.width}:${size.height}:flags=bicubic+accurate_rnd+full_chroma_int,format=rgb24`;
  const plain = ffmpeg(['-i', path, '-map', '0:v', '-vf', filter, '-fps_mode', 'passthrough', '-f', 'rawvideo', '-']);
  const bytes = size.width * size.height * 3;
  /** The frames that `decode` gives, with -1 for one whose pixels are wrong. */
  const given = async (decode: (take: (frame: DecodedFrame) => Promise<void>) => Promise<void>) => {
    const found: number[] = [];
    await decode(async ({ index, picture }) => {
      found.push(picture.equals(plain.subarray(index * bytes, (index + 1) * bytes)) ? index : -1);
    });
    return found.sort((a, b) => a - b);
  };
  return { pass: { path, probe, size }, given };
}

/** Puts a script in ffmpeg's place that notes its arguments, and returns the way to read those of each decode. */
function watchFfmpeg(before = ''): () => string[] {
  const log = join(scratch(), 'calls');
  const script = write(
    join(scratch(), 'ffmpeg'),
    `#!/bin/sh\necho "$*" >> ${log}\n${before}\nexec ${FFMPEGS[0]} "$@"\n`,
  );
  chmodSync(script, 0o755);
  vi.stubEnv('FRAMEJUDGE_FFMPEG', script);
  onTestFinished(() => void vi.unstubAllEnvs());
  return () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line.includes('-fps_mode'));
}

withEachFfmpeg(() => {
  test.each(Object.entries(VIDEOS))(
    '%s: every path gives the pixels of a plain decode',
    async (name, [options, byLanes]) => {
      const { pass, given } = await withPlainDecode(encode(name, options));
      const track = await readTrack(pass.path);
      expect(track === undefined).toBe(byLanes === 'none');
      if (track) {
        const listed = await listVideo(pass.path);
        expect(pass.probe).toEqual({ ...listed, duration: expect.closeTo(listed.duration, 3) });
        const frames = await given((take) => new Lanes().decode(pass, track, WANTED.toReversed(), take));
        expect(frames).toEqual(byLanes === 'all' ? WANTED : [0, 5, 6]);
      }
      if (byLanes !== 'all') expect(await given((take) => new Decoder().decode(pass, WANTED, take))).toEqual(WANTED);

      // Taken for a huge video, it is worth a seek to each distant keyframe.
      const seeking = { ...pass, probe: { ...pass.probe, width: 4000, height: 2000 } };
      const late = [23, 24, 49, 58];
      expect(stretchesOf(seeking.probe, late)).toEqual([
        [23, 24],
        [49, 58],
      ]);
      const sought = await given(async (take) => {
        for await (const frame of decodeFrames(seeking, late)) await take(frame);
      });
      expect(sought).toEqual(late);
    },
  );

  test('a rotated video, at its own size', async () => {
    const bytes = readFileSync(encode('upright.mp4', x264()));
    const matrix = bytes.indexOf('tkhd') + 44;
    [0, 0x10000, 0, -0x10000, 0].forEach((value, index) => void bytes.writeInt32BE(value, matrix + 4 * index));
    const { pass, given } = await withPlainDecode(write(join(scratch(), 'turned.mp4'), bytes), 768);
    const track = (await readTrack(pass.path)) as Track;
    expect(pass.size).toEqual({ width: 96, height: 128 });
    expect(await given((take) => new Lanes().decode(pass, track, [30, 50], take))).toEqual([30, 50]);
  });
});

test('a decoder is sent no packet after the last wanted frame, and no unwanted one that nothing depends on', async () => {
  const path = encode('v.mp4', x264());
  const track = (await readTrack(path)) as Track;
  const sent: number[] = [];
  for (const group of groupsFor(track, [17]))
    for await (const packets of neededPackets(path, track, group))
      sent.push(...packets.map(({ packet }) => track.packetOf.indexOf(packet)));
  expect(sent).toEqual([12, 16, 14, 20, 18, 17]);
});

test('a damaged index is read or left to ffmpeg, and never throws or hangs', async () => {
  const whole = readFileSync(encode('v.mp4', x264()));
  const [start, random, path] = [whole.indexOf('moov') - 4, seededRandom(8), join(scratch(), 'damaged.mp4')];
  const outcomes = new Set<boolean>();
  for (let trial = 0; trial < 300; trial++) {
    const bytes = Buffer.from(whole);
    bytes[start + Math.floor(random() * (whole.length - start))] = Math.floor(random() * 256);
    outcomes.add((await readTrack(write(path, bytes))) === undefined);
  }
  expect(outcomes).toEqual(new Set([true, false]));
});

describe.skipIf(process.platform === 'win32')('counting ffmpeg’s starts', () => {
  const request = (path: string) => ({ path, kind: 'video' as const, frames: 3, maxSide: 64 });
  const tinted = (hue: number) => encode(`${hue}.mp4`, ['-vf', `hue=h=${hue}`, ...x264()]);
  const open = () => new MediaService(new FileCache(scratch(), 2 ** 30), (_, content) => content);
  const signal = new AbortController().signal;

  test('clips of one format share an ffmpeg, and each gets its own frames', async () => {
    const clips = [0, 90, 180].map(tinted);
    const videos = await Promise.all(clips.map((path) => withPlainDecode(path)));
    const tracks = (await Promise.all(clips.map(readTrack))) as Track[];
    const decodes = watchFfmpeg();
    const lanes = new Lanes();
    const frames = videos.map(({ pass, given }, clip) =>
      given((take) => lanes.decode(pass, tracks[clip] as Track, WANTED, take)),
    );
    expect(await Promise.all(frames)).toEqual([WANTED, WANTED, WANTED]);
    expect(decodes()).toHaveLength(1);
  });

  test('the next videos of a run are decoded before their turn, and a missing one fails only in its own', async () => {
    const [first, next] = [request(tinted(0)), request(tinted(90))];
    const missing = request(join(scratch(), 'gone.mp4'));
    const cache = new FileCache(scratch(), 2 ** 30);
    const media = new MediaService(cache, (_, content) => content);
    const load = media.loaderFor([first, missing, next], signal);
    await load(first);
    const { fingerprint } = await media.video(next.path);
    await vi.waitFor(() => expect(existsSync(cache.path(`${fingerprint}/64-71.jpg`))).toBe(true), 20_000);
    await expect(load(missing)).rejects.toThrow(/gone\.mp4 is missing/);
  });

  test('hardware decoding is off unless asked for, is recorded, and falls back to software', async () => {
    const own = request(encode('v.mp4', x264()));
    const other = { ...own, frames: 4 };
    const decodes = watchFfmpeg('case "$*" in *-hwaccel*) echo "No device available" >&2; exit 1;; esac');
    const media = open();
    const software = await media.loaderFor([], signal)(own);
    expect([software.sent.hardware, software.warnings]).toEqual([undefined, []]);
    expect(decodes().join()).not.toContain('-hwaccel');

    vi.stubEnv('FRAMEJUDGE_HWACCEL', 'vaapi');
    const load = media.loaderFor([], signal);
    const asked = await load(own);
    expect(asked.pictures).toEqual(software.pictures);
    expect(asked.sent.hardware).toBe('vaapi');
    expect(asked.warnings[0]).toMatch(/Hardware decoding \(vaapi\)/);
    const tries = () => decodes().filter((line) => line.includes('-hwaccel vaapi')).length;
    const failed = tries();
    expect(failed).toBeGreaterThan(0);
    expect((await load(other)).pictures).toHaveLength(4);
    expect(tries()).toBe(failed);
  });
});
