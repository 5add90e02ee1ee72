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
    id: optional.describe('Left out, a row is known by its content'),
    media: columns.describe('The video or picture, or a list of several'),
    question: column,
    options: columns.nullable().describe('One column that holds a list, or a column for each option'),
    answer: z.union([
      column,
      z.strictObject({
        column,
        is: z.enum(ANSWER_FORMS).optional(),
        last: z.boolean().optional().describe('Where several options have its text, the last is the key'),
      }),
      z.null(),
    ]),
    start: optional.describe('Where the window that the model sees begins, in seconds'),
    end: optional.describe('Where it ends'),
    tags: optional.describe('Scores are broken down by tag'),
    group: optional.describe('Questions with the same value are a conflicting set'),
    subtitles: optional.describe("The path of the video's subtitle file"),
    evidence: optional.describe('Time spans or a box that hold the answer. They are never shown to a model'),
  })
  .partial();

const tableEntry = z.strictObject({
  file: text.describe(
    'How its path ends. * stands for part of a name. Of the entries for one task, the first that is there is read',
  ),
  task: text.optional().describe('The task of its questions'),
  title: text.optional().describe("That task's name in a submission"),
  fields: fields.optional().describe('Those that differ in this file'),
  line: text.optional().describe('For a text file: the form of each line, such as "{video} {start} {end}##{caption}"'),
  frames_per_second: z
    .number()
    .min(0.01)
    .max(1000)
    .optional()
    .describe('Each video NAME.avi is published as a folder NAME of JPEG frames'),
});

const official = z.strictObject({
  rule: z.enum(['first-capital', 'first-character', 'first-word', 'before-bracket', 'lone-letter', 'last-answer']),
  letters: text.optional().describe("For first-capital: the capitals that count. Left out, the options' letters"),
  ignore: z.array(text).optional().describe('For first-capital: phrases that are deleted first'),
  any_case: z.boolean().optional().describe('For first-character: a small letter counts too'),
  unread: z
    .enum(['counted', 'left-out', 'judged'])
    .optional()
    .describe('What becomes of a reply that the rule cannot read. Left out, it is counted and earns nothing'),
});

const submission = z.strictObject({
  file: text.describe('Its name, which may hold {model} and {task}'),
  shape: z.enum(['task-accuracies', 'replies', 'positions', 'rows']),
  columns: z
    .record(z.string(), text)
    .optional()
    .describe(
      'For rows: what each column holds. One of id, question, options, lettered_options, printed_options, answer and reply, or an unmapped column of the source',
    ),
  other_columns: z.boolean().optional().describe("For rows: adds the source's unmapped columns"),
  nest: z
    .strictObject({ by: z.array(text).min(1), under: text })
    .optional()
    .describe('For rows: those that agree in these columns are listed together, under this name'),
});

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
  per: text.optional().describe('For all-right: items with one value of this facet are a group'),
  size: z
    .number()
    .int()
    .min(1)
    .optional()
    .describe('With per: a group counts only when this many of its items are scored'),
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
  same_as: text
    .optional()
    .describe('For a release: the built-in benchmark, or custom, whose prompts, reader and metrics its questions use'),
  source: z
    .strictObject({
      questions: text.describe('The table, relative to this file. It is read when this file itself is imported'),
      tables: z
        .array(tableEntry)
        .min(1)
        .describe("The authors' question files, by whose names and columns the benchmark is recognised"),
      embedded: z.boolean().describe('With tables: the media columns hold the pictures themselves, as bytes or base64'),
      subtitles: z
        .strictObject({
          optional: z.boolean().describe('A video whose subtitle file is not there has none'),
          offset: text.describe('The column with the seconds to take off their times'),
        })
        .partial(),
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
      frames: z.number().int().min(1).max(2048).describe('For each video'),
      picture_side: z.number().int().min(16).max(16384).describe('Larger pictures are shrunk to this long side'),
      subtitles: z.boolean().describe('Sends them unless a run says otherwise'),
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
        official: official.optional().describe("How the authors' script reads a choice, for the official reader"),
      }),
    ])
    .optional(),
  metrics: z.array(metric).optional(),
  results: z
    .strictObject({
      predictions_are: z
        .enum(['index0', 'index1'])
        .describe('How a prediction that is a whole number counts the options'),
      submission: submission.describe('The file that the authors take'),
    })
    .partial()
    .optional(),
});

export type TableEntry = z.output<typeof tableEntry>;
export type OfficialRule = z.output<typeof official>;
export type Submission = z.output<typeof submission>;
export type BenchmarkDefinition = z.output<typeof benchmarkFileSchema>;
