// A benchmark is a dataset format, a solver, a scorer and metrics. Nothing in `eval/` knows one by name.
import type { z } from 'zod';
import type { Item } from '../../shared/items';
import type { Score } from '../../shared/outcomes';
import type { Metric } from '../../shared/stats/metrics';
import type { DatasetFormat, OutputFile } from '../datasets/format';
import { allFormats, type Catalogue, formatOf, setCatalogue } from '../datasets/registry';
import type { ScorerChoices } from './scorers/by-kind';
import type { Scorer } from './scorers/scorer';
import type { Solver } from './solvers/solver';

export interface ScoredItem {
  item: Item;
  /** Null where the item failed. */
  reply: string | null;
  score: Score;
  /** What a judge said, if one ruled. */
  judge: string | null;
  /** The call's wall time, and the model's own measure of it where it gives one. */
  seconds: number;
  modelSeconds: number;
}

export interface ExportedRun {
  gaze: boolean;
  sheet(): object;
}

export interface Benchmark extends DatasetFormat {
  solver: Solver;
  scorer: Scorer;
  /** The authors' own rule, quirks and all, for the `official` reader. Left out, `scorer` is their rule. */
  officialScorer?: Scorer;
  /** What its file says of the usual scorer, for a task that is exported to another tool. */
  scorerChoices?: Pick<ScorerChoices, 'tolerance' | 'threshold'>;
  metrics: Metric[];
  /** Settings of its own. Each field has a default and a description, from which its flag and its form control are made. */
  options?: z.ZodObject;
  /** What its breakdown's rows are called. */
  groupTitle: string;
  /** The benchmark's own result files, by format name. */
  exports: Record<string, (model: string, graded: ScoredItem[], run: ExportedRun) => OutputFile[]>;
}

/** The only way in to the registry, so each format in it is a whole benchmark. */
export const registerBenchmarks: (catalogue: Catalogue<Benchmark>) => void = setCatalogue;
export const benchmarkOf = formatOf as (dataset: Parameters<typeof formatOf>[0]) => Benchmark;
export const allBenchmarks = allFormats as () => Benchmark[];
