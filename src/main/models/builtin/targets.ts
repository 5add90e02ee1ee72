// The baselines' answers to questions that ask for a number, time spans or a box.
import { COLOURS, type Scene, type Spot } from './tracker';

/** A smaller step between two frames, as a share of the picture, is no movement. */
const LEAST_STEP = 0.01;
const USUAL_SECONDS = 10;
const USUAL_SIDE = 1000;

/** That of the colour that the prompt names, or else of all vivid pixels. */
function trackFor(prompt: string, { colours, whole }: Scene): Spot[] {
  const named = COLOURS.find((colour) => new RegExp(`\\b${colour}\\b`, 'i').test(prompt));
  return (named && colours.get(named)) ?? whole;
}

function numbersIn(prompt: string, pattern: RegExp): number[] {
  return pattern.exec(prompt)?.slice(1).map(Number) ?? [];
}

/** From the first step of the track to its last. With no movement, the whole window. */
function span(prompt: string, scene: Scene): string {
  const [start = 0, end = start + USUAL_SECONDS] = numbersIn(prompt, /from ([\d.]+) to ([\d.]+) seconds/);
  const track = trackFor(prompt, scene);
  const moving = track.flatMap((spot, index) => {
    const before = track[index - 1];
    return before && Math.hypot(spot.x - before.x, spot.y - before.y) > LEAST_STEP ? [before.frame, spot.frame] : [];
  });
  const timeOf = (frame: number) => Number((start + ((end - start) * (frame + 0.5)) / scene.frames).toFixed(1));
  return JSON.stringify([moving.length ? [Math.min(...moving), Math.max(...moving)].map(timeOf) : [start, end]]);
}

/** A square around the last spot of the track. With none, one in the middle. */
function box(prompt: string, scene: Scene): string {
  const [width = USUAL_SIDE, height = USUAL_SIDE] = numbersIn(prompt, /(\d+) pixels wide and (\d+) high/);
  const { x, y, area } = trackFor(prompt, scene).at(-1) ?? { x: 0.5, y: 0.5, area: 0.25 };
  const reach = Math.max(1, Math.sqrt(area * width * height) / 2);
  const corners = [-reach, reach].flatMap((offset) => [x * width + offset, y * height + offset]);
  return JSON.stringify(
    corners.map((edge, side) => Math.round(Math.min(Math.max(edge, 0), side % 2 ? height : width))),
  );
}

/** The colours in view, and at least 1. */
const number = (_: string, { colours }: Scene): string =>
  String([...colours.values()].filter((track) => track.length > 0).length || 1);

const FORMS = [
  { asks: /one number, in digits/, answer: number },
  { asks: /\[start, end\] pairs/, answer: span },
  { asks: /Reply with one box/, answer: box },
];

/** Undefined for a prompt that asks for none of these. */
export const targetAnswerer = (prompt: string) => FORMS.find(({ asks }) => asks.test(prompt))?.answer;
