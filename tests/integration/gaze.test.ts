import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { readNpy } from '../../src/main/formats/gaze/npy';
import { readGaze } from '../../src/main/formats/gaze/read';
import { ffmpegCandidates } from '../../src/main/media/ffmpeg';
import { gazeTrack } from '../../src/main/media/gaze-track';
import { type MediaRequest, MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { AppError } from '../../src/shared/errors';
import { findFixations, perFrame, ringRadius } from '../../src/shared/gaze';
import type { GazeSource } from '../../src/shared/requests';
import { cliJson } from '../support/cli';
import { REFERENCE, scratch, write } from '../support/files';
import { dotOn, gazeTable, missBy, SCALE, streamGazeFolder } from '../support/gaze';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const file = (name: string, content?: string | Uint8Array) =>
  content === undefined ? join(scratch(), name) : write(join(scratch(), name), content);
const media = () => new MediaService(new FileCache(file('cache'), 2 ** 30), (_, content) => content);
const never = new AbortController().signal;
const load = (path: string, more: Partial<MediaRequest> = {}) =>
  media().loaderFor([], never)({ path, kind: 'video', frames: 999, maxSide: 768, ...more });

function npy(rows: number[][], shape = `(${rows.length}, 3)`): Buffer {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': ${shape}, }`.padEnd(118);
  return Buffer.concat([
    Buffer.from('\x93NUMPY\x01\x00\x76\x00', 'latin1'),
    Buffer.from(header),
    Buffer.from(new Float64Array(rows.flat()).buffer),
  ]);
}

describe('raw gaze', () => {
  const wide = (x: number, event: string) =>
    [1, 'SMP', 1, 0, 0, x, 240, ...Array(17).fill(0), '00:00:01:00', event].join(' ');
  const mapping = {
    time: 'T',
    x: 'Gx',
    y: 'Gy',
    valid: 'ok',
    timeUnit: 'ms',
    space: 'percent',
    origin: 'bottom-left',
    fromFirst: true,
  } as const;

  // Each holds a sample that does not count, and one at 1 s that is three quarters across and a quarter down.
  test.each<[string, string, string | Buffer, Partial<GazeSource>?]>([
    [
      'BeGaze',
      'g.txt',
      '## BeGaze\nTime\tType\tTrial\tB POR X [px]\tB POR Y [px]\tFrame\tB Event Info\n1\tSMP\t1\t5\t5\t0\tBlink\n2\tMSG\t1\t# Message\n3\tSMP\t1\t960\t240\t24\tFixation\n4\tSMP\t1\t-\t-\t25\t-',
    ],
    ['BeGaze', 'g.txt', '## BeGaze\ncolumns\n1 SMP 1 5 5 0 Blink\n1 SMP 1 960 240 24 Saccade'],
    ['BeGaze', 'g.txt', `## BeGaze\ncolumns\n${wide(5, '-')}\n${wide(960, 'Fixation')}`],
    ['Ego4D', 'g.csv', 'canonical_timestamp_s,confidence,norm_pos_x,norm_pos_y\n0,0.1,0.5,0.5\n1,0.9,0.75,0.75'],
    [
      'Ego4D',
      'g.csv',
      'canonical_timestamp_s,confidence,norm_pos_x,norm_pos_y\n0,0.1,0.5,0.5\n1,0.9,0.75,0.25',
      { flipY: true },
    ],
    ['EgoExoLearn', 'g.npy', npy([...Array(30).fill([0.5, 0.5, 0]), [0.75, 0.25, 1]])],
    [
      'HoloAssist',
      'g_gaze_2d.csv',
      'frame_idx,timestamp_sec,u,v,valid,in_frame\n0,0,,,False,False\n1,0.5,1,1,True,False\n30,1,480,90,True,True',
    ],
    [
      'Pupil Labs',
      'g.csv',
      'gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n900,0,0.2,0.5,0.5\n901,30,1,0.75,0.75',
    ],
    [
      'mobileGazeMapping',
      'g.tsv',
      'timestamp\tframe_idx\tconfidence\tnorm_pos_x\tnorm_pos_y\n9000\t0\t0\t0.5\t0.5\n10000\t30\t1\t0.75\t0.25',
    ],
    ['table', 'g.csv', 'Time;X;Y\n0;;\n1,0;0,75;0,25'],
    ['mapped table', 'g.csv', 'T,Gx,Gy,ok\n5000,1,1,no\n6000,75,75,yes', { mapping }],
  ])('%s, case %#', async (format, name, content, settings) => {
    const gaze = await readGaze({ path: file(name, content), ...settings }, { width: 640, height: 360 });
    expect([gaze.format, gaze.samples.filter(({ valid }) => valid)]).toMatchObject([
      format,
      [{ time: expect.closeTo(1, 1), x: 0.75, y: 0.25 }],
    ]);
  });

  test.each<[string, string | Buffer, RegExp]>([
    ['pixels.csv', 'time,x,y\n0,320,200\n1,330,210', /off the picture, such as \(320\.00, 200\.00\).*pixels/],
    ['ms.csv', 'time,x,y\n0,0.5,0.5\n4000,0.5,0.5', /0\.0 to 4000\.0 s.*probably not seconds/],
    ['late.csv', 'time,x,y\n900,0.5,0.5\n901,0.5,0.5', /do not overlap.*offset/],
    ['odd.csv', 'clock,across,down\n0,0.5,0.5', /its columns are clock, across, down.*Map its columns/],
    ['lost.csv', 'time,x,y\n0,,', /none of its 1 sample is valid/],
    ['shape.npy', npy([[1, 2]], '(1, 2)'), /has the shape \(1, 2\)/],
  ])('%s is refused with its cause', async (name, content, cause) => {
    const video = await media().video(numberedVideo(file('v.mp4'), { frames: 40 }));
    await expect(gazeTrack(video, { path: file(name, content) })).rejects.toThrow(cause);
  });

  test('gaze shorter than its video says so, and an offset moves it', async () => {
    const video = await media().video(numberedVideo(file('v.mp4'), { frames: 40 }));
    const { points, warnings } = await gazeTrack(video, {
      path: file('g.csv', 'time,x,y\n0,0.5,0.5\n0.1,0.5,1.5\n0.2,0.2,0.2'),
      offset: 0.5,
    });
    expect(points.flatMap((point, frame) => (point ? frame : []))).toEqual([5, 7, 8]);
    expect(warnings).toEqual([expect.stringMatching(/runs from 0\.5 to 0\.7 s, and v\.mp4 lasts 4\.0 s/)]);
  });

  test('a damaged NumPy file fails only with a message', () => {
    const whole = npy([
      [0.1, 0.2, 1],
      [0.3, 0.4, 1],
    ]);
    fc.assert(
      fc.property(fc.nat(whole.length), fc.nat(whole.length - 1), fc.nat(255), (length, at, byte) => {
        try {
          expect(readNpy(whole.with(at, byte).subarray(0, length), 'g.npy', 3).length).toBeLessThanOrEqual(2);
        } catch (error) {
          expect(error).toBeInstanceOf(AppError);
        }
      }),
    );
  });

  test('a slow tracker holds between its samples, a blink does not end a fixation, and the ring has three settings', () => {
    const sample = (time: number, x: number, valid = true) => ({ time, x, y: 0.5, valid });
    expect(
      perFrame([sample(0, 0.1), sample(0.1, 0.2), sample(0.2, 0, false)], [0, 0.05, 0.1, 0.15, 0.2, 0.25], 0.3).map(
        (point) => point?.[0],
      ),
    ).toEqual([0.1, 0.1, 0.2, 0.2, undefined, undefined]);
    const samples = Array.from({ length: 51 }, (_, tenth) => sample(tenth / 10, tenth <= 30 ? 0.2 : 0.8, tenth !== 12));
    expect(findFixations(samples)).toEqual([{ start: 0, end: 3, x: expect.closeTo(0.2), y: 0.5 }]);
    expect(
      [{}, { pixels: 170 }, { degrees: 45, fieldOfView: 90 }].map((ring) => Math.round(ringRadius(ring, 640))),
    ).toEqual([100, 170, 320]);
  });

  test.skipIf(!REFERENCE)('both real files import, each the right way up', async () => {
    const first = async (name: string) => {
      const { format, samples } = await readGaze({ path: join(REFERENCE, 'gaze', name) });
      return [format, samples.length, samples[0]?.time, samples[0]?.x.toFixed(3), samples[0]?.y.toFixed(3)];
    };
    expect(await first('gazeData_world.tsv')).toEqual(['mobileGazeMapping', 100, 0, '0.510', '0.053']);
    expect(await first('gaze_positions.csv')).toEqual(['Pupil Labs', 1324, 0, '0.340', '0.111']);
  });
});

describe.each([...new Set(ffmpegCandidates().map((path) => realpathSync(path)))])('the overlay, with %s', (binary) => {
  beforeAll(() => void vi.stubEnv('FRAMEJUDGE_FFMPEG', binary));
  afterAll(() => void vi.unstubAllEnvs());

  test.each([
    ['29.97 fps from 1.5 s', { rate: '30000/1001', filter: SCALE, more: ['-output_ts_offset', '1.5'] }],
    ['a variable rate', { rate: '30', filter: `${SCALE},setpts='if(lt(N,10),N*6,N+50)'` }],
  ])(
    'at %s, the dot is within 2 px on every sampled and rendered frame, and a clip ends with its window',
    async (_, options) => {
      const { call } = await openWorkspace();
      const video = numberedVideo(file("a: 'b'.mp4"), { frames: 24, ...options });
      const { times } = (await media().video(video)).probe;
      const source = { path: file('g.csv', gazeTable(times)) };
      const out = file('out, [1].mp4');
      await call('gaze.render', { video, source, out });
      const overlay = { source, ring: {} };
      for (const [{ pictures }, scale] of [
        [await load(video, { overlay }), 1],
        [await load(video, { overlay, maxSide: 480 }), 0.75],
        [await load(out), 1],
      ] as const) {
        const misses = await Promise.all(
          pictures.map(async (picture, frame) => missBy(await dotOn(picture), frame, scale)),
        );
        expect(misses.map((miss) => miss <= 2)).toEqual(Array(24).fill(true));
      }
      const window = {
        path: video,
        kind: 'video',
        frames: 1,
        maxSide: 1,
        start: times[4],
        end: (times[12] ?? 0) + 0.03,
      } as const;
      const service = media();
      expect(await numbersOn((await load((await service.asFile(window, true, never)).path)).pictures)).toEqual([
        4, 5, 6, 7, 8, 9, 10, 11, 12,
      ]);
      const { pictures } = await load((await service.asFile({ ...window, overlay }, true, never)).path);
      expect(missBy(await dotOn(pictures.at(-1) as Buffer), 12)).toBeLessThanOrEqual(2);
    },
  );
});

test('a cancelled render leaves no file', async () => {
  const { call, core } = await openWorkspace();
  const video = numberedVideo(file('long.mp4'), { frames: 4000, filter: SCALE, more: ['-preset', 'ultrafast'] });
  const folder = scratch();
  core.listen((event) => event.type === 'progress' && event.share > 0 && call('tasks.cancel', {}));
  await expect(
    call('gaze.render', { video, source: { path: file('g.csv', gazeTable([0, 399])) }, out: join(folder, 'o.mp4') }),
  ).rejects.toMatchObject({ kind: 'cancelled' });
  expect(readdirSync(folder)).toEqual([]);
});

test('the command line renders a whole folder once, and lists fixations', async () => {
  const folder = streamGazeFolder(scratch());
  const run = async (...args: string[]) => (await cliJson(['gaze', ...args, '--workspace', join(folder, 'w')])).json;
  expect(await run('overlay', folder)).toMatchObject({
    files: [join(folder, 'dataset/videos/gaze_viz_video/walk.mp4')],
    skipped: 0,
  });
  expect([
    await run('overlay', folder),
    existsSync(join(folder, 'dataset/videos/gaze_viz_video/walk.mp4')),
  ]).toMatchObject([{ files: [], skipped: 1 }, true]);
  const table = file('g.csv', `t,px,py\n${Array.from({ length: 31 }, (_, n) => `${100 * n},50,25`).join('\n')}`);
  expect(
    (
      await run(
        'fixations',
        table,
        '--columns',
        't,px,py',
        '--time-unit',
        'ms',
        '--space',
        'pixels',
        '--size',
        '100x100',
      )
    ).fixations,
  ).toEqual([{ start: 0, end: 3, x: 0.5, y: 0.25 }]);
});
