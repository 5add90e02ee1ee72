// The one API that the desktop app, the web host and the command line share.

import { z } from 'zod';
import { type ArenaImport, type ArenaOutputs, arenaMethods } from './arena/api';
import { type FromRunsOutputs, fromRunsMethods } from './arena/from-runs-api';
import { type StudyOutputs, studyMethods } from './arena/study-api';
import type { Waiting } from './batches';
import { type CompareOutputs, compareMethods } from './compare-api';
import { type CurationOutputs, curationMethods } from './curation/api';
import { type MakeOutputs, makeMethods } from './curation/make-api';
import { type MergeOutputs, mergeMethods, type ReviewImport } from './curation/merge-api';
import { type ReleaseOutputs, releaseMethods } from './curation/release-api';
import type {
  DatasetSummary,
  ImportPreview,
  ImportReport,
  ItemDetail,
  ItemRow,
  Page,
  SetDetail,
  SetRow,
  VideoFacts,
} from './datasets';
import type { Diagnosis } from './diagnosis';
import { type DownloadOutputs, downloadMethods } from './downloads-api';
import { type DraftOutputs, draftMethods } from './drafts';
import { type ExperimentOutputs, experimentMethods } from './experiments/api';
import { type FileOutputs, fileMethods, tableChoices } from './files-api';
import { type GazeOutputs, gazeMethods } from './gaze-api';
import type { Size } from './geometry';
import type { Finding } from './items';
import { LABEL_FILTERS } from './labels';
import type { LabelOutputs } from './labels-api';
import { labelMethods } from './labels-api';
import { command, long, query, type Topic } from './method';
import type { ModelOutputs } from './models';
import { modelMethods } from './models-api';
import { OUTCOMES, type Outcome, READERS, type ReaderName, type SampleScore } from './outcomes';
import { type PackOutputs, packMethods } from './packs/api';
import { type PaperOutputs, paperMethods } from './paper/api';
import { force, runRef, runRequestSchema, whereSchema } from './requests';
import type {
  Estimate,
  PromptPreview,
  ResultDetail,
  ResultRow,
  RunDetail,
  RunEnding,
  RunPlan,
  RunStatus,
  RunSummary,
} from './runs';
import { type SearchOutputs, searchMethods } from './search-api';
import type { Calibration } from './stats/calibration';
import type { Figure } from './stats/metrics';
import type { TaskScores } from './stats/scores';
import { SEARCH_FILTERS, type SearchFilter } from './stats/search';
import { type BundleImport, type TransferOutputs, transferMethods } from './transfer-api';
import { type TrialOutputs, trialMethods } from './trials';
import type { WorkProgress } from './work';
import { type BackupOutputs, backupMethods } from './workspace-api';

const none = z.object({});
const text = z.string().min(1);
const page = { offset: z.number().int().nonnegative(), limit: z.number().int().min(1).max(1000) };
const dataset = z.object({ dataset: text });
const run = z.object({ run: runRef });
const readRun = run.extend({ reader: z.enum(READERS).optional() });
const filters = { task: text.optional(), group: text.optional(), search: z.string().optional() };

/** Collects the batches that have ended, and does not wait for the others. */
const waitOnce = { once: z.boolean().optional() };

const { sameModel, download, batch } = runRequestSchema.shape;

/** An id or a file; how a table is read; and how a prediction that is a whole number counts the options. */
const reading = {
  benchmark: text.optional(),
  ...tableChoices.shape,
  predictionsAre: z.enum(['index0', 'index1']).optional(),
};

const source = z.object({ path: text, name: text.optional(), questionsOnly: z.boolean().optional(), ...reading });

export const methods = {
  'app.about': query([], none),
  'workspace.info': query(['backups'], none),
  'workspace.check': query([], none),
  'demo.build': command(['datasets', 'runs'], none),
  import: long(
    command(['datasets', 'runs'], arenaMethods['arena.import'].input.extend(reading), {
      task: 'import',
      dataPaths: ({ path }) => [path],
    }),
  ),
  ...backupMethods,
  ...arenaMethods,
  ...studyMethods,
  ...packMethods,
  ...fromRunsMethods,
  ...gazeMethods,
  ...modelMethods,
  ...compareMethods,
  ...curationMethods,
  ...makeMethods,
  ...mergeMethods,
  ...releaseMethods,
  ...searchMethods,
  ...paperMethods,
  ...transferMethods,
  ...experimentMethods,
  ...trialMethods,
  ...fileMethods,
  ...draftMethods,
  ...downloadMethods,
  ...labelMethods,

  'datasets.import': long(
    command(['datasets', 'runs'], source.extend({ videos: text.optional(), force }), {
      task: 'import',
      dataPaths: ({ path }) => [path],
    }),
  ),
  'datasets.preview': long(query([], source, { dataPaths: ({ path }) => [path] })),
  /** Writes how the table is read as a benchmark file. */
  'datasets.saveBenchmark': command([], source.extend({ out: text, force }), { dataPaths: ({ path }) => [path] }),

  'datasets.list': query(['datasets'], none),
  'datasets.items': query(['datasets'], dataset.extend({ ...page, ...filters, available: z.boolean().optional() })),
  'datasets.item': query(['datasets', 'runs'], dataset.extend({ item: text })),
  /** The missing ones first. */
  'datasets.media': query(['datasets'], dataset.extend({ ...page, search: z.string().optional() })),
  'datasets.undoRelink': command(['datasets'], dataset),
  'datasets.findings': query(['datasets'], dataset.extend(page)),
  'datasets.relink': command(
    ['datasets'],
    dataset.extend({ path: text, media: text.optional(), force, dryRun: z.boolean().optional() }),
    { task: 'relink' },
  ),
  'datasets.sets': query(
    ['datasets', 'runs'],
    dataset.extend({
      ...page,
      oneAnswer: z.boolean().optional(),
      run: z.number().int().optional(),
      available: z.boolean().optional(),
    }),
  ),
  'datasets.set': query(['datasets', 'runs'], dataset.extend({ set: text })),
  'datasets.remove': command(['datasets', 'runs'], dataset),
  'datasets.restore': command(['datasets', 'runs'], z.object({ id: z.number().int() })),

  'media.video': query(['datasets'], z.object({ id: z.number().int() })),
  'media.picture': query([], z.object({ id: z.number().int() })),

  'runs.plan': query(['datasets', 'runs', 'models'], runRequestSchema),
  'runs.preview': query(['datasets', 'models'], runRequestSchema),
  'runs.start': command([], runRequestSchema),
  /** Starts them all, or none if any is faulty. */
  'runs.startAll': command([], z.object({ requests: z.array(runRequestSchema).min(1).max(8), sameModel, download })),
  'runs.pause': command([], run),
  'runs.cancel': command(
    [],
    run.extend({
      /** Also its batches, at the provider. */
      batches: z.boolean().optional(),
      /** Forgets a batch that cannot be reached. */
      abandon: z.boolean().optional(),
    }),
  ),
  'runs.resume': command(
    [],
    run.extend({
      judge: text.nullable().optional(),
      budget: z.number().positive().nullable().optional(),
      batch,
      /** Also the unfinished runs that were started with it. */
      withGroup: z.boolean().optional(),
      sameModel,
      download,
    }),
  ),
  'runs.retry': command([], run.extend({ sameModel, download, batch })),
  'runs.wait': query(['datasets', 'runs'], run.extend(waitOnce)),
  'runs.waiting': query(['datasets', 'runs'], none),
  'runs.find': query(['datasets', 'runs'], run),
  'runs.remove': command(['runs'], run),
  'runs.restore': command(['runs'], z.object({ id: z.number().int() })),
  /** With `partial` it answers at once, and marks the runs that are still `grading`. Each such call grades some more. */
  'runs.list': query(['datasets', 'runs'], z.object({ dataset: text.optional(), partial: z.boolean().optional() })),
  'runs.going': query(['datasets', 'runs'], none),
  'runs.activity': query(['datasets', 'runs'], z.object({ before: z.array(z.number().int()) })),
  'runs.get': query(['datasets', 'runs'], run),
  'runs.scores': query(['datasets', 'runs'], readRun),
  /** `after` is what starting the run gave: replies up to that call were there before. */
  'runs.report': long(query(['datasets', 'runs'], readRun.extend({ after: z.number().int().optional() }))),
  'runs.results': query(
    ['datasets', 'runs'],
    readRun.extend({
      ...page,
      ...filters,
      subgroup: text.optional(),
      where: whereSchema.optional(),
      labelled: z.enum(LABEL_FILTERS).optional(),
      outcome: z.enum(OUTCOMES).optional(),
      searched: z.enum(Object.keys(SEARCH_FILTERS) as SearchFilter[]).optional(),
    }),
  ),
  /** What each of these judges would take for the run's answers. */
  'runs.judgeEstimates': query(['runs', 'models'], run.extend({ judges: z.array(text) })),
  'runs.diagnose': long(query(['datasets', 'runs'], readRun)),
  'runs.changedMedia': query(['datasets', 'runs'], run),
  'runs.result': query(['datasets', 'runs'], readRun.extend({ item: text })),
  'runs.export': long(command([], readRun.extend({ format: text.optional(), out: text, force }))),

  /** Every step that was ever started for that arena, dataset or run, newest first. */
  'work.list': query(
    ['datasets', 'runs', 'arena', 'curation'],
    z.object({ kind: z.enum(['arena', 'making', 'labelling']), name: text }),
  ),
  'work.resume': command([], z.object({ run: z.number().int() })),
  'work.wait': query(['runs'], z.object({ run: z.number().int(), ...waitOnce })),

  score: long(
    query(
      [],
      z.object({
        ...reading,
        path: text,
        dataset: text.optional(),
        reader: z.enum(READERS).optional(),
        model: text.optional(),
        gaze: z.boolean().optional(),
      }),
      { dataPaths: ({ path, dataset }) => (dataset ? [path, dataset] : [path]) },
    ),
  ),
};

export interface ItemLine {
  id: string;
  task: string;
  read: string | null;
  outcome: Outcome;
  probabilities?: Record<string, number>;
}

export interface ScoreReport {
  benchmark: string;
  model: string;
  reader: ReaderName;
  tasks: TaskScores[];
  /** What the intervals are clustered by. */
  clusters: 'video' | 'picture';
  headline: Figure;
  metrics: Figure[];
  /** The same replies under the benchmark's own rule, for the tasks it can grade. Empty if that is the reader. */
  official: TaskScores[];
  items: ItemLine[];
  /** For a run on a sample: the size that was asked for, and the seed. */
  sample?: { sample: number; seed: number };
  /** For one part of a run, such as `2/4`. */
  shard?: string;
  /** A choice question counts only if it is right under every rotation of its options. */
  circular?: true;
  /** For a run that lacks replies: how many of its items are scored, and how many it has in all. */
  partial?: { items: number; total: number };
  /** For answers by likelihood. */
  calibration?: Calibration;
  /** Items that the reader leaves out of the totals. */
  leftOut: number;
  /** Items of a hidden split that were asked. They count in no figure. */
  withheld?: number;
  /** For result files scored against a dataset: its items that have no row, in the tasks that have some. */
  missing?: number;
  /** For a run: how many of its replies were asked for just now, and how many were already in the workspace. */
  replies?: { new: number; stored: number };
  warnings: string[];
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export interface Outputs
  extends ArenaOutputs,
    StudyOutputs,
    PackOutputs,
    BackupOutputs,
    FileOutputs,
    FromRunsOutputs,
    DraftOutputs,
    DownloadOutputs,
    LabelOutputs,
    GazeOutputs,
    ModelOutputs,
    CompareOutputs,
    CurationOutputs,
    MakeOutputs,
    MergeOutputs,
    PaperOutputs,
    TransferOutputs,
    ExperimentOutputs,
    TrialOutputs,
    ReleaseOutputs,
    SearchOutputs {
  'workspace.info': { path: string; version: string; damaged?: boolean };
  'workspace.check': Check[];
  'app.about': { version: string; notices: string };
  'demo.build': { dataset: string; runs: number[]; arena: string; gazeRuns: number[]; searchRuns: number[] };
  import: ImportReport | ImportPreview | ArenaImport | ReviewImport | BundleImport;

  'datasets.import': ImportReport;
  'datasets.preview': ImportPreview;
  'datasets.saveBenchmark': { path: string };
  'datasets.list': DatasetSummary[];
  'datasets.items': Page<ItemRow>;
  'datasets.item': ItemDetail & { missing: boolean };
  'datasets.media': Page<{ name: string; path: string; items: number; missing: boolean }>;
  'datasets.undoRelink': { undone: number };
  'datasets.findings': Page<Finding>;
  'datasets.relink': {
    found: number;
    missing: number;
    ambiguous: string[];
    different: string[];
    links: { name: string; path: string }[];
  };
  'datasets.sets': Page<SetRow>;
  'datasets.set': SetDetail;
  'datasets.remove': { id: number };
  'datasets.restore': null;

  'media.video': VideoFacts;
  'media.picture': Size & { fingerprint: string; animated: boolean };

  'runs.plan': RunPlan;
  'runs.preview': PromptPreview | null;
  'runs.start': { id: number; after: number };
  'runs.startAll': { ids: number[]; after: number };
  'runs.pause': null;
  'runs.cancel': null;
  'runs.resume': { id: number; after: number };
  'runs.retry': { id: number; after: number };
  'runs.wait': RunDetail;
  /** The runs of any kind that wait for batches. */
  'runs.waiting': { id: number; run: string; status: RunStatus; waiting: Waiting }[];
  /** A run of any kind. */
  'runs.find': { id: number; name: string; kind: string };
  'runs.remove': { id: number };
  'runs.restore': null;
  'runs.list': RunSummary[];
  /** How many evaluations, and how many arena steps, are under way. */
  'runs.going': { runs: number; arena: number };
  /** The model work under way, and how those of `before` that no longer are have ended. Waiting for a batch is not `isBusy`. */
  'runs.activity': { going: number[]; ended: RunEnding[]; isBusy: boolean };
  'runs.get': RunDetail;
  'runs.scores': SampleScore[];
  'runs.report': ScoreReport;
  'runs.results': Page<ResultRow>;
  'runs.diagnose': Diagnosis;
  'runs.judgeEstimates': Estimate[];
  /** Says which of the run's media have changed since their replies; null if none has. */
  'runs.changedMedia': string | null;
  'runs.result': ResultDetail;
  /** `run_file` is written beside a benchmark's own result files, and holds the run's settings. */
  'runs.export': { files: string[]; run_file?: string; warnings: string[] };

  'work.list': WorkProgress[];
  'work.resume': null;
  'work.wait': WorkProgress;

  score: ScoreReport;
  /** On the hidden split alone. */
  'release.score': ScoreReport;
}

export type Method = keyof typeof methods;
export type Input<M extends Method> = z.input<(typeof methods)[M]['input']>;
/** The input once it is checked, with its defaults filled in. */
export type ParsedInput<M extends Method> = z.output<(typeof methods)[M]['input']>;
export type Call = <M extends Method>(method: M, input: Input<M>) => Promise<Outputs[M]>;

export type CoreEvent =
  | { type: 'changed'; topics: Topic[] }
  /** Work outside a run: `demo`, `render` or `convert:<media id>`. `share` runs from 0 to 1; a render ends with -1. */
  | { type: 'progress'; work: string; share: number };

/** As listeners get it. `stale` names the methods that read a changed topic, so the page need not load the schemas. */
export type ApiEvent = CoreEvent & { stale?: Method[] };
