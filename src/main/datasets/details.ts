// What a layout's own fields cannot say about an exported item. It travels in one more field, which other tools ignore.
import { z } from 'zod';
import { KINDS } from '../../shared/items';
import { RowFault } from '../formats/fields';
import { parsePythonLiteral } from '../formats/python-literal';

export const DETAILS_FIELD = 'framejudge';

export const questionSchema = z.object({
  kind: z.enum(KINDS),
  question: z.string(),
  options: z.array(z.object({ label: z.string(), text: z.string() })),
  key: z.string().nullable(),
});

export function readDetails<T>(schema: z.ZodType<T>, given: unknown): T {
  // A table holds the object as text.
  const parsed = schema.safeParse(given && typeof given === 'string' ? parsePythonLiteral(given) : given || {});
  if (parsed.success) return parsed.data;
  throw new RowFault(`${[DETAILS_FIELD, ...(parsed.error.issues[0]?.path ?? [])].join('.')} is not as it was exported`);
}

/** To spread into a record. It adds nothing where there is nothing to say. */
export const detailsField = (details: object): Record<string, object> =>
  Object.values(details).some((value) => value !== undefined) ? { [DETAILS_FIELD]: details } : {};
