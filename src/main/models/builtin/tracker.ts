// Follows vividly coloured regions through a list of frames.
import { hash } from 'node:crypto';
import { Memo } from '../../formats/memo';
import { decodePicture } from '../../media/pictures';

export const COLOURS = ['red', 'yellow', 'green', 'blue', 'purple'] as const;
export type Colour = (typeof COLOURS)[number];

/** Position and area are shares of the picture, from its top left. */
export interface Spot {
  frame: number;
  x: number;
  y: number;
  area: number;
}

export interface Scene {
  frames: number;
  brightness: number[];
  /** Where each colour was, in the frames that held it. */
  colours: Map<Colour, Spot[]>;
  /** The same for all vivid pixels together: in the whole picture, and in each half. */
  whole: Spot[];
  top: Spot[];
  bottom: Spot[];
}

const SIDE = 128;
const HUE_ENDS = [25, 75, 170, 255, 325];
/** Smaller is noise, and larger is background. */
const AREA = { least: 0.001, most: 0.45 };

function colourOf(r: number, g: number, b: number): Colour | undefined {
  const high = Math.max(r, g, b);
  const range = high - Math.min(r, g, b);
  if (high < 50 || range < 0.55 * high) return undefined;
  const sixth = high === r ? (g - b) / range + 6 : high === g ? (b - r) / range + 2 : (r - g) / range + 4;
  return COLOURS[HUE_ENDS.findIndex((end) => (sixth * 60) % 360 < end)] ?? 'red';
}

type Region = Omit<Spot, 'frame'> | undefined;

interface Look {
  brightness: number;
  colours: Region[];
  whole: Region;
  top: Region;
  bottom: Region;
}

async function look(jpeg: Buffer): Promise<Look> {
  const { rgb, width, height } = await decodePicture(jpeg, SIDE);
  const size = width * height;
  const vivid: { x: number; y: number; colour: Colour }[] = [];
  let light = 0;
  for (let i = 0; i < size; i++) {
    const r = rgb[3 * i] as number;
    const g = rgb[3 * i + 1] as number;
    const b = rgb[3 * i + 2] as number;
    light += r + g + b;
    const colour = colourOf(r, g, b);
    if (colour) vivid.push({ x: (i % width) / width, y: Math.floor(i / width) / height, colour });
  }
  const region = (holds: (pixel: (typeof vivid)[number]) => boolean): Region => {
    const pixels = vivid.filter(holds);
    const area = pixels.length / size;
    const mean = (axis: 'x' | 'y') => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length;
    return area >= AREA.least && area <= AREA.most ? { x: mean('x'), y: mean('y'), area } : undefined;
  };
  return {
    brightness: light / (765 * size),
    colours: COLOURS.map((colour) => region((pixel) => pixel.colour === colour)),
    whole: region(() => true),
    top: region((pixel) => pixel.y < 0.5),
    bottom: region((pixel) => pixel.y >= 0.5),
  };
}

/** Every question on a video brings the same pictures. */
const looks = new Memo<string, Promise<Look>>(512);

export async function observe(jpegs: Buffer[]): Promise<Scene> {
  const seen = await Promise.all(jpegs.map((jpeg) => looks.get(hash('sha1', jpeg), () => look(jpeg))));
  const track = (pick: (frame: Look) => Region): Spot[] =>
    seen.map(pick).flatMap((region, frame) => (region ? { ...region, frame } : []));
  return {
    frames: seen.length,
    brightness: seen.map((frame) => frame.brightness),
    colours: new Map(COLOURS.map((colour, index) => [colour, track((frame) => frame.colours[index])])),
    whole: track((frame) => frame.whole),
    top: track((frame) => frame.top),
    bottom: track((frame) => frame.bottom),
  };
}

/** The change from a track's first spot to its last. */
export function change(track: Spot[], measure: 'x' | 'y' | 'area'): number {
  return (track.at(-1)?.[measure] ?? 0) - (track[0]?.[measure] ?? 0);
}

export function distance(track: Spot[]): number {
  return track
    .slice(1)
    .reduce((sum, spot, i) => sum + Math.hypot(spot.x - (track[i] as Spot).x, spot.y - (track[i] as Spot).y), 0);
}

/** How often a track turns back along one axis. */
export function turns(track: Spot[], axis: 'x' | 'y'): number {
  const steps = track
    .slice(1)
    .map((spot, i) => spot[axis] - (track[i] as Spot)[axis])
    .filter((step) => Math.abs(step) > 0.02);
  return steps.slice(1).filter((step, i) => step * (steps[i] as number) < 0).length;
}
