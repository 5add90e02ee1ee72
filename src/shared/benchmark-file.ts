// What a benchmark file may say. `configs/benchmark.schema.json` is made from this.
import { z } from 'zod';
import { aboutSchema, downloadSchema } from './benchmark-source';
import { ANSWER_FORMS } from './read-options';
import { METRIC_KINDS } from './stats/metrics';
import { PROMPT_KINDS } from './templates';

export const SCORER_KINDS = ['auto', 'choice', 'yes-no', 'text', 'number', 'spans', 'box'] as const;

const text = z.string().min(1);
/** YAML reads a bare 1 or true as a number or a boolean. */
const label = z.union([text, z.number(), z.boolean()]).transform(String);
const column = text.describe('A column, or a text with columns in braces, such as "{video}.mp4"');
const columns = z.union([column, z.array(column).min(1)]);
const optional = column.nullable();
const share = z.number().min(0).max(1);

const fields = z
  .strictObject({
    id: optional,
    media: columns.describe('The video or picture, or a list of several'),
    question: column,
    options: columns.nullable().describe('One column that holds a list, or a column for each option'),
    answer: z.union([column, z.strictObject({ column, is: z.enum(ANSWER_FORMS).optional() }), z.null()]),
    start: optional.describe('Where the window that the model sees begins, in seconds'),
    end: optional.describe('Where it ends'),
    tags: optional,
    group: optional.describe('Questions with the same value are a conflicting set'),
    subtitles: optional.describe("The path of the video's subtitle file"),
    evidence: optional.describe('Time spans or a box that hold the answer. They are never shown to a model'),
  })
  .partial();

const facet = z.union([
  column,
  z.strictObject({
    column,
    values: z.record(z.string(), label).optional().describe('New names for some of its values'),
  }),
]);

const scorerKind = z.enum(SCORER_KINDS).describe('auto goes by each row: its options, and what its answer looks like');

const metric = z.strictObject({
  name: text.optional().describe("Its key in the score sheet's metrics. With by, the facet's values are the keys"),
  title: text.optional(),
  kind: z.enum(METRIC_KINDS).optional(),
  value: z
    .enum(['iou', 'ap'])
    .optional()
    .describe('The overlap with the key, or average precision. Left out, right counts 1'),
  at_least: share.optional().describe('Count 1 where the value reaches this, and else 0'),
  where: z
    .record(z.string(), z.union([label, z.array(label)]))
    .optional()
    .describe('Only the items with these facets'),
  over: z
    .union([text, z.array(text)])
    .optional()
    .describe("A mean of each facet value's mean, outermost facet first"),
  by: text.optional().describe('One figure for each value of this facet'),
  headline: z.boolean().optional().describe("The run's one figure"),
  detail: z.boolean().optional().describe("Only in the score sheet's JSON"),
});

export const benchmarkFileSchema = z.strictObject({
  id: z
    .string()
    .regex(/^[a-z\d][\w.-]{0,63}$/, 'An id is lower-case letters, digits and hyphens, such as my-benchmark.'),
  title: text.optional(),
  source: z
    .strictObject({
      questions: text.describe('The table, relative to this file. It is read when this file itself is imported'),
      media_folders: z
        .array(text)
        .describe("Where to look for the media, relative to the table, besides the table's own folder"),
      media: text.describe('Where the media can be had, for the message about missing files'),
      about: aboutSchema.describe('What the catalogue shows'),
      download: downloadSchema.describe('Where "framejudge get" fetches the questions and the media'),
    })
    .partial()
    .optional(),
  fields: fields
    .optional()
    .describe(
      'Which column holds what. A field that is left out is looked for under its usual names, and null says that there is none',
    ),
  facets: z
    .record(z.string(), facet)
    .optional()
    .describe('Properties to break scores down by. One named task splits the questions into tasks'),
  solver: z
    .strictObject({
      kind: z.literal('one-turn'),
      prompt: text.describe(`One of ${PROMPT_KINDS.join(', ')}, or a text that holds {question}`),
      frames: z.number().int().min(1).max(2048),
      subtitles: z.boolean(),
    })
    .partial()
    .optional(),
  scorer: z
    .union([
      scorerKind,
      z.strictObject({
        kind: scorerKind,
        tolerance: share.optional().describe('A number may differ from its key by this share of the key'),
        threshold: share.optional().describe('The overlap from which a span or a box is right. 0.5 if left out'),
      }),
    ])
    .optional(),
  metrics: z.array(metric).optional(),
  results: z
    .strictObject({
      predictions_are: z
        .enum(['index0', 'index1'])
        .describe('How a prediction that is a whole number counts the options'),
    })
    .optional(),
});

export type BenchmarkDefinition = z.output<typeof benchmarkFileSchema>;
