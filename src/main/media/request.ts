// How a request refers to media, and what it is given for that.
import type { Cue } from '../../shared/arena/types';
import type { Overlay, SentMedia } from '../../shared/calls';
import type { View } from '../../shared/geometry';
import { framesAtRate } from '../../shared/timeline';

export interface MediaRequest {
  path: string;
  kind: 'video' | 'image';
  start?: number;
  end?: number;
  frames: number;
  /** Takes no more frames than the video has whole seconds. */
  perSecond?: boolean;
  /** Takes this many for each second, and `frames` at most. */
  fps?: number;
  /** Each frame follows a line that gives its time. */
  timestamps?: boolean;
  subtitles?: Cue[];
  spacing?: 'recent';
  overlay?: Overlay;
  /** The frames go in a seeded order that is never the true one. */
  shuffle?: boolean;
  /** For a picture: what a tool made of it. */
  view?: View;
  /** For a picture: an address to pass on in its place. */
  url?: string;
  /** For a model that takes a file: when the question is put, if that is not the window's end. */
  questionTime?: number;
  maxSide: number;
}

export interface LoadedMedia {
  sent: SentMedia;
  pictures: Buffer[];
  /** The same pictures, with any subtitle lines among them. */
  content: (Buffer | string | URL)[];
  warnings: string[];
}

/** A request as a file, for a model that reads video itself. Times are the file's own, which start `shift` later than the original's. */
export interface MediaAsFile {
  path: string;
  start: number;
  end: number;
  shift: number;
  /** The file holds frames outside the window. */
  showsMore: boolean;
}

export type MediaLoader = (request: MediaRequest) => Promise<LoadedMedia>;

/** What the request's frame rate would give, were there no most. Undefined where it has none. */
export function framesAtItsRate({ fps, start = 0, end }: MediaRequest, { duration }: { duration: number }) {
  return fps && framesAtRate(Math.min(end ?? duration, duration) - start, fps);
}

export function framesWanted(request: MediaRequest, { duration }: { duration: number }): number {
  const { frames, perSecond } = request;
  const atRate = framesAtItsRate(request, { duration });
  if (atRate) return Math.min(frames, atRate);
  return perSecond ? Math.max(1, Math.min(frames, Math.floor(duration))) : frames;
}
