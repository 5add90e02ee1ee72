// The API's part for how a file is read.
import { z } from 'zod';
import { command, query } from './method';
import { ANSWER_CHOICES, isEncoding, MAPPED_FIELDS, NAME_AN_ENCODING } from './read-options';

/** For each field, its column, a text with columns in braces, or null for none. `media` and `options` may have several. */
export const mappingSchema = z.partialRecord(
  z.enum(MAPPED_FIELDS),
  z.union([z.string().min(1), z.array(z.string().min(1)).min(1), z.null()]),
);
export type Mapping = z.infer<typeof mappingSchema>;

/** What the user says of a table's columns and answers. */
export const tableChoices = z.object({ map: mappingSchema.optional(), answerIs: z.enum(ANSWER_CHOICES).optional() });
export type TableChoices = z.infer<typeof tableChoices>;

const file = z.object({ path: z.string().min(1) });

export const fileMethods = {
  'files.choices': query([], file),
  'files.sample': query([], file),
  'files.choose': command(
    ['datasets', 'models'],
    file.extend({ encoding: z.string().refine(isEncoding, NAME_AN_ENCODING) }),
  ),
  /** Of a video or picture that is in no dataset yet. `time` is in seconds. */
  'files.thumbnail': query(
    [],
    file.extend({ kind: z.enum(['video', 'image']), time: z.number().nonnegative().optional() }),
  ),
};

export interface FileOutputs {
  /** What the workspace remembers about the file. */
  'files.choices': { encoding?: string };
  /** Bytes from around the first one that is not ASCII, to preview in each encoding. */
  'files.sample': number[];
  'files.choose': null;
  /** A JPEG, in base64. */
  'files.thumbnail': string;
}
