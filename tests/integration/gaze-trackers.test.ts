// The exports of Tobii, BeGaze and Pupil Player, lined up with a video.
import { expect, test } from 'vitest';
import { readGaze } from '../../src/main/formats/gaze/read';
import { gazeTrack } from '../../src/main/media/gaze-track';
import type { GazeMapping, GazeSource } from '../../src/shared/requests';
import { cliJson } from '../support/cli';
import { write } from '../support/files';
import { dotOn, SCALE, SIZE } from '../support/gaze';
import { file, framesOf, open } from '../support/media';
import { numberedVideo } from '../support/videos';

const range = (count: number, first = 0) => Array.from({ length: count }, (_, index) => first + index);
const table = (rows: unknown[][], head = '') =>
  write(file('g.tsv'), head + rows.map((row) => row.join('\t')).join('\r\n'));

/** The gaze's x on each frame of a video. */
async function across(source: GazeSource, frames: number, rate = '10') {
  const { points, warnings } = await gazeTrack(
    await open().media.video(numberedVideo(file('v.mp4'), { frames, rate })),
    source,
  );
  return { xs: points.map((point) => point?.[0] ?? null), warnings };
}

const tobii = (time: string, valid?: string): GazeMapping => ({
  time,
  x: 'X',
  y: 'Y',
  valid,
  timeUnit: 'ms',
  space: 'percent',
  origin: 'top-left',
});

test.each([
  ['ValidityLeft', [0, 1, 2, 3, 4], [true, true, false, false, false]],
  ['ValidityRight', [0, 0], [true, true]],
  ['ValidityLeft', [0, 1], [true, true]],
  ['Validity left', [0, 4], [true, false]],
  ['Validity left', ['Valid', 'Invalid'], [true, false]],
  ['left_gaze_point_validity', [1, 0], [true, false]],
  ['confidence', [4, 0], [true, false]],
])('a column %s of %j', async (name, values, kept) => {
  const path = table([['T', 'X', 'Y', name], ...values.map((value, row) => [row, 50, 50, value])]);
  expect((await readGaze({ path, mapping: tobii('T', name) })).samples.map(({ valid }) => valid)).toEqual(kept);
});

test.each([['Sensor'], ['Participant']])(
  "Pro Lab's gyroscope and event rows are not gaze, with a column %s",
  async (second) => {
    const named = (sensor: string) => (second === 'Sensor' ? sensor : 'P1');
    const rows = range(40).map((step) => {
      const time = 5000 + 25 * (step + 4);
      if (step % 8) return [time, named('Gyroscope'), '', '', '', 0.3];
      return [time, named('Eye Tracker'), '', ...(step === 16 ? ['', ''] : [25, 50]), ''];
    });
    const path = table([
      ['Recording timestamp', second, 'Event', 'X', 'Y', 'Gyro X [°/s]'],
      [5000, named(''), 'RecordingStart', '', '', ''],
      ...rows,
    ]);
    expect(await across({ path, mapping: { ...tobii('Recording timestamp'), fromFirst: true } }, 11)).toEqual({
      xs: [null, 0.25, 0.25, 0.25, 0.25, null, null, 0.25, 0.25, 0.25, 0.25],
      warnings: [],
    });
  },
);

const BEGAZE = ['Time', 'Type', 'Trial', 'B POR X [px]', 'B POR Y [px]', 'Frame', 'B Event Info'];
const timeCode = (frame: number, rate: number) => `00:00:0${Math.floor(frame / rate)}:${frame % rate}`;

test.each<[string, number, (frame: number) => unknown]>([
  ['frame numbers', 30, (frame) => frame],
  ['frame numbers', 25, (frame) => frame],
  ['time codes', 30, (frame) => timeCode(frame, 30)],
  ['no frames', 30, () => '-'],
])(
  'BeGaze with %s at %i a second is scaled to its calibration area, and follows the video',
  async (_, rate, frameCell) => {
    const rows = range(60).map((frame) => [
      9e9 + Math.ceil((1e6 * frame) / rate),
      'SMP',
      1,
      frame < 45 ? 960 : 480,
      540,
      frameCell(frame),
      'Fixation',
    ]);
    const path = table([BEGAZE, ...rows], '## [BeGaze]\r\n## Sample Rate:\t60\r\n## Calibration Area:\t1920\t1080\r\n');
    expect((await across({ path }, 60, String(rate))).xs).toEqual(range(60).map((frame) => (frame < 45 ? 0.5 : 0.25)));
    expect((await readGaze({ path })).samples[45]).toMatchObject({ time: expect.closeTo(45 / rate, 1), y: 0.5 });
  },
);

test("EGTEA's gaze is read as before, on a copy of its video at another rate too", async () => {
  const rows = range(48).map((frame) => [
    Math.round((1e6 * frame) / 24),
    'SMP',
    1,
    frame < 24 ? 640 : 320,
    480,
    frame,
    'Fixation',
  ]);
  const path = table([BEGAZE, ...rows], '## Calibration Area:\t1280\t960\r\n');
  expect((await across({ path }, 20)).xs).toEqual(range(20).map((frame) => (frame < 10 ? 0.5 : 0.25)));
  expect((await readGaze({ path })).revised).toBe(false);
});

/** Frames 8 to 27 of a recording: the gaze is at 0.25 on the first ten and 0.75 on the rest. */
const pupil = (frames = range(20, 8)) =>
  table([
    ['gaze_timestamp', 'world_index', 'confidence', 'norm_pos_x', 'norm_pos_y'],
    ...frames.map((frame) => [5000 + frame / 10, frame, 0.99, frame < 18 ? 0.25 : 0.75, 0.5]),
  ]);
const TRIMMED = [...Array(10).fill(0.25), ...Array(10).fill(0.75)];

test('a trimmed Pupil export is drawn from the first frame of its video', async () => {
  const [video, out] = [numberedVideo(file('world.mp4'), { frames: 20, filter: SCALE }), file('out.mp4')];
  await cliJson(['gaze', 'overlay', video, pupil(), '--out', out, '--workspace', file('workspace')]);
  const dots = await Promise.all((await framesOf(out)).map(({ png }) => dotOn(png)));
  expect(dots.map((dot) => dot && Math.round((100 * dot[0]) / SIZE.width) / 100)).toEqual(TRIMMED);
});

test("Pupil's frame numbers stand with the whole recording's video, and an offset works with either", async () => {
  const path = pupil();
  const whole = [...Array(8).fill(null), ...TRIMMED];
  expect((await across({ path }, 28)).xs).toEqual(whole);
  expect((await across({ path }, 27)).xs).toEqual(whole.slice(0, 27));
  expect((await across({ path }, 40)).xs.slice(0, 28)).toEqual(whole);
  expect(await across({ path, offset: -0.8 }, 20)).toEqual({ xs: TRIMMED, warnings: [] });
  expect((await across({ path, offset: 0.1 }, 20)).xs).toEqual([null, ...TRIMMED.slice(0, 19)]);
  expect((await across({ path: pupil(range(28)), offset: -0.8 }, 20)).xs).toEqual(TRIMMED);
  expect((await across({ path: pupil(range(15, 500)) }, 20)).warnings).toEqual([
    expect.stringMatching(/trimmed export.*5 frames fewer.*up to 0\.50 s/),
  ]);
});
