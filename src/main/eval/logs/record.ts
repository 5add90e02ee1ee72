// What an export must say of a run for it to import again whole. Log folders and run files both hold this.

import { z } from 'zod';
import { benchmarkFileSchema } from '../../../shared/benchmark-file';
import { AppError } from '../../../shared/errors';
import { type Item, KINDS } from '../../../shared/items';
import { labelSchema } from '../../../shared/labels-api';
import { READERS, type ReaderName } from '../../../shared/outcomes';
import { PROMPT_SOURCES, ringSchema, runRequestSchema, selectionSchema } from '../../../shared/requests';
import type { JudgeSettings, RunSettings } from '../../../shared/runs';
import type { CallResult } from '../../store/calls';
import type { Run } from '../../store/runs';
import type { Benchmark } from '../benchmark';
import type { SampleDetail } from '../gradebook';

const text = z.string();
const texts = z.array(text);
const number = z.number();
const flag = z.literal(true).optional();
const fields = z.record(text, z.unknown());

const question = z.looseObject({
  kind: z.enum(KINDS),
  question: text,
  options: z.array(z.object({ label: text, text })),
  key: text.nullable(),
});
const medium = z.looseObject({
  name: text.min(1),
  kind: z.enum(['video', 'image']),
  url: z.url({ protocol: /^https?$/i }).optional(),
  start: number.optional(),
  end: number.optional(),
});
const item: z.ZodType<Item> = question.extend({
  id: text.min(1),
  task: text,
  media: medium,
  moreMedia: z.array(medium).optional(),
  source: z.object({ question: text, answer: text }),
  check: question.nullish(),
  evidence: z
    .object({ box: z.tuple([number, number, number, number]), spans: z.array(z.tuple([number, number])) })
    .partial()
    .optional(),
  alsoRight: texts.optional(),
  alwaysWrong: texts.optional(),
  persona: text.optional(),
  sharedReply: text.optional(),
  groups: texts,
  subgroup: text.optional(),
  facets: z.record(text, text).optional(),
  conflict: z.object({ set: text, match: text }).optional(),
  meta: fields.optional(),
  extra: fields,
});

const model = z.object({
  type: text,
  model: text,
  server: text.optional(),
  parameters: fields.optional(),
  revision: text.optional(),
});
const prompts = z.record(text, z.object({ text, hash: text, source: z.enum(PROMPT_SOURCES) }));
const boxFormat = z.object({ order: z.enum(['xyxy', 'yxyx']), scale: z.union([number, z.literal('pixels')]) });

/** It drops what the user allowed, which is theirs alone to give. */
export const settingsSchema: z.ZodType<RunSettings> = z.object({
  model,
  selection: selectionSchema,
  sampling: z.looseObject({ frames: number, frameSide: number, pictureSide: number, shuffle: flag }).optional(),
  gaze: z.object({ ring: ringSchema, overlayVideos: text.optional() }).optional(),
  options: runRequestSchema.shape.options,
  textOnly: flag,
  likelihood: flag,
  repeats: runRequestSchema.shape.repeats,
  seed: runRequestSchema.shape.seed,
  circular: flag,
  step: runRequestSchema.shape.step,
  search: z
    .looseObject({ tools: z.object({ box: boxFormat, black: flag }).optional(), nullRetries: number })
    .optional(),
  delivery: z.enum(['url', 'file']).optional(),
  label: text.optional(),
  prompts,
});
const judge: z.ZodType<JudgeSettings> = z.object({ name: text, model, prompts });

export const runRecordSchema = z.object({
  /** For a benchmark that a user's file defines. */
  definition: benchmarkFileSchema.optional(),
  settings: settingsSchema,
  judge: judge.nullable(),
  reader: z.enum(READERS),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

const reply = z.object({
  text: text.nullable(),
  finishReason: text.optional(),
  probabilities: z.record(text, number).optional(),
  refusal: text.optional(),
  toolCalls: z.array(z.object({ id: text, name: text, arguments: text })).optional(),
});
const search = z.object({
  calls: number,
  tools: texts,
  refused: number,
  found: z.boolean().nullable(),
  input: number,
  output: number,
});
const recorded = z.object({
  correct: z.boolean().nullable(),
  matched: z.boolean(),
  judge: text.optional(),
  reasoning: text.optional(),
  search: search.optional(),
});

const attemptSchema = z.object({
  reply: reply.nullable(),
  error: text.optional(),
  /** It failed because its video was missing. */
  absent: flag,
  /** What the run's judge said, or why it said nothing. */
  verdict: z.object({ text: text.nullable(), error: text.optional() }).optional(),
  /** For results that were themselves imported: the verdict in their file. */
  recorded: recorded.optional(),
});
export type AttemptRecord = z.infer<typeof attemptSchema>;

export const resultRecordSchema = z.object({
  item,
  ...attemptSchema.shape,
  /** The repeats and rotations after the first, in the order of `attemptsOf`. */
  further: z.array(attemptSchema).optional(),
  label: labelSchema.optional(),
});
export type ResultRecord = z.infer<typeof resultRecordSchema>;

export const runRecord = ({ definition }: Benchmark, run: Run, reader: ReaderName): RunRecord => ({
  definition,
  settings: settingsSchema.parse(run.settings),
  judge: run.judge,
  reader,
});

type RecordedAttempt = Pick<SampleDetail, 'score' | 'verdict'> & { answer: CallResult };
export type RecordedResult = RecordedAttempt & Pick<SampleDetail, 'label' | 'attempts'>;

function attemptRecord({ sourceKey }: Item, { answer, verdict, score }: RecordedAttempt): AttemptRecord {
  // A recorded verdict was ruled on the source's key, so where that has been corrected, the score stands for it.
  const outcome = score.machineOutcome ?? score.outcome;
  const correct = outcome === 'correct' || (outcome === 'wrong' ? false : null);
  const regraded = sourceKey === undefined ? {} : { correct, matched: score.matched };
  return {
    reply: answer.reply && reply.parse(answer.reply),
    error: answer.error ?? undefined,
    absent: score.absent || undefined,
    verdict: verdict
      ? { text: verdict.reply && (verdict.reply.text ?? ''), error: verdict.error ?? undefined }
      : undefined,
    recorded: answer.recorded ? { ...answer.recorded, ...regraded } : undefined,
  };
}

export function resultRecord(asked: Item, detail: RecordedResult): ResultRecord {
  const { sourceKey, ...item } = asked;
  const [first, ...further] = (detail.attempts ?? [detail]).map((attempt) => attemptRecord(asked, attempt));
  return {
    ...{ item, ...(first as AttemptRecord) },
    further: further.length ? further : undefined,
    label: Object.keys(detail.label).length ? detail.label : undefined,
  };
}

/** `fix` follows the place of the first fault. */
export function parsedFrom<T>(path: string, schema: z.ZodType<T>, content: unknown, fix: string): T {
  const { data, error } = schema.safeParse(content);
  if (!error) return data;
  const [issue] = error.issues;
  throw new AppError(
    'input',
    `${path}: ${issue?.path.join('.') || 'its content'} is wrong (${issue?.message}). ${fix}`,
  );
}
