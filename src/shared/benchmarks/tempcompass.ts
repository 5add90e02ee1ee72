// TempCompass's aspects, and the records of what a video shows, from which its questions are made.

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

export const recordText = ({ value, after }: { value: string; after?: string }): string =>
  after ? `${value}, then ${after}` : value;
