// Finds a dataset's benchmark.
import { resolve } from 'node:path';
import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import { AppError } from '../../shared/errors';
import { Memo } from '../formats/memo';
import { diskFile, type Source, type SourceFile } from '../formats/source';
import { isBenchmarkFile, readBenchmarkFile } from './benchmark-file';
import type { DatasetFormat, ExportedRuns } from './format';

/** The user's own questions, in a table with the usual columns. */
export const CUSTOM = 'custom';

export interface Catalogue<Format> {
  /** In the order in which they are tried, so the loosest format comes last. */
  builtIn(): Format[];
  fromDefinition(definition: BenchmarkDefinition): Format;
  exportedRuns(source: Source): ExportedRuns;
}

let catalogue: Catalogue<DatasetFormat>;
const defined = new Memo<string, DatasetFormat>(32);

/** The benchmarks lie above this layer, so they are handed in, once. */
export function setCatalogue(given: Catalogue<DatasetFormat>): void {
  catalogue = given;
}

export const allFormats = (): DatasetFormat[] => catalogue.builtIn();

export const exportedRunsIn = (source: Source): ExportedRuns => catalogue.exportedRuns(source);

/** For a dataset, or a release's card. */
export function formatOf({ benchmark, definition }: { benchmark: string; definition?: string | null }): DatasetFormat {
  if (definition) return defined.get(definition, () => catalogue.fromDefinition(JSON.parse(definition)));
  const found = allFormats().find(({ id }) => id === benchmark);
  if (!found)
    throw new AppError('input', `This version of FrameJudge does not know the benchmark "${benchmark}". Update it.`);
  return found;
}

export const formatFromFile = (file: SourceFile): DatasetFormat => catalogue.fromDefinition(readBenchmarkFile(file));

/** By its id, or by the path of its file. */
export function formatNamed(name: string): DatasetFormat {
  if (isBenchmarkFile(name)) return formatFromFile(diskFile(resolve(name)));
  const found = allFormats().find(({ id }) => id === name.toLowerCase());
  const ids = allFormats()
    .map(({ id }) => id)
    .sort();
  if (!found)
    throw new AppError('input', `There is no benchmark "${name}". Give a .yaml file, or one of: ${ids.join(', ')}.`);
  return found;
}
