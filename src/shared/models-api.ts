import { z } from 'zod';
import type { ModelList } from './models';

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

const text = z.string().min(1);
const model = z.object({ name: text });

export const modelInputs = {
  'models.list': z.object({}),
  'models.save': z.object({ form: modelFormSchema, isNew: z.boolean() }),
  'models.remove': model,
  'models.restore': model,
  'models.defaults': z.object({ activeModel: text.nullable().optional(), judgeModel: text.nullable().optional() }),
  'models.setKey': model.extend({ key: z.string().trim().min(1).nullable(), keep: z.boolean() }),
  'models.test': model,
  'models.log': model,
};

export interface ModelOutputs {
  'models.list': ModelList;
  'models.save': null;
  'models.remove': null;
  'models.restore': null;
  'models.defaults': null;
  'models.setKey': null;
  'models.log': string;
  'models.test': { seconds: number; reply: string; pictureError: string | null };
}
