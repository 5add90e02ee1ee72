// Runs that go between workspaces: shards that are merged, and bundles that are imported and reproduced.
import { z } from 'zod';
import type { Comparison } from './compare-api';
import type { DatasetSummary } from './datasets';
import type { Finding } from './items';
import { command, long, query } from './method';
import type { Outcome } from './outcomes';
import { force, runRef, runRequestSchema } from './requests';
import type { Versions } from './runs';
import type { WorkPlan } from './work';

const text = z.string().min(1);

const reproduction = runRequestSchema
  .pick({ budget: true, concurrency: true, allowRemoteImages: true, download: true })
  .extend({
    /** A model or a judge that is left out is the one of that name in the user's own config. A null judge means none. */
    runs: z
      .array(
        z.object({
          run: runRef,
          model: text.optional(),
          judge: text.nullish(),
          versions: z.record(z.string(), z.string()).optional(),
        }),
      )
      .min(1),
  });

export const transferMethods = {
  /** With no path, the shards of this workspace. */
  'shards.merge': long(
    command(['datasets', 'runs'], z.object({ paths: z.array(text), sameModel: z.boolean().optional() }), {
      task: 'merge',
    }),
  ),
  'bundle.write': long(command([], z.object({ runs: z.array(runRef).min(1), out: text, force }), { task: 'bundle' })),
  'reproduce.plan': query(['datasets', 'runs', 'models'], reproduction),
  /** Goes on with a reproduction of the same runs that has not ended. */
  'reproduce.start': command(['runs'], reproduction),
  'reproduce.report': long(query(['datasets', 'runs'], z.object({ run: runRef }))),
};

export interface BundleImport {
  bundle: string;
  /** Nothing was stored, and the ids stand for nothing. */
  dry_run?: true;
  /** The first of `datasets`. */
  dataset: DatasetSummary;
  datasets: DatasetSummary[];
  /** One that is not `repeatable` was scored from a results file, or answered by a person. */
  runs: { id: number; name: string; model: string; isNew: boolean; repeatable: boolean; versions: Versions }[];
  findings: Finding[];
}

type Answer = { outcome: Outcome; read: string | null } | null;

/** A run that was made afresh, against the one that it repeats. */
export interface Reproduction {
  original: { id: number; name: string };
  run: { id: number; name: string };
  dataset: string;
  /** Every figure, and each item's answer and outcome, are as they were. */
  reproduced: boolean;
  figures: { name: string; original: number | null; now: number | null }[];
  /** The paired difference of the headline, in points. */
  overall: Comparison['overall'];
  total: number;
  /** Those whose answer or outcome differs. Null where a run has no result. */
  items: { id: string; original: Answer; now: Answer }[];
  /** How many replies differ in any word. */
  reworded: number;
  /** Settings, versions, and the media whose content is not the same. */
  settings: { name: string; original: unknown; now: unknown }[];
  versions: { name: string; original: unknown; now: unknown }[];
  media: string[];
}

export interface TransferOutputs {
  'shards.merge': {
    /** `calls` counts those that were copied just now. */
    runs: { id: number; name: string; shards: number; isNew: boolean; calls: number }[];
    warnings: string[];
    /** Why other runs in the same sources were not merged. */
    unmerged: string[];
  };
  'bundle.write': { path: string; bytes: number; runs: string[]; items: number; warnings: string[] };
  'reproduce.plan': WorkPlan & { hasVideo: boolean };
  'reproduce.start': { ids: number[] };
  'reproduce.report': Reproduction;
}
