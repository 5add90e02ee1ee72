// What a model costs and what it can take: all that a run's plan needs, with no key and no call.

import { AppError } from '../../shared/errors';
import type { Size } from '../../shared/geometry';
import { PRESETS } from '../../shared/models-presets';
import type { BoxFormat } from '../../shared/search';
import { fieldsOf } from '../formats/json';
import { type ModelEntry, presetOf } from './entry';
import { geminiVersion, ignoresSampling, paysForCacheWrites, reasonsByDefault } from './families';
import type { Model, Price } from './model';
import { clipTokensPerSecond, formerLimitsOf, type Limits, limitsOf, pictureTokens } from './picture-rules';
import { priceOf } from './prices';

export interface ModelCapabilities {
  price: Price | null;
  /** The cap on a reply's tokens. Null leaves it to the server. */
  maxOutput: number | null;
  /** It is likely to spend output tokens on reasoning before it answers. */
  reasons: boolean;
  /** An estimate of the input tokens for one picture. */
  pictureTokens(size: Size): number;
  /** The same for a second of a clip. Null where the model is not sent clips. */
  clipTokensPerSecond: number | null;
  readsFiles: Model['readsFiles'];
  /** Pictures that an earlier request began with are billed at the cache's prices. */
  cachesPrefix: boolean;
  limits: Limits;
  /** For going on with a search that was begun under them. */
  formerLimits: Limits;
  /** About its settings, for any work that uses it. */
  warnings: string[];
  takesTools: boolean;
  takesSeveralMedia: boolean;
  takesSeed: boolean;
  /** It can answer a request that has `labels`. */
  givesLikelihoods: boolean;
  /** The values of a request's `delivery` that it can serve. */
  deliveries: ('url' | 'file')[];
  /** Fails if the config's box settings are faulty, which matters only to a run with tools. */
  box(): BoxFormat;
  uploadCommand: string | string[] | null;
}

export const ZOOM_TOOL = 'image_zoom_in_tool_reason';
export const FREE: Price = { input: 0, output: 0 };
/** Anthropic requires a cap. This one leaves room for thinking. */
export const CLAUDE_MAX_TOKENS = 8192;

/** The box settings as they are written; undefined where one is faulty. */
export function writtenBox(entry: ModelEntry): Partial<BoxFormat> | undefined {
  const { bbox_order: order, bbox_scale: scale } = fieldsOf(fieldsOf(entry.tools)[ZOOM_TOOL]);
  const box: Partial<BoxFormat> = {};
  if (order === 'xyxy' || order === 'yxyx') box.order = order;
  else if (order !== undefined && order !== null) return undefined;
  if (/^(?:pixels?|px|absolute|0)$/.test(String(scale))) box.scale = 'pixels';
  else if (Number(scale) > 0) box.scale = Number(scale);
  else if (scale !== undefined && scale !== null) return undefined;
  return box;
}

function boxOf(entry: ModelEntry, location: string): BoxFormat {
  const box = writtenBox(entry);
  if (box) return { order: entry.model_type === 'gemini' ? 'yxyx' : 'xyxy', scale: 1000, ...box };
  throw new AppError(
    'config',
    `tools.${ZOOM_TOOL} of ${location} is wrong: bbox_order is xyxy or yxyx, and bbox_scale is 1000, 1 or pixels. Correct it there.`,
  );
}

function samplingWarnings({ temperature }: ModelEntry, model: string, location: string): string[] {
  if (temperature === null || temperature >= 1 || !(geminiVersion(model) >= 3)) return [];
  return [
    ignoresSampling(model)
      ? `${model} ignores the temperature, so its replies vary from run to run. Set temperature of ${location} to null.`
      : `${model} can repeat itself without end at a temperature below 1. Set temperature of ${location} to null.`,
  ];
}

export function capabilitiesOf(entry: ModelEntry, model: string, location: string): ModelCapabilities {
  const type = entry.model_type;
  const preset = presetOf(entry);
  const isLocal = type === 'transformers';
  const served = type !== 'python' && type !== 'builtin' && !isLocal;
  const sendsClips = served && entry.send_clips === true;
  return {
    price: served ? priceOf(entry, model) : FREE,
    maxOutput: entry.max_completion_tokens ?? entry.max_tokens ?? (type === 'claude' ? CLAUDE_MAX_TOKENS : null),
    reasons: entry.reasoning_effort ? entry.reasoning_effort !== 'none' : reasonsByDefault(model),
    pictureTokens: (size) => entry.picture_tokens ?? pictureTokens(entry, model, size),
    clipTokensPerSecond: sendsClips ? clipTokensPerSecond(entry, model) : null,
    readsFiles: type === 'python' || (sendsClips ? 'video' : undefined),
    cachesPrefix:
      (type === 'claude' || (preset === 'openai' && paysForCacheWrites(model))) && entry.prompt_cache !== false,
    limits: limitsOf(entry, model),
    formerLimits: formerLimitsOf(entry, model),
    warnings: samplingWarnings(entry, model, location),
    takesTools: type !== 'python',
    takesSeed: type !== 'claude' && type !== 'builtin',
    givesLikelihoods: isLocal,
    // The blind baseline looks at none.
    takesSeveralMedia: served || isLocal || (type === 'builtin' && model === 'blind'),
    deliveries: type === 'claude' ? ['url', 'file'] : served && !PRESETS[preset].embeddedOnly ? ['url'] : [],
    box: () => boxOf(entry, location),
    uploadCommand: entry.upload_command ?? null,
  };
}
