import { z } from 'zod';
import type { FailureType, LabelCounts, ShownLabel } from './labels';
import { command, query } from './method';
import { runRef } from './requests';
import type { WorkPlan } from './work';

const typeName = z.string().trim().min(1).max(60);
const byHand = z.enum(['correct', 'wrong']);

/** `about` is a digest of the question, the key and the reply. What was said of others does not stand. */
export const labelSchema = z.object({
  starred: z.literal(true).optional(),
  note: z.string().optional(),
  type: z.string().optional(),
  overrule: z.object({ outcome: byHand, about: z.string() }).optional(),
  /** A model's proposal. It is never counted with the person's. */
  proposed: z.object({ type: z.string(), why: z.string(), model: z.string(), about: z.string() }).optional(),
});
export type Label = z.infer<typeof labelSchema>;

/** A field that is left out stays as it is, and null clears it. */
const change = z.object({
  starred: z.boolean().optional(),
  note: z.string().max(20_000).nullable().optional(),
  type: typeName.nullable().optional(),
  overrule: byHand.nullable().optional(),
});
export type LabelChange = z.infer<typeof change>;

const run = z.object({ run: runRef });
const proposal = run.extend({
  model: z.string().min(1).optional(),
  limit: z.number().int().nonnegative().optional(),
  concurrency: z.number().int().min(1).optional(),
  budget: z.number().positive().optional(),
});

export const labelMethods = {
  /** Gives the change that takes this one back. */
  'labels.set': command(['runs'], run.extend({ item: z.string().min(1), change })),
  'labels.list': query(['datasets', 'runs'], run),
  'labels.counts': query(['datasets', 'runs'], z.object({ runs: z.array(runRef).min(1) })),
  'labels.types': query(['runs'], z.object({})),
  /** `was` is a type's earlier name, under which results may be labelled. */
  'labels.setTypes': command(
    ['runs'],
    z.object({
      types: z
        .array(z.object({ name: typeName, description: z.string().trim().max(500), was: z.string().optional() }))
        .min(1)
        .max(40),
    }),
  ),
  'labels.plan': query(['datasets', 'runs', 'models'], proposal),
  'labels.propose': command([], proposal),
};

export interface LabelOutputs {
  'labels.set': LabelChange;
  'labels.list': (ShownLabel & { id: string })[];
  'labels.counts': LabelCounts[];
  'labels.types': FailureType[];
  'labels.setTypes': null;
  'labels.plan': WorkPlan;
  'labels.propose': { run: number | null };
}
