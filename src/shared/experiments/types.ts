import type { ComparedRun } from '../compare-api';
import type { Grid } from '../paper/grid';
import type { RunRequest } from '../requests';
import type { Estimate, RunPlan, RunStatus, RunSummary } from '../runs';
import type { Verdict } from '../stats/compare';

/** In points. */
export const DEFAULT_MARGIN = 3;

/** A value as it is named in a row. Null is the setting's default. */
export type AxisValue = string | number | boolean | null;

export interface UntilDecided {
  margin?: number;
  seed?: number;
}

/** A setting that an experiment can vary. */
export interface VariableSetting {
  name: string;
  type: 'number' | 'boolean' | 'choice' | 'text';
  choices?: string[];
}

/** One model on one dataset, with one value of each varied setting. */
export interface CellPlace {
  dataset: string;
  /** The model's label, or else its name. */
  title: string;
  /** By the setting's name. */
  values: Record<string, AxisValue>;
}

/** All that it takes to start a cell again. The experiment's budget is in each request. */
export interface Cell extends CellPlace {
  request: Omit<RunRequest, 'dataset'>;
  untilDecided?: UntilDecided;
  /** The user gave the experiment its name. */
  isNamed: boolean;
}

export interface ExperimentPlan {
  /** For every question. With `untilDecided`, it is the most that will be bought. */
  estimate: Estimate;
  warnings: string[];
  /** What must be fetched first, a line for each dataset. */
  downloads: string[];
  batches: RunPlan['batch'][];
  cells: (CellPlace & Pick<RunPlan, 'items' | 'resumes' | 'estimate'>)[];
}

export interface ExperimentCell extends CellPlace {
  /** Null if it could not start, or its run was removed. */
  run: RunSummary | null;
  /** Why it has no run, or why its run stopped. */
  problem: string | null;
}

export interface ExperimentSummary {
  name: string;
  /** `stopped` if any cell failed. It is `partial` once its comparisons are decided with items left. */
  status: RunStatus;
  datasets: string[];
  models: string[];
  done: number;
  total: number;
  secondsLeft: number | null;
  /** In dollars, since each run joined the experiment. Null where a price is unknown. */
  spent: number | null;
  budget: number | null;
  untilDecided: UntilDecided | null;
  startedAt: number;
}

export interface ExperimentDetail extends ExperimentSummary {
  cells: ExperimentCell[];
}

/** Of the run `b` against the run `a`. Figures are in points of the headline. */
export interface Decision {
  dataset: string;
  a: string;
  b: string;
  runs: [a: number, b: number];
  rows: [a: string, b: string];
  /** False while it needs videos that have not been asked. */
  settled: boolean;
  verdict: Verdict;
  /** The difference is within the margin. The verdict is then `unclear`. */
  equal: boolean;
  margin: number;
  /** What each run had been asked by then, and what there is in all. */
  items: number;
  videos: number;
  total: number;
  /** Items whose call failed in either run. The verdict holds whatever their answers would have been. */
  failed: number;
  difference: number;
  low: number;
  high: number;
}

export interface CellScore extends CellPlace {
  run: number;
  value: number;
  low: number;
  high: number;
  /** What the figure is: `accuracy`, `mAP`. */
  measure: string;
  items: number;
  isPartial: boolean;
  cost: ComparedRun['cost'];
}

export interface ExperimentResults {
  table: Grid;
  /** The cells that have a score. */
  scores: CellScore[];
  decisions: Decision[];
}
