// A model's search of a picture with tools.
import { areaOf, type Box, invert, mapBox, overlapOf, type Size, type View, wholeOf } from './geometry';

/** How a model writes a box. `scale` is what a whole side counts as. */
export interface BoxFormat {
  order: 'xyxy' | 'yxyx';
  scale: number | 'pixels';
}

export interface SearchSettings {
  /** Absent where the model has no tools. With `black`, every picture that a tool returns is blacked out. */
  tools?: { box: BoxFormat; black?: true };
  /** The most pixels that the provider takes without shrinking a picture, which would shift its boxes. */
  maxPixels?: number;
  nullRetries: number;
  multipleChoice?: true;
}

export const CONDITIONS = ['standard', 'no-tools', 'crop-black', 'text-only'] as const;
export type Condition = (typeof CONDITIONS)[number];

/** What a request holds to be run in each condition. */
export const IN_CONDITION = {
  standard: { mode: 'standard', tools: true },
  'no-tools': { mode: 'standard', tools: false },
  'crop-black': { mode: 'crop-black', tools: true },
  'text-only': { mode: 'text-only', tools: false },
} as const;

export interface ToolStep {
  tool: string;
  /** As the model wrote them. */
  arguments: string;
  label?: string;
  /** The text that went back to the model. */
  said: string;
  /** Absent where the call was refused. Pictures count from 0, which is the original. */
  picture?: { index: number; parent: number; view: View };
  /** It is a crop, and it holds the target. */
  found: boolean;
}

export interface TraceTurn {
  call: number;
  text: string | null;
  reasoning?: string;
  steps: ToolStep[];
}

export interface Trace {
  /** Unknown where no picture was sent. */
  original: Size | null;
  turns: TraceTurn[];
}

/** What the statistics need of one search. */
export interface SearchScore {
  calls: number;
  /** Each tool call's name. */
  tools: string[];
  refused: number;
  /** Null without a known target, or without tools. */
  found: boolean | null;
  input: number;
  output: number;
}

/**
 * Whether a crop holds half of the target or more, or lies half inside it. A crop of more than half of the picture has
 * narrowed nothing down, so it never counts.
 */
export function holdsTarget(view: View, target: Box, original: Size): boolean {
  const frame = wholeOf(view);
  const seen = mapBox(invert(view.map), target);
  const narrows = areaOf(frame) <= areaOf(mapBox(invert(view.map), wholeOf(original))) / 2 + 1e-6;
  const shared = areaOf(overlapOf(seen, frame));
  return narrows && shared > 0 && shared >= Math.min(areaOf(seen), areaOf(frame)) / 2;
}

/** What a search's steps say about its use of tools. */
export const toolUse = (steps: { tool: string; picture?: object }[]): Pick<SearchScore, 'tools' | 'refused'> => ({
  tools: steps.map((step) => step.tool),
  refused: steps.filter((step) => !step.picture).length,
});
