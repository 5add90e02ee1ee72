// What a log folder holds. Outside scripts read these fields, so they may be added to but never renamed.
import { z } from 'zod';
import { AppError } from '../../../shared/errors';
import { OUTCOMES, type SampleScore } from '../../../shared/outcomes';
import { runRequestSchema } from '../../../shared/requests';
import { toolUse } from '../../../shared/search';
import { isObject } from '../../formats/json';
import type { SourceFile } from '../../formats/source';

export const FORMAT = 'framejudge-log';
export const RESULTS_FILE = 'structured_results.json';
export const SUMMARY_FILE = 'results_summary.txt';
/** In each sample's folder, written last, so that a sample is either whole or missing. */
export const SAMPLE_FILE = 'result.json';

export const sampleName = (index: number): string => `sample_${String(index).padStart(6, '0')}`;

const whole = z.number().int().nonnegative();
const point = z.tuple([z.number(), z.number()]);
const box = z.tuple([z.number(), z.number(), z.number(), z.number()]);
/** A bare name, so that a folder from elsewhere cannot pull other files into a report. */
const fileName = z.string().regex(/^\w[\w.-]*$/);

const toolStepSchema = z.object({
  turn: whole,
  tool: z.string(),
  arguments: z.string(),
  label: z.string().optional(),
  result: z.string(),
  found_target: z.boolean(),
  /** Absent where the call was refused. `bbox` and `corners` are in pixels of the original. */
  picture: z
    .object({
      img_idx: whole,
      parent: whole,
      file: fileName,
      bbox: box,
      corners: z.array(point),
      affine: z.array(z.number()),
    })
    .optional(),
});

export const sampleSchema = z.object({
  index: whole,
  id: z.string(),
  task: z.string(),
  categories: z.array(z.string()),
  media: z.string(),
  question: z.string(),
  answer: z.string().nullable(),
  answer_letter: z.string().optional(),
  alt_answers: z.array(z.string()).optional(),
  neg_answers: z.array(z.string()).optional(),
  bbox: box.optional(),
  prediction: z.string().nullable(),
  correct: z.boolean(),
  outcome: z.enum(OUTCOMES),
  matched: z.boolean(),
  tie_credit: z.number().optional(),
  why: z.string(),
  judge_result: z.object({ model: z.string(), reply: z.string() }).nullable(),
  /** Null without a known target, or without tools. */
  found_target: z.boolean().nullable(),
  tokens: z.object({ input: z.number(), output: z.number() }),
  prompt: z.string(),
  /** The last turn's text. Null where the item failed. */
  reply: z.string().nullable(),
  turns: z.array(z.object({ text: z.string().nullable(), reasoning: z.string().optional() })),
  tool_steps: z.array(toolStepSchema),
  original_image: z.object({ file: fileName, width: whole, height: whole }).optional(),
  image_url: z.url({ protocol: /^https?$/ }).optional(),
  frames: z.array(z.object({ time: z.number().nullable(), file: fileName })),
});
export type Sample = z.infer<typeof sampleSchema>;

const headSchema = z.object({
  run: z.string(),
  benchmark: z.string(),
  model: z.string(),
  dataset_file: z.string(),
  /** What to ask for again to get this run. */
  request: runRequestSchema,
  settings: z.record(z.string(), z.unknown()),
  /** Every sample that the run is to have. */
  planned: z.array(z.object({ index: whole, id: z.string() })),
});
export type LogHead = z.infer<typeof headSchema>;

export interface Log {
  head: LogHead;
  samples: Sample[];
}

/** Undefined for a file that is not one of these logs. */
export function readResults(file: SourceFile): Log | undefined {
  const content = file.json();
  if (!isObject(content) || content.format !== FORMAT) return undefined;
  const parsed = headSchema.extend({ samples: z.array(sampleSchema) }).safeParse(content);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new AppError(
      'input',
      `${file.path}: ${issue?.path.join('.')} is wrong (${issue?.message}). Restore the file from a backup beside it, or write the log again.`,
    );
  }
  const { samples, ...head } = parsed.data;
  return { head, samples };
}

export function markOf(sample: Sample, searched: boolean): SampleScore {
  const { id, task, outcome, matched, tool_steps: steps } = sample;
  const search = {
    calls: sample.turns.length,
    ...toolUse(steps),
    found: sample.found_target,
    ...sample.tokens,
  };
  return {
    id,
    task,
    outcome,
    matched,
    cluster: sample.media,
    groups: sample.categories,
    tieCredit: sample.tie_credit,
    search: searched ? search : undefined,
  };
}
