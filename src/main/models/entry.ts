// One model's entry in the config, in FrameJudge's spelling or in Qwen-Agent's, which VisualNeedle's configs use.
import { z } from 'zod';
import { DEVICE, DTYPES } from '../../shared/local-models';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../shared/models-presets';
import { templatesSchema } from '../../shared/requests';
import { fieldsOf } from '../formats/json';
import { mayGroupThousands, parseNumber } from '../formats/values';

export const word = z.union([z.string(), z.number().transform(String)], 'expected text').nullish();
/** A number in quotes, or with a decimal comma, is a number still. */
const number = (schema: z.ZodNumber) =>
  z.preprocess(
    (value) => (mayGroupThousands(value, ',') || Number.isNaN(parseNumber(value)) ? value : parseNumber(value)),
    schema,
  );
const positive = number(z.number().int().positive()).nullish();
const amount = number(z.number().positive()).nullish();
const dollars = number(z.number().nonnegative());
const fields = z.record(z.string(), z.unknown());

export const commandSchema = z
  .union([z.string().min(1), z.array(z.coerce.string()).min(1)], 'expected a command, or a list of its arguments')
  .nullish();

const fieldsSchema = z.looseObject({
  model_type: z.string().default('oai'),
  preset: z.enum(PRESET_NAMES).nullish(),
  model: word,
  model_server: z.union([word, z.array(z.string().min(1)).min(1)], 'expected an address, or a list of them'),
  api_version: word,
  api_key: word,
  // A key that was put here by mistake would be quoted wherever the variable is named.
  api_key_env: word.refine(
    (name) => !/^(?:sk-|AIza|hf_\w{30}|[\da-f]{32}$)/.test(name ?? ''),
    'expected the name of a variable. A key itself goes in api_key',
  ),
  temperature: number(z.number()).nullable().default(0),
  max_tokens: positive,
  max_completion_tokens: positive,
  reasoning_effort: word,
  extra_body: fields.nullish(),
  system_prompt: word,
  prompt_template: z
    .union(templatesSchema.options, 'expected a text in quotes, or a text for each task or kind of question')
    .nullish(),
  timeout: number(z.number().positive().max(86_400)).default(300),
  max_retries: number(z.number().int().min(0).max(20)).optional(),
  retry_wait: amount,
  concurrency: positive,
  send_clips: z.boolean().nullish(),
  video_fps: number(z.number().positive().max(24)).nullish(),
  prompt_cache: z.boolean().nullish(),
  image_detail: z.enum(['auto', 'low', 'high', 'original']).nullish(),
  max_pictures: positive,
  max_side: positive,
  max_request_mb: amount,
  max_picture_mb: amount,
  picture_tokens: positive,
  upload_command: commandSchema,
  module: word,
  class: word,
  python: word,
  load_timeout: positive,
  cut_clips: z.boolean().nullish(),
  adapter: word,
  device: word.refine(
    (name) => !name || name === 'auto' || DEVICE.test(name),
    'expected auto, cpu, mps, cuda or cuda:N',
  ),
  dtype: z.enum(['auto', ...DTYPES]).nullish(),
  shared_prefix: z.boolean().nullish(),
  trust_remote_code: z.boolean().nullish(),
  processor_args: fields.nullish(),
  template_args: fields.nullish(),
  generation_args: fields.nullish(),
  price: z
    .object({ input: dollars, output: dollars, cache_read: dollars.nullish(), cache_write: dollars.nullish() })
    .nullish(),
});
export type ModelEntry = z.infer<typeof fieldsSchema>;

const SERVER_ALIASES = ['api_base', 'base_url', 'azure_endpoint'];

/** Keys of `generate_cfg` that mean what an entry's own field does. */
export const LIFTED: Record<string, string> = {
  temperature: 'temperature',
  max_tokens: 'max_tokens',
  max_completion_tokens: 'max_completion_tokens',
  reasoning_effort: 'reasoning_effort',
  max_retries: 'max_retries',
  request_timeout: 'timeout',
  timeout: 'timeout',
};

/** Keys of `generate_cfg` that steer Qwen-Agent itself, and that no server knows. */
const NOT_SENT = [
  'max_input_tokens',
  'fncall_prompt_type',
  'use_raw_api',
  'incremental_output',
  'parallel_function_calls',
  'function_choice',
  'thought_in_content',
  'skip_stopword_postproc',
  'cache_dir',
  'lang',
  'stream',
  'extra_body',
];

function withAliasesResolved(written: unknown): unknown {
  const entry = fields.safeParse(written).data;
  if (!entry) return written;
  const generation = fieldsOf(entry.generate_cfg);
  const lifted = Object.entries(LIFTED).flatMap(([from, to]) => (from in generation ? [[to, generation[from]]] : []));
  const sent = Object.entries(generation).filter(([key]) => !(key in LIFTED) && !NOT_SENT.includes(key));
  const extra = { ...Object.fromEntries(sent), ...fieldsOf(generation.extra_body) };
  return {
    model_type: PRESETS[entry.preset as PresetName]?.type,
    model_server: SERVER_ALIASES.map((alias) => entry[alias]).find(Boolean),
    ...Object.fromEntries(lifted),
    ...entry,
    ...(Object.keys(extra).length > 0 && { extra_body: { ...extra, ...fieldsOf(entry.extra_body) } }),
  };
}

export const entrySchema = z.preprocess(withAliasesResolved, fieldsSchema);

/** The variable that an entry names for its key, in either spelling. */
export function keyVariable(entry: ModelEntry): string | null {
  return entry.api_key_env ?? /^\$\{(\w+)\}$/.exec(entry.api_key ?? '')?.[1] ?? null;
}

/** The addresses as they are written, which may be none. */
export const writtenServers = (entry: ModelEntry): string[] => [entry.model_server || []].flat();

/** The preset that an entry names, or else the one that its type or its address gives away. */
export function presetOf(entry: ModelEntry): PresetName {
  const type = entry.model_type === 'qwenvl_oai' ? 'oai' : entry.model_type;
  if (entry.preset && PRESETS[entry.preset].type === type) return entry.preset;
  if (type !== 'oai') return PRESET_NAMES.find((name) => PRESETS[name].type === type) ?? 'custom';
  const [server] = writtenServers(entry);
  if (!server) return 'openai';
  const hosted = ['openai', 'openrouter'] as const;
  return hosted.find((name) => server.startsWith(PRESETS[name].server as string)) ?? 'custom';
}
