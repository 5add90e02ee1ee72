/** Timestamps reach us rounded to microseconds, from ffmpeg and from the browser alike. */
export const TIME_SLACK = 1e-5;

/** The frame on screen at `time`: the last one that starts at or before it. */
export function frameAt(times: readonly number[], time: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((times[middle] as number) <= time + TIME_SLACK) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The first and last frame inside a window. A window that falls between two frames holds the one on screen. */
export function frameRange(times: readonly number[], start = 0, end = Number.POSITIVE_INFINITY): [number, number] {
  const last = frameAt(times, end);
  const onScreen = frameAt(times, start);
  const first = (times[onScreen] as number) < start - TIME_SLACK ? onScreen + 1 : onScreen;
  return [Math.min(first, last), last];
}

/** How many frames a window gives at `fps`, counting one at its start. */
export const framesAtRate = (seconds: number, fps: number): number =>
  Math.max(1, Math.ceil(seconds * fps - TIME_SLACK * fps));

/** The frames on screen every 1 / `fps` seconds from the window's start, each once. */
export function sampleAtRate(times: readonly number[], fps: number, wanted: number, start = 0, end?: number): number[] {
  const [first, last] = frameRange(times, start, end);
  const frameOf = (step: number) => Math.min(last, Math.max(first, frameAt(times, start + step / fps)));
  return [...new Set(Array.from({ length: wanted }, (_, step) => frameOf(step)))];
}

/**
 * `wanted` distinct frames, evenly spaced in time from the window's first frame to its last; one frame is the middle.
 * Fewer only where the window holds fewer. With `recent`, half of them fall in its last quarter.
 */
export function sampleFrames(
  times: readonly number[],
  wanted: number,
  start?: number,
  end?: number,
  spacing?: 'recent',
): number[] {
  const [first, last] = frameRange(times, start, end);
  const total = Math.min(wanted, last - first + 1);
  const from = times[first] as number;
  const span = (times[last] as number) - from;
  const picked: number[] = [];
  for (let i = 0; i < total; i++) {
    const share = total === 1 ? (spacing ? 1 : 0.5) : i / (total - 1);
    const ideal = frameAt(times, from + span * (spacing ? 1 - (1 - share) ** 2 : share));
    // Where frames are sparse, two targets can land on one frame: move on, leaving room for those to come.
    const afterPrevious = Math.max(ideal, (picked.at(-1) ?? first - 1) + 1);
    picked.push(Math.min(afterPrevious, last - (total - 1 - i)));
  }
  return picked;
}
