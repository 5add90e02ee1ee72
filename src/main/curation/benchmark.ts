// What a benchmark adds for curation. Nothing in `curation/` knows one by name.
import type { Input, Outputs } from '../../shared/api';
import type { MakeStepName } from '../../shared/benchmarks/registry';
import type { Fault } from '../../shared/curation/findings';
import type { MediumRow, TableForm } from '../../shared/curation/make-api';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { allBenchmarks, type Benchmark, benchmarkOf } from '../eval/benchmark';
import type { Services } from '../eval/services';
import type { SourceFile } from '../formats/source';
import type { Dataset, MediaFile } from '../store/datasets';
import type { Store } from '../store/store';
import type { StepKind } from './make/step';

export type Typed = Input<'make.item'>;

/** Gives the first id of a pattern that the dataset has never used. */
export type FreeId = (pattern: (index: number) => string) => { id: string; index: number };

export interface TypingContext {
  store: Store;
  dataset: Dataset;
  file: MediaFile;
  freeId: FreeId;
}

export interface Making {
  /** The fields of a typed question that it has a place for, besides the question and its answer. */
  takes: (keyof Typed)[];
  /** Builds a typed question as its importer would. It stores nothing. */
  build(typed: Typed, context: TypingContext): Item[];
  tableForm?(items: Item[]): TableForm;
  /** Left out, only videos. */
  mediaKinds?: MediumRow['kind'][];
  /** How its importer ends a medium's name. Left out, as the file's name ends. */
  extension?: string;
  /** A gaze file beside a video comes with it. */
  findsGaze?: boolean;
  /** Conflicting sets of videos can be made for it. */
  sets?: boolean;
  steps?: Partial<Record<MakeStepName, StepKind>>;
  /** Reads a file of what its questions are made from. */
  importNotes?(
    services: Services,
    dataset: Dataset,
    file: SourceFile,
    input: Input<'make.import'>,
  ): Promise<Outputs['make.import']>;
}

export interface ReviewRules {
  /** Further faults among `items`. `all` includes the rejected items. */
  faults?(items: Item[], all: Item[], isRejected: (id: string) => boolean): Fault[];
  /** The item's options say what is asked. Its question is a stock phrase, and may be empty. */
  asksByOptions?(item: Item): boolean;
}

export interface CuratedBenchmark extends Benchmark {
  making?: Making;
  review?: ReviewRules;
}

const curated = (benchmark: Benchmark): CuratedBenchmark => benchmark;

export const makingOf = (dataset: Dataset): Partial<Making> => curated(benchmarkOf(dataset)).making ?? {};
export const rulesOf = (dataset: Dataset): ReviewRules => curated(benchmarkOf(dataset)).review ?? {};

export const wrongFormat = ({ name, benchmark }: Dataset, formats: string[]): AppError =>
  new AppError(
    'input',
    `"${name}" is in the ${benchmark} format, and this needs ${formats.join(' or ')}. Make a new dataset in that format.`,
  );

/** One part of a dataset's `Making`. If it lacks that, the error names the formats that have it. */
export function makingPart<T>(dataset: Dataset, pick: (making: Partial<Making>) => T): NonNullable<T> {
  const part = pick(makingOf(dataset));
  if (part) return part;
  const others = allBenchmarks().filter((benchmark) => pick(curated(benchmark).making ?? {}));
  throw wrongFormat(
    dataset,
    others.map(({ id }) => id),
  );
}
