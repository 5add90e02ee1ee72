// Apart from the constants, which the page imports, so that the page loads no schemas.
import { z } from 'zod';
import { ASPECTS } from './tempcompass';

const text = z.string().trim().min(1);
export const aspect = z.enum(ASPECTS);

/** What a set shows, from which each member's record follows. */
export const story = z.object({
  aspect: aspect.optional(),
  type: text.optional(),
  subject: text.optional(),
  shows: text,
  /** What the reversed video shows, or the second clip. */
  other: text.optional(),
});
export type Story = z.infer<typeof story>;

/** For `order`, `value` is the first event and `after` the second. */
export const record = z.object({ aspect, type: text.optional(), subject: text, value: text, after: text.optional() });
export type AspectRecord = z.infer<typeof record>;
