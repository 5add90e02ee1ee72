// Gaze as SMI's BeGaze exports it, EGTEA's included.
import type { GazeSample } from '../../../shared/gaze';
import { parseNumber } from '../values';
import { atFrame } from './clock';

/** EGTEA's, for a file that does not say. */
const [WIDTH, HEIGHT, RATE] = [1280, 960, 24];
/** Where x, y, the frame and the event are in a row of so many tokens, for a file whose column row does not say. */
const BY_LENGTH: Record<number, number[]> = { 7: [3, 4, 5, 6], 26: [5, 6, 24, 25] };
const NAMES = [/^[BLR] POR X/, /^[BLR] POR Y/, /^Frame$/, /Event Info$/];

interface Line {
  /** The tracker's clock, in seconds. */
  clock: number;
  x: number;
  y: number;
  /** A frame is either a number, or a time code: whole seconds and the frame within the last. */
  seconds?: number;
  frame: number;
  event: string;
}

function frameIn(token: string): Pick<Line, 'seconds' | 'frame'> {
  const [hours = 0, minutes = 0, seconds = 0, frame] = token.split(':').map(Number);
  return frame === undefined
    ? { frame: parseNumber(token) }
    : { seconds: (hours * 60 + minutes) * 60 + seconds, frame };
}

function linesIn(text: string): Line[] {
  const [head = '', ...rows] = text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('##'));
  const names = head.split('\t').map((name) => name.trim());
  const named = NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  return rows.flatMap((row) => {
    const cells = row.split('\t');
    const byName = named.slice(0, 2).every((at) => at >= 0) && cells.length === names.length;
    const tokens = byName ? cells : row.trim().split(/\s+/);
    const places = byName ? named : BY_LENGTH[tokens.length];
    if (!places || tokens.includes('MSG')) return [];
    const [x, y, frame = '', event = 'Fixation'] = places.map((at) => tokens[at]?.trim());
    return { clock: parseNumber(tokens[0]) / 1e6, x: parseNumber(x), y: parseNumber(y), ...frameIn(frame), event };
  });
}

/** The header gives only the tracker's rate, so that of the frames is measured, and then matched to the video's or EGTEA's. */
function frameRate(lines: Line[], videoRate = RATE): number {
  const [first, last] = [lines[0] as Line, lines.at(-1) as Line];
  const framesPerSecond = Math.abs(videoRate - RATE) < 0.005 ? RATE : videoRate;
  if (first.seconds !== undefined) {
    const least = 1 + lines.reduce((most, { frame }) => Math.max(most, frame), 0);
    return least !== RATE && least <= Math.round(framesPerSecond) ? framesPerSecond : Math.max(RATE, least);
  }
  const frames = last.frame - first.frame;
  const measured = frames / (last.clock - first.clock);
  if (!(measured >= 5 && measured <= 240)) return framesPerSecond;
  const nearest = Math.abs(measured - framesPerSecond) < Math.abs(measured - RATE) ? framesPerSecond : RATE;
  // The first and last sample may each lie anywhere in their frame, and clocks drift.
  return Math.abs(measured / nearest - 1) < 0.01 + 1.5 / frames ? nearest : measured;
}

export function readBeGaze(text: string, videoRate?: number): { samples: GazeSample[]; revised: boolean } {
  const [, width = WIDTH, height = HEIGHT] =
    /^## Calibration Area:\s+([1-9]\d*)\s+([1-9]\d*)/m.exec(text)?.map(Number) ?? [];
  const lines = linesIn(text);
  const numbered = lines.filter(({ frame, seconds = 0 }) => Number.isFinite(frame + seconds));
  // A tracker with no scene camera numbers no frames.
  const timed = numbered.length ? numbered : lines.filter(({ clock }) => Number.isFinite(clock));
  const rate = numbered.length ? frameRate(numbered, videoRate) : undefined;
  const samples = timed.map(({ clock, x, y, seconds, frame, event }) => ({
    time: rate ? atFrame((seconds ?? 0) * rate + frame, rate) : clock - (timed[0] as Line).clock,
    frame: rate && rate !== RATE && rate === videoRate && seconds === undefined ? frame : undefined,
    x: x / width,
    y: y / height,
    // The tracker writes 0, 0 while it has lost the eye.
    valid: /^(?:Fixation|Saccade)$/.test(event) && Number.isFinite(x + y) && x + y !== 0,
  }));
  return { samples, revised: width !== WIDTH || height !== HEIGHT || rate !== RATE };
}
