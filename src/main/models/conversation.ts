// A request with its media in hand: what each provider turns into its own messages.
import { extname } from 'node:path';
import type { Reply, ToolCall } from '../../shared/calls';
import { fieldsOf } from '../formats/json';
import { diskFile, statOf } from '../formats/source';
import type { MediaRequest } from '../media/service';
import { type CallContext, CallError, type ModelRequest, type Part, type Piece } from './model';

export class Clip {
  constructor(readonly path: string) {}

  get type(): string {
    return CLIP_TYPES[extname(this.path).toLowerCase()] ?? 'video/mp4';
  }

  base64(): string {
    if ((statOf(this.path)?.size ?? 0) > LARGEST_EMBEDDED_CLIP)
      throw new CallError(
        'item',
        `${this.path} is over ${LARGEST_EMBEDDED_CLIP / 1e6} MB, too large to send in a request. Turn send_clips off, or use a smaller copy.`,
      );
    return Buffer.from(diskFile(this.path).bytes()).toString('base64');
  }
}

export type Content = Piece | Clip;

export interface Conversation {
  system: string | undefined;
  opening: Content[];
  /** How much of the opening is a video, which other questions will begin with too. */
  shared: number;
  turns: { reply: Reply; results: { call: ToolCall; content: Content[] }[]; said: Content[] }[];
}

const LARGEST_EMBEDDED_CLIP = 200e6;
const CLIP_TYPES: Record<string, string> = {
  '.webm': 'video/webm',
  '.mov': 'video/quicktime',
  '.avi': 'video/avi',
  '.mkv': 'video/x-matroska',
  '.mpg': 'video/mpeg',
  '.mpeg': 'video/mpeg',
};

/** No provider takes an empty turn. */
export const NOTHING_SAID = '(empty)';

export const isText = (content: Content): content is string => typeof content === 'string';

/** The lines within the window, for a model that gets a file whose clock starts `shift` later than the original's. */
export function subtitleText(
  { subtitles = [], start = 0, end = Number.POSITIVE_INFINITY }: MediaRequest,
  shift = 0,
): string {
  const lines = subtitles
    .filter((cue) => cue.start < end && (cue.start >= start || (cue.end ?? Number.POSITIVE_INFINITY) > start))
    .map((cue) => `[${Math.max(0, cue.start - shift).toFixed(1)} s] ${cue.text}`);
  return lines.length ? `Subtitles:\n${lines.join('\n')}\n\n` : '';
}

/** A call's arguments as an object. What is broken has already gone back to the model as the tool's result. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  try {
    return fieldsOf(JSON.parse(call.arguments));
  } catch {
    return {};
  }
}

export async function conversationOf(
  { system, parts, turns = [] }: ModelRequest,
  context: CallContext,
  sendsClips: boolean,
): Promise<Conversation> {
  const contentOf = async (part: Part): Promise<Content[]> => {
    if (part.type === 'text') return [part.text];
    if (!sendsClips || part.media.kind === 'image') return context.content(part.media);
    if (part.media.shuffle)
      throw new CallError('fatal', 'A clip cannot be shuffled. Turn send_clips off for this run.');
    const { path, shift } = await context.file(part.media, true);
    return [new Clip(path), subtitleText(part.media, shift)];
  };
  const all = async (parts: Part[]) =>
    (await Promise.all(parts.map(contentOf))).flat().filter((content) => !isText(content) || content.trim() !== '');
  const lastVideo = parts.findLastIndex((part) => part.type === 'media' && part.media.kind === 'video');
  const shared = await all(parts.slice(0, lastVideo + 1));
  const later = turns.map(async ({ reply, results, parts: said }) => ({
    reply,
    results: await Promise.all(results.map(async ({ call, parts: result }) => ({ call, content: await all(result) }))),
    said: await all(said),
  }));
  return {
    system,
    opening: [...shared, ...(await all(parts.slice(lastVideo + 1)))],
    shared: shared.length,
    turns: await Promise.all(later),
  };
}

/** A tool's result for the providers that take only text there. Its pictures follow as the user's. */
export function splitResults({ results, said }: Conversation['turns'][number]) {
  return {
    texts: results.map(({ call, content }) => ({ call, text: content.filter(isText).join('\n') || NOTHING_SAID })),
    after: [...results.flatMap(({ content }) => content.filter((content) => !isText(content))), ...said],
  };
}
