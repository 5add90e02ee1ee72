import { AppError } from '../../../shared/errors';
import type { OutputFile } from '../../datasets/format';
import type { ExportedRun, ScoredItem } from '../../eval/benchmark';
import type { JsonObject } from '../../formats/json';
import { safeName } from '../../formats/write';
import { clock } from './write';

/** Grouped by the first `depth` parts of their ids: task, entry, question. */
const grouped = (rows: ScoredItem[], depth: number): ScoredItem[][] => [
  ...Map.groupBy(rows, ({ item }) => item.id.split('/', depth).join()).values(),
];
const part = (rows: ScoredItem[], name: string): JsonObject => rows[0]?.item.extra[name] as JsonObject;

/** As with the authors' scripts, an entry whose video was missing carries no results. */
function toEntry(rows: ScoredItem[]): JsonObject {
  const absent = rows.every(({ score }) => score.absent);
  if (rows[0]?.item.kind === 'yes-no') {
    const point = (row: ScoredItem) => ({
      ...part([row], 'point'),
      ...(!absent && { response: row.reply, response_time_sec: row.modelSeconds, cost: row.seconds }),
    });
    return {
      ...part(rows, 'entry'),
      questions: grouped(rows, 3).map((points) => ({ ...part(points, 'question'), test_info: points.map(point) })),
    };
  }
  const predictions = rows.map((row) => {
    const { question, time_stamp } = part([row], 'question');
    return {
      question,
      time_stamp,
      model_prediction: row.reply,
      model_response_time_sec: row.modelSeconds,
      model_response_time_formatted: clock(row.modelSeconds),
    };
  });
  return {
    ...part(rows, 'entry'),
    questions: rows.map((row) => part([row], 'question')),
    model_predictions: absent ? undefined : predictions,
  };
}

export function resultFiles(model: string, graded: ScoredItem[], { gaze, sheet }: ExportedRun): OutputFile[] {
  if (graded.some(({ item }) => !item.extra.question))
    throw new AppError(
      'input',
      "These questions came from an older log, which lacks the fields of the authors' files. Remove this dataset, import the questions, and then import the log again.",
    );
  const file = (name: string, content: unknown) => ({
    name: `${safeName(model)}/${gaze ? 'results_viz' : 'results'}/${name}`,
    content: `${JSON.stringify(content, null, 2)}\n`,
  });
  return [
    ...grouped(graded, 1).map((rows) => file(`${rows[0]?.item.task}_output.json`, grouped(rows, 2).map(toEntry))),
    file('evaluation_summary.json', sheet()),
  ];
}
