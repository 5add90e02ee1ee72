// What a figure shows, before it is laid out.
import type { Point, Size } from '../../../shared/geometry';
import type { Option } from '../../../shared/items';
import type { Outcome } from '../../../shared/outcomes';
import type { Span } from '../../../shared/targets';

/** A box on a picture. Its corners are in shares of the picture's width and height. */
export interface Outline {
  corners: Point[];
  label: string;
  /** The run's place among the answers. Left out for the key and the target. */
  answer?: number;
}

export interface Still extends Size {
  /** Null where it could not be drawn. The caption then stands in its place. */
  jpeg: Buffer | null;
  caption: string;
  outlines: Outline[];
  /** In shares of the picture's size; the radius is a share of its width. */
  gaze?: { centre: Point; radius: number };
  /** For an enlarged part: the outline that it shows, whose border it takes. */
  enlarges?: Outline;
}

/** One video's frames, or one picture with its enlarged parts. */
export interface Strip {
  label?: string;
  stills: Still[];
  isVideo: boolean;
}

export interface Timeline {
  start: number;
  end: number;
  /** The times of the frames in the strip. */
  frames: number[];
  lanes: { name: string; spans: Span[]; answer?: number }[];
}

/** One item. */
export interface Block {
  strips: Strip[];
  timeline?: Timeline;
  question: string;
  options: Option[];
  key: string;
  answers: { name: string; outcome: Outcome; text: string }[];
}

/** An item, or the two of a conflicting pair. */
export type Panel = Block[];
