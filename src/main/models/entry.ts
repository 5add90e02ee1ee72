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

/** The descriptions are the manual's reference page. */
export const fieldsSchema = z.looseObject({
  preset: z.enum(PRESET_NAMES).nullish().describe('Fills in the type, the address and the key’s variable'),
  model_type: z
    .string()
    .default('oai')
    .describe('oai (or qwenvl_oai), azure, claude, gemini, transformers, python or builtin'),
  model: word.describe('The id that the server expects, or a checkpoint. Left out, the entry’s name'),
  model_server: z
    .union([word, z.array(z.string().min(1)).min(1)], 'expected an address, or a list of them')
    .describe('The base address, or a list. api_base, base_url and azure_endpoint mean the same'),
  api_version: word.describe('For Azure’s dated API'),
  api_key: word.describe('The key, or a variable'),
  // A key that was put here by mistake would be quoted wherever the variable is named.
  api_key_env: word
    .refine(
      (name) => !/^(?:sk-|AIza|hf_\w{30}|[\da-f]{32}$)/.test(name ?? ''),
      'expected the name of a variable. A key itself goes in api_key',
    )
    .describe('The variable that holds the key'),
  temperature: number(z.number()).nullable().default(0).describe('0 by default. null leaves it to the model'),
  max_tokens: positive.describe('The cap on a reply. By default 8,192 for Claude, and 1,024 for transformers'),
  max_completion_tokens: positive.describe('The same'),
  reasoning_effort: word.describe('Sent under each provider’s own name'),
  extra_body: fields.nullish().describe('More fields for each request. Qwen-Agent’s generate_cfg is read too'),
  system_prompt: word.describe('Sent with every question'),
  prompt_template: z
    .union(templatesSchema.options, 'expected a text in quotes, or a text for each task or kind of question')
    .nullish()
    .describe('One text, or one for each task or kind of question'),
  price: z
    .object({ input: dollars, output: dollars, cache_read: dollars.nullish(), cache_write: dollars.nullish() })
    .nullish()
    .describe('In dollars per million tokens'),
  timeout: number(z.number().positive().max(86_400))
    .default(300)
    .describe('Seconds for one attempt: 300, or 3,600 for transformers'),
  max_retries: number(z.number().int().min(0).max(20)).optional().describe('A fixed bound on further attempts'),
  retry_wait: amount.describe('Seconds before the first, 0.5 by default. It doubles up to 30'),
  concurrency: positive.describe('Calls at once: 4 for each address, or 1 for Ollama'),
  send_clips: z.boolean().nullish().describe('Sends the window as a clip with its sound, in place of frames'),
  video_fps: number(z.number().positive().max(24)).nullish().describe('The rate at which Gemini samples a clip'),
  prompt_cache: z.boolean().nullish().describe('false stops marking the frames for the provider’s cache'),
  image_detail: z.enum(['auto', 'low', 'high', 'original']).nullish().describe('OpenAI’s detail'),
  max_pictures: positive.describe('The server’s limit for one request'),
  max_request_mb: amount.describe('The same, in megabytes'),
  max_side: positive.describe('Its limit for one picture'),
  max_picture_mb: amount.describe('The same, in megabytes'),
  picture_tokens: positive.describe('Tokens for one picture, for the estimate'),
  tools: z
    .unknown()
    .optional()
    .describe(
      'How the model writes a box: image_zoom_in_tool_reason with bbox_order (xyxy, yxyx) and bbox_scale (1000, 1, pixels)',
    ),
  upload_command: commandSchema.describe(
    'For --data-format url. It gets a JPEG’s path at {file} or last, with no shell, and prints the address',
  ),
  module: word.describe('A Python model’s file, relative to the config'),
  class: word.describe('Its class, built with no arguments. Left out, the file’s name'),
  cut_clips: z.boolean().nullish().describe('Gives it a clip even on StreamGaze, which trusts it with the whole video'),
  python: word.describe('The interpreter for a Python or transformers model'),
  load_timeout: positive.describe('Seconds for either to load, 1,800 by default'),
  adapter: word.describe('For transformers, as are all below: a LoRA adapter’s name or folder'),
  device: word
    .refine((name) => !name || name === 'auto' || DEVICE.test(name), 'expected auto, cpu, mps, cuda or cuda:N')
    .describe('cpu, mps, cuda or cuda:N. Left out, the first GPU'),
  dtype: z
    .enum(['auto', ...DTYPES])
    .nullish()
    .describe('Left out, 16 bits on a GPU, and float32 on a CPU where it fits'),
  shared_prefix: z.boolean().nullish().describe('false computes a video again for each question'),
  trust_remote_code: z.boolean().nullish().describe('Runs the code that comes with the checkpoint'),
  processor_args: fields.nullish().describe('For AutoProcessor.from_pretrained'),
  template_args: fields.nullish().describe('For the chat template'),
  generation_args: fields.nullish().describe('For generate'),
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
