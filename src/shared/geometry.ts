// Places in pictures. Coordinates are continuous: pixel (x, y) covers x to x + 1. An original is always taken upright.

export interface Size {
  width: number;
  height: number;
}

export type Point = [number, number];

/** x1, y1, x2, y2. */
export type Box = [number, number, number, number];

/** [a, b, c, d, e, f] takes (x, y) to (ax + cy + e, bx + dy + f), as in SVG. */
export type Affine = [number, number, number, number, number, number];

/** A picture that is drawn from an original: enough to draw it again, exactly. */
export interface View extends Size {
  /** From this picture's pixels to the original's. */
  map: Affine;
  sharpen?: number;
  /** Nothing but black, at this size. */
  black?: boolean;
}
