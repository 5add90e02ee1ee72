// What calls are likely to take and cost, and which of the provider's limits they would pass.
import type { Usage } from '../../shared/calls';
import { fitInside, type Size } from '../../shared/geometry';
import type { Estimate } from '../../shared/runs';
import { count } from '../../shared/text';
import { framesWanted } from '../media/request';
import type { MediaRequest, MediaService } from '../media/service';
import type { ModelCapabilities } from '../models/capabilities';
import { costAt } from '../models/model';
import type { ReplyLengths } from './reply-lengths';

const CHARACTERS_A_TOKEN = 4;
const BASE64_BYTES_A_PIXEL = 0.3;
/** How far a count of input tokens by rule may be off, as a factor. */
const INPUT_MARGIN = 1.25;
export const UNKNOWN: Shape = { width: 1920, height: 1080, duration: 60 };

export type Shape = Size & { duration: number };

/** `output` is the visible reply that is assumed. `cacheRead` and `cacheWrite` are what a prompt cache could hold of `input`. */
export interface Call extends Usage {
  pictures: number;
  size?: Size;
}

export async function shapeOf(media: MediaService, request: MediaRequest): Promise<Shape> {
  try {
    if (await media.isMoving(request)) return (await media.video(request.path)).probe;
    return { ...(await media.pictures.open(request.path)), duration: 0 };
  } catch {
    return UNKNOWN;
  }
}

export function callFor(
  capabilities: ModelCapabilities,
  media: MediaRequest | undefined,
  shape: Shape,
  text: string,
  output: number,
): Call {
  const call = {
    input: Math.ceil(text.length / CHARACTERS_A_TOKEN),
    output,
    pictures: 0,
  };
  if (!media) return call;
  const seconds = (media.end ?? shape.duration) - (media.start ?? 0);
  if (media.kind === 'video' && capabilities.clipTokensPerSecond !== null)
    return { ...call, input: call.input + Math.ceil(Math.max(1, seconds) * capabilities.clipTokensPerSecond) };
  const frames = framesWanted(media, shape);
  const [pictures, size] = [
    media.kind === 'video' || (shape.duration > 0 && shape !== UNKNOWN) ? frames : 1,
    fitInside(shape, media.maxSide),
  ];
  return { ...call, pictures, size, input: call.input + pictures * capabilities.pictureTokens(size) };
}

export function limitWarnings(name: string, capabilities: ModelCapabilities, calls: Call[]): string[] {
  const { limits, readsFiles } = capabilities;
  const ofSettings = calls.length > 0 ? capabilities.warnings : [];
  const { pictures, size } = calls.reduce((most, call) => (call.pictures > most.pictures ? call : most), {
    pictures: 0,
  } as Call);
  if (!size || readsFiles === true) return ofSettings;
  const side = limits.side(pictures);
  const bytes = size.width * size.height * BASE64_BYTES_A_PIXEL;
  const megabytes = (value: number) => `${(value / 1e6).toFixed(1)} MB`;
  return [
    ...ofSettings,
    limits.pictures !== null &&
      pictures > limits.pictures &&
      `"${name}" takes at most ${count(limits.pictures, 'picture')} in a request, and this run sends ${pictures}. Frames are never thinned, so expect these requests to be refused: lower the frame count, or raise max_pictures.`,
    side !== null &&
      Math.max(size.width, size.height) > side &&
      `"${name}" shrinks or refuses a picture over ${side} px a side, and this run sends ${size.width} x ${size.height}. Lower the long side.`,
    limits.refusedPixels !== null &&
      size.width * size.height > limits.refusedPixels &&
      `"${name}" refuses a picture as large as ${size.width} x ${size.height}. Lower the long side.`,
    limits.pictureBytes !== null &&
      bytes > limits.pictureBytes &&
      `"${name}" takes at most ${megabytes(limits.pictureBytes)} a picture, and these come to about ${megabytes(bytes)}. Lower the long side.`,
    limits.requestBytes !== null &&
      bytes * pictures > limits.requestBytes &&
      `"${name}" takes at most ${megabytes(limits.requestBytes)} a request, and these come to about ${megabytes(bytes * pictures)}. Send fewer or smaller frames.`,
  ].filter((warning) => warning !== false);
}

/** `assumes` is a sentence on how the calls were counted. */
export function estimateOf(
  { price, maxOutput, cachesPrefix }: ModelCapabilities,
  calls: Call[],
  replies: ReplyLengths,
  assumes: string,
): Estimate {
  const usagesAt = (end: 'low' | 'usual' | 'high') => {
    const scale = { low: 1 / INPUT_MARGIN, usual: 1, high: INPUT_MARGIN }[end];
    // A cache that is not asked for may serve too, and one that is may miss.
    const hits = { low: 1, usual: Number(cachesPrefix), high: 0.75 * Number(cachesPrefix) }[end];
    return calls.map(({ input, output, cacheRead = 0, cacheWrite = 0 }) => ({
      input: scale * input,
      output: Math.min(replies.of(output)[end], maxOutput ?? Number.POSITIVE_INFINITY),
      cacheRead: scale * hits * cacheRead,
      cacheWrite: cachesPrefix ? scale * (cacheWrite + (1 - hits) * cacheRead) : 0,
    }));
  };
  const sum = (usages: Usage[], measure: (usage: Usage) => number) =>
    usages.reduce((total, usage) => total + measure(usage), 0);
  const cost = (usages: Usage[]) => sum(usages, (usage) => (price ? costAt(price, usage) : 0));
  const usual = usagesAt('usual');
  const isKnown = price !== null || calls.length === 0;
  return {
    requests: calls.length,
    stored: 0,
    inputTokens: Math.round(sum(usual, ({ input }) => input)),
    outputTokens: Math.round(sum(usual, ({ output }) => output)),
    cost: isKnown ? cost(usual) : null,
    costRange: isKnown ? [cost(usagesAt('low')), cost(usagesAt('high'))] : null,
    basis: calls.length ? `${assumes} ${replies.basis}` : '',
  };
}
