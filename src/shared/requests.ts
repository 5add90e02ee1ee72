// The larger inputs of the API. The page imports only their types, which keeps zod out of it.
import { z } from 'zod';
import { parseShard, SHARD_FORM } from './shards';

const whole = z.number().int().nonnegative();

/** Lets an output replace a file that the same command did not write. */
export const force = z.boolean().optional();

/** A run's number or its name. */
export const whereSchema = z.record(z.string(), z.string());
export const runRef = z.union([z.number().int(), z.string().min(1)]);

const positive = z.number().positive();

/** The red ring's radius: in pixels of the video, or in degrees of a camera's horizontal field of view. */
export const ringSchema = z
  .object({
    pixels: positive.max(4000).optional(),
    degrees: positive.max(60).optional(),
    fieldOfView: positive.min(20).max(179).optional(),
  })
  .refine(
    ({ degrees, fieldOfView }) => (degrees === undefined) === (fieldOfView === undefined),
    "A ring in degrees needs the camera's field of view too.",
  );
export type Ring = z.infer<typeof ringSchema>;

const gazeMappingSchema = z.object({
  time: z.string(),
  x: z.string(),
  y: z.string(),
  /** A column of true and false, or of confidences. */
  valid: z.string().optional(),
  timeUnit: z.enum(['s', 'ms', 'us', 'ns']),
  fromFirst: z.boolean().optional(),
  space: z.enum(['unit', 'percent', 'pixels']),
  /** What pixels refer to, if not the video's own size. */
  width: positive.optional(),
  height: positive.optional(),
  origin: z.enum(['top-left', 'bottom-left']),
});
export type GazeMapping = z.infer<typeof gazeMappingSchema>;

/** A raw gaze file, and how to read it. Without a mapping its format is recognised. */
export const gazeSourceSchema = z.object({
  path: z.string().min(1),
  offset: z.number().optional(),
  flipY: z.boolean().optional(),
  minConfidence: z.number().min(0).max(1).optional(),
  mapping: gazeMappingSchema.optional(),
});
export type GazeSource = z.infer<typeof gazeSourceSchema>;

export const selectionSchema = z.object({
  tasks: z.array(z.string()).optional(),
  /** At least this many items: whole videos and whole sets, from each task in proportion. */
  sample: whole.min(1).optional(),
  /** Chooses the sample. A run also gives it to a model that takes one. */
  seed: whole.optional(),
  available: z.boolean().optional(),
  start: whole.optional(),
  limit: whole.optional(),
  indices: z.array(whole).optional(),
  /** `K/N`: one of N parts of the chosen items, by whole videos. */
  shard: z.string().refine(parseShard, SHARD_FORM).optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

export const PROMPT_SOURCES = ['run', 'model', 'dataset', 'workspace', 'bundled'] as const;

/** One text for all questions, or a text for each task or kind of question. */
export const templatesSchema = z.union([z.string(), z.record(z.string(), z.string())]);

export const runRequestSchema = selectionSchema.extend({
  dataset: z.string(),
  /** Left out, these two come from the config's defaults. A null judge means none. */
  model: z.string().optional(),
  judge: z.string().nullable().optional(),
  reader: z.enum(['robust', 'official']).optional(),
  frames: whole.min(1).max(2048).optional(),
  /** Frames for each second of video. `frames` is then the most that a video gets. */
  fps: positive.max(240).optional(),
  /** Each frame follows a line that gives its time. */
  timestamps: z.boolean().optional(),
  /** Each item is asked this many times, and figures are means over them. */
  repeats: whole.min(1).max(100).optional(),
  /** A choice question is right only under every rotation of its options. */
  circular: z.boolean().optional(),
  /** The training step of the model's weights. Runs at different steps share no reply. */
  step: whole.optional(),
  maxSide: whole.min(16).max(16384).optional(),
  concurrency: whole.min(1).max(512).optional(),
  fresh: z.boolean().optional(),
  /** Whether a local server that has moved to another port has the same weights, where it does not say so itself. */
  sameModel: z.boolean().optional(),
  /** For a plan: no server is asked which weights it has. */
  dryRun: z.boolean().optional(),
  spacing: z.enum(['even', 'recent']).optional(),
  /** `text-only` sends no picture or frame. `crop-black` blacks out each picture that a tool returns. */
  mode: z.enum(['standard', 'crop-black', 'text-only']).optional(),
  /** For a visual search. Tools are on unless this is false. */
  tools: z.boolean().optional(),
  multipleChoice: z.boolean().optional(),
  maxNullRetries: whole.max(20).optional(),
  dataFormat: z.enum(['local', 'url', 'file']).optional(),
  /** Pictures that a dataset gives by address may be fetched. */
  allowRemoteImages: z.boolean().optional(),
  /** The media that a downloaded dataset lacks may be fetched. */
  download: z.boolean().optional(),
  /** The most that the run may spend in all, in dollars. */
  budget: positive.optional(),
  /** Calls go through the provider's batch service. */
  batch: z.boolean().optional(),
  /** Choice and yes-or-no questions are answered by their options' likelihoods, and the others are left out. */
  likelihood: z.boolean().optional(),
  /** Frames go out of order. */
  shuffle: z.boolean().optional(),
  /** Frames carry the gaze overlay, and the prompt explains it. */
  gaze: z.boolean().optional(),
  ring: ringSchema.optional(),
  /** A folder of overlay videos, in place of the dataset's own. */
  overlayVideos: z.string().optional(),
  /** Subtitles go among the frames, for the videos that have some. */
  subtitles: z.boolean().optional(),
  /** In place of the model's system prompt. An empty one means none. */
  system: z.string().optional(),
  /** Comes before the model's templates. Null leaves those out. */
  template: templatesSchema.nullable().optional(),
  /** To repeat a run: its prompts, in place of `system`, `template`, the model's and the files of the same names. */
  recordedPrompts: z.record(z.string(), z.object({ text: z.string(), source: z.enum(PROMPT_SOURCES) })).optional(),
  /** The name of the run's row. It is no part of the run's identity, unless the run has a step. An empty one removes it. */
  label: z.string().trim().max(120).optional(),
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;
/** By name, the options that one benchmark alone has. */
export type BenchmarkOptions = NonNullable<RunRequest['options']>;
