// Scores result files with no workspace, media or key.

import type { Input, ScoreReport } from '../../shared/api';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { ReaderName } from '../../shared/outcomes';
import { count, some } from '../../shared/text';
import { alignEntries } from '../datasets/align';
import type { ResultSet } from '../datasets/format';
import { withQuestions } from '../datasets/predictions';
import { recognise } from '../datasets/recognise';
import { NOT_ASKED, NULL_REPLY } from '../datasets/replies';
import { choicesOf, withReadOptions } from '../formats/read-options';
import type { Benchmark } from './benchmark';
import { type Answered, gradeItem, toSampleScore } from './grade';
import { scoreReport } from './score-report';

const NO_ROW = 'The results have no row for this item.';

function chooseResults(path: string, results: ResultSet[], { model, gaze = false }: Input<'score'>): ResultSet {
  const sets = results.filter((set) => model === undefined || set.model === model);
  const inCondition = sets.filter((set) => Boolean(set.gaze) === gaze);
  if (gaze && inCondition.length === 0)
    throw new AppError('input', `${path} holds no results_viz folder. Leave out --gaze.`);
  const [chosen, other] = inCondition.length ? inCondition : sets;
  if (chosen && !other) return chosen;
  if (results.length === 0)
    throw new AppError(
      'input',
      `${path} holds questions but no replies. Give a results file, or evaluate a model with "framejudge run".`,
    );
  throw new AppError(
    'input',
    `${path} holds the results of: ${some(
      results.map((set) => set.model),
      20,
    )}. Choose one with --model, or give its folder.`,
  );
}

/** The results and the questions. Predictions by id are of the questions' benchmark, and other results say their own. */
async function readBoth(input: Input<'score'>) {
  const { benchmark: named, dataset: questionsPath, predictionsAre } = input;
  const read = await recognise(input.path, 'both', { named });
  const questions = questionsPath === undefined ? undefined : await recognise(questionsPath, 'dataset', { named });
  const { benchmark, dataset, path } = questions ?? read;
  const items = new Map(dataset?.items.map((item) => [item.id, item]));
  const form = dataset?.table?.answerIs;
  const counting =
    predictionsAre ?? benchmark?.predictionsAre ?? (form === 'index0' || form === 'index1' ? form : undefined);
  const byId = (read.predictions ?? []).map((given) => {
    if (!dataset)
      throw new AppError(
        'input',
        `${given.path} holds predictions by id, and no questions. Give those with --dataset.`,
      );
    return withQuestions(given, items, path, counting);
  });
  return {
    benchmark: (byId.length ? benchmark : read.benchmark) as Benchmark,
    path: read.path,
    results: [...read.results, ...byId],
    dataset: questions || byId.length ? [...items.values()] : [],
    questionsPath: questionsPath ?? dataset?.file,
  };
}

export async function scoreFiles(input: Input<'score'>): Promise<ScoreReport> {
  const { benchmark, results, path, dataset, questionsPath } = await withReadOptions(choicesOf(input), () =>
    readBoth(input),
  );
  const chosen = chooseResults(path, results, input);
  const { model, entries, findings } = chosen;
  const warnings = findings.map((finding) => finding.message);
  if (!input.gaze && results.length > 1 && results.some((set) => set.gaze && set.model === model))
    warnings.push('These are the results without gaze. Score results_viz with --gaze.');
  const hasVerdicts = entries.some((entry) => entry.recorded);
  if (input.reader === 'recorded' && !hasVerdicts)
    throw new AppError('input', `${path} records no verdicts. Use --reader robust or --reader official.`);

  const known = alignEntries(chosen, dataset);
  const strangers = entries
    .filter((_, index) => input.dataset !== undefined && !known[index])
    .map((entry) => entry.item.id);
  if (strangers.length)
    warnings.push(
      `${count(strangers.length, 'item')} (${some(strangers, 3)}) not in ${questionsPath}: graded on the file's own keys.`,
    );

  const reader = input.reader ?? (hasVerdicts ? 'recorded' : 'robust');
  const answered = new Set(known);
  const tasks = new Set(entries.map((entry, index) => (known[index] ?? entry.item).task));
  const { missing = [], inOtherTasks = [] } = Object.groupBy(
    dataset.filter((item) => !answered.has(item)),
    (item) => (tasks.has(item.task) ? 'missing' : 'inOtherTasks'),
  );
  // The authors' scripts score the rows that they are given, and their verdicts cover no others.
  const countsMissing = (by: ReaderName) => by === 'robust' || (by === 'official' && !benchmark.officialScorer);
  if (missing.length)
    warnings.push(
      `${count(missing.length, 'item')} of ${questionsPath} (${some(
        missing.map(({ id }) => id),
        3,
      )}) ${missing.length === 1 ? 'has' : 'have'} no row in the results: ${countsMissing(reader) ? 'counted as failed' : `the ${reader} reader scores only the rows that are there, as the authors do`}.`,
    );
  if (inOtherTasks.length)
    warnings.push(
      `The results have no row for these tasks, which are not scored: ${some([...new Set(inOtherTasks.map(({ task }) => task))])}.`,
    );

  const rowsBy = (by: ReaderName) => {
    const row = (item: Item, answered: Answered) => {
      const score = gradeItem(benchmark, item, answered, by);
      return { item, score, sampleScore: toSampleScore(item, score) };
    };
    return [
      ...entries.map((entry, index) =>
        row(known[index] ?? entry.item, {
          reply: entry.reply === null ? null : { text: entry.reply },
          ...(entry.absent ? NOT_ASKED : { error: NULL_REPLY }),
          recorded: entry.recorded,
        }),
      ),
      ...(countsMissing(by) ? missing : []).map((item) => row(item, { reply: null, error: NO_ROW, recorded: null })),
    ];
  };
  return { ...scoreReport(benchmark, model, reader, rowsBy, warnings), missing: missing.length };
}
