// EGTEA's gaze, as SMI BeGaze exports it.
import type { GazeSample } from '../../../shared/gaze';
import { parseNumber } from '../values';
import { atFrame } from './clock';

const [WIDTH, HEIGHT, RATE] = [1280, 960, 24];
/** Where x, y, the frame and the event are in a row of so many tokens, for a file whose column row does not say. */
const BY_LENGTH: Record<number, number[]> = { 7: [3, 4, 5, 6], 26: [5, 6, 24, 25] };
const NAMES = [/^[BL] POR X/, /^[BL] POR Y/, /^Frame$/, /Event Info$/];

function frameIn(token: string): number {
  const [hours = 0, minutes = 0, seconds = 0, frames] = token.split(':').map(Number);
  return frames === undefined ? Number(token) : ((hours * 60 + minutes) * 60 + seconds) * RATE + frames;
}

export function readBeGaze(text: string): GazeSample[] {
  const [head = '', ...rows] = text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('##'));
  const names = head.split('\t').map((name) => name.trim());
  const named = NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  return rows.flatMap((row) => {
    const cells = row.split('\t');
    const byName = named.slice(0, 3).every((at) => at >= 0) && cells.length === names.length;
    const tokens = byName ? cells : row.trim().split(/\s+/);
    const places = byName ? named : BY_LENGTH[tokens.length];
    if (!places || tokens.includes('MSG')) return [];
    const [x, y, frame = '', event = 'Fixation'] = places.map((at) => tokens[at]?.trim());
    const sample = { time: atFrame(frameIn(frame), RATE), x: parseNumber(x) / WIDTH, y: parseNumber(y) / HEIGHT };
    // The tracker writes 0, 0 while it has lost the eye.
    const valid =
      /^(?:Fixation|Saccade)$/.test(event) && Number.isFinite(sample.x + sample.y) && sample.x + sample.y !== 0;
    return Number.isFinite(sample.time) ? { ...sample, valid } : [];
  });
}
