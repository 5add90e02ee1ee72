import { z } from 'zod';
import { command, query } from '../method';
import { force } from '../requests';
import { CRITERION_KEYS, type StudyReport } from './study';
import type { Study } from './types';

const arena = z.object({ arena: z.string().min(1) });
const criterion = z.object({
  name: z
    .string()
    .trim()
    .min(1, 'Each criterion and scale needs a name.')
    .max(60, 'A name has at most 60 characters. Put its meaning after a colon.'),
  about: z.string().optional(),
});
const MOST = CRITERION_KEYS.length;
const listOf = <T extends { name: string }>(one: z.ZodType<T, T>, noun: string) =>
  z
    .array(one)
    .max(MOST, `Give at most ${MOST} ${noun}.`)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, `Two ${noun} have the same name.`);

export const studySchema = z.object({
  instructions: z.string().trim().max(20_000),
  criteria: listOf(criterion, 'criteria'),
  scales: listOf(criterion.extend({ points: z.number().int().min(2).max(10) }), 'scales'),
  required: z.boolean(),
  checkEvery: z
    .number()
    .int()
    .refine((every) => every === 0 || every >= 2, 'Give 2 or more battles to a check, or 0 for no checks.'),
});

export const studyMethods = {
  'study.get': query(['datasets', 'arena'], arena),
  /** What is left out stays as it is. */
  'study.set': command(['arena'], arena.extend(studySchema.partial().shape)),
  'study.report': query(['datasets', 'arena'], arena),
  'study.export': command([], arena.extend({ table: z.enum(['judges', 'measures']), out: z.string().min(1), force })),
};

export interface StudyOutputs {
  'study.get': Study;
  'study.set': Study;
  'study.report': StudyReport;
  'study.export': { path: string };
}
