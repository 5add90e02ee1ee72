// Finds the benchmark that a path's files belong to, and reads them.

import { dirname, posix, resolve } from 'node:path';
import { AppError } from '../../shared/errors';
import type { TableChoices } from '../../shared/files-api';
import { fileWarning } from '../../shared/items';
import { type AnswerForm, columnsIn } from '../../shared/read-options';
import { readOptions, withReadOptions } from '../formats/read-options';
import { fieldName, isEmptyFile } from '../formats/records';
import { doubtsIn, isFile, openSource, type Source, type SourceFile, statOf } from '../formats/source';
import { BENCHMARK_FILE, isBenchmarkFile } from './benchmark-file';
import type { Contents, DatasetFormat } from './format';
import { lmmsLogsIn } from './lmms-log';
import { manifestFor } from './manifest';
import { keyedPredictions, predictionRows } from './predictions';
import { allFormats, CUSTOM, exportedRunsIn, formatFromFile, formatNamed, formatOf } from './registry';
import { lacksField, loneTable, UnreadTable } from './table/unread';

class NothingToRead extends AppError {}

/** No format was named, and none recognised the source. */
export class UnknownLayout extends NothingToRead {}

/** How a source is read: as which benchmark, and with what the user has said of its table. */
export interface Reading {
  benchmark: DatasetFormat;
  path: string;
  choices?: TableChoices;
}

/** The source is a table, or holds just one, that the user must say more about. */
export class UnreadSource extends AppError {
  constructor(
    override readonly cause: UnreadTable,
    readonly reading: Reading,
    /** Where no format recognised it, what each of them expects. */
    readonly layouts?: string,
  ) {
    super('input', layouts ? `${cause.message}\n${layouts}` : cause.message);
  }
}

/** `benchmark` is absent for predictions that name their questions by id alone. */
export type Recognised = Contents & Partial<Reading> & { path: string };

export interface Recognition {
  /** The id or the file of the only benchmark to try. */
  named?: string;
  /** How the source at this path was last imported: as that benchmark, or else as any. */
  earlier?(path: string, benchmark?: string): Reading | undefined;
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
  if (tried.length === 1)
    return new NothingToRead('input', `${lacks} of ${tried[0]?.title}. Give it ${tried[0]?.layout}.`);
  const layouts = tried.map(({ title, layout }) => `\n- ${title}: ${layout}`).join('');
  return new UnknownLayout('input', `${lacks} in a layout that FrameJudge knows. Give it one of these:${layouts}`);
}

function needsTable(path: string, { definition }: DatasetFormat): AppError {
  const named = definition?.source?.questions;
  const fault = named ? `its questions, ${named}, are not there` : 'it names no questions, and none are beside it';
  return new AppError(
    'input',
    `${path}: ${fault}. Correct source.questions, or import the table with --benchmark ${path}.`,
  ).coded('needs-table');
}

/** A benchmark file stands for its questions, and one in a folder is that folder's benchmark. */
function withBenchmarkFile(given: string, named: string | undefined): { source: Source; only?: DatasetFormat } {
  const only = named === undefined ? undefined : formatNamed(named);
  if (isBenchmarkFile(given) && isFile(given)) {
    const format = formatNamed(given);
    const questions = resolve(dirname(given), format.definition?.source?.questions ?? '.');
    if (!statOf(questions)) throw needsTable(given, format);
    return { source: openSource(questions), only: only ?? format };
  }
  const source = openSource(given);
  const isDefinition = ({ name }: SourceFile) =>
    (source.kind === 'zip' ? posix.basename(name) : name) === BENCHMARK_FILE;
  const file = source.kind === 'file' ? undefined : source.files.find(isDefinition);
  return { source, only: only ?? (file && formatFromFile(file)) };
}

const isMapped = (choices: TableChoices = {}): boolean => Object.keys(choices.map ?? {}).length > 0;

/** A mapping that is given replaces the earlier one whole. What was said of the answers stands while their column does. */
function choicesAfter(earlier: TableChoices = {}): TableChoices {
  const { map = earlier.map, answerIs } = readOptions();
  const kept = String(map?.answer) === String(earlier.map?.answer) ? earlier.answerIs : undefined;
  return { map, answerIs: answerIs === 'auto' ? undefined : (answerIs ?? kept) };
}

async function readAs(
  source: Source,
  wanted: 'dataset' | 'both',
  reading: Reading,
  isNamed: boolean,
): Promise<Recognised | null> {
  const { benchmark, choices } = reading;
  const options = { map: choices?.map, earlierAnswerIs: choices?.answerIs as AnswerForm | undefined };
  const contents = await withReadOptions(options, async () => benchmark.read(source, wanted, isNamed)).catch(
    (error) => {
      throw error instanceof UnreadTable ? new UnreadSource(error, reading) : error;
    },
  );
  if (!contents) return null;
  const { dataset, results } = contents;
  (dataset ?? results[0])?.findings.push(...doubtsIn(source));
  if (dataset?.file) dataset.manifest = manifestFor(source, dataset.file);
  if (dataset && !dataset.table && isMapped(choices)) {
    const message = `${source.path} is in ${benchmark.title}'s own layout, so --map was not used. To map it, give --benchmark ${CUSTOM}.`;
    dataset.findings.push(fileWarning('unused-mapping', message));
  }
  return { ...contents, ...reading };
}

/** Of the benchmarks whose files have these names: the one with the most questions here, then the most media, then its id in the path. */
function bestFitting(source: Source, reads: Recognised[]): Recognised {
  const fitOf = ({ dataset, benchmark }: Recognised) => [
    dataset?.items.length ?? 0,
    [...(dataset?.media.values() ?? [])].filter(isFile).length,
    Number(fieldName(source.path).includes(fieldName(benchmark?.id ?? ''))),
  ];
  const best = [0, 1, 2].reduce((left, sign) => {
    const fits = left.length > 1 ? left.map((read) => fitOf(read)[sign] as number) : [0];
    return left.filter((_, index) => fits[index] === Math.max(...fits));
  }, reads);
  if (best.length === 1) return best[0] as Recognised;
  const formats = best.flatMap(({ benchmark }) => benchmark ?? []);
  const text = `${source.path} may be of ${formats.map(({ title }) => title).join(' or ')}, whose files have the same names.`;
  throw new AppError('input', `${text} Say which with --benchmark ${formats.map(({ id }) => id).join('|')}.`, {
    title: 'Which benchmark?',
    text,
    answers: formats.map(({ id, title }) => ({ label: title, input: { benchmark: id } })),
  });
}

async function recogniseSource(
  source: Source,
  wanted: 'dataset' | 'both',
  only?: DatasetFormat,
  earlier?: Reading,
): Promise<Recognised> {
  const custom = formatOf({ benchmark: CUSTOM });
  const readingAs = (benchmark: DatasetFormat): Reading => ({
    benchmark,
    path: source.path,
    choices: choicesAfter(benchmark.id === earlier?.benchmark.id ? earlier.choices : undefined),
  });
  // A file that fits two benchmarks stays the one that it was first imported as.
  const earlierTable = earlier?.choices && earlier.benchmark;
  const chosen = only ?? (isMapped(choicesAfter(earlier?.choices)) ? (earlierTable ?? custom) : undefined);
  const tried = chosen ? [chosen] : [...new Set([earlier?.benchmark ?? [], allFormats()].flat())];
  for (const [index, benchmark] of tried.entries()) {
    const read = await readAs(source, wanted, readingAs(benchmark), benchmark === chosen);
    if (!read) continue;
    if (!read.dataset || !benchmark.byFileNames || benchmark === earlier?.benchmark) return read;
    const rivals = tried.slice(index + 1).filter(({ byFileNames }) => byFileNames);
    const others = await Promise.all(rivals.map((rival) => readAs(source, wanted, readingAs(rival), false)));
    return bestFitting(source, [read, ...others.filter((other) => other !== null)]);
  }
  const refused = await refusal(source, wanted, tried);
  const reading = readingAs(chosen ?? custom);
  const takesAnyTable = reading.benchmark === custom || reading.benchmark.definition;
  const table = takesAnyTable && (await loneTable(source, reading.choices?.map ?? {}));
  if (!table || table.mapping.question) throw refused;
  throw new UnreadSource(
    lacksField(table, 'question'),
    reading,
    refused instanceof UnknownLayout ? refused.message : undefined,
  );
}

async function recogniseFiles(
  given: string,
  { source, only }: { source: Source; only?: DatasetFormat },
  wanted: 'dataset' | 'both',
  earlier: Recognition['earlier'],
): Promise<Recognised> {
  const { path } = source;
  const [single] = wanted === 'both' && source.kind === 'file' ? source.files : [];
  const rows = single && (await predictionRows(single));
  if (rows) return { dataset: null, results: [], predictions: [rows], path };
  const logs = wanted === 'both' ? await lmmsLogsIn(source) : [];
  const isRelease = source.files.some(({ name }) => posix.basename(name) === BENCHMARK_FILE);
  if (logs.length && !isRelease) return { dataset: null, results: [], predictions: logs, path };
  try {
    const read = await recogniseSource(source, wanted, only, earlier?.(path, only?.id));
    return logs.length ? { ...read, predictions: [...(read.predictions ?? []), ...logs] } : read;
  } catch (error) {
    const table = error instanceof UnreadSource ? error.cause.table : undefined;
    const lacksQuestions = table
      ? !columnsIn(table.mapping.question).some((name) => table.columns.includes(name))
      : error instanceof NothingToRead;
    const keyed = lacksQuestions && single && keyedPredictions(single);
    if (keyed) return { dataset: null, results: [], predictions: [keyed], path };
    // Results that FrameJudge exported have the usual columns, whatever their questions' table had.
    const isExported = ['media', 'question', 'prediction'].every((name) => table?.columns.includes(name));
    if (single && isExported && isMapped(readOptions()))
      return withReadOptions({ map: {} }, () => recogniseSource(source, wanted, only));
    const isBare = lacksQuestions && only && isBenchmarkFile(given) && !only.definition?.source?.questions;
    throw isBare ? needsTable(given, only) : error;
  }
}

/** The runs that FrameJudge exported are read from their own records, and the source's other files as any benchmark's. */
export async function recognise(
  given: string,
  wanted: 'dataset' | 'both',
  { named, earlier }: Recognition = {},
): Promise<Recognised> {
  const { source, only } = withBenchmarkFile(given, named);
  const { runs = [], rest = source, findings = [] } = wanted === 'both' ? exportedRunsIn(source) : {};
  const first = runs.find(({ benchmark }) => benchmark.id === (only ?? benchmark).id);
  const files = { source: first ? rest : source, only };
  const read = await recogniseFiles(given, files, wanted, earlier).catch((error): Recognised => {
    const isNothing =
      error instanceof NothingToRead || (error instanceof UnreadSource && error.cause.needs === 'question');
    if (!first || (!isNothing && rest.files.length > 0)) throw error;
    return { dataset: null, results: [], path: source.path };
  });
  const benchmark = read.benchmark ?? (first && (only ?? first.benchmark));
  for (const run of first ? runs : []) {
    const message = `${run.set.path} is of ${run.benchmark.title}, and is left out. Give it by itself.`;
    if (run.benchmark.id === benchmark?.id) read.results.push(run.set);
    else findings.push(fileWarning('passed-over', message));
  }
  (read.results[0] ?? read.predictions?.[0] ?? read.dataset)?.findings.push(...findings);
  return { ...read, benchmark };
}
