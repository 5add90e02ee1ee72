// Text that a person has typed into a form and not yet saved, and their preferences.
import { z } from 'zod';

const person = z.string().max(200);
const draft = z.object({
  key: z.string().min(1).max(2000),
  /** The dataset or arena that it belongs to, and is purged with. */
  dataset: z.string().optional(),
  value: z.unknown().optional(),
});
export type StoredDraft = z.infer<typeof draft>;

export const draftInputs = {
  'drafts.list': z.object({ person }),
  'drafts.set': draft.extend({ person }),
  'people.list': z.object({}),
};

export interface DraftOutputs {
  'drafts.list': StoredDraft[];
  'drafts.set': null;
  'people.list': string[];
}
