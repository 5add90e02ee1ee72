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
  /** What the model's name stood for in this run: its id and its parameters. */
  identity: string;
  /** The run's other settings, in a few words. */
  settings: string;
  /** `full` is the same model's ordinary run, for comparison. */
  condition: Condition | 'full';
  going: boolean;
  error: string | null;
  done: number;
  total: number;
  correct: number;
  unread: number;
  failed: number;
  /** `not-done` where fewer than half of its calls gave an answer, and `partial` where any item lacks one. */
  result: 'complete' | 'partial' | 'not-done';
  /** Why it stopped, or why most of the calls that gave no answer did not. */
  why: string | null;
  answered: number;
  /** It has an answer to every item of the dataset that is not rejected. */
  coversAll: boolean;
  /** The percentage of its answers that are right. Null where there are too few to tell. */
  accuracy: number | null;
  /** The percentage that guessing would get. */
  chance: number;
}

export const SHOWN = [...(Object.keys(CONDITIONS) as Condition[]), 'full'] as const;

export const conditionTitle = (condition: ConditionResult['condition']): string =>
  condition === 'full' ? 'Frames in order' : CONDITIONS[condition].title;

export const NOT_DONE = 'Could not be done';

/** The conditions that were tried, and that no model could do. */
export const undoneConditions = (runs: ConditionResult[]): Condition[] =>
  (Object.keys(CONDITIONS) as Condition[]).filter((name) => {
    const results = runs.filter(({ condition }) => condition === name);
    return results.length > 0 && results.every(({ result, going }) => result === 'not-done' && !going);
  });

/** Only then does a lack of findings mean that there is no shortcut. */
export const isWhollyAudited = (runs: ConditionResult[]): boolean =>
  Object.keys(CONDITIONS).every((name) => runs.some(({ condition, coversAll }) => condition === name && coversAll));

/** What is left to do in the three runs together. */
export interface AuditPlan {
  items: number;
  /** Items whose video is missing. */
  missing: number;
  frames: number;
  estimate: Estimate;
}
