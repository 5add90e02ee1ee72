import { z } from 'zod';
import { command } from '../method';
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
  'packs.arena': command(['arena'], packSchema.extend({ arena: text }), { task: 'pack' }),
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

export interface PackOutputs {
  'packs.arena': MadePacks;
  'packs.withdraw': { withdrawn: number };
}
