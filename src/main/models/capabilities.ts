// What a model costs and what it can take: all that a run's plan needs, with no key and no call.

import { AppError } from '../../shared/errors';
import type { Size } from '../../shared/geometry';
import { PRESETS } from '../../shared/models-presets';
import type { BoxFormat } from '../../shared/search';
import { fieldsOf } from '../formats/json';
import { type ModelEntry, presetOf } from './entry';
import type { Model, Price } from './model';
import { priceOf } from './prices';

/** Null where there is no limit, or none is known. */
export interface Limits {
  pictures: number | null;
  /** Both count a picture in base64, which is 4/3 of its size. */
  requestBytes: number | null;
  pictureBytes: number | null;
  /** The longest side that is neither shrunk nor refused, in a request with this many pictures. */
  side(pictures: number): number | null;
  /** A picture with more pixels than this is shrunk too. */
  pixels: number | null;
}

export interface ModelCapabilities {
  price: Price | null;
  /** The cap on a reply's tokens. Null leaves it to the server. */
  maxOutput: number | null;
  /** An estimate of the input tokens for one picture. */
  pictureTokens(size: Size): number;
  /** The same for a second of a clip. Null where the model is not sent clips. */
  clipTokensPerSecond: number | null;
  readsFiles: Model['readsFiles'];
  /** Pictures that an earlier request began with are billed at the cache's prices. */
  cachesPrefix: boolean;
  limits: Limits;
  takesTools: boolean;
  takesSeveralMedia: boolean;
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

const PATCH = 28;
const CLAUDE_IMAGE_LIMITS = { standard: { side: 1568, patches: 1568 }, highResolution: { side: 2576, patches: 4784 } };
const CLAUDE_MANY_IMAGES = { pictures: 20, side: 2000 };
const GEMINI_CLIP_TOKENS = { frame: 258, sound: 32 };

const claudeImageLimits = (model: string) =>
  /opus-4[-.][78]|(?:opus|sonnet|fable|mythos)-5/.test(model)
    ? CLAUDE_IMAGE_LIMITS.highResolution
    : CLAUDE_IMAGE_LIMITS.standard;

const squares = ({ width, height }: Size, side: number, scale = 1): number =>
  Math.ceil((width * scale) / side) * Math.ceil((height * scale) / side);

/** By each family's published rule. Any other model is counted as Qwen2.5-VL counts. */
function estimateTokens(family: string, model: string, size: Size): number {
  const [long, short] = [Math.max(size.width, size.height), Math.min(size.width, size.height)];
  if (family === 'anthropic' || /claude/.test(model)) {
    const { side, patches } = claudeImageLimits(model);
    return Math.min(patches, squares(size, PATCH, Math.min(1, side / long)));
  }
  if (family === 'gemini' || /gemini/.test(model)) return /gemini-[12]/.test(model) ? 258 * squares(size, 768) : 1120;
  if (family === 'openai' || family === 'azure' || /gpt-/.test(model)) {
    const tiles = squares(size, 512, Math.min(1, 2048 / long, 768 / short));
    return /gpt-4o-mini/.test(model) ? 2833 + 5667 * tiles : 85 + 170 * tiles;
  }
  return Math.min(16_384, squares(size, PATCH));
}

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

function limitsOf(entry: ModelEntry, model: string): Limits {
  const known = PRESETS[presetOf(entry)].limits;
  const bytes = (megabytes: number | undefined) => (megabytes === undefined ? null : megabytes * 1e6);
  const imageLimits = entry.model_type === 'claude' && !entry.max_side ? claudeImageLimits(model) : undefined;
  return {
    pictures: entry.max_pictures ?? known?.pictures ?? null,
    requestBytes: bytes(entry.max_request_mb ?? known?.requestMb),
    pictureBytes: bytes(entry.max_picture_mb ?? known?.pictureMb),
    side: (pictures) => {
      if (!imageLimits) return entry.max_side ?? null;
      return pictures > CLAUDE_MANY_IMAGES.pictures
        ? Math.min(imageLimits.side, CLAUDE_MANY_IMAGES.side)
        : imageLimits.side;
    },
    // Patches at the edges count whole, so a row and a column of them are left spare.
    pixels: imageLimits ? Math.floor((Math.sqrt(imageLimits.patches) - 1) ** 2 * PATCH ** 2) : null,
  };
}

export function capabilitiesOf(entry: ModelEntry, model: string, location: string): ModelCapabilities {
  const type = entry.model_type;
  const preset = presetOf(entry);
  const served = type !== 'python' && type !== 'builtin';
  const sendsClips = served && entry.send_clips === true;
  const { frame, sound } = GEMINI_CLIP_TOKENS;
  return {
    price: served ? priceOf(entry, model) : FREE,
    maxOutput: entry.max_completion_tokens ?? entry.max_tokens ?? (type === 'claude' ? CLAUDE_MAX_TOKENS : null),
    pictureTokens: (size) => entry.picture_tokens ?? estimateTokens(preset, model.toLowerCase(), size),
    clipTokensPerSecond: sendsClips ? frame * (entry.video_fps ?? 1) + sound : null,
    readsFiles: type === 'python' || (sendsClips ? 'video' : undefined),
    cachesPrefix: type === 'claude' && entry.prompt_cache !== false,
    limits: limitsOf(entry, model),
    takesTools: type !== 'python',
    // The blind baseline looks at none.
    takesSeveralMedia: served || (type === 'builtin' && model === 'blind'),
    deliveries: type === 'claude' ? ['url', 'file'] : served && !PRESETS[preset].embeddedOnly ? ['url'] : [],
    box: () => boxOf(entry, location),
    uploadCommand: entry.upload_command ?? null,
  };
}
