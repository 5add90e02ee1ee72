// A small painter for the demo's clips. The scenery is muted, so that only the actors are vivid.

export const SIZE = { width: 640, height: 360 };
const { width, height } = SIZE;
/** The scenery is this many pictures wide, for the camera to pan over. */
const PANORAMA = 2;

export type Rgb = [number, number, number];

/** `x` and `y` are shares of the picture's width and height, and `radius` a share of its height. */
export interface Actor {
  shape: 'ball' | 'box' | 'kite';
  colour: Rgb;
  x: number;
  y: number;
  radius: number;
}

export interface Shot {
  actors: Actor[];
  /** How far the camera has moved to the right, in picture widths. */
  pan?: number;
  light?: number;
  /** Two half-height pictures, one above the other. */
  stacked?: boolean;
}

const length = (x: number, y: number): number => Math.sqrt(x * x + y * y);
const clamp = (value: number): number => Math.min(1, Math.max(0, value));
export const mix = (a: Rgb, b: Rgb, share: number): Rgb =>
  a.map((value, i) => value + ((b[i] as number) - value) * share) as Rgb;

const RIDGES: { level: number; wave: number; height: number; colour: Rgb }[] = [
  { level: 0.56, wave: 5.3, height: 0.07, colour: [150, 168, 190] },
  { level: 0.68, wave: 8.1, height: 0.05, colour: [118, 142, 156] },
  { level: 0.8, wave: 3.7, height: 0.025, colour: [92, 120, 116] },
];

function paintScenery(): Uint8Array {
  const pixels = new Uint8Array(PANORAMA * width * height * 3);
  for (let x = 0; x < PANORAMA * width; x++) {
    const along = x / width;
    const crests = RIDGES.map(
      (ridge) =>
        ridge.level +
        ridge.height * (Math.sin(along * ridge.wave + ridge.wave) + 0.4 * Math.sin(along * ridge.wave * 2.7)),
    );
    for (let y = 0; y < height; y++) {
      const sky = mix([168, 196, 226], [240, 232, 222], clamp(y / height / 0.6));
      const colour = RIDGES.reduce(
        (behind, ridge, i) => mix(behind, ridge.colour, clamp(y - (crests[i] as number) * height)),
        sky,
      );
      pixels.set(colour, 3 * (y * PANORAMA * width + x));
    }
  }
  return pixels;
}

/** Distance from the shape's edge in radii, negative inside. */
const OUTLINES: Record<Actor['shape'], (x: number, y: number) => number> = {
  ball: (x, y) => length(x, y) - 1,
  box: (x, y) => length(Math.max(Math.abs(x) - 0.7, 0), Math.max(Math.abs(y) - 0.7, 0)) - 0.2,
  kite: (x, y) => (Math.abs(x) * 1.3 + Math.abs(y) - 1.15) * 0.6,
};

function paintActor(frame: Uint8Array, { shape, colour, ...position }: Actor): void {
  const [cx, cy, radius] = [position.x * width, position.y * height, position.radius * height];
  const reach = Math.ceil(radius * 1.2) + 1;
  const outline = OUTLINES[shape];
  for (let y = Math.max(0, Math.floor(cy - reach)); y < Math.min(height, cy + reach); y++) {
    for (let x = Math.max(0, Math.floor(cx - reach)); x < Math.min(width, cx + reach); x++) {
      const u = (x - cx) / radius;
      const v = (y - cy) / radius;
      const cover = clamp(0.5 - outline(u, v) * radius);
      if (cover === 0) continue;
      const shade = 1.05 - 0.22 * length(u + 0.4, v + 0.45);
      for (let channel = 0, at = 3 * (y * width + x); channel < 3; channel++, at++) {
        frame[at] = (frame[at] as number) * (1 - cover) + Math.min(255, (colour[channel] as number) * shade) * cover;
      }
    }
  }
}

let scenery: Uint8Array | undefined;

/** One frame as 8-bit RGB. */
export function paint({ actors, pan = 0, light = 1, stacked = false }: Shot): Uint8Array {
  scenery ??= paintScenery();
  const frame = new Uint8Array(width * height * 3);
  for (let y = 0; y < height; y++) {
    const from = 3 * ((stacked ? (2 * y) % height : y) * PANORAMA * width + Math.round(pan * width));
    frame.set(scenery.subarray(from, from + 3 * width), 3 * y * width);
  }
  for (const actor of actors) paintActor(frame, { ...actor, x: actor.x - pan });
  for (let at = 0; light !== 1 && at < frame.length; at++) frame[at] = (frame[at] as number) * light;
  return frame;
}
