import type { LocalForm, ModelForm, PythonForm } from './models-api';

/** Where a model's key comes from. `unset` names a variable that has no value. The key itself never leaves the core. */
export type KeySource = 'none' | 'typed' | 'kept' | 'variable' | 'file' | 'unset';

/** Dollars per million tokens. Without the cache's rates, cached tokens cost as much as any other input. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface ModelInfo extends Required<ModelForm> {
  type: string;
  /** From the price library. It applies where the model has no price of its own. */
  listedPrice: Rates | null;
  /** Set for a Python model. */
  python: PythonForm | null;
  /** Set for a model on this computer. */
  local: (LocalForm & { isSetUp: boolean }) | null;
  /** Set for a built-in baseline. */
  baseline: { about: string; role: 'answers' | 'judges' | 'examines' } | null;
  key: KeySource;
  /** Its entry in the config is faulty, so the other fields say nothing about it. */
  unreadable: boolean;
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

/** A model that a server offers, with its price per million tokens if the server gives one. */
export interface ListedModel {
  id: string;
  price?: Rates;
}

export interface TestResult {
  seconds: number;
  reply: string;
  pictureError: string | null;
  /** Parameters that were refused, and endpoints that failed. */
  warnings: string[];
}

export interface ModelOutputs {
  'models.list': ModelList;
  'models.save': null;
  'models.savePython': null;
  'models.saveLocal': null;
  /** What was downloaded, in bytes. */
  'models.setUp': { bytes: number };
  'models.offered': ListedModel[];
  'models.listedPrice': Rates | null;
  'models.remove': null;
  'models.restore': null;
  'models.defaults': null;
  'models.setKey': null;
  'models.log': string;
  'models.test': TestResult;
}
