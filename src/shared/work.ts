import type { RunPlan, RunStatus, RunSummary } from './runs';

export type WorkPlan = Pick<RunPlan, 'estimate' | 'warnings'> & {
  /** One for each model. */ batches?: RunPlan['batch'][];
};

/** Model work that is not an evaluation: a step of an arena, or of making questions. */
export interface WorkProgress
  extends Pick<RunSummary, 'id' | 'model' | 'error' | 'total' | 'done' | 'secondsLeft' | 'spent' | 'waiting'> {
  step: string;
  /** For an arena: the frames that were asked for. */
  frames?: number;
  status: RunStatus;
  /** Why jobs that were tried are still not done. */
  failures: { message: string; jobs: number }[];
}
