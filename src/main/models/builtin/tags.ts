// The small white tags in the demo's dense pictures: their type face, and how to read one from pixels.
import { type Box, type Size, wholeOf } from '../../../shared/geometry';

export type Pixels = Size & { rgb: Buffer };

/** In cells. Three glyphs of 3 x 5 stand side by side inside a margin. */
export const TAG = { width: 15, height: 9 };

const WHITE = 200;

const FACE: Record<string, string> = {
  '0': '### #.# #.# #.# ###',
  '1': '.#. ##. .#. .#. ###',
  '2': '##. ..# .#. #.. ###',
  '3': '### ..# .## ..# ###',
  '4': '#.# #.# ### ..# ..#',
  '5': '### #.. ##. ..# ##.',
  '6': '### #.. ### #.# ###',
  '7': '### ..# .#. .#. .#.',
  '8': '### #.# ### #.# ###',
  '9': '### #.# ### ..# ###',
  '.': '... ... .#. ... ...',
  ':': '.#. ... ... ... .#.',
  ' ': '... ... ... ... ...',
};

const cellsAt = (slot: number) =>
  Array.from({ length: 15 }, (_, cell) => [2 + 4 * slot + (cell % 3), 2 + Math.floor(cell / 3)] as const);
const inkOf = (sign: string): boolean[] => [...(FACE[sign] ?? '').replaceAll(' ', '')].map((cell) => cell === '#');

/** The cells that are inked on a tag that shows `text`. */
export function inkedCells(text: string): (readonly [number, number])[] {
  return [...text].flatMap((sign, slot) => cellsAt(slot).filter((_, cell) => inkOf(sign)[cell]));
}

export interface TagReading {
  text: string;
  /** Cells that disagree with the nearest glyphs. */
  misfit: number;
}

function readCells(isDark: (x: number, y: number) => boolean): TagReading {
  const signs = [0, 1, 2].map((slot) => {
    const seen = cellsAt(slot).map(([x, y]) => isDark(x, y));
    const fits = Object.keys(FACE).map((sign) => ({
      sign,
      misfit: inkOf(sign).filter((ink, cell) => ink !== seen[cell]).length,
    }));
    return fits.reduce((best, fit) => (fit.misfit < best.misfit ? fit : best));
  });
  return { text: signs.map(({ sign }) => sign).join(''), misfit: signs.reduce((sum, { misfit }) => sum + misfit, 0) };
}

/** Takes all that is white `within` a box for one tag, and reads it both ways up. Undefined where nothing is. */
export function readTag(
  { rgb, width, height }: Pixels,
  within: Box = wholeOf({ width, height }),
): { upright: TagReading; turned: TagReading } | undefined {
  const channel = (x: number, y: number, which: number) => rgb[3 * (y * width + x) + which] as number;
  const light = (x: number, y: number) => Math.min(channel(x, y, 0), channel(x, y, 1), channel(x, y, 2));
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = Math.max(0, within[1]); y < Math.min(height, within[3]); y++) {
    for (let x = Math.max(0, within[0]); x < Math.min(width, within[2]); x++) {
      if (light(x, y) < WHITE) continue;
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + 1),
        Math.max(bottom, y + 1),
      ];
    }
  }
  if (right <= left) return undefined;
  const isDark = (x: number, y: number) =>
    light(
      Math.floor(left + ((x + 0.5) * (right - left)) / TAG.width),
      Math.floor(top + ((y + 0.5) * (bottom - top)) / TAG.height),
    ) < 128;
  return { upright: readCells(isDark), turned: readCells((x, y) => isDark(TAG.width - 1 - x, TAG.height - 1 - y)) };
}
