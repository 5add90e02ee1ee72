// Pictures with known content, and a model that searches them as a test tells it to.
import { join } from 'node:path';
import sharp from 'sharp';
import type { Box } from '../../src/shared/geometry';
import { jsonLines, write } from './files';
import type { Answer, Seen } from './model-server';

export const canvas = (width: number, height: number, background: string) =>
  sharp({ create: { width, height, channels: 3, background } });

/** A picture of one colour with a box of another on it. */
export async function marked(width: number, height: number, [x1, y1, x2, y2]: Box, colour = 'white', ground = 'black') {
  const input = await canvas(x2 - x1, y2 - y1, colour)
    .png()
    .toBuffer();
  return canvas(width, height, ground)
    .composite([{ input, left: x1, top: y1 }])
    .removeAlpha();
}

/** Its size, and its mean colour to the nearest 5. */
export async function looksOf(picture: Buffer | string) {
  const [{ width, height }, { channels }] = await Promise.all([sharp(picture).metadata(), sharp(picture).stats()]);
  return { width, height, colour: channels.slice(0, 3).map(({ mean }) => 5 * Math.round(mean / 5)) };
}

export const toolCall = (name: string, given: object | string, id = 'call-1') => ({
  id,
  type: 'function',
  function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
});

export const calling = (...calls: object[]): Answer => ({
  message: { content: null, tool_calls: calls },
  finish: 'tool_calls',
});
export const zoom = (box: number[], img_idx = 0) =>
  calling(toolCall('image_zoom_in_tool_reason', { bbox_2d: box, label: 'there', img_idx }));

/** How many replies the model has given in this conversation. */
export const turnOf = ({ body }: Seen): number => body.messages.filter(({ role }) => role === 'assistant').length;

export const TARGET: Box = [400, 300, 600, 450];
/** The target on a scale of 0 to 1000. */
export const ON_TARGET = [500, 500, 750, 750];

/** A blue 800 x 600 picture with a red target, and a line about it for each of `rows`. */
export async function needleSet(folder: string, rows: object[] = [{}]): Promise<string> {
  write(join(folder, 'scene.png'), await (await marked(800, 600, TARGET, '#ff0000', '#0000ff')).png().toBuffer());
  const lines = rows.map((row, index) => ({
    question: `Question ${index}: what colour is the sign?`,
    answer: 'red',
    image_path: 'scene.png',
    bbox: TARGET,
    category: 'colour',
    ...row,
  }));
  return write(join(folder, 'needles.jsonl'), jsonLines(lines));
}
