// A drawing as a list of shapes, in points from its top left corner. Each file format is written from this alone.
import type { Box, Point } from '../../../shared/geometry';
import type { Line, Piece, TextStyle, Typesetter } from './text';

export interface Paint {
  fill?: string;
  stroke?: string;
  lineWidth?: number;
  dash?: [number, number];
  clip?: Box;
}

export type Shape =
  /** `y` is the baseline. */
  | ({ kind: 'text'; y: number; size: number; colour: string } & Piece)
  | { kind: 'picture'; box: Box; jpeg: Buffer }
  | ({ kind: 'path'; d: string } & Paint);

export interface Drawing {
  width: number;
  height: number;
  shapes: Shape[];
}

export const INK = '#1a1a1a';
export const LEADING = 1.28;

/** To a thousandth of a point, which keeps files short. */
export const short = (value: number): number => Math.round(1000 * value) / 1000;

export class Sheet {
  readonly shapes: Shape[] = [];

  constructor(readonly type: Typesetter) {}

  line(points: Point[], paint: Paint, isClosed = false): void {
    const d = `M${points.map((point) => point.map(short).join(' ')).join('L')}${isClosed ? 'Z' : ''}`;
    this.shapes.push({ kind: 'path', d, ...paint });
  }

  rect([left, top, right, bottom]: Box, paint: Paint): void {
    const d = `M${short(left)} ${short(top)}H${short(right)}V${short(bottom)}H${short(left)}Z`;
    this.shapes.push({ kind: 'path', d, ...paint });
  }

  circle([x, y]: Point, radius: number, paint: Paint): void {
    const arc = (to: number) => `A${short(radius)} ${short(radius)} 0 1 0 ${short(to)} ${short(y)}`;
    this.shapes.push({
      kind: 'path',
      d: `M${short(x - radius)} ${short(y)}${arc(x + radius)}${arc(x - radius)}Z`,
      ...paint,
    });
  }

  /** With `within`, each line is centred in that width. Returns the bottom of the last line. */
  lines(lines: Line[], [x, top]: Point, { size, colour = INK }: TextStyle, within?: number): number {
    for (const [index, { pieces, width }] of lines.entries()) {
      const left = within === undefined ? x : x + (within - width) / 2;
      const y = top + size * (index * LEADING + 0.98);
      for (const piece of pieces.filter(({ text }) => text.trim()))
        this.shapes.push({ kind: 'text', ...piece, x: left + piece.x, y, size, colour });
    }
    return top + lines.length * size * LEADING;
  }

  /** Returns its bottom. */
  text(text: string, at: Point, width: number, style: TextStyle, most?: number): number {
    return this.lines(this.type.wrap(text, style, width, most), at, style);
  }

  centred(text: string, at: Point, width: number, style: TextStyle, most = 1): number {
    return this.lines(this.type.wrap(text, style, width, most), at, style, width);
  }
}
