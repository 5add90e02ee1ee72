// Finds a dataset's benchmark, and the benchmark that a path's files belong to.
import { dirname, resolve } from 'node:path';
import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import { AppError } from '../../shared/errors';
import { Memo } from '../formats/memo';
import { readOptions } from '../formats/read-options';
import { isEmptyFile } from '../formats/records';
import { diskFile, doubtsIn, isFile, openSource, type Source } from '../formats/source';
import { BENCHMARK_FILE, isBenchmarkFile, readBenchmarkFile } from './benchmark-file';
import type { Contents, DatasetFormat } from './format';
import { manifestFor } from './manifest';
import { keyedPredictions, predictionRows } from './predictions';

/** The user's own questions, in a table with the usual columns. */
export const CUSTOM = 'custom';

export interface Catalogue<Format> {
  /** In the order in which they are tried, so the loosest format comes last. */
  builtIn(): Format[];
  fromDefinition(definition: BenchmarkDefinition): Format;
}

let catalogue: Catalogue<DatasetFormat>;
const defined = new Memo<string, DatasetFormat>(32);

/** The benchmarks lie above this layer, so they are handed in, once. */
export function setCatalogue(given: Catalogue<DatasetFormat>): void {
  catalogue = given;
}

export const allFormats = (): DatasetFormat[] => catalogue.builtIn();

export class UnknownLayout extends AppError {}

/** For a dataset, or a release's card. */
export function formatOf({ benchmark, definition }: { benchmark: string; definition?: string | null }): DatasetFormat {
  if (definition) return defined.get(definition, () => catalogue.fromDefinition(JSON.parse(definition)));
  const found = allFormats().find(({ id }) => id === benchmark);
  if (!found)
    throw new AppError('input', `This version of FrameJudge does not know the benchmark "${benchmark}". Update it.`);
  return found;
}

/** By its id, or by the path of its file. */
export function formatNamed(name: string): DatasetFormat {
  if (isBenchmarkFile(name)) return catalogue.fromDefinition(readBenchmarkFile(diskFile(resolve(name))));
  const found = allFormats().find(({ id }) => id === name.toLowerCase());
  const ids = allFormats()
    .map(({ id }) => id)
    .sort();
  if (!found)
    throw new AppError('input', `There is no benchmark "${name}". Give a .yaml file, or one of: ${ids.join(', ')}.`);
  return found;
}

/** `benchmark` is absent for predictions that name their questions by id alone. */
export type Recognised = Contents & { benchmark?: DatasetFormat; path: string };

export interface Recognition {
  /** The id or the file of the only benchmark to try. */
  named?: string;
  /** The benchmark to try first, for a file that fits two. */
  likely?: DatasetFormat;
}

async function refusal(source: Source, wanted: 'dataset' | 'both', tried: DatasetFormat[]): Promise<AppError> {
  const [only, other] = source.files;
  if (!only) return new AppError('input', `${source.path} is empty: it holds no file. Choose another.`);
  if (!other && (await isEmptyFile(only)))
    return new AppError(
      'input',
      `${only.path} is empty: it has no row of questions or results. Add some, or save or download it again.`,
    );
  const lacks = `${source.path} holds no ${wanted === 'both' ? 'questions or results' : 'questions'}`;
  if (tried.length === 1) return new AppError('input', `${lacks} of ${tried[0]?.title}. Give it ${tried[0]?.layout}.`);
  const layouts = tried.map(({ title, layout }) => `\n- ${title}: ${layout}`).join('');
  return new UnknownLayout('input', `${lacks} in a layout that FrameJudge knows. Give it one of these:${layouts}`);
}

/** A benchmark file stands for its questions, and one in a folder is that folder's benchmark. */
function withBenchmarkFile(given: string, named: string | undefined): { source: Source; only?: DatasetFormat } {
  const only = named === undefined ? undefined : formatNamed(named);
  if (isBenchmarkFile(given) && isFile(given)) {
    const format = formatNamed(given);
    return {
      source: openSource(resolve(dirname(given), format.definition?.source?.questions ?? '.')),
      only: only ?? format,
    };
  }
  const source = openSource(given);
  const file =
    source.kind === 'file'
      ? undefined
      : source.files.find(
          ({ name }) =>
            name
              .split('/')
              .slice(source.kind === 'zip' ? -1 : 0)
              .join() === BENCHMARK_FILE,
        );
  return { source, only: only ?? (file && catalogue.fromDefinition(readBenchmarkFile(file))) };
}

export async function recognise(
  given: string,
  wanted: 'dataset' | 'both',
  { named, likely }: Recognition = {},
): Promise<Recognised> {
  const { source, only } = withBenchmarkFile(given, named);
  const { path } = source;
  const [single] = wanted === 'both' && source.kind === 'file' ? source.files : [];
  const rows = single && (await predictionRows(single));
  if (rows) return { dataset: null, results: [], predictions: [rows], path };
  const { map, memory } = readOptions();
  const isMapped = map !== undefined || (!likely && memory?.()?.mappingOf(path) !== undefined);
  const chosen = only ?? (isMapped ? (likely ?? formatOf({ benchmark: CUSTOM })) : undefined);
  const tried = chosen ? [chosen] : [...new Set([likely ?? [], allFormats()].flat())];
  for (const benchmark of tried) {
    const contents = await benchmark.read(source, wanted, benchmark === chosen);
    if (!contents) continue;
    (contents.dataset ?? contents.results[0])?.findings.push(...doubtsIn(source));
    if (contents.dataset?.file) contents.dataset.manifest = manifestFor(source, contents.dataset.file);
    return { ...contents, benchmark, path };
  }
  const keyed = single && keyedPredictions(single);
  if (keyed) return { dataset: null, results: [], predictions: [keyed], path };
  throw await refusal(source, wanted, tried);
}
