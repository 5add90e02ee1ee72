// Scores result files with no workspace, media or key.

import type { Input, ScoreReport } from '../../shared/api';
import { attemptsOf, combinedScore } from '../../shared/attempts';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { ReaderName, Score } from '../../shared/outcomes';
import { count, some } from '../../shared/text';
import { alignEntries } from '../datasets/align';
import type { ResultEntry, ResultSet } from '../datasets/format';
import { withQuestions } from '../datasets/predictions';
import { recognise } from '../datasets/recognise';
import { answerOf } from '../datasets/replies';
import { choicesOf, withReadOptions } from '../formats/read-options';
import { safeName } from '../formats/write';
import type { Benchmark } from './benchmark';
import { gradeItem, toSampleScore } from './grade';
import { overruled, shownLabel } from './labels/standing';
import { scoreReport } from './score-report';
import { selectItems } from './selection';
import { verdictRequest } from './steps';

const NO_ROW = 'The results have no row for this item.';

const namesOf = ({ model, run }: ResultSet) => [model, safeName(model), run?.name, run?.settings.label];

/** One model's results. They are several sets where its tasks were run and exported apart. */
function chooseResults(path: string, results: ResultSet[], { model, gaze = false }: Input<'score'>): ResultSet[] {
  const sets = results.filter((set) => model === undefined || namesOf(set).includes(model));
  const inCondition = sets.filter((set) => Boolean(set.gaze) === gaze);
  if (gaze && inCondition.length === 0)
    throw new AppError('input', `${path} holds no results_viz folder. Leave out --gaze.`);
  const chosen = inCondition.length ? inCondition : sets;
  const tasks = chosen.flatMap(({ entries }) => [...new Set(entries.map(({ item }) => item.task))]);
  const areParts =
    chosen.some(({ run }) => run) &&
    new Set(chosen.map((set) => safeName(set.model))).size === 1 &&
    new Set(tasks).size === tasks.length;
  if (chosen.length === 1 || areParts) return chosen;
  if (results.length === 0)
    throw new AppError(
      'input',
      `${path} holds questions but no replies. Give a results file, or evaluate a model with "framejudge run".`,
    );
  const isShared = (name: string) => results.filter((set) => set.model === name).length > 1;
  const names = results.map((set) => (isShared(set.model) && set.run?.name) || set.model);
  throw new AppError(
    'input',
    `${path} holds the results of: ${some(names, 20)}. Choose one with --model, or give its folder.`,
  );
}

/** By rule, and then by the verdict that came with it, if that was ruled on this very item and reply. */
function gradeEntry(
  benchmark: Benchmark,
  item: Item,
  entry: ResultEntry,
  run: ResultSet['run'],
  reader: ReaderName,
): Score {
  const rule = gradeItem(benchmark, item, answerOf(entry), reader, run?.settings.search?.multipleChoice);
  const { verdict } = entry;
  if (rule.forJudge === undefined || !verdict?.text || !run?.judge) return rule;
  const isCurrent = verdictRequest(benchmark, item, rule.forJudge, run.judge).inputHash === verdict.inputHash;
  return (isCurrent && benchmark.scorer.judge.score(item, rule, verdict.text)) || rule;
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
  const { model, run } = chosen[0] as ResultSet;
  const entries = chosen.flatMap((set) => set.entries.map((entry) => ({ ...entry, run: set.run })));
  const warnings = chosen.flatMap(({ findings }) => findings.map((finding) => finding.message));
  if (!input.gaze && results.length > 1 && results.some((set) => set.gaze && set.model === model))
    warnings.push('These are the results without gaze. Score results_viz with --gaze.');
  const hasVerdicts = entries.some((entry) => entry.recorded);
  if (input.reader === 'recorded' && !hasVerdicts && !run)
    throw new AppError('input', `${path} records no verdicts. Use --reader robust or --reader official.`);

  const known = chosen.flatMap((set) => alignEntries(set, dataset));
  const strangers = entries
    .filter((_, index) => input.dataset !== undefined && !known[index])
    .map((entry) => entry.item.id);
  if (strangers.length)
    warnings.push(
      `${count(strangers.length, 'item')} (${some(strangers, 3)}) not in ${questionsPath}: graded on the file's own keys.`,
    );

  // A run's own verdicts go with its own reader.
  const asked = input.reader === 'recorded' && !hasVerdicts ? undefined : input.reader;
  const reader = asked ?? run?.reader ?? (hasVerdicts ? 'recorded' : 'robust');
  const answered = new Set(known);
  const tasks = new Set(entries.map((entry, index) => (known[index] ?? entry.item).task));
  // The items outside a run's sample were never due.
  const { tasks: chosenTasks, sample, seed } = run?.settings.selection ?? {};
  const selection = sample ? { tasks: chosenTasks, sample, seed } : {};
  const { missing = [], inOtherTasks = [] } = Object.groupBy(
    selectItems(dataset, selection, () => true).filter((item) => !answered.has(item)),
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
    const row = (item: Item, entry: ResultEntry & Pick<ResultSet, 'run'>) => {
      const { overrule } = shownLabel(entry.label ?? {}, item, answerOf(entry).reply);
      const given = [entry, ...(entry.further ?? [])];
      const asked = attemptsOf(item, (entry.further && entry.run?.settings) ?? {});
      const scores = asked.map((attempt, index) =>
        gradeEntry(
          benchmark,
          attempt,
          given[index] ?? { item, reply: null, error: NO_ROW, recorded: null },
          entry.run,
          by,
        ),
      );
      const score = overruled(item, combinedScore(asked, scores), overrule, by);
      return { item, score, sampleScore: { ...toSampleScore(item, score), search: entry.recorded?.search } };
    };
    return [
      ...entries.map((entry, index) => row(known[index] ?? entry.item, entry)),
      ...(countsMissing(by) ? missing : []).map((item) =>
        row(item, { item, reply: null, error: NO_ROW, recorded: null }),
      ),
    ];
  };
  return { ...scoreReport(benchmark, model, reader, rowsBy, warnings, selection), missing: missing.length };
}
