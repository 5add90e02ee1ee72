// Draws a figure's frames, the marks on them, and time spans.
import { areaOf, type Box, boundsOf, cornersOf, type Point } from '../../../shared/geometry';
import { round } from '../../../shared/text';
import type { Outline, Still, Strip, Timeline } from './content';
import { LEADING, type Paint, type Sheet } from './sheet';

export const GREY = '#5c5c5c';
export const RULE = '#cfcfcf';
export const GREEN = '#00754a';
export const SMALL = { size: 6, colour: GREY };

/** Apart for most kinds of colour blindness. A box is also dashed and named. */
const ANSWER_COLOURS = ['#0062a3', '#a8407c', '#c24e00', '#6b5b00', '#5b3fa8', '#333333'];
const colourOf = (answer?: number): string =>
  answer === undefined ? GREEN : (ANSWER_COLOURS[answer % ANSWER_COLOURS.length] as string);
const strokeOf = ({ answer }: Outline): Paint => ({
  stroke: colourOf(answer),
  lineWidth: 0.9,
  dash: answer === undefined ? undefined : [2.4, 1.3],
});

const GAP = 1.5;
/** The frames of a row are at least this tall, and pictures at most. */
const [LOWEST, TALLEST] = [24, 130];
const TAG = { size: 5.5, isBold: true, colour: '#ffffff' };

const overlaps = (a: Box, b: Box): boolean => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** A box that is too small to print is drawn as a small square around it. */
function visible(corners: Point[]): Point[] {
  const [left, top, right, bottom] = boundsOf(corners);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return Math.max(right - left, bottom - top) < 5 ? cornersOf([x - 2.5, y - 2.5, x + 2.5, y + 2.5]) : corners;
}

/** Each name goes above its box or below it, wherever it stays on the picture and covers no other name and no small box. */
function drawTags(sheet: Sheet, outlines: Outline[], [left, top, right, bottom]: Box): void {
  const taken = outlines.map(({ corners }) => boundsOf(corners)).filter((box) => areaOf(box) < 400);
  for (const { corners, label, answer } of outlines.filter(({ label }) => label)) {
    const [line] = sheet.type.wrap(label, TAG, 0.7 * (right - left), 1);
    if (!line) continue;
    const [width, height, bounds] = [line.width + 3, TAG.size * LEADING, boundsOf(corners)];
    const x = Math.max(left, Math.min(bounds[0] - 0.45, right - width));
    const outside = [0, 1, 2].flatMap((step) => [bounds[1] - (step + 1) * height, bounds[3] + step * height]);
    const inside = [0, 1, 2].map((step) => Math.max(top, bounds[1]) + step * height);
    const places = [...outside, ...inside].map((y): Box => [x, y, x + width, y + height - 0.01]);
    const place = places.find(
      (box) => box[1] >= top && box[3] <= bottom && !taken.some((other) => overlaps(box, other)),
    );
    if (!place) continue;
    taken.push(place);
    sheet.rect(place, { fill: colourOf(answer) });
    sheet.lines([line], [x + 1.5, place[1]], TAG);
  }
}

/** Returns the bottom of its caption. */
function drawStill(sheet: Sheet, { jpeg, caption, outlines, gaze, enlarges }: Still, box: Box): number {
  const [left, top, right, bottom] = box;
  const width = right - left;
  if (!jpeg) {
    sheet.rect(box, { fill: '#efefef' });
    const lines = sheet.type.wrap(caption, SMALL, width - 4, 2);
    sheet.lines(lines, [left, (top + bottom - lines.length * SMALL.size * LEADING) / 2], SMALL, width);
    return bottom;
  }
  const place = ([x, y]: Point): Point => [left + x * width, top + y * (bottom - top)];
  sheet.shapes.push({ kind: 'picture', box, jpeg });
  const inset = (by: number): Box => [left + by, top + by, right - by, bottom - by];
  sheet.rect(inset(enlarges ? 0.45 : 0.1), enlarges ? strokeOf(enlarges) : { stroke: RULE, lineWidth: 0.2 });
  // The ring is in the frame's pixels too, but too thin to print at this size.
  if (gaze) {
    sheet.circle(place(gaze.centre), gaze.radius * width, { stroke: '#ff0000', lineWidth: 0.7, clip: box });
    sheet.circle(place(gaze.centre), 0.8, { fill: '#00ff00', stroke: '#000000', lineWidth: 0.25, clip: box });
  }
  const placed = outlines.map((outline) => ({ ...outline, corners: visible(outline.corners.map(place)) }));
  for (const { corners } of placed) sheet.line(corners, { stroke: '#ffffff', lineWidth: 1.6, clip: box }, true);
  for (const outline of placed) sheet.line(outline.corners, { ...strokeOf(outline), clip: box }, true);
  drawTags(sheet, placed, box);
  return caption ? sheet.centred(caption, [left, bottom + 0.5], width, SMALL, 2) : bottom;
}

const aspectOf = ({ width, height }: Still): number => width / height;
const heightFor = (row: Still[], width: number): number =>
  (width - GAP * (row.length - 1)) / row.reduce((sum, still) => sum + aspectOf(still), 0);

/** In the fewest equal rows that leave each frame tall enough, and wide enough for its time. */
function rowsOf(stills: Still[], width: number): Still[][] {
  const sizeFor = (rows: number) => Math.ceil(stills.length / rows);
  const isLegible = (size: number) =>
    size === 1 || (heightFor(stills.slice(0, size), width) >= LOWEST && width / size >= 26);
  let rows = 1;
  while (!isLegible(sizeFor(rows))) rows++;
  const size = sizeFor(rows);
  return Array.from({ length: Math.ceil(stills.length / size) }, (_, row) =>
    stills.slice(row * size, (row + 1) * size),
  );
}

function drawRows(sheet: Sheet, stills: Still[], [x, top]: Point, width: number): Point {
  const rows = rowsOf(stills, width);
  const tallest = stills.some(({ jpeg }) => jpeg) ? TALLEST : LOWEST;
  const height = Math.min(tallest, ...rows.map((row) => heightFor(row, width)));
  let [right, y] = [x, top];
  for (const row of rows) {
    let left = x;
    const bottoms = row.map((still) => {
      const end = left + (tallest === LOWEST ? (width + GAP) / row.length - GAP : height * aspectOf(still));
      const bottom = drawStill(sheet, still, [left, y, end, y + height]);
      [left, right] = [end + GAP, Math.max(right, end)];
      return bottom;
    });
    y = Math.max(...bottoms) + 2;
  }
  return [right, y];
}

/** Pictures that follow one another share a row. Returns the bottom right corner of what was drawn. */
export function drawStrips(sheet: Sheet, strips: Strip[], [x, top]: Point, width: number): Point {
  const groups: Strip[] = [];
  for (const { label, stills, isVideo } of strips) {
    const last = groups.at(-1);
    const named = stills.map((still) => ({ ...still, caption: still.caption || (label ?? '') }));
    if (last && !last.isVideo && !isVideo) last.stills.push(...named);
    else groups.push({ label: isVideo ? label : undefined, stills: named, isVideo });
  }
  return groups.reduce<Point>(
    ([right, y], { label, stills }) => {
      const start = label ? sheet.text(label, [x, y], width, { ...SMALL, isBold: true }) + 0.5 : y;
      const [end, bottom] = drawRows(sheet, stills, [x, start], width);
      return [Math.max(right, end), bottom];
    },
    [x, top],
  );
}

/** A lane for the key and for each answer, over a time axis on which the strip's frames are ticks. Returns its bottom. */
export function drawTimeline(
  sheet: Sheet,
  { start, end, frames, lanes }: Timeline,
  [x, top]: Point,
  width: number,
  names: number,
): number {
  const [left, step] = [x + names, 8];
  const at = (time: number) =>
    left + (x + width - left) * Math.min(1, Math.max(0, (time - start) / (end - start || 1)));
  for (const [index, { name, spans, answer }] of lanes.entries()) {
    const y = top + index * step;
    sheet.text(name, [x, y], names - 3, SMALL, 1);
    sheet.rect([left, y + 1.5, x + width, y + 6.5], { fill: '#efefef' });
    // An answer is judged on its first span, so its others are thin.
    for (const [rank, [from, to]] of spans.entries()) {
      const trim = answer !== undefined && rank > 0 ? 1.8 : 0;
      const begin = Math.min(at(from), x + width - 0.8);
      sheet.rect([begin, y + 1.5 + trim, Math.max(at(to), begin + 0.8), y + 6.5 - trim], { fill: colourOf(answer) });
    }
  }
  const axis = top + lanes.length * step + 1;
  const thin = { stroke: GREY, lineWidth: 0.4 };
  sheet.line(
    [
      [left, axis],
      [x + width, axis],
    ],
    thin,
  );
  for (const time of frames)
    sheet.line(
      [
        [at(time), axis - 1.5],
        [at(time), axis + 1.5],
      ],
      thin,
    );
  const [first, last] = [start, end].map((time) => `${round(time)} s`) as [string, string];
  sheet.text(first, [left, axis + 1.5], width, SMALL);
  return sheet.text(last, [x + width - sheet.type.widthOf(last, SMALL), axis + 1.5], width, SMALL) + 2;
}
