// A baseline for the demo's dense pictures. It picks out containers of the colour that is asked about, zooms in on one
// after another until it sees a tag, and reads that from the picture that the tool gave back.
import type { Reply } from '../../../shared/calls';
import { type Box, boundsOf, mapBox, type Point, roundBox, stretch, wholeOf } from '../../../shared/geometry';
import { count } from '../../../shared/text';
import { decodePicture } from '../../media/pictures';
import { ZOOM_TOOL } from '../capabilities';
import type { ModelRequest } from '../model';
import { type Pixels, readTag } from './tags';

const MOST_ZOOMS = 4;
const OVERVIEW_SIDE = 1000;
const SAME_SPOT = 20;
const MARGIN = 5;

const COLOURS: Record<string, (r: number, g: number, b: number) => boolean> = {
  red: (r, g, b) => r - Math.max(g, b) > 110,
  green: (r, g, b) => g - Math.max(r, b) > 70,
  blue: (r, g, b) => b - Math.max(r, g) > 90,
  yellow: (r, g, b) => Math.min(r, g) - b > 120,
};

/** Boxes on a scale of 0 to 1000, from the top down. */
function spotsOf({ rgb, width, height }: Pixels, colour: string): Box[] {
  const spots: Point[][] = [];
  for (let at = 0; at < rgb.length; at += 3) {
    if (!COLOURS[colour]?.(rgb[at] as number, rgb[at + 1] as number, rgb[at + 2] as number)) continue;
    const point: Point = [(1000 * ((at / 3) % width)) / width, (1000 * Math.floor(at / 3 / width)) / height];
    const spot = spots.find(([first = point]) => Math.hypot(first[0] - point[0], first[1] - point[1]) < SAME_SPOT);
    if (spot) spot.push(point);
    else spots.push([point]);
  }
  return spots
    .map(boundsOf)
    .map((box) => box.map((edge, side) => Math.round(edge + (side < 2 ? -MARGIN : MARGIN))) as Box);
}

/** Without a tag to go by, it guesses. */
function answer(question: string, tag: string | undefined, reasoning: string): Reply {
  const dots = tag === undefined ? 3 : [...tag].reduce((sum, sign) => sum + ' .:'.indexOf(sign), 0);
  const parity = /[02468]$/.test(tag ?? '') ? 'even' : 'odd';
  const said = /dots/.test(question) ? dots : /odd or even/.test(question) ? parity : tag?.trim() || '100';
  return { text: `<answer>${said}</answer>`, reasoning };
}

async function answerAtAGlance(question: string, whole: Buffer, colour: string): Promise<Reply> {
  const pixels = await decodePicture(whole, 4096);
  const inPixels = (spot: Box) => roundBox(mapBox(stretch({ width: 1000, height: 1000 }, wholeOf(pixels)), spot));
  const tag = spotsOf(pixels, colour)
    .map((spot) => readTag(pixels, inPixels(spot))?.upright)
    .find((reading) => reading?.misfit === 0 && reading.text.trim());
  return answer(
    question,
    tag?.text,
    tag ? `The tag reads "${tag.text}".` : 'No tag can be read at this size, so this is a guess.',
  );
}

function callOf(turn: number, name: string, given: object, reasoning: string): Reply {
  return { text: null, reasoning, toolCalls: [{ id: `call-${turn}`, name, arguments: JSON.stringify(given) }] };
}

export async function searchYard(
  { tools, turns = [] }: ModelRequest,
  prompt: string,
  pictures: Buffer[],
): Promise<Reply> {
  const question = /^Question: .*/m.exec(prompt)?.[0] ?? prompt;
  const colour = Object.keys(COLOURS).find((name) => question.includes(name)) ?? 'such';
  const [whole, latest] = [pictures[0], pictures.at(-1)];
  if (!whole || !latest) return answer(question, undefined, 'There is no picture, so this is a guess.');
  if (!tools) return answerAtAGlance(question, whole, colour);

  const tag = turns.length ? readTag(await decodePicture(latest, OVERVIEW_SIDE)) : undefined;
  const used = turns.map(({ reply }) => reply.toolCalls?.[0]?.name);
  if (tag && tag.turned.misfit < tag.upright.misfit && used.at(-1) === ZOOM_TOOL)
    return callOf(
      turns.length,
      'image_rotate_tool',
      { angle: 180, img_idx: pictures.length - 1 },
      'There is a tag, but its signs fit better upside down.',
    );
  if (tag) return answer(question, tag.upright.text, `The tag reads "${tag.upright.text}".`);

  const spots = spotsOf(await decodePicture(whole, OVERVIEW_SIDE), colour);
  const next = turns.length < MOST_ZOOMS ? spots[turns.length] : undefined;
  if (!next) return answer(question, undefined, `No tag showed in ${count(turns.length, 'zoom')}, so this is a guess.`);
  const reasoning = turns.length
    ? 'No tag shows there. On to the next.'
    : `The overview shows ${count(spots.length, `${colour} container`)}. Starting from the top.`;
  return callOf(
    turns.length,
    ZOOM_TOOL,
    { bbox_2d: next, label: `${colour} container ${turns.length + 1}`, img_idx: 0 },
    reasoning,
  );
}
