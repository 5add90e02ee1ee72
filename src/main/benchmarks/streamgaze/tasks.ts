import { GAZE_TASKS, type GazeTask } from '../../../shared/benchmarks/streamgaze';

export const TASKS = Object.keys(GAZE_TASKS) as GazeTask[];

const PRESENT_SECONDS = 60;

/** The part of the video that a question at `time` may see. */
export function windowAt(task: string, time: number): { start: number; end: number } {
  return { start: task.startsWith('present_') ? Math.max(0, time - PRESENT_SECONDS) : 0, end: time };
}
