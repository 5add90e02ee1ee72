// The API's part for how a file is read.
import { z } from 'zod';
import { command, query } from './method';
import { ANSWER_FORMS, isEncoding, MAPPED_FIELDS, NAME_AN_ENCODING } from './read-options';

/** For each field, its column, or a text with columns in braces. `media` and `options` may have several. */
export const mappingSchema = z.partialRecord(
  z.enum(MAPPED_FIELDS),
  z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
);
export type Mapping = z.infer<typeof mappingSchema>;

const choices = z.object({
  encoding: z.string().refine(isEncoding, NAME_AN_ENCODING).optional(),
  answerIs: z.enum(ANSWER_FORMS).optional(),
  map: mappingSchema.optional(),
});
export type ReadChoices = z.infer<typeof choices>;

const file = z.object({ path: z.string().min(1) });

export const fileMethods = {
  'files.choices': query([], file),
  'files.sample': query([], file),
  'files.choose': command(['datasets', 'models'], file.extend(choices.shape)),
};

export interface FileOutputs {
  /** What the workspace remembers about the file. */
  'files.choices': Omit<ReadChoices, 'map'>;
  /** Bytes from around the first one that is not ASCII, to preview in each encoding. */
  'files.sample': number[];
  'files.choose': null;
}
