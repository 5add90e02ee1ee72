import { z } from 'zod';
import { filterSchema } from '../curation/api';
import { command, long, query } from '../method';
import { force } from '../requests';

const text = z.string().min(1);
const person = z.string().trim().min(1, 'Give the name of the person whom the pack is for.').max(80);

const packSchema = z.object({
  people: z.array(person).min(1, 'Name at least one person.'),
  out: text,
  /** Puts each pack in a folder of its own inside `out`, as is always done for several people. */
  apart: z.boolean().optional(),
  /** For each person. Left out: all, or with `overlap` an even share. */
  count: z.number().int().min(1).optional(),
  /** The percentage of each pack that other people get too. */
  overlap: z.number().min(0).max(100).optional(),
  seed: z.number().int().default(1),
  force,
});
export type PackRequest = z.output<typeof packSchema>;

export const packMethods = {
  'packs.arena': long(command(['arena'], packSchema.extend({ arena: text }), { task: 'pack' })),
  'packs.review': long(
    command(
      ['curation'],
      packSchema.extend({
        dataset: text,
        /** The pack holds no key, and asks for an answer to each question. */
        blind: z.boolean().optional(),
        filter: filterSchema.optional(),
        instructions: z.string().trim().optional(),
      }),
      { task: 'pack' },
    ),
  ),
  'packs.reviewers': query(['datasets', 'curation'], z.object({ dataset: text })),
  /** Frees what a person's packs of this arena or dataset hold and they have not done. Their file can still be merged. */
  'packs.withdraw': command(['arena', 'curation'], z.object({ name: text, person })),
};

export interface MadePack {
  person: string;
  path: string;
  /** Battles or items, apart from attention checks. */
  count: number;
  /** Those of them that someone else has been given too. */
  shared: number;
  bytes: number;
}

export interface MadePacks {
  packs: MadePack[];
  warnings: string[];
}

export interface ReviewerProgress {
  name: string;
  pack: { done: number; total: number };
  /** The median time from one decision to the next. */
  seconds: number | null;
}

export interface PackOutputs {
  'packs.review': MadePacks;
  'packs.reviewers': ReviewerProgress[];
  'packs.arena': MadePacks;
  'packs.withdraw': { withdrawn: number };
}
