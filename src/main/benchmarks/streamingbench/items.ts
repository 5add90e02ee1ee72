// StreamingBench's records as items. A record holds some of one video's questions.
import { z } from 'zod';
import { type Item, letter, optionLines, type Question } from '../../../shared/items';
import { baseName, without } from '../../datasets/writing';
import { RowFault } from '../../formats/fields';
import type { JsonObject } from '../../formats/json';

export const TASKS = ['real', 'omni', 'sqa', 'proactive'];
/** What the authors' main table shows before a question's moment. */
const WINDOW_SECONDS = 60;
/** A proactive question is asked until this long after its output is due. */
export const POLL_AFTER_SECONDS = 4;

/** One time in the authors' file is mistyped. Their table on the hub has it right. */
const time = z
  .string()
  .transform((text) => text.trim().replace(/^00:12450$/, '00:12:30'))
  .pipe(z.string().regex(/^\d+(?::\d{1,2}){1,2}$/))
  .transform((text) => text.split(':').reduce((seconds, part) => 60 * seconds + Number(part), 0));
const common = z.object({ task_type: z.string(), question: z.string(), time_stamp: time });
const choiceSchema = common.extend({ options: z.array(z.coerce.string()).min(2), answer: z.string() });
const proactiveSchema = common.extend({ ground_truth_time_stamp: time, ground_truth_output: z.coerce.string() });

function checked<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (error)
    throw new RowFault(
      `${error.issues[0]?.path.join('.') || 'a question'} is missing, or not as in the authors' files. Correct it`,
    );
  return data;
}

/** From `sample_<n>_<group>.mp4`. The group names the zip that the video is in. */
export function videoOf(path: string): { sample: string; group: string; task: string } {
  const [, sample, group] = /^(sample_\d+)_(\w[\w-]*)\.mp4$/.exec(baseName(path)) ?? [];
  if (!sample || !group) throw new RowFault('video_path does not end in sample_<n>_<group>.mp4. Correct it');
  return { sample, group: group.replace(/_\d+-\d+$/, ''), task: TASKS.includes(group) ? group : 'omni' };
}

function choiceOf(given: JsonObject) {
  const { options: texts, answer, time_stamp: end, ...rest } = checked(choiceSchema, given);
  const isLettered = texts.filter((text, index) => text.trim().startsWith(`${letter(index)}.`)).length > 1;
  // The authors' prompt has room for four.
  const options = texts.slice(0, 4).map((text, index) => ({
    label: letter(index),
    text: (isLettered ? text.trim().replace(/^[A-D]\./, '') : text).trim(),
  }));
  const key = options.find(({ label }) => label === answer.trim())?.label ?? null;
  return { ...rest, kind: 'choice' as const, options, key, start: Math.max(0, end - WINDOW_SECONDS), end };
}

function proactiveOf(given: JsonObject) {
  const {
    time_stamp: start,
    ground_truth_time_stamp: due,
    ground_truth_output: key,
    ...rest
  } = checked(proactiveSchema, given);
  const end = due + POLL_AFTER_SECONDS;
  if (end <= start) throw new RowFault('ground_truth_time_stamp comes before time_stamp. Correct it');
  return { ...rest, kind: 'open' as const, options: [], key, start, end };
}

/** `place` is the record's, in its file. A sequential question comes with the `earlier` ones and their keys. */
export function toItem(record: JsonObject, given: JsonObject, place: number[], index: number, earlier: Item[]): Item {
  const path = String(record.video_path);
  const { task } = videoOf(path);
  const { task_type: type, start, end, ...rest } = task === 'proactive' ? proactiveOf(given) : choiceOf(given);
  const asked: Question = { ...rest, question: rest.question.trim() };
  const lines = earlier.map(
    (item) => `At ${item.media.end} s: ${item.source.question.replaceAll('\n', ' ')} Answer: ${item.key}`,
  );
  return {
    id: [task, ...place, index].join('/'),
    task,
    ...asked,
    source: { question: [asked.question, optionLines(asked)].filter(Boolean).join('\n'), answer: asked.key ?? '' },
    media: { name: baseName(path), kind: 'video', start, end },
    groups: [type],
    facets: { task_type: type },
    meta: {
      place,
      record: without(record, ['questions']),
      question: given,
      ...(lines.length && { earlier: lines.join('\n') }),
    },
    extra: {},
  };
}
