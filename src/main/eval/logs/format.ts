// What a log folder holds. Outside scripts read these fields, so they may be added to but never renamed.
import { z } from 'zod';
import { KINDS } from '../../../shared/items';
import { OUTCOMES } from '../../../shared/outcomes';
import { runRequestSchema } from '../../../shared/requests';
import { fieldsOf, isObject } from '../../formats/json';
import type { SourceFile } from '../../formats/source';
import { allBenchmarks } from '../benchmark';
import { parsedFrom, resultRecordSchema, runRecordSchema } from './record';

export const FORMAT = 'framejudge-log';
export const RESULTS_FILE = 'structured_results.json';
export const SUMMARY_FILE = 'results_summary.txt';
/** In each sample's folder, written last, so that a sample is either whole or missing. */
export const SAMPLE_FILE = 'result.json';

/** The paths within a log folder that are the log's. */
export const LOG_MEMBER = /^(?:sample_\d+|html|earlier_\d\w*|structured_results\.json|results_summary\.txt)\b/;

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

/** A repeat or rotation. `read` and `chosen` are in the labels of the question's own order. */
const attemptSchema = z.object({
  repeat: whole,
  rotation: whole,
  outcome: z.enum(OUTCOMES),
  read: z.string().nullable(),
  chosen: z.string().nullable(),
  matched: z.boolean(),
  why: z.string(),
  tieCredit: z.number().optional(),
  values: z.record(z.string(), z.number()).optional(),
});

export const sampleSchema = z.object({
  index: whole,
  id: z.string(),
  task: z.string(),
  categories: z.array(z.string()),
  media: z.string(),
  /** The question's other videos and pictures. */
  more_media: z.array(z.string()).optional(),
  kind: z.enum(KINDS).optional(),
  question: z.string(),
  answer: z.string().nullable(),
  answer_letter: z.string().optional(),
  alt_answers: z.array(z.string()).optional(),
  neg_answers: z.array(z.string()).optional(),
  bbox: box.optional(),
  prediction: z.string().nullable(),
  /** The option or the word that the reply amounts to, by rule or by a judge. */
  chosen: z.string().nullish(),
  /** From 0 to 1, such as `iou`. */
  values: z.record(z.string(), z.number()).optional(),
  correct: z.boolean(),
  outcome: z.enum(OUTCOMES),
  /** Present where a person set `outcome`. */
  machine_outcome: z.enum(OUTCOMES).optional(),
  matched: z.boolean(),
  tie_credit: z.number().optional(),
  why: z.string(),
  /** Where it was asked several times. Its prompt, reply and frames are those of the first. */
  attempts: z.array(attemptSchema).optional(),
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
  frames: z.array(z.object({ time: z.number().nullable(), file: fileName, media: z.string().optional() })),
  record: resultRecordSchema.optional(),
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
  record: runRecordSchema.optional(),
});
export type LogHead = z.infer<typeof headSchema>;

export interface Log {
  head: LogHead;
  samples: Sample[];
}

const logSchema = headSchema.extend({ samples: z.array(sampleSchema) });

/** Undefined where the sample's file is missing, unfinished or damaged. */
export function readSample(file: SourceFile | undefined): Sample | undefined {
  try {
    return sampleSchema.parse(file?.json());
  } catch {
    return undefined;
  }
}

/** A log's `request` also has each of the benchmark's options as a field of its own, and older logs only that. */
function withOptions(request: unknown): unknown {
  const names = allBenchmarks().flatMap((benchmark) => Object.keys(benchmark.options?.shape ?? {}));
  const flat = Object.entries(fieldsOf(request)).filter(([name]) => names.includes(name));
  return { ...(flat.length > 0 && { options: Object.fromEntries(flat) }), ...fieldsOf(request) };
}

/**
 * Undefined for a file that is not one of these logs. `member` finds the folder's other files: a sample's own is newer than
 * the summary that a killed run leaves behind.
 */
export function readLog(file: SourceFile, member: (name: string) => SourceFile | undefined): Log | undefined {
  const content = file.json();
  if (!isObject(content) || content.format !== FORMAT) return undefined;
  const { samples, ...head } = parsedFrom(
    file.path,
    logSchema,
    { ...content, request: withOptions(content.request) },
    'Restore the file from a backup beside it, or write the log again.',
  );
  const summarised = new Map(samples.map((sample) => [sample.index, sample]));
  const newest = ({ index }: { index: number }) =>
    readSample(member(`${sampleName(index)}/${SAMPLE_FILE}`)) ?? summarised.get(index) ?? [];
  return { head, samples: head.planned.flatMap(newest) };
}
