// One file of StreamGaze, with or without results in it, as items.

import { type Finding, type Item, letter, optionLines, type Question, unreadable } from '../../../shared/items';
import { baseName, without } from '../../datasets/writing';
import { optionTexts, RowFault } from '../../formats/fields';
import { asList, isObject, type JsonObject, lineOf } from '../../formats/json';
import { withNames } from '../../formats/records';
import type { SourceFile } from '../../formats/source';
import { parseTime } from '../../formats/values';
import { windowAt } from './tasks';

export interface Entry {
  item: Item;
  /** Undefined where the file holds no result for it at all. */
  reply: string | null | undefined;
  salience: string | undefined;
}

const POINT_RESULTS = ['response', 'response_time_sec', 'cost'];
const ENTRY_FIELDS = ['video_path', 'video', 'questions', 'model_predictions'];
const QUESTION_FIELDS = ['question', 'time_stamp', 'options', 'answer', 'test_info'];

const replyIn = (value: unknown): Entry['reply'] => (value === undefined || value === null ? value : String(value));

function timeIn(record: JsonObject, field: string): number {
  const seconds = parseTime(record[field]);
  if (seconds === undefined)
    throw new RowFault(
      `${field} is ${JSON.stringify(record[field]) ?? 'missing'}, which is not MM:SS, HH:MM:SS or seconds`,
    );
  return seconds;
}

export function choiceIn(record: JsonObject, question: string): Question & Pick<Item, 'source'> {
  const texts = optionTexts(record.options, ['\n', '|']);
  const options = texts.map((text, index) => ({
    label: letter(index),
    text: text.replace(new RegExp(`^${letter(index)}[.)]\\s*`), ''),
  }));
  const answer = String(record.answer ?? '').trim();
  if (options.length === 0)
    return { kind: 'open', question, options, key: answer || null, source: { question, answer } };
  // A bare letter is a label even where it is also another option's text.
  const right =
    options.find(({ label }) => label === answer) ??
    options.find(({ label, text }) => new RegExp(`^${label}(?:$|[.)])`, 'i').test(answer) || text === answer);
  const key = right?.label ?? null;
  const choice: Question = { kind: 'choice', question, options, key };
  return { ...choice, source: { question: `${question}\n${optionLines(choice)}`, answer } };
}

export function entriesOf(task: string, id: string, entry: JsonObject, record: unknown, prediction: unknown): Entry[] {
  const video = entry.video_path ?? entry.video;
  if (typeof video !== 'string') throw new RowFault('its entry has no video_path');
  if (!isObject(record) || typeof record.question !== 'string') throw new RowFault('it has no "question"');
  const question = record.question.trim();
  const at = (time: number) => ({
    task,
    groups: [],
    media: { name: baseName(video), kind: 'video' as const, ...windowAt(task, time) },
  });
  const shared = without(entry, ['questions', 'model_predictions']);
  if (!Array.isArray(record.test_info)) {
    const item: Item = {
      id,
      ...at(timeIn(record, 'time_stamp')),
      ...choiceIn(record, question),
      extra: { entry: shared, question: record },
    };
    return [
      {
        item,
        reply: replyIn(isObject(prediction) ? (prediction.model_prediction ?? null) : undefined),
        salience: undefined,
      },
    ];
  }
  return record.test_info.map((point, index) => {
    if (!isObject(point) || !['0', '1'].includes(String(point.type)))
      throw new RowFault(`test point ${index + 1} needs a type of 0 or 1`);
    const key = String(point.type) === '1' ? 'yes' : 'no';
    const extra = { entry: shared, question: without(record, ['test_info']), point: without(point, POINT_RESULTS) };
    const item: Item = {
      id: `${id}/${index}`,
      ...at(timeIn(point, 'realtime')),
      kind: 'yes-no',
      question,
      options: [],
      key,
      source: { question, answer: key },
      extra,
    };
    return {
      item,
      reply: replyIn(point.response),
      salience:
        typeof point.salience_map_path === 'string' && point.salience_map_path ? point.salience_map_path : undefined,
    };
  });
}

/** An item's id is `<task>/<entry>/<question>`, with `/<test point>` for the proactive tasks, each from 0. */
export function readEntries(file: SourceFile, task: string, findings: Finding[]): Entry[] {
  const content = asList(file.json());
  if (!Array.isArray(content))
    findings.push(unreadable(`${file.path} is not a list of entries, so it was left out. Download it again.`));
  return (Array.isArray(content) ? content : []).flatMap((value, number) => {
    const entry = isObject(value) ? withNames(value, ENTRY_FIELDS) : {};
    const predictions = Array.isArray(entry.model_predictions) ? entry.model_predictions : [];
    return (Array.isArray(entry.questions) ? entry.questions : [undefined]).flatMap((written, index) => {
      const record = isObject(written) ? withNames(written, QUESTION_FIELDS) : written;
      const place = `${file.path}, line ${lineOf(record) ?? lineOf(value) ?? '?'} (entry ${number + 1}, question ${index + 1})`;
      try {
        const entries = entriesOf(task, `${task}/${number}/${index}`, entry, record, predictions[index]);
        for (const { item } of entries.filter((entry) => entry.item.key === null)) {
          findings.push({
            item: item.id,
            rule: 'answer-not-in-options',
            severity: 'error',
            message: `${place}: the answer "${item.source.answer}" is not one of the options. Correct it there.`,
          });
        }
        return entries;
      } catch (error) {
        if (!(error instanceof RowFault)) throw error;
        findings.push(unreadable(`${place}: ${error.message}. It is left out until then.`));
        return [];
      }
    });
  });
}
