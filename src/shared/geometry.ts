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

export const mapPoint = ([a, b, c, d, e, f]: Affine, [x, y]: Point): Point => [a * x + c * y + e, b * x + d * y + f];

/** `inner` first, then `outer`. */
export function compose(outer: Affine, inner: Affine): Affine {
  const linear: Affine = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  return [
    ...mapPoint(linear, [inner[0], inner[1]]),
    ...mapPoint(linear, [inner[2], inner[3]]),
    ...mapPoint(outer, [inner[4], inner[5]]),
  ];
}

export function invert([a, b, c, d, e, f]: Affine): Affine {
  const det = a * d - b * c;
  return [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
}

/** Whether the map turns by something other than quarter turns. */
export const isSlanted = ([a, b]: Affine): boolean => Math.min(Math.abs(a), Math.abs(b)) > 1e-9;

export const wholeOf = ({ width, height }: Size): Box => [0, 0, width, height];
export const sizeOfBox = ([x1, y1, x2, y2]: Box): Size => ({ width: x2 - x1, height: y2 - y1 });
export const areaOf = ([x1, y1, x2, y2]: Box): number => Math.max(0, x2 - x1) * Math.max(0, y2 - y1);
export const roundBox = (box: Box): Box => box.map((value) => Math.round(value) || 0) as Box;

export function overlapOf(a: Box, b: Box): Box {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

export function cornersOf([x1, y1, x2, y2]: Box): Point[] {
  return [
    [x1, y1],
    [x2, y1],
    [x2, y2],
    [x1, y2],
  ];
}

export function boundsOf(points: Point[]): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** The smallest box that holds `box` once it is mapped. */
export const mapBox = (map: Affine, box: Box): Box => boundsOf(cornersOf(box).map((corner) => mapPoint(map, corner)));

/** A view's four corners in the original. */
export const outlineOf = (view: View): Point[] => cornersOf(wholeOf(view)).map((corner) => mapPoint(view.map, corner));

/** Never enlarges. */
export function fitInside({ width, height }: Size, maxSide: number): Size {
  const scale = Math.min(1, maxSide / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** The map that stretches a picture of `size` over `box`. */
export function stretch(size: Size, box: Box): Affine {
  const { width, height } = sizeOfBox(box);
  return [width / size.width, 0, 0, height / size.height, box[0], box[1]];
}

/** A box of the original, shrunk to fit `maxSide`. */
export function viewOf(box: Box, maxSide: number): View {
  const size = fitInside(sizeOfBox(box), maxSide);
  return { ...size, map: stretch(size, box) };
}
