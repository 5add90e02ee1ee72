import type { ModelForm } from './models-api';

/** Where a model's key comes from. `unset` names a variable that has no value. The key itself never leaves the core. */
export type KeySource = 'none' | 'typed' | 'kept' | 'variable' | 'file' | 'unset';

export interface ModelInfo extends ModelForm {
  type: string;
  /** Set for a built-in baseline. */
  baseline: { about: string; role: 'answers' | 'judges' | 'examines' } | null;
  key: KeySource;
  /** Why the model cannot be used as it stands. */
  problem: string | null;
}

export interface ModelList {
  file: string;
  models: ModelInfo[];
  activeModel: string | null;
  judgeModel: string | null;
  /** Why keys cannot be kept between launches; null where they can. */
  cannotKeepKeys: string | null;
}
