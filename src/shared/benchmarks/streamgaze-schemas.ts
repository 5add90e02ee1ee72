// The episodes and actions from which StreamGaze's questions are made.
import { z } from 'zod';
import type { Fixation } from '../gaze';
import { ATTRIBUTES } from './streamgaze';

const text = z.string().trim().min(1);
const seconds = z.number().min(0);
const share = z.number().min(0).max(1);
const inOrder = [
  ({ start, end }: { start: number; end: number }) => start < end,
  'The end must come after the start.',
] as const;

const thing = z.object({ name: text, caption: z.string().optional() });
export type Thing = z.infer<typeof thing>;

export const episode = z
  .object({
    start: seconds,
    end: seconds,
    main: thing.optional(),
    /** Inside the ring, besides the main object. */
    inside: z.array(thing),
    outside: z.array(thing),
    attribute: z
      .object({
        kind: z.enum(ATTRIBUTES),
        right: text,
        wrong: z.array(text).length(3, 'An attribute needs three wrong answers.'),
      })
      .optional(),
  })
  .refine(...inOrder);
export type EpisodeFields = z.infer<typeof episode>;

export const action = z
  .object({ start: seconds, end: seconds, text })
  .refine(({ start, end }) => start <= end, inOrder[1]);
export type Action = z.infer<typeof action>;

export const thresholds = z.object({
  radius: share,
  minSeconds: seconds,
  blinkSeconds: seconds,
  darkBelow: z.number().min(0).max(255),
  sceneChange: share,
  mergeSeconds: seconds,
  mergeDistance: share,
});
export type Thresholds = z.infer<typeof thresholds>;

export interface ScreenedFixation extends Fixation {
  dropped?: 'dark' | 'scene change';
}

export interface Episode extends EpisodeFields {
  id: number;
  /** The models that wrote any of its lists or its attribute. */
  models?: string[];
  /** A person has saved it since a model last wrote to it. */
  checked?: boolean;
}

/** What StreamGaze questions are generated from, for one video. */
export interface GazeNotes {
  fixations: ScreenedFixation[];
  episodes: Episode[];
  actions: Action[];
}
