// What a row's plain fields cannot say about an item, such as one that came from another benchmark.
import { z } from 'zod';
import type { Fields } from '../../formats/fields';
import { DETAILS_FIELD, questionSchema, readDetails } from '../details';

const texts = z.array(z.string());

const schema = z
  .object({
    /** The question is open or yes/no, and taken whole, whatever its lines and its answer look like. */
    kind: questionSchema.shape.kind.exclude(['choice']),
    check: questionSchema.nullable(),
    picture: z.string(),
    testPoint: z.boolean(),
    target: z.tuple([z.number(), z.number(), z.number(), z.number()]),
    alsoRight: texts,
    alwaysWrong: texts,
    persona: z.string(),
    subgroup: z.string(),
    /** The name that matching questions share within their group. */
    match: z.string(),
    /** The medium is a picture, though its file's name does not say so. */
    still: z.boolean(),
  })
  .partial();

export type Details = z.infer<typeof schema>;

export const detailsOf = (fields: Fields): Details => readDetails(schema, fields.raw(DETAILS_FIELD));
