// OVO-Bench's records as items. A choice record is one item, and a forward record has one for each test point.
import { z } from 'zod';
import { type Item, letter, optionLines, type Question } from '../../../shared/items';
import { without } from '../../datasets/writing';
import { RowFault } from '../../formats/fields';
import type { JsonObject } from '../../formats/json';

export const CATEGORIES = {
  backward: ['EPM', 'ASI', 'HLD'],
  realtime: ['OCR', 'ACR', 'ATR', 'STU', 'FPD', 'OJR'],
  forward: ['REC', 'SSR', 'CRR'],
};
export type Category = keyof typeof CATEGORIES;

export const categoryOf = (task: unknown): Category | undefined =>
  (Object.keys(CATEGORIES) as Category[]).find((name) => CATEGORIES[name].includes(task as string));

const reply = z.string().nullish();
const seconds = z.number().nonnegative();
const common = z.object({ id: z.union([z.number(), z.string()]), task: z.string(), video: z.string().min(1) });
const choiceRecord = common.extend({
  question: z.string(),
  realtime: seconds,
  options: z.array(z.coerce.string()).min(2).max(26),
  gt: z.number().int(),
});
const choiceResult = common.extend({
  question: z.string(),
  ground_truth: z.string().regex(/^[A-Z]$/),
  response: reply,
});
const forwardRecord = common.extend({
  question: z.string().optional(),
  activity: z.string().optional(),
  test_info: z.array(
    z.looseObject({
      realtime: seconds,
      count: z.number().int().optional(),
      type: z.literal([0, 1]).optional(),
      step: z.string().optional(),
      response: reply,
    }),
  ),
});

export interface Entry {
  item: Item;
  reply: string | null;
}

function checked<T>(schema: z.ZodType<T>, record: JsonObject): T {
  const { data, error } = schema.safeParse(record);
  if (error)
    throw new RowFault(`${error.issues[0]?.path.join('.')} is missing, or not as in the authors' files. Correct it`);
  return data;
}

function toItem(
  { id, task, video }: z.infer<typeof common>,
  end: number | undefined,
  asked: Question,
  extra: JsonObject,
): Item {
  const category = categoryOf(task) as Category;
  return {
    id: String(id),
    task,
    ...asked,
    source: { question: [asked.question, optionLines(asked)].filter(Boolean).join('\n'), answer: asked.key ?? '' },
    media: { name: video, kind: 'video', end },
    groups: [category],
    facets: { category },
    extra,
  };
}

function choiceEntry(record: JsonObject): Entry {
  if ('options' in record) {
    const { question, realtime, options, gt, ...rest } = checked(choiceRecord, record);
    const labelled = options.map((text, index) => ({ label: letter(index), text: text.trim() }));
    // `answer` often differs from the option that `gt` names, and the authors score by `gt`.
    const asked: Question = {
      kind: 'choice',
      question: question.trim(),
      options: labelled,
      key: labelled[gt]?.label ?? null,
    };
    return { item: toItem(rest, realtime, asked, without(record, Object.keys(choiceRecord.shape))), reply: null };
  }
  // A result leaves its options out, so only their letters are known.
  const { question, ground_truth: key, response = null, ...rest } = checked(choiceResult, record);
  const options = [...new Set([...'ABCDE', key])].map((label) => ({ label, text: `option ${label}` }));
  return {
    item: toItem(rest, undefined, { kind: 'choice', question: question.trim(), options, key }, {}),
    reply: response,
  };
}

function forwardEntries(record: JsonObject): Entry[] {
  const { test_info: points, activity = '', question = '', ...rest } = checked(forwardRecord, record);
  return points.map(({ realtime, count, type, response = null, ...point }, index) => {
    const asked: Question =
      rest.task === 'REC'
        ? {
            kind: 'number',
            question: `How many times has this been done so far: ${activity}?`,
            options: [],
            key: count?.toString() ?? null,
          }
        : {
            kind: 'yes-no',
            question:
              rest.task === 'SSR'
                ? `Is this step being done right now: ${point.step}?`
                : `Does the video so far show enough to answer this question? ${question}`.trim(),
            options: [],
            key: type === undefined ? null : type ? 'yes' : 'no',
          };
    const item = toItem({ ...rest, id: `${rest.id}_${index}` }, realtime, asked, {});
    return { item: { ...item, meta: { record: without(record, ['test_info']), point } }, reply: response };
  });
}

export const entriesOfRecord = (record: JsonObject): Entry[] =>
  categoryOf(record.task) === 'forward' ? forwardEntries(record) : [choiceEntry(record)];
