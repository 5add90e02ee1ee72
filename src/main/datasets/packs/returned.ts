// Reads the file that a pack's page saves.
import { resolve } from 'node:path';
import { z } from 'zod';
import { AppError } from '../../../shared/errors';
import type { Step } from '../../../shared/packs/content';
import { count } from '../../../shared/text';
import { diskFile, holds, isFile, statOf } from '../../formats/source';
import type { Pack, PackEntry } from '../../store/packs';
import type { Store } from '../../store/store';

export const stepSchema = z.object({
  uid: z.string().min(1),
  entry: z.number().int(),
  time: z.number().int().positive(),
  undone: z.boolean().optional(),
});

const fileSchema = z.object({ framejudge_pack: z.string(), person: z.string(), steps: z.array(z.unknown()) });
/** Far more than a person can do. A larger file is not opened just to see. */
const LARGEST = 2 ** 26;
const SEND_AGAIN = 'Ask for it to be saved from the pack again.';

export interface Returned {
  path: string;
  pack: Pack;
  /** The arena's or the dataset's. */
  name: string;
  steps: unknown[];
}

/** Undefined for any other file. A mail program may have given it another ending. */
export function readReturned(store: Store, given: string): Returned | undefined {
  const path = resolve(given);
  const mayBe = /\.(?:json|txt)$/i.test(path) && isFile(path) && (statOf(path)?.size ?? 0) < LARGEST;
  if (!mayBe || !holds(diskFile(path), /^\W{0,32}framejudge_pack"/)) return undefined;
  const { data } = fileSchema.safeParse(diskFile(path).json());
  if (!data) throw new AppError('input', `${path} is from a pack, but is not whole. ${SEND_AGAIN}`);
  const pack = store.packs.withUid(data.framejudge_pack);
  const home = [...store.arenas.list(), ...store.datasets.list()].find(({ id }) => id === pack?.datasetId);
  if (!pack || !home)
    throw new AppError(
      'not-found',
      pack
        ? `${path} belongs to an arena or a dataset that has been removed. Put that back first.`
        : `${path} is from a pack that this workspace did not make. Merge it in the workspace that made ${data.person}’s pack.`,
    );
  return { path, pack, name: home.name, steps: data.steps };
}

/** Each step with its entry. One on an entry that the workspace has no record of, as after a restore, is left out. */
export function stepsIn<S extends Step>(store: Store, { path, pack, steps }: Returned, schema: z.ZodType<S>) {
  const entries = new Map(store.packs.entries(pack).map((entry) => [entry.id, entry]));
  const known = steps.flatMap((raw, index): { step: S; entry: PackEntry }[] => {
    const { data: step, error } = schema.safeParse(raw);
    const [issue] = error?.issues ?? [];
    if (!step)
      throw new AppError('input', `${path}, step ${index + 1}: ${issue?.path.join('.')} cannot be read. ${SEND_AGAIN}`);
    const entry = entries.get(step.entry);
    return entry ? [{ step, entry }] : [];
  });
  const lost = steps.length - known.length;
  const warnings = lost
    ? [`${path}: ${count(lost, 'step is', 'steps are')} left out, as this workspace has no record of giving them out.`]
    : [];
  return { known, warnings };
}
