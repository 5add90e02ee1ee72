// StreamGaze's tasks, and the episodes and actions from which its questions are made.
import { z } from 'zod';
import { FIXATION_DEFAULTS, type Fixation } from '../gaze';

export const ATTRIBUTES = ['colour', 'material', 'shape', 'state', 'texture'] as const;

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

export const THRESHOLDS: Thresholds = {
  ...FIXATION_DEFAULTS,
  darkBelow: 10,
  sceneChange: 0.35,
  mergeSeconds: 2,
  mergeDistance: 0.1,
};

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

export const GAZE_TASKS = {
  past_scene_recall: 'Scene recall',
  past_object_transition_prediction: 'Object transition',
  past_gaze_sequence_matching: 'Gaze sequence',
  past_non_fixated_object_identification: 'Non-fixated object',
  present_object_identification_easy: 'Identification, easy',
  present_object_identification_hard: 'Identification, hard',
  present_object_attribute_recognition: 'Attribute',
  present_future_action_prediction: 'Future action',
  proactive_gaze_triggered_alert: 'Gaze-triggered alert',
  proactive_object_appearance_alert: 'Appearance alert',
};
export type GazeTask = keyof typeof GAZE_TASKS;
