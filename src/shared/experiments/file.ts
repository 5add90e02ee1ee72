// What an experiment file may say. `configs/experiment.schema.json` is made from this.
import { z } from 'zod';
import { cellSettingsSchema, experimentSchema, untilDecidedSchema } from './api';
import type { VariableSetting } from './types';

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

const text = z.string().min(1);
const { recordedPrompts: _, ...ofRuns } = cellSettingsSchema.shape;

/** These change nothing that a model is asked, so runs that differ only in one of them are the same run. */
const FIXED = ['judge', 'reader', 'concurrency', 'fresh', 'batch', 'label', 'allowRemoteImages'];

/** Those that a form can offer. */
export function variableSettings(): VariableSetting[] {
  return Object.entries(ofRuns).flatMap(([name, optional]): VariableSetting[] => {
    const schema: z.ZodType = optional.unwrap();
    if (FIXED.includes(name)) return [];
    if (schema instanceof z.ZodEnum) return [{ name, type: 'choice', choices: schema.options.map(String) }];
    if (name === 'system' || name === 'template') return [{ name, type: 'text' }];
    return schema.type === 'number' || schema.type === 'boolean' ? [{ name, type: schema.type }] : [];
  });
}

const settings: Record<string, z.ZodOptional<z.ZodType>> = {
  ...Object.fromEntries(Object.entries(ofRuns).map(([name, schema]) => [snakeCase(name), schema])),
  prompt: text.optional().describe('A file that holds a template with {question}, in place of "template".'),
};

const values = (setting: z.ZodType) => {
  const value = setting.nullable();
  return z.union([z.array(value).min(1), z.record(z.string(), value)]).optional();
};

export const experimentFileSchema = z.strictObject({
  name: experimentSchema.shape.name.describe("The file's name, if left out."),
  models: z
    .array(z.union([text, z.strictObject({ model: text, ...settings })]))
    .min(1)
    .describe('Each a name, or "model" with settings for that model alone.'),
  benchmarks: z
    .array(
      z.union([
        text,
        z.strictObject({ dataset: text, benchmark: text.optional(), videos: text.optional(), ...settings }),
      ]),
    )
    .min(1)
    .describe('Each a catalogue id, a dataset\'s name or a path, or "dataset" with settings for that one alone.'),
  settings: z.strictObject(settings).optional().describe('For every run.'),
  vary: z
    .strictObject(
      Object.fromEntries(
        Object.entries(settings)
          .filter(([key]) => !FIXED.map(snakeCase).includes(key))
          .map(([key, schema]) => [key, values(schema.unwrap())]),
      ),
    )
    .optional()
    .describe('For each setting: a list of values, or names with their values. Null is the default.'),
  budget: experimentSchema.shape.budget.describe('In dollars, for all runs together.'),
  until_decided: z
    .union([z.boolean(), untilDecidedSchema])
    .optional()
    .describe('Stops each comparison with the first model once it is settled.'),
});
