import type { Estimate } from '../runs';

/** The shortcut audit's conditions, from the least that a model is shown to the most. */
export const CONDITIONS = {
  'no-video': { title: 'No video', how: 'with no video', rule: 'no-video-needed' },
  'one-frame': { title: 'One frame', how: 'from one frame', rule: 'one-frame-enough' },
  shuffled: { title: 'Shuffled frames', how: 'from shuffled frames', rule: 'order-not-needed' },
} as const;
export type Condition = keyof typeof CONDITIONS;

export const AGAINST_KEY_RULE = 'models-against-key';

/** The rules whose findings come from stored runs, and not from the items alone. */
export const AUDIT_RULES: string[] = [...Object.values(CONDITIONS).map(({ rule }) => rule), AGAINST_KEY_RULE];

export interface ConditionResult {
  run: number;
  model: string;
  /** `full` is the same model's ordinary run, for comparison. */
  condition: Condition | 'full';
  going: boolean;
  error: string | null;
  done: number;
  total: number;
  correct: number;
  unread: number;
  failed: number;
  /** The percentage that guessing would get. */
  chance: number;
}

export const SHOWN = [...(Object.keys(CONDITIONS) as Condition[]), 'full'] as const;

export const conditionTitle = (condition: ConditionResult['condition']): string =>
  condition === 'full' ? 'Frames in order' : CONDITIONS[condition].title;

/** What is left to do in the three runs together. */
export interface AuditPlan {
  items: number;
  /** Items whose video is missing. */
  missing: number;
  frames: number;
  estimate: Estimate;
}
