import { z } from 'zod';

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

/** Where a model's key comes from. `unset` names a variable that has no value. The key itself never leaves the core. */
export type KeySource = 'none' | 'typed' | 'kept' | 'variable' | 'file' | 'unset';

export interface ModelInfo extends ModelForm {
  type: string;
  /** Set for a built-in baseline. */
  baseline: { about: string; role: 'answers' | 'judges' } | null;
  key: KeySource;
  /** Why the model cannot be used as it stands. */
  problem: string | null;
}

export interface ModelList {
  file: string;
  models: ModelInfo[];
  activeModel: string | null;
  judgeModel: string | null;
  /** Why keys cannot be kept between launches; null where they can. */
  cannotKeepKeys: string | null;
}
