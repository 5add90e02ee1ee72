export const TASKS = [
  'past_scene_recall',
  'past_object_transition_prediction',
  'past_gaze_sequence_matching',
  'past_non_fixated_object_identification',
  'present_object_identification_easy',
  'present_object_identification_hard',
  'present_object_attribute_recognition',
  'present_future_action_prediction',
  'proactive_gaze_triggered_alert',
  'proactive_object_appearance_alert',
] as const;

const PRESENT_SECONDS = 60;

/** The part of the video that a question at `time` may see. */
export function windowAt(task: string, time: number): { start: number; end: number } {
  return { start: task.startsWith('present_') ? Math.max(0, time - PRESENT_SECONDS) : 0, end: time };
}
