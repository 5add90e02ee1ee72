// Builds a benchmark from what a file says of it. With nothing said, that is the user's own questions.
import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import type { Metric } from '../../shared/stats/metrics';
import { PROMPT_KINDS } from '../../shared/templates';
import { some } from '../../shared/text';
import { BENCHMARK_FILE, benchmarkFileText } from '../datasets/benchmark-file';
import type { Contents, Predictions } from '../datasets/format';
import { keyedPredictions, knownShare, predictionRows } from '../datasets/predictions';
import { CUSTOM } from '../datasets/registry';
import { neededColumns, scorerKindOf } from '../datasets/table/definition';
import { tableEdits } from '../datasets/table/edit';
import { readNamedTables } from '../datasets/table/named-tables';
import { readMarked, readTable } from '../datasets/table/read';
import { toRow, writeCustom, writeMarked } from '../datasets/table/write';
import { jsonLines } from '../formats/json';
import { holds, type Source } from '../formats/source';
import { safeName } from '../formats/write';
import type { Benchmark, ScoredItem } from './benchmark';
import { byKind } from './scorers/by-kind';
import { officialScorer } from './scorers/official-rules';
import { oneTurn } from './solvers/one-turn';
import { positionOf, readSubmissions, submissionWriter } from './submission';

const OWN_PROMPT = 'benchmark';

/** These have figures only where there are spans or boxes. */
const OVERLAP_METRICS: Metric[] = [
  { name: 'iou', title: 'Mean IoU', value: 'iou' },
  ...[0.5, 0.7].map((atLeast) => ({ name: `r1@${atLeast}`, title: `R1 at IoU ${atLeast}`, value: 'iou', atLeast })),
  { name: 'map', title: 'mAP', value: 'ap' },
];

/** Each item as a row with its result beside it, so that the file imports and scores again. */
export const resultRows =
  (benchmark?: string): Benchmark['exports'][string] =>
  (model, graded) => {
    const rows = graded.map(({ item, reply, score: { read, outcome }, judge }) => ({
      ...toRow(item, undefined, undefined, benchmark),
      ...{ prediction: reply, read, outcome, judge: judge ?? undefined },
    }));
    return [{ name: `${safeName(model)}-results.jsonl`, content: jsonLines(rows) }];
  };

function keyedFile(model: string, graded: ScoredItem[], first: number) {
  const entries = graded.map((result) => {
    const { item, score } = result;
    const position = (label: string | null) => {
      const index = positionOf(result, label);
      return index === null ? null : index + first;
    };
    return [item.id, { prediction: position(score.chosen), answer: position(item.key) }];
  });
  return [
    {
      name: `${safeName(model)}-predictions.json`,
      content: `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`,
    },
  ];
}

/** Adds the files in the questions' folder that hold predictions for them. */
async function withPredictions(source: Source, contents: Contents, submitted: Predictions[]): Promise<Contents> {
  const items = new Map(contents.dataset?.items.map((item) => [item.id, item]));
  const found: (Predictions | Predictions[])[] = [submitted];
  for (const file of source.files.filter(
    ({ path, extension }) => path !== contents.dataset?.file && /^(?:jsonl?|[ct]sv)$/.test(extension),
  ))
    found.push(
      (await predictionRows(file)) ?? (holds(file, /"prediction"/) ? keyedPredictions(file) : undefined) ?? [],
    );
  return { ...contents, predictions: found.flat().filter((predictions) => knownShare(predictions, items) > 0.5) };
}

export const custom: Benchmark = {
  id: CUSTOM,
  title: 'Own questions',
  layout:
    'a CSV, TSV, XLSX or JSONL file with the columns media and question (and answer, to be scored). Name other columns with --map',
  mediaSource: null,
  read: (source, wanted) => readTable(source, wanted),
  write: writeCustom,
  edit: tableEdits,
  solver: oneTurn(),
  scorer: byKind(),
  metrics: OVERLAP_METRICS,
  groupTitle: 'Tag',
  exports: { results: resultRows() },
};

export function tableBenchmark(definition: BenchmarkDefinition): Benchmark {
  const {
    id,
    title = id,
    solver: { prompt, frames, subtitles, picture_side: pictureSide } = {},
    scorer,
    results,
  } = definition;
  const isBundled = PROMPT_KINDS.some((kind) => kind === prompt);
  const [group = 'tag'] = Object.keys(definition.facets ?? {}).filter((name) => name !== 'task');
  const { predictions_are: counting, submission } = results ?? {};
  const { official, ...choices } = typeof scorer === 'object' ? scorer : { official: undefined };
  const tables = definition.source?.tables;
  const metrics =
    definition.metrics?.map(({ name = '', at_least: atLeast, over, ...metric }) => ({
      ...metric,
      name,
      atLeast,
      over: over === undefined ? undefined : [over].flat(),
    })) ?? OVERLAP_METRICS;
  const readQuestions: Benchmark['read'] = async (source, wanted, isNamed = false) => {
    if (!tables) return readTable(source, wanted, definition, isNamed);
    const dataset = await readNamedTables(source, definition, isNamed);
    return dataset && { dataset, results: [] };
  };
  return {
    id,
    title,
    byFileNames: tables !== undefined,
    layout: tables
      ? `the authors' folder, or a question file in it (${some(
          tables.map(({ file }) => file),
          2,
        )})`
      : `a table with the columns ${neededColumns(definition).join(', ') || 'media, question and answer'}`,
    mediaSource: definition.source?.media ?? null,
    about: definition.source?.about,
    download: definition.source?.download,
    async read(source, wanted, isNamed) {
      const submitted = wanted === 'both' ? readSubmissions(source, definition) : [];
      const onlyReplies = submitted.length ? { dataset: null, results: [], predictions: submitted } : null;
      if (onlyReplies && source.kind === 'file') return onlyReplies;
      const contents = (await readMarked(source, wanted, id)) ?? (await readQuestions(source, wanted, isNamed));
      if (!contents) return onlyReplies;
      return contents.dataset && wanted === 'both' ? withPredictions(source, contents, submitted) : contents;
    },
    write: (items, info) => writeMarked(items, id, info),
    edit: { ...tableEdits, kindFromKey: scorerKindOf(definition) === 'auto' },
    predictionsAre: counting,
    solver: oneTurn({
      frames,
      subtitles,
      pictureSide,
      ...(prompt && { promptName: () => (isBundled ? `custom-${prompt}` : OWN_PROMPT) }),
      ...(prompt && !isBundled && { promptTexts: { [OWN_PROMPT]: prompt.trimEnd() } }),
    }),
    scorer: byKind(choices),
    scorerChoices: choices,
    officialScorer: official && officialScorer(title, official),
    metrics,
    groupTitle: group.charAt(0).toUpperCase() + group.slice(1).replaceAll('_', ' '),
    exports: {
      results: resultRows(id),
      ...(submission && { submission: submissionWriter(definition, submission, metrics) }),
      ...(counting &&
        !submission && { predictions: (model, graded) => keyedFile(model, graded, Number(counting === 'index1')) }),
    },
  };
}

/** For a release whose benchmark file says `same_as`. Its dataset is one of that benchmark's. */
export const withOwnTable = (benchmark: Benchmark): Benchmark => ({
  ...benchmark,
  read: async (source, wanted, isNamed) =>
    (await readMarked(source, wanted, benchmark.id)) ?? benchmark.read(source, wanted, isNamed),
});

/** A user's own. Its definition goes with its datasets and its releases. */
export function userBenchmark(definition: BenchmarkDefinition): Benchmark {
  const benchmark = tableBenchmark(definition);
  const source = { media: definition.source?.media, questions: 'questions.jsonl' };
  return {
    ...benchmark,
    definition,
    read: (files, wanted) => benchmark.read(files, wanted, true),
    write(items, info) {
      const layout = benchmark.write(items, info);
      return {
        ...layout,
        files: [...layout.files, { name: BENCHMARK_FILE, content: benchmarkFileText({ ...definition, source }) }],
      };
    },
  };
}
