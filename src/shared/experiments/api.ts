// The API of experiments. Their settings are those of a run's request, so a new one is theirs too.
import { z } from 'zod';
import { command, query } from '../method';
import { force, runRequestSchema } from '../requests';
import type { ExperimentDetail, ExperimentPlan, ExperimentResults, ExperimentSummary, VariableSetting } from './types';

const text = z.string().trim().min(1);
const { sameModel, download, dryRun, budget } = runRequestSchema.shape;

/** What is left out is said once for the whole experiment. */
export const cellSettingsSchema = runRequestSchema.omit({
  dataset: true,
  model: true,
  budget: true,
  sameModel: true,
  download: true,
  dryRun: true,
});
export type CellSettings = z.infer<typeof cellSettingsSchema>;

const axisValue = z.union([z.string(), z.number(), z.boolean(), z.null()]);

const axisSchema = z.object({
  name: text,
  values: z
    .array(z.object({ value: axisValue, settings: cellSettingsSchema }))
    .min(1, 'Give each varied setting a value.'),
});
export type Axis = z.infer<typeof axisSchema>;

export const untilDecidedSchema = z.strictObject({
  margin: z.number().min(0).max(50).optional().describe('Models that differ by fewer points than this are equal.'),
  seed: z.number().int().nonnegative().optional().describe('Chooses the order of the videos.'),
});

/** Later settings replace earlier ones: the experiment's, a dataset's, a model's, and those that vary. */
export const experimentSchema = z.object({
  /** Without one, it continues the experiment whose runs it holds all of, if there is one. */
  name: text.max(120).optional(),
  datasets: z.array(cellSettingsSchema.extend({ dataset: text })).min(1, 'Choose at least one dataset.'),
  models: z.array(cellSettingsSchema.extend({ model: text })).min(1, 'Choose at least one model.'),
  settings: cellSettingsSchema.optional(),
  axes: z.array(axisSchema).optional(),
  /** For all cells together. What a run cost before it joined the experiment does not count. */
  budget,
  untilDecided: untilDecidedSchema.optional(),
});
export type Experiment = z.infer<typeof experimentSchema>;

const named = z.object({ name: text });
const answers = { sameModel, download };

export const experimentMethods = {
  'experiments.settings': query([], z.object({})),
  /** Imports or downloads the questions of the file's benchmarks, as `run` does. */
  'experiments.read': command(['datasets'], z.object({ path: text, download })),
  'experiments.plan': query(['datasets', 'runs', 'models'], experimentSchema.extend({ sameModel, dryRun })),
  'experiments.start': command(['runs'], experimentSchema.extend(answers)),
  /** A null budget is none. With `finish`, the runs go on to their ends even where a comparison is decided. */
  'experiments.resume': command(
    ['runs'],
    named.extend({ ...answers, budget: budget.nullable(), finish: z.boolean().optional() }),
  ),
  'experiments.pause': command([], named),
  'experiments.cancel': command([], named.extend({ batches: z.boolean().optional(), abandon: z.boolean().optional() })),
  'experiments.wait': query([], named.extend({ once: z.boolean().optional() })),
  'experiments.list': query(['datasets', 'runs'], z.object({})),
  'experiments.get': query(['datasets', 'runs'], named),
  'experiments.results': query(['datasets', 'runs'], named),
  /** Writes the table and the curve into a folder, in every format. */
  'experiments.save': command([], named.extend({ out: text, against: text.optional(), force })),
  /** Its runs stay. */
  'experiments.remove': command(['runs'], named),
  'experiments.restore': command(['runs'], named),
};

export interface ExperimentOutputs {
  'experiments.settings': VariableSetting[];
  'experiments.read': Experiment;
  'experiments.plan': ExperimentPlan;
  /** `after` is the workspace's last call before the start. */
  'experiments.start': { name: string; after: number };
  'experiments.resume': { name: string; after: number };
  'experiments.pause': null;
  'experiments.cancel': null;
  'experiments.wait': ExperimentDetail;
  'experiments.list': ExperimentSummary[];
  'experiments.get': ExperimentDetail;
  'experiments.results': ExperimentResults;
  'experiments.save': { files: string[] };
  'experiments.remove': null;
  'experiments.restore': null;
}
