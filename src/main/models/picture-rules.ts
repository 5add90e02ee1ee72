// What each family of models counts for a picture or a clip, and how many and how large it takes them. By their published rules.
import type { Size } from '../../shared/geometry';
import { PRESETS } from '../../shared/models-presets';
import { fieldsOf } from '../formats/json';
import { type ModelEntry, presetOf, writtenServers } from './entry';
import { claudeVersion, geminiVersion, gptVersion } from './families';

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
  /** One with more than this is refused. */
  refusedPixels: number | null;
}

const CLAUDE = { patch: 28, standard: { side: 1568, patches: 1568 }, highResolution: { side: 2576, patches: 4784 } };
const GPT = { patch: 32, tokensAPatch: 1.2, low: 256, high: 2500, original: 10_000, refused: 30_000 };
const QWEN = { patch: 28, most: 16_384 };
/** By `mediaResolution`. */
const GEMINI_3 = { picture: { LOW: 280, MEDIUM: 560, other: 1120 }, frame: { HIGH: 280, other: 70 }, sound: 25 };
const GEMINI_2 = { tile: 258, sound: 32 };

const claudeSize = (model: string) => (claudeVersion(model) >= 4.7 ? CLAUDE.highResolution : CLAUDE.standard);

const squares = ({ width, height }: Size, side: number, scale = 1): number =>
  Math.ceil(Math.round(width * scale) / side) * Math.ceil(Math.round(height * scale) / side);

/** The patches of a picture that is shrunk until it has at most `most`. */
function patchesWithin(size: Size, patch: number, most: number, largestScale = 1): number {
  const long = Math.max(size.width, size.height);
  let side = Math.floor(long * Math.min(largestScale, patch * Math.sqrt(most / (size.width * size.height))));
  while (squares(size, patch, side / long) > most) side -= 1;
  return squares(size, patch, side / long);
}

function gptPatches({ image_detail: given }: ModelEntry, version: number): number {
  const detail = given && given !== 'auto' ? given : version >= 5.5 ? 'original' : 'high';
  return detail === 'original' && version >= 5.6 ? GPT.refused : GPT[detail];
}

function geminiRate(entry: ModelEntry, rates: Record<string, number> & { other: number }): number {
  const resolution = String(fieldsOf(entry.extra_body?.generationConfig).mediaResolution);
  return rates[resolution.replace('MEDIA_RESOLUTION_', '')] ?? rates.other;
}

/** Any model of another family is counted as Qwen2.5-VL counts. */
export function pictureTokens(entry: ModelEntry, model: string, size: Size): number {
  const preset = presetOf(entry);
  const [long, short] = [Math.max(size.width, size.height), Math.min(size.width, size.height)];
  if (preset === 'anthropic' || /claude/i.test(model)) {
    const { side, patches } = claudeSize(model);
    return patchesWithin(size, CLAUDE.patch, patches, Math.min(1, side / long));
  }
  if (preset === 'gemini' || /gemini/i.test(model))
    return geminiVersion(model) < 3 ? GEMINI_2.tile * squares(size, 768) : geminiRate(entry, GEMINI_3.picture);
  const version = gptVersion(model);
  if (version >= 5.2) return Math.ceil(GPT.tokensAPatch * patchesWithin(size, GPT.patch, gptPatches(entry, version)));
  if (preset === 'openai' || preset === 'azure' || /gpt-/i.test(model)) {
    const tiles = entry.image_detail === 'low' ? 0 : squares(size, 512, Math.min(1, 2048 / long, 768 / short));
    return /gpt-4o-mini/i.test(model) ? 2833 + 5667 * tiles : 85 + 170 * tiles;
  }
  return Math.min(QWEN.most, squares(size, QWEN.patch));
}

export function clipTokensPerSecond(entry: ModelEntry, model: string): number {
  const [frame, sound] =
    geminiVersion(model) >= 3 ? [geminiRate(entry, GEMINI_3.frame), GEMINI_3.sound] : [GEMINI_2.tile, GEMINI_2.sound];
  return frame * (entry.video_fps ?? 1) + sound;
}

// Patches at the edges count whole, so a row and a column of them are left spare.
const pixelsIn = (patches: number): number => Math.floor((Math.sqrt(patches) - 1) ** 2 * CLAUDE.patch ** 2);

function claudeLimits(entry: ModelEntry, model: string) {
  const [server = ''] = writtenServers(entry);
  return {
    // From 4.6 on, the context is longer than 200,000 tokens.
    ...(claudeVersion(model) >= 4.6 && { pictures: 600 }),
    ...(/\.(?:amazonaws\.com|api\.aws|googleapis\.com)/.test(server) && { requestMb: 32 }),
    ...(/bedrock/.test(server) && { pictureMb: 5 }),
  };
}

export function limitsOf(entry: ModelEntry, model: string): Limits {
  const isClaude = entry.model_type === 'claude';
  const known = { ...PRESETS[presetOf(entry)].limits, ...(isClaude && claudeLimits(entry, model)) };
  const bytes = (megabytes: number | undefined) => (megabytes === undefined ? null : megabytes * 1e6);
  // Above 20 pictures Claude refuses a side of over 3,000 px, which is more than any model takes unshrunk.
  const size = isClaude && !entry.max_side ? claudeSize(model) : undefined;
  return {
    pictures: entry.max_pictures ?? known.pictures ?? null,
    requestBytes: bytes(entry.max_request_mb ?? known.requestMb),
    pictureBytes: bytes(entry.max_picture_mb ?? known.pictureMb),
    side: () => size?.side ?? entry.max_side ?? null,
    pixels: size ? pixelsIn(size.patches) : null,
    refusedPixels: gptPatches(entry, gptVersion(model)) === GPT.refused ? GPT.refused * GPT.patch ** 2 : null,
  };
}

/** The picture sizes of version 0.1.0, which are part of its searches' request keys. */
export function formerLimitsOf(entry: ModelEntry, model: string): Limits {
  const limits = limitsOf(entry, model);
  if (limits.pixels === null) return limits;
  const isLarge = /opus-4[-.][78]|(?:opus|sonnet|fable|mythos)-5/.test(model);
  const { side, patches } = isLarge ? CLAUDE.highResolution : CLAUDE.standard;
  return { ...limits, side: (pictures) => (pictures > 20 ? Math.min(side, 2000) : side), pixels: pixelsIn(patches) };
}
