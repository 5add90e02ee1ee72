// What the app and the core both know of a figure.
import { AppError } from '../errors';

export const FIGURE_FORMATS = ['pdf', 'svg', 'png'] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

/** Panels are lettered from a to z. */
export const MOST_ITEMS = 26;
export const MOST_FRAMES = 32;
export const DEFAULT_LINES = 4;

/** As in the CVPR template. */
const NAMED_WIDTHS = new Map([
  ['column', '3.25in'],
  ['page', '6.875in'],
]);
const POINTS_IN: Record<string, number> = { pt: 1, in: 72, cm: 72 / 2.54, mm: 72 / 25.4 };

export function pointsOf(width = 'column'): number {
  const [, number, unit = ''] = /^(\d+(?:\.\d+)?) ?(pt|in|cm|mm)$/.exec(NAMED_WIDTHS.get(width) ?? width) ?? [];
  const points = Number(number) * (POINTS_IN[unit] ?? Number.NaN);
  if (points >= 144 && points <= 1440) return points;
  throw new AppError(
    'input',
    `"${width}" is no width for a figure. Give column, page, or a length from 2in to 20in, such as 5.5in or 120mm.`,
  );
}

/** The frames of one video in a figure. */
export interface FrameChoice {
  /** The item's id, with `#2` after it for its second medium. */
  key: string;
  /** The video's. */
  name: string;
  /** Those that were sent, or else evenly spaced ones, and those that are chosen. `address` gives the picture. */
  offered: { time: number; address: string }[];
  chosen: number[];
  /** Unknown where the video is missing. */
  duration?: number;
}

export interface FigureItem {
  id: string;
  question: string;
}

export interface FigureFacts {
  /** In points. */
  width: number;
  height: number;
  /** With the other halves of conflicting pairs. */
  items: (FigureItem & { mediaId: number })[];
  strips: FrameChoice[];
  warnings: string[];
}
