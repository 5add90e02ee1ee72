// The authors' files imply an item's pair, its grading question and its fine type by places and names. These say them
// outright, for an item of which the implied ones would be wrong.
import { z } from 'zod';
import { questionSchema, readDetails } from '../../datasets/details';

const schema = z
  .object({
    conflict: z.object({ set: z.string(), match: z.string() }).nullable(),
    check: questionSchema.nullable(),
    subgroup: z.string().nullable(),
  })
  .partial();

export type Details = z.infer<typeof schema>;

export const detailsIn = (given: unknown): Details => readDetails(schema, given);
