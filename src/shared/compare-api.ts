import { z } from 'zod';
import { COST_MEASURES, type CostMeasure } from './compare/measures';
import type { Page } from './datasets';
import { command, long, query } from './method';
import { type Outcome, READERS } from './outcomes';
import { force, runRef, whereSchema } from './requests';
import type { Paired, PairedTask, SettingDifference } from './stats/compare';

const text = z.string().min(1);
const reader = z.enum(READERS).optional();
const pair = z.object({ a: runRef, b: runRef, reader });
/** The first is the baseline. */
const runs = z.array(runRef).min(2, 'Give two or more runs to compare.');
const output = {
  out: text,
  force,
  /** Left out, it is told from the file's ending. */
  format: text.optional(),
};

export const COMPARE_VIEWS = ['differences', 'pairs', 'cost', 'settings', 'flipped'] as const;

export const compareMethods = {
  'runs.compare': long(query(['datasets', 'runs'], pair)),
  'compare.runs': long(query(['datasets', 'runs'], z.object({ runs, reader, by: text.optional() }))),
  /** What the runs' differences can be broken down by. */
  'compare.dimensions': long(query(['datasets'], z.object({ dataset: text }))),
  'compare.flips': long(
    query(
      ['datasets', 'runs'],
      pair.extend({
        direction: z.enum(['gained', 'lost']).optional(),
        task: text.optional(),
        group: text.optional(),
        where: whereSchema.optional(),
        search: z.string().optional(),
        offset: z.number().int().nonnegative(),
        limit: z.number().int().min(1),
      }),
    ),
  ),
  /** A run against the file that `runs.export` writes in the format `baseline`. */
  'compare.baseline': long(query(['datasets', 'runs'], z.object({ file: text, run: runRef }))),
  /** Each dataset's headline over training steps. */
  'compare.steps': query(['datasets', 'runs'], z.object({ datasets: z.array(text).optional() })),
  'compare.exportSteps': command([], z.object({ datasets: z.array(text).optional(), ...output })),
  'compare.overview': long(query(['datasets', 'runs'], z.object({ reader }))),
  'compare.export': long(
    command(
      [],
      z.object({
        runs,
        reader,
        view: z.enum(COMPARE_VIEWS).default('differences'),
        by: text.default('task'),
        measure: z.enum(COST_MEASURES).default('dollars'),
        ...output,
      }),
    ),
  ),
  'compare.exportOverview': long(command([], z.object({ reader, ...output }))),
};

export interface Comparison extends Paired {
  a: string;
  b: string;
  settings: SettingDifference[];
}

export interface Score {
  accuracy: number;
  low: number;
  high: number;
}

/** A run on the items that all of the compared runs hold. */
export interface ComparedRun extends Score {
  id: number;
  name: string;
  /** Its name without the dataset's. */
  label: string;
  model: string;
  unread: number;
  failed: number;
  /** Outcomes that a person set. */
  set_by_hand: number;
  /** For 1,000 questions, of the tested model alone. Null where it is not known. */
  cost: Record<CostMeasure, number | null>;
}

export interface RunsComparison {
  dataset: string;
  /** How many items all of the runs hold. */
  shared: number;
  /** The overall figure is the plain mean of the tasks, as the benchmark has it, and not of the items. */
  meanOfTasks: boolean;
  /** What the overall figure is: `accuracy`, `mean of tasks`, `mAP`. */
  measure: string;
  runs: ComparedRun[];
  /** Each later run against the first. */
  pairs: Comparison[];
  /** Overall, each run against each earlier one. */
  all_pairs: (PairedTask & { first: string; second: string })[];
  differing: { setting: string; values: unknown[] }[];
  warnings: string[];
}

export interface FlipSide {
  outcome: Outcome;
  /** The label that was read, or the start of the reply. */
  answer: string;
}

export interface Flip {
  id: string;
  task: string;
  question: string;
  media: string;
  key: string;
  /** `gained` where b did better. */
  direction: 'gained' | 'lost';
  a: FlipSide;
  b: FlipSide;
}

export interface OverviewColumn {
  /** A dataset's name, or an arena's. */
  name: string;
  benchmark: string;
  /** `rating` for an arena. */
  measure: string;
  /** Its items, or the battles that are rated. */
  size: number;
}

export interface OverviewCell {
  value: number;
  low: number;
  high: number;
  /** The items behind it, or the battles. */
  size: number;
  /** Null for a rating. */
  run: number | null;
  unread: number;
  failed: number;
  /** Why it does not compare with the rest of its column, if it does not. */
  caveat: string | null;
  /** What the run was made with, in a few words. Absent for a rating. */
  settings?: string;
}

export interface Overview {
  columns: OverviewColumn[];
  /** A model has a row for each condition, such as with gaze. `cells` are in the order of `columns`. */
  rows: { model: string; cells: (OverviewCell | null)[] }[];
}

/** A run's headline at one place along a line. */
export interface CurvePoint {
  dataset: string;
  line: string;
  x: number;
  run: number;
  value: number;
  low: number;
  high: number;
  items: number;
  isPartial: boolean;
}

export interface Curve {
  against: string;
  /** Of the horizontal axis. */
  title: string;
  /** What the scores are. */
  measure: string;
  /** By dataset and line, and along each line. */
  points: CurvePoint[];
}

export interface CompareOutputs {
  'runs.compare': Comparison;
  'compare.runs': RunsComparison;
  'compare.dimensions': string[];
  'compare.flips': Page<Flip>;
  'compare.baseline': Comparison & { warnings: string[] };
  'compare.steps': Curve[];
  'compare.exportSteps': { file: string };
  'compare.overview': Overview;
  'compare.export': { file: string };
  'compare.exportOverview': { file: string };
}
