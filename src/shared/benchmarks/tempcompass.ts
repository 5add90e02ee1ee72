// TempCompass's aspects, and the records of what a video shows, from which its questions are made.
import { z } from 'zod';

export const ASPECTS = ['action', 'direction', 'speed', 'order', 'attribute_change'] as const;
export type Aspect = (typeof ASPECTS)[number];

/** As `meta_info.json` spells them. */
export const FINE_TYPES: Record<Aspect, string[]> = {
  action: ['fine-grained action', 'coarse-grained action'],
  direction: ['object motion', 'camera motion'],
  speed: ['absolute speed', 'relative speed'],
  order: [],
  attribute_change: ['color & light change', 'size & shape change', 'combined change', 'other change'],
};

export const recordText = ({ value, after }: AspectRecord): string => (after ? `${value}, then ${after}` : value);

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
