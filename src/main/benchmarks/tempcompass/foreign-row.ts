// One row of another tool's file, as the record that TempCompass's own files would hold for it.

import { ASPECTS } from '../../../shared/benchmarks/tempcompass';
import { Fields, RowFault } from '../../formats/fields';
import { isObject, type JsonObject } from '../../formats/json';
import { fieldName, isBlank, type Row } from '../../formats/records';
import { parseList } from '../../formats/values';
import { buildItem } from './items';
import { type Entry, type Task, taskByContent, taskNamed } from './layout';
import { readOfficially } from './official';

export interface ForeignEntry extends Omit<Entry, 'index'> {
  task: Task;
  /** The tool's own number for the question. */
  number: number | undefined;
}

/** What is known of all the rows of a file. */
export interface RowContext {
  task: Task | undefined;
  /** Its `score` is 0 wherever no rule read the reply, as no judge was asked. */
  unjudged: boolean;
}

/** VLMEvalKit writes this in place of a reply that never came. */
const NO_REPLY = 'Failed to obtain answer via API';
const READ_HERE = [
  ...['video', 'video_id', 'dim', 'task_type', 'question', 'candidates', 'answer', 'mc_question', 'mc_answer'],
  ...['prediction', 'score', 'prefix', 'suffix', 'index', 'original_index', 'SUB_DATASET', 'doc_id'],
].map(fieldName);

/** An lmms-eval sample keeps the question in `doc` (until later versions dropped it) and the verdict in `avg_accuracy`. */
export function flattened(row: Row): Fields {
  const sample = Object.fromEntries(row.fields);
  const { doc, avg_accuracy: verdict, filtered_resps: replies, target, doc_id } = sample;
  if (!isObject(doc) && !isObject(verdict)) return new Fields(row);
  const result = isObject(verdict) ? verdict : { prediction: [replies].flat(2)[0] ?? null };
  const fields = { doc_id, answer: target, ...(isObject(doc) && doc), ...result };
  return new Fields({ ...row, fields: Object.entries(fields) });
}

function aspectNamed(name: string): string | undefined {
  const letters = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '');
  return ASPECTS.find((aspect) => letters(aspect) === letters(name));
}

/** A table of the user's own may well have `video` and `dim` too, but not with one of these tasks. */
export function isTempCompassRow(fields: Fields): boolean {
  if (fields.has('media') || !fields.has('dim')) return false;
  if (taskNamed(String(fields.raw('tasktype')))) return true;
  return fields.has('videoid') && aspectNamed(String(fields.raw('dim'))) !== undefined;
}

/** Most ids are numbers, which a spreadsheet may save as 1034419625.0, as 1,034,419,625 or, losing digits, as 1.03E+09. */
function videoId(written: string): string {
  const id = written.normalize('NFKC').replace(/\.(?:mp4|0)$/i, '');
  if (/^\d[.,]\d+e\+?\d+$/i.test(id))
    throw new RowFault(
      `the video is "${written}", as a spreadsheet rounds it. Format the column as text, and save it again`,
    );
  return /^\d{1,3}(?:[,. ]\d{3})+$/.test(id) ? id.replace(/\D/g, '') : id;
}

function required(fields: Fields, ...names: string[]): string {
  const value = names.map((name) => fields.text(fieldName(name))).find((text) => text !== undefined);
  if (value === undefined) throw new RowFault(`${names[0]} is empty`);
  return value;
}

function replyOf(fields: Fields): JsonObject {
  if (!fields.has('prediction')) return {};
  const reply = fields.raw('prediction') ?? '';
  return { prediction: reply === '' || String(reply).startsWith(NO_REPLY) ? null : reply };
}

/** A table's `score` does not say whether a rule or a judge gave it, so the rule is asked. */
function verdictOf(fields: Fields, entry: ForeignEntry, { unjudged }: RowContext): JsonObject {
  if (!fields.has('score')) return {};
  const score = fields.text('score');
  const rating = score === undefined ? -1 : Number(score.replace(',', '.'));
  if (![1, 0, -1].includes(rating)) throw new RowFault(`score is "${score}", and must be 1, 0 or -1`);
  const item = buildItem(entry.task, { ...entry, index: 0 }, { videos: new Set(), meta: undefined });
  const matched = readOfficially(item, String(entry.record.prediction ?? '')) !== null;
  const judged = !matched && !unjudged && entry.task !== 'captioning';
  return { rating, match_success: matched, ...(judged && { 'chatgpt-response': '' }) };
}

export function toEntry(fields: Fields, context: RowContext): ForeignEntry {
  // The wording is kept to the letter, spaces included, as the official reader compares it so.
  const verbatim = (name: string) => (fields.text(name) === undefined ? undefined : String(fields.raw(name)));
  const candidates = isBlank(fields.raw('candidates')) ? [] : parseList(fields.raw('candidates'), ['\n']);
  const record = {
    question: [verbatim('question') ?? required(fields, 'question'), ...candidates].join('\n'),
    answer: verbatim('answer') ?? verbatim('gtanswer') ?? '',
    ...Object.fromEntries(
      fields.row.fields.filter(
        ([name, value]) => !READ_HERE.includes(fieldName(name)) && (value !== null || name === 'rating'),
      ),
    ),
    ...replyOf(fields),
  };
  const type = fields.text('tasktype');
  if (type !== undefined && !taskNamed(type))
    throw new RowFault(`task_type is "${type}", which TempCompass does not have`);
  const [question, answer] = [verbatim('mcquestion'), verbatim('mcanswer')];
  const dim = required(fields, 'dim');
  const number = Number(fields.raw('docid') ?? fields.raw('index') ?? Number.NaN);
  const entry: ForeignEntry = {
    task: taskNamed(type ?? '') ?? context.task ?? taskByContent({ record }),
    video: videoId(required(fields, 'video_id', 'video')),
    aspect: aspectNamed(dim) ?? dim,
    record,
    check: question && answer ? { question, answer } : undefined,
    number: Number.isInteger(number) ? number : undefined,
  };
  return { ...entry, record: { ...record, ...verdictOf(fields, entry, context) } };
}
