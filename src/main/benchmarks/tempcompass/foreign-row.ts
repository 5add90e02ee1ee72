// One row of another tool's file, as the record that TempCompass's own files would hold for it.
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

const ASPECTS = ['action', 'direction', 'speed', 'order', 'attribute_change'];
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

/** A table of the user's own may well have `video` and `dim` too, but not with one of these tasks. */
export function isTempCompassRow(fields: Fields): boolean {
  const named = fields.has('videoid') || taskNamed(String(fields.raw('tasktype'))) !== undefined;
  return named && !fields.has('media') && ASPECTS.map(fieldName).includes(fieldName(String(fields.raw('dim'))));
}

function required(fields: Fields, ...names: string[]): string {
  const value = names.map((name) => fields.text(fieldName(name))).find((own) => own !== undefined);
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
    // A column of numbers with a gap in it is saved as 123.0.
    video: required(fields, 'video_id', 'video').replace(/\.(?:mp4|0)$/i, ''),
    aspect: ASPECTS.find((own) => fieldName(own) === fieldName(dim)) ?? dim,
    record,
    check: question && answer ? { question, answer } : undefined,
    number: Number.isInteger(number) ? number : undefined,
  };
  return { ...entry, record: { ...record, ...verdictOf(fields, entry, context) } };
}
