// A run in the shape that a benchmark's authors take, as its file describes that shape. Files of rows are read back too.
import { basename, dirname } from 'node:path';
import type { BenchmarkDefinition, Submission } from '../../shared/benchmark-file';
import { type Item, isWithheld, unreadable } from '../../shared/items';
import { headlineOf, type Metric } from '../../shared/stats/metrics';
import { tally } from '../../shared/stats/scores';
import type { Predictions } from '../datasets/format';
import { modelOf } from '../datasets/predictions';
import { cellOf } from '../datasets/table/mapping';
import { endsIn } from '../datasets/table/named-tables';
import { Fields } from '../formats/fields';
import { asList, fieldsOf, isObject, type JsonObject, jsonLines } from '../formats/json';
import { holds, type Source } from '../formats/source';
import { safeName } from '../formats/write';
import type { Benchmark, ScoredItem } from './benchmark';
import { toSampleScore } from './grade';

/** From 0. Null where no option was read. */
export function positionOf({ item }: ScoredItem, label: string | null): number | null {
  const index = item.options.findIndex((option) => option.label === label);
  return index < 0 ? null : index;
}

function rowOf({ item, reply }: ScoredItem, { columns = {}, other_columns: others }: Submission): JsonObject {
  const texts = item.options.map(({ text }) => text);
  const values: JsonObject = {
    ...item.extra,
    ...{ id: item.id, question: item.question, answer: item.key, reply: reply ?? '' },
    ...{ options: texts, lettered_options: item.options.map(({ label, text }) => `${label}. ${text}`) },
    printed_options: JSON.stringify(texts),
  };
  const named = Object.entries(columns).map(([name, value]) => [name, values[value] ?? null]);
  return { ...(others && item.extra), ...Object.fromEntries(named) };
}

function rowsOf(graded: ScoredItem[], submission: Submission): JsonObject[] {
  const { nest } = submission;
  if (!nest) return graded.map((result) => rowOf(result, submission));
  const outer = ({ item }: ScoredItem) => Object.fromEntries(nest.by.map((name) => [name, item.extra[name] ?? null]));
  return [...Map.groupBy(graded, (result) => JSON.stringify(outer(result))).values()].map((members) => ({
    ...outer(members[0] as ScoredItem),
    [nest.under]: members.map((result) => rowOf(result, submission)),
  }));
}

export function submissionWriter(
  { source }: BenchmarkDefinition,
  submission: Submission,
  metrics: Metric[],
): Benchmark['exports'][string] {
  const titleOf = (task: string) => source?.tables?.find((entry) => entry.task === task)?.title ?? task;
  const byId = (graded: ScoredItem[], value: (result: ScoredItem) => unknown) =>
    Object.fromEntries(graded.map((result) => [result.item.id, value(result)]));
  const shapes: Record<Submission['shape'], (graded: ScoredItem[]) => unknown> = {
    replies: (graded) => byId(graded, ({ reply }) => reply ?? ''),
    positions: (graded) => byId(graded, (result) => positionOf(result, result.score.chosen ?? result.score.read)),
    rows: (graded) => rowsOf(graded, submission),
    'task-accuracies'(graded) {
      const scores = graded.map(({ item, score }) => toSampleScore(item, score));
      const tasks = [...Map.groupBy(scores, ({ task }) => titleOf(task))].map(([title, own]) => [
        title,
        tally(own).accuracy,
      ]);
      return { ...Object.fromEntries(tasks), Avg: headlineOf(metrics, scores).value };
    },
  };
  return (model, graded) => {
    const nameOf = ({ item }: ScoredItem) =>
      submission.file.replace(/\{(model|task)\}/g, (_, part) => safeName(part === 'model' ? model : item.task));
    return [...Map.groupBy(graded, nameOf)].map(([name, own]) => {
      const content = shapes[submission.shape](own);
      const isLines = name.endsWith('.jsonl') && Array.isArray(content);
      return { name, content: isLines ? jsonLines(content) : `${JSON.stringify(content, null, 2)}\n` };
    });
  };
}

const hiddenSubmission: Benchmark['exports'][string] = (model, graded) => {
  const rows = graded.flatMap(({ item, reply }) => (isWithheld(item) ? { id: item.id, prediction: reply } : []));
  return rows.length ? [{ name: `${safeName(model)}-submission.jsonl`, content: jsonLines(rows) }] : [];
};

/** The formats of a run on these items. Withheld ones go in a submission, and in no file that would mark them wrong. */
export function exportsFor({ exports }: Benchmark, items: Item[]): Benchmark['exports'] {
  if (!items.some(isWithheld)) return exports;
  const others = Object.entries(exports).map(([name, write]): [string, typeof write] => [
    name,
    (model, graded, run) => {
      const keyed = graded.filter(({ item }) => !isWithheld(item));
      return keyed.length ? write(model, keyed, run) : [];
    },
  ]);
  return { ...Object.fromEntries(others), submission: hiddenSubmission };
}

/** The replies in a source's files of the shape `rows`, by the folder that they are in where each task has a file. */
export function readSubmissions({ files }: Source, { fields, source, results }: BenchmarkDefinition): Predictions[] {
  const { shape, file: pattern = '', columns = {}, nest } = results?.submission ?? {};
  const [replyColumn] = Object.entries(columns).find(([, value]) => value === 'reply') ?? [];
  if (shape !== 'rows' || !replyColumn) return [];
  const signs = [...Object.keys(columns), ...(nest?.by ?? [])].map(
    (name) => new RegExp(`"${name.replace(/\W/g, '.')}"\\s*:`),
  );
  const isByTask = pattern.includes('{task}');
  const found = files.flatMap((file): Predictions[] => {
    const entry = source?.tables?.find(
      ({ task }) =>
        isByTask && endsIn(file.path, basename(pattern).replace('{task}', `${task}`).replace('{model}', '*')),
    );
    const id = entry?.fields?.id ?? fields?.id;
    if (!id || (isByTask && !entry) || !/^jsonl?$/.test(file.extension) || !holds(file, ...signs)) return [];
    const records = [asList(file.json())].flat().flatMap((outer) => (nest ? fieldsOf(outer)[nest.under] : outer));
    const rows = records.filter(isObject).map((record, index) => {
      const row = new Fields({ place: `entry ${index + 1}`, index, fields: Object.entries(record) });
      // A batch of one reply is often written as a list.
      const [prediction] = [record[replyColumn]].flat();
      return { id: String(cellOf(row, id)), prediction, place: row.row.place };
    });
    const findings =
      rows.length < records.length ? [unreadable(`${file.path}: some entries are not objects. Correct them.`)] : [];
    return [{ model: isByTask ? basename(dirname(file.path)) : modelOf(file), path: file.path, rows, findings }];
  });
  return [...Map.groupBy(found, ({ model }) => model).values()].map((parts) => ({
    ...(parts[0] as Predictions),
    rows: parts.flatMap(({ rows }) => rows),
    findings: parts.flatMap(({ findings }) => findings),
  }));
}
