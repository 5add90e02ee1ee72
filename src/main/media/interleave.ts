import type { Cue } from '../../shared/arena/types';

const SHORTEST_SPAN = 1;

/** Without the lines that are still being said when a window ends, as they tell what comes next. Later ones are never sent. */
export function finishedBy(cues: Cue[], end = Number.POSITIVE_INFINITY): Cue[] {
  return cues.filter((cue) => (cue.end ?? Number.POSITIVE_INFINITY) <= end || cue.start > end + SHORTEST_SPAN / 2);
}

/** Puts each picture's time before it. Shuffled frames take each other's times, which would otherwise give the order away. */
export function withTimestamps<F>(content: (F | string)[], times: number[]): (F | string)[] {
  const left = times.toSorted((x, y) => y - x);
  return content.flatMap((piece) =>
    typeof piece === 'string' ? [piece] : [`Frame at ${Number(left.pop()?.toFixed(2))} s:`, piece],
  );
}

/**
 * Frames in the order given, with each subtitle line placed at its midpoint. A line is left out unless a frame falls inside its
 * span, widened to a second if it is shorter: the model is told only of moments that it is shown.
 */
export function interleave<F>(frames: { time: number; picture: F }[], cues: Cue[], duration: number): (F | string)[] {
  const lines = cues.flatMap(({ start, end, text }) => {
    const middle = (start + (end ?? duration)) / 2;
    const reach = Math.max(SHORTEST_SPAN, (end ?? duration) - start) / 2;
    return frames.some(({ time }) => Math.abs(time - middle) <= reach) ? { time: middle, value: text } : [];
  });
  // Shuffled frames take each other's moments, or the sort below would put them back in order.
  const moments = frames.map(({ time }) => time).sort((x, y) => x - y);
  const all = [...frames.map(({ picture }, index) => ({ time: moments[index] as number, value: picture })), ...lines];
  return all.sort((x, y) => x.time - y.time).map(({ value }) => value);
}
