// The API of ablations, log folders and reports.
import { z } from 'zod';
import { command, long, query } from './method';
import { type Outcome, READERS } from './outcomes';
import { force, type RunRequest, runRef } from './requests';
import type { RunSummary } from './runs';
import type { Condition } from './search';
import type { TaskScores } from './stats/scores';

const text = z.string().min(1);
const whole = z.number().int().nonnegative();
const run = z.object({ run: runRef });

export const searchMethods = {
  'runs.ablation': query(['datasets', 'runs'], run),
  /** Without `out`, a new folder in the workspace. With `retry`, the folder keeps the plan that it has. */
  'logs.open': command([], run.extend({ out: text.optional(), force, retry: z.boolean().optional() })),
  /** The samples that have finished since call `after`, or with `last` all of them. They are written if there is a folder. */
  'logs.update': command(
    [],
    run.extend({
      folder: text.optional(),
      after: whole,
      last: z.boolean().optional(),
      verbose: z.boolean().optional(),
    }),
  ),
  'logs.read': query([], z.object({ path: text })),
  'logs.prepareRetry': command([], z.object({ path: text, dataset: text })),
  /** `run` may also be a log folder. */
  report: long(
    command(
      [],
      run.extend({
        out: text.optional(),
        force,
        reader: z.enum(READERS).optional(),
        maxImageBytes: whole.min(1).optional(),
        allowRemoteImages: z.boolean().optional(),
        limit: whole.optional(),
      }),
      { task: 'report' },
    ),
  ),
};

export interface Ablation {
  conditions: {
    condition: Condition;
    run: Pick<RunSummary, 'id' | 'name' | 'status' | 'done' | 'total'> | null;
    scores: TaskScores | null;
  }[];
  /** Items answered rightly with no picture, with black crops, or with no crop on the target. `without` names those runs. */
  unseen: {
    id: string;
    question: string;
    key: string | null;
    category: string | null;
    without: Condition[];
    outcomes: Record<Condition, Outcome | null>;
  }[];
  /** What would complete the four. */
  left: RunRequest[];
}

export interface SearchOutputs {
  'runs.ablation': Ablation;

  'logs.open': { folder: string };
  /** `position` counts within the run. */
  'logs.update': { after: number; samples: { position: number; text: string }[]; warnings: string[] };
  /** `unanswered` holds positions in the dataset. */
  'logs.read': { run: string; source: string; request: RunRequest; unanswered: number[] };
  'logs.prepareRetry': { backups: string[] };
  report: { index: string; samples: number; warnings: string[] };
}
