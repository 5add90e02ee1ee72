import { basename } from 'node:path';
import type { CallRecord, Reply, ToolCall, Usage } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import type { Rates } from '../../shared/models';
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';
import type { MediaAsFile, MediaRequest } from '../media/service';
import type { BatchClient } from './batch/types';
import { plausible } from './usage';

/** Past this, a response is not read. A reply of 128,000 tokens is under 1 MB. */
export const MOST_RESPONSE_MB = 8;

/** An `optional` picture only illustrates the question. */
export type Part = { type: 'text'; text: string } | { type: 'media'; media: MediaRequest; optional?: true };

export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema of the arguments. */
  parameters: Record<string, unknown>;
}

/** An earlier reply in this conversation, and what answered it. */
export interface Turn {
  reply: Reply;
  /** One for each of `reply.toolCalls`, in order. */
  results: { call: ToolCall; parts: Part[] }[];
  /** What the user says after them. May be empty. */
  parts: Part[];
}

export interface ModelRequest {
  system?: string;
  /** The first user message. */
  parts: Part[];
  tools?: Tool[];
  turns?: Turn[];
  /** `url`: pictures go as addresses. `file`: each is uploaded once to the provider, and goes by its id. */
  delivery?: 'url' | 'file';
  /** Asks how likely a reply is to begin with each of these, in place of a generated one. */
  labels?: string[];
  /** For a model that takes one. Use `seedOf`. A reply to an equal request with another seed serves, unless `scope` differs. */
  seed?: number;
  /** Which repeat of the request this is, if not the first. No two repeats share a reply. */
  repeat?: number;
  /** Never sent. Only a reply to a request with an equal scope serves. */
  scope?: object;
}

const SEEDS = 2 ** 31;

const derivedSeed = (...from: unknown[]): number => Number.parseInt(hashOf(from).slice(0, 8), 16) % SEEDS;

/** Each repeat has a seed of its own, or all would get one reply. `configured` is the model's own. */
export function seedOf({ seed: given, repeat }: ModelRequest, configured?: unknown): number | undefined {
  const seed = given ?? (repeat && typeof configured === 'number' ? configured : undefined);
  if (seed === undefined) return undefined;
  return repeat ? derivedSeed(seed, repeat) : seed % SEEDS;
}

/** For a model on this computer. With one seed for all, every question would get the same random draws, and be lucky together. */
export function localSeedOf(request: ModelRequest): number | undefined {
  const seed = seedOf(request);
  const clips = mediaOf(request).map(({ path, start, end }) => [basename(path), start, end]);
  return seed === undefined ? undefined : derivedSeed(seed, textOf(request), clips);
}

/** A JPEG, a line of text, or a picture's address. */
export type Piece = Buffer | string | URL;

export interface CallContext {
  signal: AbortSignal;
  /** What stands for a media part: JPEG pictures, with any subtitle lines among them. */
  content(media: MediaRequest): Piece[];
  /** The time of each of those pictures, where they are frames. */
  frameTimes?(media: MediaRequest): number[];
  /** The same as a file, for a model that reads video itself. With `cut`, it holds only the window. */
  file(media: MediaRequest, cut: boolean): Promise<MediaAsFile>;
}

export interface Price extends Rates {
  /** A request with more input tokens than `above` is charged wholly at that tier's rates. In rising order. */
  tiers?: (Rates & { above: number })[];
  /** What the provider's batch service charges, where that is listed. Use `batchPrice`. */
  batch?: Price;
  /** It comes from the price library, and not from the config. */
  isListed?: true;
}

/** Limits how many calls to one model are in flight, and how often each is retried. */
export interface RateLimiter {
  firstWaitMs: number;
  /** Makes the attempt when its turn comes. `failures` counts this call's earlier attempts. */
  admit<T>(request: ModelRequest, failures: number, attempt: () => Promise<T>, halt: AbortSignal): Promise<T>;
  /** How many further attempts a call may have in all, given its latest failure. */
  retries(failure: CallError): number;
}

export interface Model {
  name: string;
  identity: ModelIdentity;
  /** It asks for files, so no frames are sampled for it. With `video`, still pictures come as content all the same. */
  readsFiles?: true | 'video';
  /** False where it cannot be shown a second video or picture in one question. */
  takesSeveralMedia: boolean;
  /** Whether a request's video is cut to its window, where the identity does not say so. */
  cutsWindow?(request: ModelRequest): boolean;
  /** Whether a stored reply may have been given on part of its input, so that it is asked for again. */
  distrusts?(call: CallRecord): boolean;
  maxRetries: number;
  concurrency: number;
  /** Null where unknown. */
  price: Price | null;
  /** The cap on a reply's tokens, where one is set. */
  maxOutput: number | null;
  /** What the calls to one server share. `callWithRetries` uses it. */
  rateLimiter?: RateLimiter;
  /** Set where its server may have a batch service. */
  batch?: BatchClient<ModelRequest, CallContext>;
  /** One attempt. Fails with a CallError. */
  generate(request: ModelRequest, context: CallContext): Promise<Reply>;
}

/**
 * `transient` is worth another try, `item` fails this item alone, and `fatal` would fail every item, so it stops the run.
 * `unreachable` is tried again and then is fatal.
 */
export type Failure = 'transient' | 'item' | 'unreachable' | 'fatal';

export class CallError extends AppError {
  /** What the provider billed for the failed attempt, where it says. */
  usage?: Usage;

  constructor(
    readonly failure: Failure,
    message: string,
    /** The wait that the server asked for. */
    readonly waitMs?: number,
  ) {
    super('model', message);
  }

  billed(usage: Usage | undefined): this {
    this.usage = plausible(usage);
    return this;
  }
}

/** Every part of the conversation, in order. */
export function partsOf({ parts, turns = [] }: ModelRequest): Part[] {
  return [...parts, ...turns.flatMap((turn) => [...turn.results.flatMap((result) => result.parts), ...turn.parts])];
}

export function textOf(request: ModelRequest): string {
  return partsOf(request)
    .flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('\n');
}

/** All the text of a request, as it is recorded and shown. */
export const transcriptOf = (request: ModelRequest): string =>
  request.system ? `[System]\n${request.system}\n\n[User]\n${textOf(request)}` : textOf(request);

/** Fails the item, since an answer from the first video or picture alone would be scored as if it were about all. */
export function checkMediaCount({ name, takesSeveralMedia }: Model, { parts }: ModelRequest): void {
  const media = parts.filter((part) => part.type === 'media' && !part.optional).length;
  if (media > 1 && !takesSeveralMedia)
    throw new CallError(
      'item',
      `"${name}" takes one video or picture, and this question has ${media}. Evaluate it with a model on a server.`,
    );
}

export function mediaOf(request: ModelRequest): MediaRequest[] {
  return partsOf(request).flatMap((part) => (part.type === 'media' ? part.media : []));
}

/** Names the video that a request begins with, as it is shown. Requests with the same name share a prefix. */
export function sharedPrefix({ system, parts: [first] }: ModelRequest): string | undefined {
  if (first?.type !== 'media' || first.media.kind !== 'video') return undefined;
  return JSON.stringify({ ...first.media, questionTime: undefined, system });
}

/** The cost of one call. Tiers go by the size of a single request, so never pass a sum of several. */
export function costAt(price: Price, { input, output, cacheRead = 0, cacheWrite = 0 }: Usage): number {
  const rates = price.tiers?.findLast(({ above }) => input > above) ?? price;
  const plain = Math.max(0, input - cacheRead - cacheWrite) * rates.input;
  const cached = cacheRead * (rates.cacheRead ?? rates.input) + cacheWrite * (rates.cacheWrite ?? rates.input);
  return (plain + cached + output * rates.output) / 1e6;
}

/** The price through a batch service: the listed one, or else half, as at OpenAI, Anthropic and Gemini. */
export function batchPrice(price: Price): Price {
  const halved = ({ input, output, cacheRead = input, cacheWrite = input }: Rates): Rates => ({
    input: input / 2,
    output: output / 2,
    cacheRead: cacheRead / 2,
    cacheWrite: cacheWrite / 2,
  });
  return price.batch ?? { ...halved(price), tiers: price.tiers?.map((tier) => ({ ...tier, ...halved(tier) })) };
}

/** The config's price comes first, then what the provider says that it billed, then the listed price. */
export function costOf({ price }: Model, usage: Usage | undefined, { batch = false } = {}): number | null {
  if (usage?.billed !== undefined && (!price || price.isListed)) return usage.billed;
  if (price?.input === 0 && price.output === 0) return 0;
  return price && usage ? costAt(batch ? batchPrice(price) : price, usage) : null;
}
