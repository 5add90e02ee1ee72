// What each tool makes of a picture. A view maps straight to the original, so errors never add up along a chain.
import {
  type Affine,
  type Box,
  compose,
  invert,
  isSlanted,
  mapBox,
  roundBox,
  type Size,
  sizeOfBox,
  stretch,
  type View,
  wholeOf,
} from '../../../../shared/geometry';

const LEAST_SIDE = 32;
const LEAST_PIXELS = 262_144;

/** The largest picture that may be sent. */
export interface Room {
  side: number;
  pixels?: number;
}

/** Pixels of the original for each pixel of the view, across and down. */
const grainOf = ({ map: [a, b, c, d] }: View): [number, number] => [Math.hypot(a, b), Math.hypot(c, d)];

function fitted({ width, height }: Size, { side, pixels = Number.POSITIVE_INFINITY }: Room): Size {
  const scale = Math.min(1, side / Math.max(width, height), Math.sqrt(pixels / (width * height)));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

const derived = (parent: View, size: Size, toParent: Affine): View => ({
  ...parent,
  ...size,
  map: compose(parent.map, toParent),
});

export function firstView(original: Size, room: Room): View {
  const size = fitted(original, room);
  return { ...size, map: stretch(size, wholeOf(original)) };
}

/** Clamped to 0..`limit`, then grown about its middle to `least`. */
function settledSpan(from: number, to: number, least: number, limit: number): [number, number] {
  const [start, end] = [Math.max(0, from), Math.min(limit, to)];
  const length = Math.min(limit, Math.max(least, end - start));
  const moved = Math.max(0, Math.min(limit - length, (start + end - length) / 2));
  return [moved, moved + length];
}

/** Moves a box's edges onto whole pixels of the original. */
function snapped({ map }: View, box: Box): Box {
  const [x1, y1, x2, y2] = mapBox(map, box);
  const whole = roundBox([x1, y1, x2, y2]);
  const tooThin = whole[0] === whole[2] || whole[1] === whole[3];
  // The nudge keeps an edge that is already whole from being pushed out by a rounding error.
  const outward: Box = [Math.floor(x1 + 1e-6), Math.floor(y1 + 1e-6), Math.ceil(x2 - 1e-6), Math.ceil(y2 - 1e-6)];
  return mapBox(invert(map), tooThin ? outward : whole);
}

/** `box` is in pixels of `parent`. */
export function cropped(parent: View, box: Box, room: Room): View {
  const [across, down] = grainOf(parent);
  const [x1, x2] = settledSpan(box[0], box[2], LEAST_SIDE / Math.max(1, across), parent.width);
  const [y1, y2] = settledSpan(box[1], box[3], LEAST_SIDE / Math.max(1, down), parent.height);
  const cut: Box = isSlanted(parent.map) ? [x1, y1, x2, y2] : snapped(parent, [x1, y1, x2, y2]);
  const [width, height] = [sizeOfBox(cut).width * across, sizeOfBox(cut).height * down];
  const growth = Math.max(1, Math.sqrt(LEAST_PIXELS / (width * height)));
  const size = fitted({ width: Math.ceil(width * growth - 1e-6), height: Math.ceil(height * growth - 1e-6) }, room);
  return derived(parent, size, stretch(size, cut));
}

export function flipped(parent: View, direction: 'horizontal' | 'vertical'): View {
  const { width, height } = parent;
  return derived(
    parent,
    { width, height },
    direction === 'horizontal' ? [-1, 0, 0, 1, width, 0] : [1, 0, 0, -1, 0, height],
  );
}

/** Clockwise. The frame grows to hold all of the parent. */
export function rotated(parent: View, degrees: number, room: Room): View {
  const exact = (value: number) => (degrees % 90 === 0 ? Math.round(value) : value);
  const angle = ((degrees % 360) * Math.PI) / 180;
  const [cos, sin] = [exact(Math.cos(angle)), exact(Math.sin(angle))];
  const turn: Affine = [cos, sin, -sin, cos, 0, 0];
  const frame = mapBox(turn, wholeOf(parent));
  const size = fitted(sizeOfBox(frame), room);
  return derived(parent, size, compose(invert(turn), stretch(size, frame)));
}

export const sharpened = (parent: View): View => ({ ...parent, sharpen: (parent.sharpen ?? 0) + 1 });
