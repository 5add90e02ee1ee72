// The demo's dense pictures: a container yard from above, where one container of each vivid colour carries a tiny tag.
import { join } from 'node:path';
import type { Box } from '../../shared/geometry';
import { seededRandom, shuffled } from '../../shared/stats/random';
import { writeWhole } from '../formats/write';
import { loadSharp } from '../media/sharp';
import { inkedCells, TAG } from '../models/builtin/tags';
import { mix, type Rgb } from './draw';

const SIZE = { width: 4096, height: 2304 };
const CONTAINER = { width: 62, height: 24 };
const GROUND: Rgb = [78, 82, 88];
const WORN: Rgb[] = [
  [140, 96, 84],
  [92, 112, 140],
  [104, 128, 116],
  [158, 150, 132],
  [126, 128, 134],
  [150, 122, 92],
  [86, 92, 110],
];
const VIVID = {
  red: [226, 44, 40],
  green: [30, 190, 70],
  blue: [30, 84, 236],
  yellow: [240, 208, 30],
} satisfies Record<string, Rgb>;

const ASKED = {
  reading: (colour: string) => `What number is on the white tag of a ${colour} container?`,
  'upside down': (colour: string) => `The white tag of a ${colour} container is upside down. What number is on it?`,
  counting: (colour: string) => `How many dots are on the white tag of a ${colour} container?`,
  parity: (colour: string) => `Is the number on the white tag of a ${colour} container odd or even?`,
};

/** `behind` is how many untagged containers of its colour lie above it. */
type Needle = [colour: keyof typeof VIVID, category: keyof typeof ASKED, tag: string, answer: string, behind: number];

const YARDS: Needle[][] = [
  [
    ['red', 'upside down', '417', '417', 2],
    ['green', 'reading', '352', '352', 1],
    ['blue', 'counting', ':.:', '5', 0],
    ['yellow', 'parity', '731', 'odd', 1],
  ],
  [
    ['blue', 'reading', '964', '964', 5],
    ['yellow', 'upside down', '608', '608', 1],
    ['red', 'counting', '. :', '3', 1],
    ['green', 'parity', '148', 'even', 2],
  ],
  [
    ['yellow', 'reading', '275', '275', 0],
    ['green', 'upside down', '724', '724', 1],
    ['red', 'counting', ':::', '6', 3],
    ['blue', 'parity', '590', 'even', 0],
  ],
];

/** Every place for a container, row by row, in blocks with lanes between them. */
function slots(): { x: number; y: number }[] {
  const spaced = (length: number, pitch: number, perBlock: number, lane: number) =>
    Array.from(
      { length: Math.ceil(length / pitch) },
      (_, index) => lane + index * pitch + Math.floor(index / perBlock) * lane,
    ).filter((at) => at + pitch + lane / 2 < length);
  const across = spaced(SIZE.width, CONTAINER.width + 4, 8, 44);
  return spaced(SIZE.height, CONTAINER.height + 3, 7, 38).flatMap((y) => across.map((x) => ({ x, y })));
}

function layOut(needles: Needle[], seed: number) {
  const all = slots();
  // Vivid containers keep apart, so that one zoom shows one of them.
  const apart: typeof all = [];
  for (const slot of shuffled(all, seed).slice(0, 200))
    if (apart.every(({ x, y }) => Math.hypot(x - slot.x, y - slot.y) > 240 && y !== slot.y)) apart.push(slot);
  return needles.map((needle) => {
    const behind = needle[4];
    const positions = apart.splice(0, behind + 2).sort((a, b) => a.y - b.y);
    const { x, y } = positions[behind] as (typeof all)[number];
    const tag: Box = [x + 23, y + 7, x + 23 + TAG.width, y + 7 + TAG.height];
    return { needle, positions, tag };
  });
}

function paintYard(layout: ReturnType<typeof layOut>, seed: number): Buffer {
  const random = seededRandom(seed);
  const rgb = Buffer.alloc(SIZE.width * SIZE.height * 3, Buffer.from(GROUND));
  const fill = (x: number, y: number, width: number, height: number, colour: Rgb) => {
    const row = Buffer.alloc(3 * width, Buffer.from(colour));
    for (let line = y; line < y + height; line++) row.copy(rgb, 3 * (line * SIZE.width + x));
  };
  const container = ({ x, y }: { x: number; y: number }, colour: Rgb) => {
    const { width, height } = CONTAINER;
    fill(x + 2, y + 2, width, height, mix(GROUND, [0, 0, 0], 0.45));
    fill(x, y, width, height, colour);
    for (let rib = 4; rib < width - 3; rib += 4) fill(x + rib, y + 2, 1, height - 4, mix(colour, [0, 0, 0], 0.14));
  };
  for (const slot of slots())
    if (random() < 0.9) container(slot, mix(WORN[Math.floor(random() * WORN.length)] as Rgb, GROUND, 0.3 * random()));
  for (const {
    needle: [colour, category, text],
    positions,
    tag: [left, top],
  } of layout) {
    for (const position of positions) container(position, VIVID[colour]);
    fill(left, top, TAG.width, TAG.height, [250, 250, 250]);
    for (const [x, y] of inkedCells(text)) {
      if (category === 'upside down') fill(left + TAG.width - 1 - x, top + TAG.height - 1 - y, 1, 1, [10, 10, 10]);
      else fill(left + x, top + y, 1, 1, [10, 10, 10]);
    }
  }
  return rgb;
}

/** Draws the pictures and writes their questions in VisualNeedle's layout. */
export const YARD_PICTURES = YARDS.map((_, index) => `yard-${index + 1}.jpg`);

export async function writeYards(folder: string): Promise<void> {
  const lines: string[] = [];
  for (const [index, needles] of YARDS.entries()) {
    const name = YARD_PICTURES[index] as string;
    const layout = layOut(needles, index + 1);
    const picture = loadSharp()(paintYard(layout, index + 1), { raw: { ...SIZE, channels: 3 } });
    writeWhole(join(folder, name), await picture.jpeg({ quality: 92, chromaSubsampling: '4:4:4' }).toBuffer());
    for (const {
      needle: [colour, category, , answer],
      tag,
    } of layout) {
      const row = {
        id: `yard-${index + 1}-${colour}`,
        category,
        question: ASKED[category](colour),
        answer,
        image_path: name,
        bbox: tag,
      };
      lines.push(`${JSON.stringify(row)}\n`);
    }
  }
  writeWhole(join(folder, 'questions.jsonl'), lines.join(''));
}
