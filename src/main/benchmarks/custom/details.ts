// What a row's plain fields cannot say about an item that came from another benchmark. It travels in one field.
import { z } from 'zod';
import { type Fields, RowFault } from '../../formats/fields';
import { parsePythonLiteral } from '../../formats/python-literal';

export const DETAILS_FIELD = 'framejudge';

const kind = z.enum(['choice', 'yes-no', 'open']);
const texts = z.array(z.string());
const options = z.array(z.object({ label: z.string(), text: z.string() }));

const schema = z
  .object({
    /** The question is open or yes/no, and taken whole, whatever its lines and its answer look like. */
    kind: kind.exclude(['choice']),
    check: z.object({ kind, question: z.string(), options, key: z.string().nullable() }).nullable(),
    picture: z.string(),
    testPoint: z.boolean(),
    target: z.tuple([z.number(), z.number(), z.number(), z.number()]),
    alsoRight: texts,
    alwaysWrong: texts,
    persona: z.string(),
    subgroup: z.string(),
    /** The name that matching questions share within their group. */
    match: z.string(),
  })
  .partial();

export type Details = z.infer<typeof schema>;

export function detailsOf(fields: Fields): Details {
  const given = fields.raw(DETAILS_FIELD) || {};
  // A table holds the object as text.
  const parsed = schema.safeParse(typeof given === 'string' ? parsePythonLiteral(given) : given);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new RowFault(
    `${[DETAILS_FIELD, ...(issue?.path ?? [])].join('.')} is not as it was exported (${issue?.message})`,
  );
}
