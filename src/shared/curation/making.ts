// The vocabulary of making questions, for both sides.

import { FIXATION_DEFAULTS, type Fixation } from '../gaze';
import { count } from '../text';
import type { Action, AspectRecord, EpisodeFields, Made, MakeOutputs, Recipe, Thresholds } from './make-api';

export const SET_KINDS = ['reverse', 'speeds', 'order', 'clip'] as const;

const SUFFIXES: Record<Recipe['kind'], string[]> = {
  clip: [''],
  reverse: ['', '_reverse'],
  speeds: ['_concat_0', '_concat_1', '_concat_2'],
  order: ['_0', '_1', '_2'],
};

/** With no underscore, which parts a name in the benchmark's scheme: `my_take_1` would read as a member of a set. */
const idFrom = (text: string): string => text.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'clip';

/** The files of a set, as TempCompass names them. */
export function setNames({ kind, clip, second, id }: Recipe): string[] {
  const stem = (path: string) => path.replace(/^.*[\\/]|\.\w+$/g, '');
  const parts = [id ?? stem(clip.path), ...(kind === 'order' && second ? [stem(second.path)] : [])];
  return SUFFIXES[kind].map((suffix) => `${parts.map(idFrom).join('_')}${suffix}.mp4`);
}

export const MAKE_STEPS = ['records', 'questions', 'formats', 'objects', 'attributes'] as const;
export type MakeStepName = (typeof MAKE_STEPS)[number];

export const ASPECTS = ['action', 'direction', 'speed', 'order', 'attribute_change'] as const;
export type Aspect = (typeof ASPECTS)[number];

/** As `meta_info.json` spells them. */
export const FINE_TYPES: Record<Aspect, string[]> = {
  action: ['fine-grained action', 'coarse-grained action'],
  direction: ['object motion', 'camera motion'],
  speed: ['absolute speed', 'relative speed'],
  order: [],
  attribute_change: ['color & light change', 'size & shape change', 'combined change', 'other change'],
};

export const recordText = ({ value, after }: AspectRecord): string => (after ? `${value}, then ${after}` : value);

export const ATTRIBUTES = ['colour', 'material', 'shape', 'state', 'texture'] as const;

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

/** The formats that a new dataset can have. */
export const FORMATS = {
  custom: { title: 'Own questions', about: 'Any question on any video or picture.' },
  tempcompass: { title: 'TempCompass', about: 'Conflicting videos from your clips, and questions in four formats.' },
  streamgaze: { title: 'StreamGaze', about: 'Ten tasks, generated from first-person video and its gaze.' },
  visualneedle: { title: 'VisualNeedle', about: 'Questions about a tiny target, boxed in a dense picture.' },
  videoautobench: {
    title: 'VideoAutoBench',
    about: 'Open questions from a persona, each with a better and a worse answer.',
  },
};
export type Format = keyof typeof FORMATS;

export function madeText({ added, changed, dropped, kept }: Made): string {
  const parts = [
    added && `added ${count(added, 'question')}`,
    changed && `replaced ${changed}`,
    dropped && `dropped ${dropped}`,
    kept && `left ${kept} that would change, as they have been edited or reviewed`,
  ];
  return `${parts.filter(Boolean).join(', ') || 'nothing changed'}.`.replace(/^./, (first) => first.toUpperCase());
}

export function importedText({ kind, rows, videos, missing }: MakeOutputs['make.import']): string {
  const absent = missing ? ` No file was found for ${missing}: add the folder that holds them.` : '';
  return `Read ${count(rows, kind.slice(0, -1))} for ${count(videos, 'video')}.${absent}`;
}
