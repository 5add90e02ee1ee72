// Gaze as every part sees it: x and y from 0 to 1, from the top left of the picture as it is displayed.

import type { Point } from './geometry';
import type { Ring } from './requests';
import { frameAt } from './timeline';

export interface GazeSample {
  time: number;
  /** The video frame that the source ties it to, which then counts for more than its time. */
  frame?: number;
  x: number;
  y: number;
  valid: boolean;
}

export type { Point };

export interface Fixation {
  start: number;
  end: number;
  x: number;
  y: number;
}

/** What the player is sent of a video's gaze. */
export interface GazeTrack {
  format: string;
  /** One for each frame; null where gaze is untracked or off the picture. */
  points: (Point | null)[];
  fixations: Fixation[];
  warnings: string[];
}

/** In pixels of the video, from the outside in. The first takes its radius from the ring setting. */
export const OVERLAY = {
  ring: { colour: [255, 0, 0], width: 3 },
  rim: { colour: [0, 0, 0], radius: 10, width: 2 },
  dot: { colour: [0, 255, 0], radius: 8 },
} as const;
const RING_SHARE = 0.156;

export function ringRadius({ pixels, degrees, fieldOfView }: Ring, width: number): number {
  const tan = (angle: number) => Math.tan((angle * Math.PI) / 180);
  return pixels ?? (degrees && fieldOfView ? ((width / 2) * tan(degrees)) / tan(fieldOfView / 2) : RING_SHARE * width);
}

export const onPicture = ({ x, y, valid }: GazeSample): boolean => valid && x >= 0 && x <= 1 && y >= 0 && y <= 1;

/** The samples on the video's clock, in order. Those tied to a frame that the video lacks fall after its end, at its mean rate. */
export function onVideoClock(
  samples: GazeSample[],
  times: readonly number[] | undefined,
  duration: number,
  offset: number,
): GazeSample[] {
  const timeOf = ({ time, frame }: GazeSample) =>
    times && frame !== undefined ? (times[frame] ?? (frame * duration) / times.length) : time;
  return samples.map((sample) => ({ ...sample, time: timeOf(sample) + offset })).sort((a, b) => a.time - b.time);
}

/** The mean of the valid samples within each frame. Where the tracker is slower than the video, a sample holds until the next is due. */
export function perFrame(samples: GazeSample[], times: readonly number[], duration: number): (Point | null)[] {
  const inside = samples.filter(({ time }) => time > -1e-5 && time < duration);
  const byFrame = Map.groupBy(inside, ({ time }) => frameAt(times, time));
  const gaps = inside
    .slice(1)
    .map((sample, index) => sample.time - (inside[index] as GazeSample).time)
    .filter((gap) => gap > 0)
    .sort((a, b) => a - b);
  const hold = Math.min(0.25, gaps[gaps.length >> 1] ?? 0) * 1.05;
  let latest: GazeSample | undefined;
  return times.map((time, frame) => {
    const samples = byFrame.get(frame) ?? (latest && time - latest.time < hold ? [latest] : []);
    latest = samples.at(-1) ?? latest;
    const seen = samples.filter(onPicture);
    const mean = (axis: 'x' | 'y') =>
      Math.round((1e5 * seen.reduce((sum, sample) => sum + sample[axis], 0)) / seen.length) / 1e5;
    return seen.length ? [mean('x'), mean('y')] : null;
  });
}

export const FIXATION_DEFAULTS = { radius: 0.15, minSeconds: 2.5, blinkSeconds: 0.3 };

/** Runs of valid samples that stay within `radius` of their first. A gap no longer than a blink does not end one. */
export function findFixations(
  samples: GazeSample[],
  { radius, minSeconds, blinkSeconds } = FIXATION_DEFAULTS,
): Fixation[] {
  const runs: GazeSample[][] = [];
  for (const sample of samples.filter(onPicture)) {
    const run = runs.at(-1) ?? [];
    const [first, last] = [run[0], run.at(-1)];
    if (
      first &&
      last &&
      Math.hypot(sample.x - first.x, sample.y - first.y) <= radius &&
      sample.time - last.time <= blinkSeconds
    )
      run.push(sample);
    else runs.push([sample]);
  }
  return runs
    .map((run) => {
      const mean = (axis: 'x' | 'y') => run.reduce((sum, sample) => sum + sample[axis], 0) / run.length;
      return { start: run[0]?.time ?? 0, end: run.at(-1)?.time ?? 0, x: mean('x'), y: mean('y') };
    })
    .filter(({ start, end }) => end - start >= minSeconds);
}
