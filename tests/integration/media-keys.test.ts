// Correcting how a video is shown changes the request keys and cached frames of that video, and of no other.
import { chmodSync, existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hashOf } from '../../src/main/formats/hash';
import { fingerprintOf } from '../../src/main/media/fingerprint';
import { type MediaRequest, MediaService } from '../../src/main/media/service';
import { write } from '../support/files';
import { file, framesOf, load, open, request, resizingVideo, withEachFfmpeg } from '../support/media';
import { numberedVideo } from '../support/videos';

const never = new AbortController().signal;
const video = (name: string, options: Partial<Parameters<typeof numberedVideo>[1]> = {}) =>
  numberedVideo(file(name), { frames: 4, ...options });
const HD = 'scale=128:720,setsar=1';
const untaggedHd = () =>
  video('a.mp4', {
    filter: HD,
    more: ['-bsf:v', 'h264_metadata=matrix_coefficients=2'],
    codec: ['-pix_fmt', 'yuv420p', '-color_range', 'tv'],
  });
const interlaced = () => video('a.mp4', { filter: 'setfield=tff', more: ['-flags', '+ildct'] });

/** As version 0.1 made it. */
async function releasedKey({ path, kind, maxSide, frames, start, end, overlay }: MediaRequest): Promise<unknown[]> {
  const content = [await fingerprintOf(path), maxSide];
  const gaze = overlay && hashOf([hashOf([await fingerprintOf(overlay.source.path), {}]), overlay.ring]).slice(0, 16);
  return kind === 'image' ? content : [...content, frames, start ?? null, end ?? null, false, [], null, gaze ?? null];
}

async function keepsKey(own: MediaRequest, asFile = false): Promise<boolean> {
  return JSON.stringify(await open().media.keyOf(own, asFile)) === JSON.stringify(await releasedKey(own));
}

withEachFfmpeg(() => {
  test.each<[string, () => string]>([
    ['H.264', () => video('a.mp4')],
    ['tagged HD', () => video('a.mp4', { filter: `${HD},format=yuv420p,setparams=colorspace=bt709` })],
    ['untagged HD in VP9', () => video('a.webm', { filter: HD, codec: ['-pix_fmt', 'yuv420p'] })],
    ['MPEG-TS with several keyframes', () => video('a.ts', { frames: 60 })],
    [
      'VP8 with several keyframes',
      () => video('a.webm', { codec: ['-c:v', 'libvpx', '-pix_fmt', 'yuv420p', '-g', '2'] }),
    ],
  ])('%s keeps its keys and its cached frames', async (_, make) => {
    const own = request(make(), { end: 0.2 });
    expect([await keepsKey(own), await keepsKey(own, true)]).toEqual([true, true]);
    const { cache, media } = open();
    const { sent } = await media.loaderFor([], never)(own);
    expect(cache.has(`${sent.fingerprint}/768-0.jpg`)).toBe(true);
  });

  test('a corrected video gets new keys, unless the model is handed the same file as before', async () => {
    const outcomes = async (path: string) => [
      await keepsKey(request(path)),
      await keepsKey(request(path, { end: 0.1 }), true),
      await keepsKey(request(path), true),
      (await open().media.asFile(request(path), true, never)).path === path,
    ];
    expect(await outcomes(untaggedHd())).toEqual([false, false, true, true]);
    expect(await outcomes(interlaced())).toEqual([false, false, false, false]);
    expect(await outcomes(resizingVideo('a.mp4'))).toEqual([false, false, false, false]);
  });
});

test('a picture keeps its key, and so does the first frame of an animation', async () => {
  const [still, moving] = [1, 4].map((frames) => request(video('a.gif', { frames, codec: [] }), { kind: 'image' })) as [
    MediaRequest,
    MediaRequest,
  ];
  const kept = [still, { ...moving, frames: 1 }, moving].map((own) => keepsKey(own));
  expect(await Promise.all([...kept, keepsKey(moving, true)])).toEqual([true, true, false, true]);
});

test('gaze keeps its key unless it is now read differently', async () => {
  const path = video('a.mp4');
  const pupil = (first: number) => {
    const rows = [0, 1, 2, 3].map((frame) => `${frame / 10},${first + frame},1,0.5,0.5\n`);
    const source = {
      path: write(file('g.csv'), `gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n${rows.join('')}`),
    };
    return keepsKey(request(path, { overlay: { source, ring: {} } }));
  };
  expect([await pupil(0), await pupil(2)]).toEqual([true, false]);
});

test('what version 0.1 cached is not sent again, and its calls still show the frames that they were sent', async () => {
  const path = video('a.mp4', { filter: "geq='255*mod(Y,2)',setfield=tff", more: ['-flags', '+ildct'] });
  const fresh = await load(path, { frames: 4 });
  const { cache, media } = open();
  const { fingerprint } = fresh.sent;
  const stale = Buffer.from([0xff, 0xd8, 0xff, 0xd9]);
  cache.write(`${fingerprint}/768-1.jpg`, stale);
  cache.write(`${fingerprint}/probe-2.json`, JSON.stringify({ times: [0], width: 1, height: 1 }));
  cache.write(`${fingerprint}/clip-0-1-plain.mp4`, stale);
  expect((await media.loaderFor([], never)(request(path, { frames: 4 }))).pictures).toEqual(fresh.pictures);
  expect(await framesOf((await media.asFile(request(path, { end: 0.1 }), true, never)).path)).toHaveLength(2);

  const old = { ...fresh.sent, revision: undefined };
  expect(await media.resend(path, old, 1)).toEqual(stale);
  const [combed] = await framesOf(write(file('a.jpeg'), await media.resend(path, old, 2)));
  expect([combed?.at(0.5, 48 / 96)[1], combed?.at(0.5, 49 / 96)[1]].map((level = 0) => level > 127)).toEqual([
    false,
    true,
  ]);
  expect(await media.resend(path, fresh.sent, 2)).toEqual(fresh.pictures[2]);
});

test.skipIf(process.platform === 'win32')('a key is computed again without starting ffmpeg', async () => {
  const own = request(untaggedHd());
  const { cache, media } = open();
  const key = await media.keyOf(own, false);
  const started = file('started');
  const script = write(file('ffmpeg'), `#!/bin/sh\ntouch ${started}\n`);
  chmodSync(script, 0o755);
  vi.stubEnv('FRAMEJUDGE_FFMPEG', script);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect([await new MediaService(cache, (_, content) => content).keyOf(own, false), existsSync(started)]).toEqual([
    key,
    false,
  ]);
});
