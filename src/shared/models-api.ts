import { z } from 'zod';
import { DEVICE, DTYPES } from './local-models';
import { command, query } from './method';
import { PRESET_NAMES } from './models-presets';

const name = z.string().trim().min(1, 'Give the model a name.').max(120);
const line = z.string().trim().min(1);
const address = (ifEmpty: string) =>
  z
    .string()
    .trim()
    .min(1, { error: ifEmpty, abort: true })
    .regex(/^https?:|\$\{/i, 'Begin the address with http:// or https://, as in http://127.0.0.1:8000/v1.');
const whole = z.number().int().positive();
const dollars = z.number().nonnegative();
const seconds = z.number().positive().max(86_400);

const promptsFormSchema = z.object({
  systemPrompt: z.string().nullish(),
  /** By task, by kind of question, or `default`. */
  templates: z.record(z.string(), z.string()).optional(),
});
export type PromptsForm = z.infer<typeof promptsFormSchema>;

/** The fields that the Models screen edits. Null removes a field; those left out, and the file's others, are left alone. */
export const modelFormSchema = promptsFormSchema.extend({
  name,
  model: z.string().trim().min(1, 'Give the model id that the server expects.'),
  server: address('Give the address of the server.'),
  keyVariable: z
    .string()
    .regex(
      /^[A-Za-z_]\w{0,63}$/,
      'Give the name of an environment variable, such as OPENAI_API_KEY, not the key itself.',
    )
    .nullable(),
  /** Null leaves the temperature to the server. */
  temperature: z.number().min(0).max(2).nullable(),
  maxTokens: whole.nullable(),
  concurrency: z.number().int().min(1).max(512).nullable(),
  inputPrice: dollars.nullable(),
  outputPrice: dollars.nullable(),
  cacheReadPrice: dollars.nullish(),
  cacheWritePrice: dollars.nullish(),
  preset: z.enum(PRESET_NAMES).optional(),
  /** Further endpoints of the same model. */
  moreServers: z.array(address('Give the address of each endpoint, or remove it.')).optional(),
  apiVersion: line.nullish(),
  reasoningEffort: line.nullish(),
  timeout: seconds.nullish(),
  maxRetries: z.number().int().min(0).max(20).nullish(),
  sendClips: z.boolean().optional(),
  videoFps: z.number().positive().max(24).nullish(),
  promptCache: z.boolean().optional(),
  maxPictures: whole.nullish(),
  maxSide: whole.nullish(),
  maxRequestMb: z.number().positive().nullish(),
  boxOrder: z.enum(['xyxy', 'yxyx']).nullish(),
  boxScale: z.union([z.number().positive(), z.literal('pixels')]).nullish(),
});
export type ModelForm = z.infer<typeof modelFormSchema>;

/** As much of the form as it takes to reach a server. */
const serverFormSchema = modelFormSchema.pick({ preset: true, server: true, moreServers: true, keyVariable: true });
export type ServerForm = z.infer<typeof serverFormSchema>;

const priceQuerySchema = z.object({ preset: z.enum(PRESET_NAMES).optional(), model: z.string(), server: z.string() });
export type PriceQuery = z.infer<typeof priceQuerySchema>;

const pythonFormSchema = promptsFormSchema.extend({
  name,
  module: z.string().trim().min(1, 'Choose the Python file.'),
  className: line.nullable(),
  python: line.nullable(),
  cutClips: z.boolean(),
  timeout: seconds.nullable(),
  loadTimeout: whole.nullable(),
});
export type PythonForm = z.infer<typeof pythonFormSchema>;

const localFormSchema = promptsFormSchema.extend({
  name,
  checkpoint: z.string().trim().min(1, 'Give its name on the Hugging Face hub, or choose its folder.'),
  adapter: line.nullable(),
  python: line.nullable(),
  device: z
    .union([z.literal('auto'), z.string().regex(DEVICE)], 'Give cpu, mps, cuda or cuda:N as the device.')
    .nullable(),
  dtype: z.enum(['auto', ...DTYPES]).nullable(),
  /** Null leaves the decoding to the checkpoint's own generation config. */
  temperature: z.number().min(0).max(2).nullable(),
  maxTokens: whole.nullable(),
  sharedPrefix: z.boolean(),
  trustRemoteCode: z.boolean(),
  timeout: seconds.nullable(),
});
export type LocalForm = z.infer<typeof localFormSchema>;

const text = z.string().min(1);
const model = z.object({ name: text });

export const modelMethods = {
  'models.list': query(['models'], z.object({})),
  'models.save': command(['models'], z.object({ form: modelFormSchema, isNew: z.boolean() })),
  'models.savePython': command(['models'], z.object({ form: pythonFormSchema, isNew: z.boolean() })),
  'models.saveLocal': command(['models'], z.object({ form: localFormSchema, isNew: z.boolean() })),
  /** Downloads what a model on this computer lacks. With `update`, also its newest commit. */
  'models.setUp': command(
    ['models'],
    model.extend({ download: z.boolean().optional(), update: z.boolean().optional() }),
    { task: 'setup' },
  ),
  'models.offered': query(
    ['models'],
    z.object({ name: z.string(), form: serverFormSchema.optional(), key: line.optional() }),
  ),
  'models.listedPrice': query([], priceQuerySchema),
  'models.remove': command(['models'], model),
  'models.restore': command(['models'], model),
  'models.defaults': command(
    ['models'],
    z.object({ activeModel: text.nullable().optional(), judgeModel: text.nullable().optional() }),
  ),
  'models.setKey': command(['models'], model.extend({ key: z.string().trim().min(1).nullable(), keep: z.boolean() })),
  'models.test': command([], model),
  'models.log': query(['models'], model),
};
