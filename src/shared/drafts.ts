// Text that a person has typed into a form and not yet saved, and their preferences.
import { z } from 'zod';
import { command, query } from './method';

const person = z.string().max(200);
const draft = z.object({
  key: z.string().min(1).max(2000),
  /** The dataset or arena that it belongs to, and is purged with. */
  dataset: z.string().optional(),
  value: z.unknown().optional(),
});
export type StoredDraft = z.infer<typeof draft>;

export const draftMethods = {
  'drafts.list': query([], z.object({ person })),
  'drafts.set': command([], draft.extend({ person })),
  'people.list': query([], z.object({})),
};

export interface DraftOutputs {
  'drafts.list': StoredDraft[];
  'drafts.set': null;
  'people.list': string[];
}
