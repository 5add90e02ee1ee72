import type { RunStatus, RunSummary } from './runs';

/** Model work that is not an evaluation: a step of an arena, or of making questions. */
export interface WorkProgress
  extends Pick<RunSummary, 'id' | 'model' | 'error' | 'total' | 'done' | 'secondsLeft' | 'spent'> {
  step: string;
  status: RunStatus;
  /** Why jobs that were tried are still not done. */
  failures: { message: string; jobs: number }[];
}
