// Asking one item again with other settings. Each such trial is a run of its own kind, which counts toward no score.
import { z } from 'zod';
import { command, query } from './method';
import { READERS } from './outcomes';
import { type RunRequest, runRef, runRequestSchema } from './requests';
import type { ResultDetail, RunStatus } from './runs';
import type { WorkPlan } from './work';

const result = z.object({ run: runRef, item: z.string().min(1) });
const seconds = z.number().nonnegative().optional();
const { model, judge, frames, maxSide, system, fresh, download } = runRequestSchema.shape;

/** What is left out stays as in the run. */
const changes = z.object({
  ...{ model, judge, frames, maxSide, system, fresh },
  /** For this item's question. */
  template: z.string().optional(),
  /** The window of its first video. */
  start: seconds,
  end: seconds,
});
export type TrialChanges = z.infer<typeof changes>;

const trial = result.extend(changes.shape);

export const trialMethods = {
  'trials.list': query(['datasets', 'runs', 'models'], result.extend({ reader: z.enum(READERS).optional() })),
  'trials.plan': query(['datasets', 'models'], trial),
  'trials.start': command([], trial.extend({ download })),
  'trials.wait': query(['runs'], z.object({ id: z.number().int(), reader: z.enum(READERS).optional() })),
};

/** What a trial's run keeps with its settings. */
export interface TrialRecord {
  item: string;
  /** In place of the item's own. */
  window?: { start?: number; end?: number };
  /** A whole run with these settings, on the items of the run that it was asked from. */
  request: RunRequest;
}

/** A reply to an item, from a trial or from the run itself. */
export interface Trial {
  id: number;
  model: string;
  /** Its settings, in a few words. */
  about: string;
  status: RunStatus;
  error: string | null;
  /** In dollars; null where the model has no price. */
  cost: number | null;
  /** Null until there is a reply, and once the item's question has changed. */
  result: Pick<ResultDetail, 'item' | 'mediaId' | 'moreMediaIds' | 'score' | 'answer' | 'trace'> | null;
  /** Absent for the run itself. */
  record?: TrialRecord;
}

export interface TrialOutputs {
  'trials.list': {
    original: Trial;
    /** Of this item, from whichever run they were asked. Newest first. */
    trials: Trial[];
    /** What a trial has unless it is changed. `model` is absent where the run's cannot be asked, and there is no default. */
    usual: TrialChanges;
  };
  'trials.plan': WorkPlan;
  'trials.start': { id: number };
  'trials.wait': Trial;
}
