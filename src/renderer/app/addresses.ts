// What an address may hold: each screen's tabs, and the filters and selections that follow the `?`.

import { COST_MEASURES } from '../../shared/compare/measures';
import { REVIEW_STATES } from '../../shared/curation/review';
import { LABEL_FILTERS } from '../../shared/labels';
import { OUTCOMES, READERS } from '../../shared/outcomes';
import type { ScreenName } from '../../shared/places';
import { BOARDS } from '../../shared/ratings/board';

export const TABS = {
  datasets: ['questions', 'sets', 'gaze', 'answer', 'media', 'problems'],
  runs: ['scores', 'diagnosis', 'results', 'gaze', 'ablation', 'reproduction', 'settings', 'steps'],
  compare: ['differences', 'diagnosis', 'flipped', 'cost', 'settings'],
  arena: ['steps', 'videos', 'judge', 'evolve', 'battles', 'study', 'reliability'],
  curate: ['make', 'review', 'validate', 'audit', 'agreement', 'release'],
  workspace: ['overview', 'removed', 'checks', 'about'],
} as const satisfies Partial<Record<ScreenName, readonly string[]>>;

/** Parameters with a fixed set of values. */
export const CHOICES = {
  reader: READERS,
  outcome: OUTCOMES,
  state: REVIEW_STATES,
  board: BOARDS,
  measure: COST_MEASURES,
  labelled: LABEL_FILTERS,
  direction: ['gained', 'lost'],
} as const;

/** Parameters that hold a name, an id or a search text from the workspace. */
type TextParam =
  | ('item' | 'task' | 'group' | 'subgroup' | 'search' | 'searched' | 'show' | 'sort' | 'media' | 'model')
  | ('by' | 'where' | 'run' | 'runs' | 'base' | 'a' | 'b' | 'twin' | 'set' | 'same')
  | ('battle' | 'video' | 'person' | 'judge' | 'topic' | 'length' | 'style' | 'round' | 'k')
  | ('blind' | 'rule' | 'view' | 'panel' | 'version' | 'against');

export type TabOf<S extends ScreenName> = S extends keyof typeof TABS ? (typeof TABS)[S][number] : never;

export type Params<S extends ScreenName = ScreenName> = { tab?: TabOf<S> } & {
  [Name in keyof typeof CHOICES]?: (typeof CHOICES)[Name][number];
} & { [Name in TextParam]?: string };
