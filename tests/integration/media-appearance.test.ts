// Colour, shape and fields: sampled frames, playback copies, clips, overlay renders and made videos all show the same.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { cutReel, formatOf, framesIn, joinReels, reverseReel, stackReels } from '../../src/main/media/edit';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import { readTrack } from '../../src/main/media/mp4/track';
import { renderVideo } from '../../src/main/media/render';
import { write } from '../support/files';
import {
  FFMPEGS,
  type Frame,
  file,
  frameOf,
  framesOf,
  load,
  open,
  request,
  resizingVideo,
  withEachFfmpeg,
} from '../support/media';
import { ffmpeg, numberedVideo, numberOn, numbersOn } from '../support/videos';

const work = { signal: new AbortController().signal, onFrames: () => undefined, onProgress: () => undefined };
const GREEN = [0, 192, 0];
const [RED, BLUE, WHITE, BLACK] = [
  [255, 0, 0],
  [0, 0, 255],
  [255, 255, 255],
  [0, 0, 0],
];
const TAGGED = 'color_primaries=bt709:color_trc=bt709';

/** Four frames at 10 a second. */
function encode(name: string, graph: string, options: string[] = []): string {
  const path = file(name);
  ffmpeg(['-filter_complex', graph, '-frames:v', '4', ...options, path]);
  return path;
}

const green = (size: string, matrix: string, tags: string, range = 'tv') =>
  `color=0x00C000:s=${size}:r=10,format=rgb24,scale=out_color_matrix=${matrix}:out_range=${range},format=yuv420p,setparams=${tags}`;
/** 160 x 96 and blue, with its top left quarter red. */
const CORNER = 'color=blue:s=160x96:r=10,drawbox=0:0:80:48:red:fill,format=yuv420p';

async function cut(path: string, like = path) {
  const { media } = open();
  const stretch = { video: await media.video(path), speed: 1 };
  const format = formatOf({ video: await media.video(like), speed: 1 });
  return cutReel(stretch, { ...format, path: file('reel.mp4'), frames: framesIn(stretch, format) }, work);
}

/** A frame from each of the ways in which a video is shown or sent. Renders share their filters, so on a further ffmpeg the clip stands for all. */
async function everyWay(path: string, index = 2): Promise<[way: string, frame: Frame][]> {
  const { media } = open();
  const video = await media.video(path);
  const { times } = video.probe;
  const window = request(path, { start: times[index], end: times[index] });
  const [jpeg] = (await media.loaderFor([], work.signal)(window)).pictures;
  const clip = (await media.asFile(window, true, work.signal)).path;
  const frameIn = async (made: string, at: number) => (await framesOf(made))[at] as Frame;
  const ways: [string, Frame][] = [
    ['sampled', await frameOf(await sharp(jpeg).png().toBuffer())],
    ['clip', await frameIn(clip, 0)],
  ];
  if (ffmpegPath() !== FFMPEGS[0]) return ways;
  const overlay = file('overlay.mp4');
  await renderVideo(video, overlay, { ...work, gaze: { points: times.map(() => null), radius: 4 } });
  ways.push(['overlay', await frameIn(overlay, index)], ['made', await frameIn((await cut(path)).path, index)]);
  const playable = (await media.playable(video, work.onProgress)).path;
  return playable === path ? ways : [...ways, ['playback', await frameIn(playable, index)]];
}

function expectColour(frame: Frame, [x, y]: [number, number], colour: number[], about = '', within = 6): void {
  const found = frame.at(x, y);
  const distance = Math.max(...found.map((level, channel) => Math.abs(level - (colour[channel] as number))));
  expect(distance, `${about}: ${found} for ${colour} at ${x}, ${y}`).toBeLessThanOrEqual(within);
}

async function playsAsItIs(path: string): Promise<boolean> {
  const { media } = open();
  return (await media.playable(await media.video(path), work.onProgress)).path === path;
}

/** Sets the signs in an MP4's track matrix, as ffmpeg 5 and 9 share no option that writes it. */
function withMatrix(path: string, [a, b, c, d]: number[]): string {
  const bytes = readFileSync(path);
  for (const [index, sign = 0] of [a, b, 0, c, d].entries())
    bytes.writeInt32BE(sign * 2 ** 16, bytes.indexOf('tkhd') + 44 + 4 * index);
  return write(file('turned.mp4'), bytes);
}

/** Adds a `clap` box to an MP4 whose index is at its end. */
function withCleanAperture(path: string, width: number, height: number, right: number, down: number): string {
  const bytes = readFileSync(path);
  const clap = Buffer.from('\0\0\0\x28clap'.padEnd(40, '\0'), 'latin1');
  for (const [index, value] of [width, 1, height, 1, right, 1, down, 1].entries())
    clap.writeInt32BE(value, 8 + 4 * index);
  let [at, end] = [bytes.lastIndexOf('moov'), 0];
  for (const type of ['moov', 'trak', 'mdia', 'minf', 'stbl', 'stsd', 'avc1']) {
    at = bytes.indexOf(type, at);
    end = at - 4 + bytes.readUInt32BE(at - 4);
    bytes.writeUInt32BE(end - at + 4 + clap.length, at - 4);
  }
  return write(file('cropped.mp4'), Buffer.concat([bytes.subarray(0, end), clap, bytes.subarray(end)]));
}

/** An sRGB-like colour as BT.2408 carries it in HDR, with white at 203 cd/m2, by the forward formulas of BT.2087 and BT.2100. */
function inHdr(colour: number[], transfer: string): number[] {
  const dot = (weights: number[], values: number[]) =>
    weights.reduce((sum, weight, at) => sum + weight * (values[at] as number), 0);
  const linear = colour.map((level) => 203 * (level / 255) ** 2.4);
  const nits = [
    [0.6274, 0.3293, 0.0433],
    [0.0691, 0.9195, 0.0114],
    [0.0164, 0.088, 0.8956],
  ].map((row) => dot(row, linear));
  if (transfer === 'smpte2084')
    return nits
      .map((own) => (own / 1e4) ** 0.1593017578125)
      .map((y) => ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375);
  const scene = nits.map((own) => own / 1000 / (dot([0.2627, 0.678, 0.0593], nits) / 1000) ** (1 / 6));
  return scene.map((e) => (e <= 1 / 12 ? Math.sqrt(3 * e) : 0.17883277 * Math.log(12 * e - 0.28466892) + 0.55991073));
}

withEachFfmpeg(() => {
  test.each([
    ['untagged HD', 'a.mp4', green('128x720', 'bt709', 'colorspace=unknown'), true],
    ['untagged HD in MPEG-4', 'a.avi', green('128x720', 'bt709', 'colorspace=unknown'), false],
    ['untagged SD', 'a.mp4', green('128x718', 'bt601', 'colorspace=unknown'), true],
    ['HD tagged BT.601', 'a.mp4', green('128x720', 'bt601', `colorspace=bt470bg:${TAGGED}`), true],
    [
      'SD with a matrix tag alone, which Chromium ignores',
      'a.mp4',
      green('128x96', 'bt709', 'colorspace=bt709'),
      false,
    ],
    ['full-range VP9', 'a.webm', green('128x96', 'bt709', 'colorspace=bt709:range=pc', 'pc'), true],
    ['HD in RGB', 'a.apng', 'color=0x00C000:s=128x720:r=10,format=rgb24', false],
  ])('%s keeps its colour', async (_, name, graph, asItIs) => {
    const path = encode(name, graph);
    for (const [way, frame] of await everyWay(path)) expectColour(frame, [0.5, 0.5], GREEN, way);
    expect(await playsAsItIs(path)).toBe(asItIs);
  });

  test('clips with different matrices keep their colours when joined, stacked and reversed, in either order', async () => {
    const clips = [
      green('128x96', 'bt709', `colorspace=bt709:${TAGGED}`),
      green('128x96', 'bt601', 'colorspace=unknown'),
    ].map((graph) => encode('a.mp4', graph));
    for (const [first = '', second = ''] of [clips, clips.toReversed()]) {
      const [a, b] = [await cut(first), await cut(second, first)];
      const made = [
        await joinReels(b, a, file('j.mp4'), work),
        await stackReels(a, b, file('s.mp4'), work),
        await reverseReel(b, file('r.mp4'), work),
      ];
      for (const { path } of made)
        for (const frame of await framesOf(path))
          for (const y of [0.25, 0.75]) expectColour(frame, [0.5, y], GREEN, path);
    }
  });

  test('the gaze dot is the same green on a BT.709 video', async () => {
    const video = await open().media.video(
      encode('a.mp4', `color=black:s=128x96,setparams=colorspace=bt709:${TAGGED}`),
    );
    const out = file('out.mp4');
    await renderVideo(video, out, { ...work, gaze: { points: video.probe.times.map(() => [0.5, 0.5]), radius: 30 } });
    expectColour((await framesOf(out))[1] as Frame, [0.5, 0.5], [0, 255, 0], '', 20);
  });

  test.each(['arib-std-b67', 'smpte2084'])(
    '%s is tone-mapped: colours come back, and highlights stay apart',
    async (transfer) => {
      const colours = [
        [128, 128, 128],
        [180, 60, 60],
        [60, 160, 70],
        [70, 80, 180],
        [190, 150, 120],
      ];
      const signals = [...colours, WHITE, [360, 360, 360], [490, 490, 490]].map((colour) => inHdr(colour, transfer));
      const path = file('hdr.mp4');
      const filter = `scale=256:96:flags=neighbor,scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=${transfer},loop=3:1`;
      const raw = Buffer.from(Uint16Array.from(signals.flat(), (signal) => Math.round(65_535 * signal)).buffer);
      ffmpeg(
        ['-f', 'rawvideo', '-pix_fmt', 'rgb48le', '-s', '8x1', '-r', '10', '-i', '-', '-vf', filter, '-crf', '5', path],
        raw,
      );
      for (const [way, frame] of await everyWay(path)) {
        for (const [at, colour] of colours.entries()) expectColour(frame, [(at + 0.5) / 8, 0.5], colour, way, 8);
        const [white = 0, bright = 0, peak = 0] = [5, 6, 7].map((at) => frame.at((at + 0.5) / 8, 0.5)[1]);
        expect([white > 220, bright > white + 10, peak > bright + 2, peak > 250], way).toEqual([
          true,
          true,
          true,
          true,
        ]);
      }
    },
  );

  test.each([
    ['a.mov', ['-c:v', 'qtrle']],
    ['a.webm', ['-c:v', 'libvpx-vp9', '-pix_fmt', 'yuva420p']],
  ])('black on a clear background in %s is shown on white', async (name, options) => {
    const path = encode(name, 'color=black:s=48x96:r=10,format=rgba,pad=96:96:0:0:black@0', options);
    for (const [way, frame] of await everyWay(path)) {
      expectColour(frame, [0.25, 0.5], BLACK, way);
      expectColour(frame, [0.75, 0.5], WHITE, way);
    }
    expect(await playsAsItIs(path)).toBe(false);
  });

  const rotated = (settings: string, name = 'a.mp4') =>
    encode(name, CORNER, ['-bsf:v', `h264_metadata=display_orientation=insert:${settings}`]);
  const cropped = () => withCleanAperture(encode('a.mp4', CORNER), 80, 32, -16, 8);

  // Each gives its size, a place that is red, and places that are blue.
  test.each<[string, () => string, number[], ...[number, number][]]>([
    ['a rotation in the stream', () => rotated('rotate=90'), [96, 160], [0.25, 0.75], [0.25, 0.25], [0.75, 0.75]],
    ['the same in Matroska', () => rotated('rotate=-90', 'a.mkv'), [96, 160], [0.75, 0.25], [0.25, 0.25], [0.75, 0.75]],
    ['a flip in the stream', () => rotated('flip=horizontal'), [160, 96], [0.75, 0.25], [0.25, 0.25], [0.75, 0.75]],
    ['a clean aperture', cropped, [80, 32], [0.6, 0.1], [0.8, 0.1], [0.6, 0.4]],
    [
      'a clean aperture, turned',
      () => withMatrix(cropped(), [0, 1, -1, 0]),
      [32, 80],
      [0.9, 0.6],
      [0.9, 0.8],
      [0.6, 0.6],
    ],
    [
      'a clean aperture, mirrored',
      () => withMatrix(cropped(), [0, 1, 1, 0]),
      [32, 80],
      [0.1, 0.6],
      [0.1, 0.8],
      [0.4, 0.6],
    ],
  ])('%s gives the true shape', async (_, make, size, red, ...blues) => {
    const path = make();
    for (const [way, frame] of await everyWay(path)) {
      expect([frame.width, frame.height], way).toEqual(size);
      expectColour(frame, red, RED, way, 40);
      for (const blue of blues) expectColour(frame, blue, BLUE, way, 40);
    }
    expect(await playsAsItIs(path)).toBe(false);
  });

  test('a rotation in one stream is not taken for that of another with the same header', async () => {
    const [plain, turned] = [encode('a.mp4', CORNER), rotated('rotate=90')];
    expect((await readTrack(plain))?.format).toBe((await readTrack(turned))?.format);
    expect([(await load(plain)).sent.width, (await load(turned)).sent.width]).toEqual([160, 96]);
  });

  test('a .jfif with an EXIF rotation is upright', async () => {
    const jpeg = await sharp(ffmpeg(['-f', 'lavfi', '-i', CORNER, '-frames:v', '1', '-f', 'mjpeg', '-']))
      .withMetadata({ orientation: 6 })
      .toBuffer();
    for (const [way, frame] of await everyWay(write(file('a.jfif'), jpeg), 0)) {
      expect([frame.width, frame.height], way).toEqual([96, 160]);
      expectColour(frame, [0.75, 0.25], RED, way, 40);
    }
  });

  test.each([
    ['a.mp4', false],
    ['a.vob', false],
    ['a.mp4', true],
  ])('interlaced %s (turned: %s) is not combed', async (name, turn) => {
    // The two fields of each frame differ everywhere.
    const fields = "color=s=160x96:r=50,geq=lum='40+30*mod(N,2)+20*N':cb=128:cr=128,interlace=lowpass=off";
    const stored = encode(name, fields, ['-flags', '+ildct+ilme', '-q:v', '2']);
    for (const [way, { at, width, height }] of await everyWay(turn ? withMatrix(stored, [0, 1, -1, 0]) : stored)) {
      const levels = [0, 1, 2].map((step) => at(0.5 + step / width, 0.5 + step / height)[1] as number);
      expect(Math.max(...levels) - Math.min(...levels), way).toBeLessThan(8);
      expect(width, way).toBe(turn ? 96 : 160);
    }
  });

  test('an interlaced frame is the same whether it is sought or decoded from the start', async () => {
    const path = encode('a.mp4', 'testsrc2=s=1920x1080:r=50,interlace', [
      '-frames:v',
      '45',
      '-g',
      '40',
      '-preset',
      'ultrafast',
      '-flags',
      '+ildct',
    ]);
    const [alone, withFirst] = [await load(path, { start: 1.6, end: 1.6 }), await load(path, { end: 1.6, frames: 3 })];
    expect(alone.pictures[0]?.equals(withFirst.pictures[2] as Buffer)).toBe(true);
  });

  test.each(['a.mp4', 'a.h264', 'vp8.webm', 'vp9.webm'])(
    'when the size changes midway in %s, a window holds its own frames',
    async (name) => {
      const path = resizingVideo(name);
      const { media } = open();
      const video = await media.video(path);
      const { times } = video.probe;
      const numbersIn = async (own: string) => numbersOn((await framesOf(own)).map(({ png }) => png));
      const run = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, step) => first + step);
      for (const [first, last] of [
        [0, 25],
        [25, 39],
      ] as const) {
        const window = { start: times[first], end: times[last] };
        const out = file('out.mp4');
        await renderVideo(video, out, { ...work, ...window, gaze: { points: times.map(() => [0, 0]), radius: 1 } });
        expect(await numbersIn(out)).toEqual(run(first, last));
        expectColour((await framesOf(out)).at(-1) as Frame, [0.005, 0.01], [0, 255, 0], 'dot', 60);
        expect(await numbersOn((await load(path, { ...window, frames: 99 })).pictures)).toEqual(run(first, last));
      }
      expect(await numbersIn((await cut(path)).path)).toEqual(run(0, 39));
      expect(video.probe).toMatchObject({ width: 384, height: 192 });
    },
  );

  test('a call that turns from wide to tall is fitted with bars, not stretched', async () => {
    const path = withMatrix(resizingVideo('a.mp4', ['384:192', '96:192'], 'drawbox=c=white:t=fill'), [-1, 0, 0, -1]);
    for (const [way, frame] of await everyWay(path, 30)) {
      expect([frame.width, frame.height], way).toEqual([384, 192]);
      for (const x of [0.35, 0.65]) expectColour(frame, [x, 0.5], BLACK, way);
      for (const x of [0.4, 0.6]) expectColour(frame, [x, 0.5], WHITE, way);
    }
  });

  test.each(['gif', 'webp', 'png'])('an animated .%s is sampled and played by its own times', async (ending) => {
    const gif = numberedVideo(file('a.gif'), { frames: 9, codec: [] });
    const delay = [100, 100, 100, 100, 100, 100, 500, 0, 100];
    const timed = await sharp(gif, { animated: true }).gif({ delay }).toBuffer();
    const path = file(`a.${ending}`);
    if (ending === 'png') ffmpeg(['-i', write(file('b.gif'), timed), '-fps_mode', 'passthrough', '-f', 'apng', path]);
    else
      write(
        path,
        ending === 'gif' ? timed : await sharp(gif, { animated: true }).webp({ delay, lossless: true }).toBuffer(),
      );
    const { media } = open();
    const { pictures, sent, warnings } = await load(path, { kind: 'image', frames: 3 });
    expect([await numbersOn(pictures), sent.frames.map(({ time }) => time), warnings]).toEqual([
      [0, 6, 8],
      [0, 0.6, 1.2],
      [],
    ]);
    expect(await numberOn(await media.resend(path, sent, 1))).toBe(6);
    expect(await numbersOn((await load(path, { kind: 'image', frames: 1 })).pictures)).toEqual([0]);
    expect(await numbersOn((await load(path, { kind: 'image', start: 0.2, end: 0.4 })).pictures)).toEqual([2, 3, 4]);
    expect(await framesOf((await media.playable(await media.video(path), work.onProgress)).path)).toHaveLength(9);
  });
});

test('a JPEG with the scan header that some Samsung phones write is read, and a cut one is still refused', async () => {
  const jpeg = await sharp(numberedVideo(file('a.png'), { frames: 1, from: 77, codec: [] }))
    .jpeg()
    .toBuffer();
  const odd = Buffer.from(jpeg);
  odd[jpeg.indexOf('\0\x3f\0', jpeg.indexOf(Buffer.from([0xff, 0xda]))) + 1] = 0;
  await expect(sharp(odd).toBuffer()).rejects.toThrow('Invalid SOS parameters');
  expect(await numbersOn((await load(write(file('b.jpg'), odd), { kind: 'image' })).pictures)).toEqual([77]);
  await expect(load(write(file('c.jpg'), jpeg.subarray(0, -100)), { kind: 'image' })).rejects.toThrow(
    'c.jpg is not a readable picture',
  );
});
