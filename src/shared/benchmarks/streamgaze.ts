// StreamGaze's tasks and constants. The page imports these, and so they are apart from the schemas.
import { FIXATION_DEFAULTS } from '../gaze';

export const ATTRIBUTES = ['colour', 'material', 'shape', 'state', 'texture'] as const;

export const THRESHOLDS = {
  ...FIXATION_DEFAULTS,
  darkBelow: 10,
  sceneChange: 0.35,
  mergeSeconds: 2,
  mergeDistance: 0.1,
};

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
