// Writes how a table is read as a benchmark file, which imports the same items with no flags.
import { basename, dirname, parse, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Input } from '../../shared/api';
import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import { AppError } from '../../shared/errors';
import type { Mapping } from '../../shared/files-api';
import type { Item } from '../../shared/items';
import { isTargetKind } from '../../shared/targets';
import { writeOutputs } from '../formats/outputs';
import { withReadOptions } from '../formats/read-options';
import { isFile, openSource } from '../formats/source';
import type { Store } from '../store/store';
import { BENCHMARK_FILE, benchmarkFileText, isBenchmarkFile } from './benchmark-file';
import { readPath } from './import';
import { allFormats } from './registry';
import { mappingIn, scorerKindOf } from './table/definition';
import { readTable } from './table/read';

function idFor(out: string): string {
  const name = basename(out) === BENCHMARK_FILE ? basename(dirname(out)) : parse(out).name;
  const id = (
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ['questions']
  )
    .join('-')
    .slice(0, 60);
  return id === 'all' || allFormats().some((format) => format.id === id) ? `my-${id}` : id;
}

/** An item's task is its benchmark's id. */
const withoutTasks = (items: Item[] = []) => items.map(({ task, ...item }) => item);

export async function saveBenchmark(store: Store, input: Input<'datasets.saveBenchmark'>): Promise<{ path: string }> {
  const path = resolve(input.out);
  if (!isBenchmarkFile(path)) throw new AppError('input', `${path}: a benchmark file's name ends in .yaml. Add that.`);
  const { dataset, choices, path: source } = await readPath(store, { ...input, questionsOnly: true });
  if (!dataset?.table)
    throw new AppError(
      'input',
      `${source} is in its benchmark's own layout, so there is no mapping to save. For a table, give --benchmark custom.`,
    );
  const {
    definition: { id: _, title, source: found, fields: __, ...rest },
    mapping,
    answerIs,
    file,
  } = dataset.table;
  // A table within a zip is found through the zip.
  const questions = isFile(file) ? file : source;
  const scorerKind = scorerKindOf(rest);
  const defined = ({ answer, ...fields }: Mapping): BenchmarkDefinition => {
    const column = answerIs ? (answer ?? mapping.answer) : answer;
    return {
      id: idFor(path),
      source: {
        questions: relative(dirname(path), questions).replaceAll(sep, '/'),
        media: found?.media,
        media_folders: found?.media_folders,
      },
      fields: {
        ...fields,
        ...(column !== undefined && { answer: column && answerIs ? { column, is: answerIs } : column }),
      } as BenchmarkDefinition['fields'],
      ...rest,
      // A scorer of spans, numbers or boxes says what the answers are, ahead of `is`.
      ...(isTargetKind(scorerKind) && scorerKind !== answerIs && { scorer: undefined, metrics: undefined }),
    };
  };
  const stated = { ...mappingIn(dataset.table.definition), ...choices?.map };
  const plainly = { map: undefined, answerIs: undefined };
  const full = defined({ ...mapping, ...stated });
  const again = await withReadOptions(plainly, () => readTable(openSource(questions), 'dataset', full)).catch(
    () => null,
  );
  // Where rows differ in which of the usual columns they fill, naming one would leave the others out.
  const definition = isDeepStrictEqual(withoutTasks(again?.dataset?.items), withoutTasks(dataset.items))
    ? full
    : defined(stated);
  await writeOutputs([{ path, content: benchmarkFileText(definition) }], {
    purpose: ['benchmark', questions],
    force: input.force,
  });
  return { path };
}
