// Finds TempCompass files in a source. Questions, predictions and verdicts all nest as video, aspect, list.

import { basename, dirname, join } from 'node:path';
import { AppError } from '../../../shared/errors';
import type { Finding, Item } from '../../../shared/items';
import { unreadable } from '../../../shared/items';
import { DETAILS_FIELD } from '../../datasets/details';
import { RowFault } from '../../formats/fields';
import { asObject, entriesInOrder, isObject, type JsonObject, lineOf } from '../../formats/json';
import { withNames } from '../../formats/records';
import { diskFile, folderOf, isFile, type Source, type SourceFile } from '../../formats/source';
import { type Details, detailsIn } from './details';

export const TASKS = ['multi-choice', 'yes_no', 'caption_matching', 'captioning'] as const;
export type Task = (typeof TASKS)[number];

export const REPLY_FIELDS = ['prediction', 'response', 'video-llm-prediction'];

export interface Entry {
  video: string;
  aspect: string;
  index: number;
  record: JsonObject;
  /** For a row of a table or a log: where it is, and the question that its caption is graded on, if it says. */
  place?: string;
  check?: Item['source'];
  details?: Details;
}

export interface TaskFile {
  file: SourceFile;
  task: Task;
  kind: 'questions' | 'predictions' | 'verdicts';
  entries: Entry[];
  findings: Finding[];
  /** Set for the files of other tools. `occasion` tells apart several runs of one model. */
  foreign?: { model: string; occasion: string };
}

export interface Found {
  files: TaskFile[];
  broken: { file: SourceFile; error: AppError }[];
}

export function kindOf(entries: Entry[]): TaskFile['kind'] {
  const has = (fields: string[]) => entries.some(({ record }) => fields.some((field) => field in record));
  return has(['rating']) ? 'verdicts' : has(REPLY_FIELDS) ? 'predictions' : 'questions';
}

export const META_FILE = 'meta_info.json';
const RESULT_FOLDERS = /(?:^|\/)(?:predictions|auto_eval_results)\/|merged_result\.json$/;

/** The task that a name ends in, however it is spelt: `gemini_multi_choice` is `multi-choice`. */
export function taskNamed(name: string): Task | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z]/g, '');
  return TASKS.find((task) => plain(name.replace(/\.jsonl?$/i, '')).endsWith(plain(task)));
}

export function taskByContent({ record }: Pick<Entry, 'record'>): Task {
  const question = String(record.question ?? '');
  const answer = String(record.answer ?? record['gt-answer'] ?? '');
  if ('chatgpt-answer' in record || /Generated Caption:\s*$/.test(question)) return 'captioning';
  if (/^(?:yes|no)$/i.test(answer.trim())) return 'yes_no';
  return /^(?:Caption|Sentence|Option) \w:/.test(answer) ? 'caption_matching' : 'multi-choice';
}

function readNested(file: SourceFile, content: unknown, named: Task | undefined): TaskFile | undefined {
  const entries: Entry[] = [];
  const findings: Finding[] = [];
  const fault = (near: unknown, place: string, expected: string) =>
    findings.push(
      unreadable(
        `${file.path}, near line ${lineOf(near)}: ${place} is not ${expected}, so it was left out. Correct it there.`,
      ),
    );
  for (const [id, aspects] of isObject(content) ? entriesInOrder(content) : []) {
    if (!isObject(aspects)) fault(content, `video ${id}`, 'an object of aspects');
    for (const [aspect, list] of isObject(aspects) ? entriesInOrder(aspects) : []) {
      if (!Array.isArray(list)) fault(aspects, `${id} / ${aspect}`, 'a list of questions');
      for (const [index, written] of Array.isArray(list) ? list.entries() : []) {
        const record = isObject(written) ? withNames(written, ['question', 'answer', 'prediction']) : written;
        const whole = isObject(record) && (typeof record.question === 'string' || 'video-llm-prediction' in record);
        const place = `${id} / ${aspect} / ${index}`;
        if (!whole) {
          fault(isObject(record) ? record : aspects, place, 'an object with a "question"');
          continue;
        }
        try {
          const details = DETAILS_FIELD in record ? detailsIn(record[DETAILS_FIELD]) : undefined;
          entries.push({ video: id.replace(/\.(?:mp4|jpg)$/i, ''), aspect, index, record, details });
        } catch (error) {
          if (!(error instanceof RowFault)) throw error;
          fault(record, `the field ${DETAILS_FIELD} of ${place}`, 'as it was exported');
        }
      }
    }
  }
  return entries[0] && { file, task: named ?? taskByContent(entries[0]), kind: kindOf(entries), entries, findings };
}

function readFile(file: SourceFile): TaskFile[] {
  const content = asObject(file.json());
  const parts = isObject(content) ? entriesInOrder(content) : [];
  const merged = parts.some(([name]) => TASKS.includes(name as Task));
  if (merged) return parts.flatMap(([name, part]) => readNested(file, part, taskNamed(name)) ?? []);
  return [readNested(file, content, taskNamed(basename(file.name)))].filter((found) => found !== undefined);
}

/** A broken file under a TempCompass name is reported while the others load; if there are no others, it is the error. */
export function findTaskFiles(
  source: Source,
  wanted: 'dataset' | 'both',
  foreign: Found = { files: [], broken: [] },
): Found {
  const candidates = source.files.filter(
    ({ name, extension }) =>
      (extension === 'json' || (extension === 'jsonl' && taskNamed(name))) &&
      basename(name) !== META_FILE &&
      (wanted === 'both' || !RESULT_FOLDERS.test(name)),
  );
  const broken = [...foreign.broken];
  const taken = new Set([...foreign.files, ...broken].map(({ file }) => file));
  const nested = candidates
    .filter((file) => !taken.has(file))
    .flatMap((file) => {
      try {
        return readFile(file);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        // One damaged line of a table is for the table's reader to report.
        if (file.extension === 'json' && (taskNamed(file.name) || RESULT_FOLDERS.test(file.name)))
          broken.push({ file, error });
        return [];
      }
    });
  const files = [...nested, ...foreign.files];
  if (files.length === 0 && broken[0]) throw broken[0].error;
  return { files, broken };
}

/** `meta_info.json`, from the source itself or from up to three folders above a file, which is where the repository has it. */
export function findMeta(source: Source, near: SourceFile): SourceFile | undefined {
  const inside = source.files.find((file) => basename(file.name) === META_FILE);
  const folder = folderOf(source, near);
  const above = [folder, dirname(folder), dirname(dirname(folder))]
    .map((parent) => join(parent, META_FILE))
    .find(isFile);
  return inside ?? (above ? diskFile(above) : undefined);
}
