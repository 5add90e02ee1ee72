// Scores result files with no workspace, media or key.
import type { Input, ScoreReport } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { ReaderName } from '../../../shared/outcomes';
import { count, some } from '../../../shared/text';
import type { ResultSet } from '../benchmark';
import { alignEntries } from '../datasets/align';
import { recognise } from '../registry';
import { gradeByRule, NOT_ASKED, NULL_REPLY, toMark } from './grade';
import { scoreReport } from './report';

function chooseResults(path: string, results: ResultSet[], { model, gaze = false }: Input<'score'>): ResultSet {
  const own = results.filter((set) => model === undefined || set.model === model);
  const inCondition = own.filter((set) => Boolean(set.gaze) === gaze);
  if (gaze && inCondition.length === 0)
    throw new AppError('input', `${path} holds no results_viz folder. Leave out --gaze.`);
  const [chosen, other] = inCondition.length ? inCondition : own;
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

async function datasetItems(path: string): Promise<Item[]> {
  return (await recognise(path, 'dataset')).dataset?.items ?? [];
}

export async function scoreFiles(input: Input<'score'>): Promise<ScoreReport> {
  const { benchmark, results, path } = await recognise(input.path, 'both');
  const { model, entries, findings } = chooseResults(path, results, input);
  const warnings = findings.map((finding) => finding.message);
  if (!input.gaze && results.length > 1 && results.some((set) => set.gaze && set.model === model))
    warnings.push('These are the results without gaze. Score results_viz with --gaze.');
  const hasVerdicts = entries.some((entry) => entry.recorded);
  if (input.reader === 'recorded' && !hasVerdicts)
    throw new AppError('input', `${path} records no verdicts. Use --reader robust or --reader official.`);

  const known =
    input.dataset === undefined
      ? []
      : alignEntries(
          entries.map((entry) => entry.item),
          await datasetItems(input.dataset),
        );
  const strangers = entries
    .filter((_, index) => input.dataset !== undefined && !known[index])
    .map((entry) => entry.item.id);
  if (strangers.length)
    warnings.push(
      `${count(strangers.length, 'item')} (${some(strangers, 3)}) not in ${input.dataset}: graded on the file's own keys.`,
    );

  const rowsBy = (reader: ReaderName) =>
    entries.map((entry, index) => {
      const item = known[index] ?? entry.item;
      const grade = gradeByRule(
        benchmark,
        item,
        {
          reply: entry.reply === null ? null : { text: entry.reply },
          error: entry.absent ? NOT_ASKED : NULL_REPLY,
          recorded: entry.recorded,
        },
        reader,
      );
      return { item, grade, mark: toMark(item, grade) };
    });
  return scoreReport(benchmark, model, input.reader ?? (hasVerdicts ? 'recorded' : 'robust'), rowsBy, warnings);
}
