// The larger inputs of the API. The page imports only their types, which keeps zod out of it.
import { z } from 'zod';

const whole = z.number().int().nonnegative();

export const selectionSchema = z.object({
  tasks: z.array(z.string()).optional(),
  available: z.boolean().optional(),
  start: whole.optional(),
  limit: whole.optional(),
  indices: z.array(whole).optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

export const runRequestSchema = selectionSchema.extend({
  dataset: z.string(),
  /** Left out, these two come from the config's defaults. A null judge means none. */
  model: z.string().optional(),
  judge: z.string().nullable().optional(),
  reader: z.enum(['robust', 'official']).optional(),
  frames: whole.min(1).max(2048).optional(),
  maxSide: whole.min(16).max(16384).optional(),
  concurrency: whole.min(1).max(512).optional(),
  fresh: z.boolean().optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

/** The fields that the Models screen edits. Null removes a field; the file's other fields are left alone. */
export const modelFormSchema = z.object({
  name: z.string().trim().min(1, 'Give the model a name.').max(120),
  model: z.string().trim().min(1, 'Give the model id that the server expects.'),
  server: z.string().trim().min(1, 'Give the address of the server.'),
  keyVariable: z
    .string()
    .regex(
      /^[A-Za-z_]\w{0,63}$/,
      'Give the name of an environment variable, such as OPENAI_API_KEY, not the key itself.',
    )
    .nullable(),
  /** Null leaves the temperature to the server. */
  temperature: z.number().min(0).max(2).nullable(),
  maxTokens: z.number().int().positive().nullable(),
  concurrency: z.number().int().min(1).max(512).nullable(),
  inputPrice: z.number().nonnegative().nullable(),
  outputPrice: z.number().nonnegative().nullable(),
});
export type ModelForm = z.infer<typeof modelFormSchema>;
