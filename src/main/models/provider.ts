// What the providers' SDKs have in common: their settings, and one guarded exchange with a server.

import type { Reply } from '../../shared/calls';
import { messageOf } from '../../shared/errors';
import type { ListedModel } from '../../shared/models';
import type { JsonObject } from '../formats/json';
import { type CallContext, CallError, MOST_RESPONSE_MB, type ModelRequest } from './model';
import { dispatcherWith, networkRemedy } from './network';
import { failureOf, type Refusal } from './refusals';
import type { ServerOptions } from './server-options';

/** One API that servers speak. A call is `bodyOf`, `send` and `replyOf` in turn; a batch uses the first and the last. */
export interface Provider {
  /** The JSON of a request, exactly as the server gets it. It may upload files. */
  bodyOf(request: ModelRequest, context: CallContext, options: ServerOptions): Promise<JsonObject>;
  /** Gives the JSON of a successful response. */
  send(body: JsonObject, options: ServerOptions, signal: AbortSignal): Promise<unknown>;
  /** Fails with a CallError where the JSON holds no reply. `turn` is the number of earlier replies in the request. */
  replyOf(response: unknown, turn: number, options: ServerOptions): Reply;
  list(options: ServerOptions, signal: AbortSignal): Promise<ListedModel[]>;
}

const NO_SERVER =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT|SSL|UNABLE_TO_VERIFY|bad port|[Pp]roxy/;
const NODE_LIMIT_SECONDS = 300;
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 20;
const MOST_ERROR_BYTES = 2 ** 16;

/** Node's fetch gives up on a silent server after five minutes, unless its dispatcher is told otherwise. */
const UNTIMED = dispatcherWith({ headersTimeout: 0, bodyTimeout: 0 });

function causesOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return [(error as NodeJS.ErrnoException).code, causesOf(error.cause) || error.message].filter(Boolean).join(' ');
}

/** An SDK adds the headers listed in this variable, unless each is set to null. */
export function withoutHeadersIn(variable: string): Record<string, null> {
  const names = [...(process.env[variable] ?? '').matchAll(/^\s*([\w-]+)\s*:/gm)].map(([, name]) => name);
  return Object.fromEntries(names.map((name) => [name, null]));
}

/** Follows redirects only within the server, or to its own HTTPS. Any other would be given the request, and some keys. */
export async function fetchWithin(server: string, ...[input, init]: Parameters<typeof fetch>): Promise<Response> {
  const origins = [server, server.replace(/^http:/i, 'https:')].map((address) => new URL(address).origin);
  for (let hops = 0; ; hops++) {
    const response = await fetch(input, { ...init, redirect: 'manual' });
    const location = REDIRECTS.includes(response.status) && response.headers.get('location');
    const next = location && URL.parse(location, response.url);
    if (!next || !origins.includes(next.origin) || hops === MOST_REDIRECTS) return response;
    await response.body?.cancel();
    input = next;
    // As fetch has it. A server that takes long may send the caller to wait for the result elsewhere.
    if (response.status < 307) init = { ...init, method: 'GET', body: undefined };
  }
}

/** Reads no further than just past `most` bytes. */
async function bodyOf(response: Response, most: number): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > most) break;
  }
  return Buffer.concat(chunks);
}

/** Lets `work` talk to the server through the fetch that it is given, and turns any failure into a CallError. */
export async function exchange<T>(
  options: ServerOptions,
  signal: AbortSignal,
  work: (guarded: typeof fetch) => Promise<T>,
): Promise<T> {
  const { server, location, key, timeoutSeconds } = options;
  // An SDK's own time limit ends with the headers; this one also covers a body that stalls.
  const limit = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  // Seen here, since each SDK keeps a different part of an error.
  let refusal: Refusal | undefined;
  let isPage = false;
  let isTooLarge = false;
  const guarded: typeof fetch = async (input, init) => {
    const response = await fetchWithin(server, input, {
      ...init,
      signal: AbortSignal.any([signal, limit]),
      ...(timeoutSeconds > NODE_LIMIT_SECONDS && ({ dispatcher: UNTIMED } as object)),
    });
    isPage = response.ok && /html/.test(response.headers.get('content-type') ?? '');
    const { status, headers } = response;
    if (!response.ok || isPage) {
      refusal = { status, headers, body: (await bodyOf(response, MOST_ERROR_BYTES)).toString() };
      throw new Error('refused');
    }
    const body = await bodyOf(response, MOST_RESPONSE_MB * 2 ** 20);
    isTooLarge = body.length > MOST_RESPONSE_MB * 2 ** 20;
    if (isTooLarge) throw new Error('too large');
    return new Response(body.length ? body : null, { status, headers });
  };
  try {
    return await work(guarded);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CallError) throw error;
    if (isPage)
      throw new CallError(
        'fatal',
        `${server} answered with a web page. Check model_server of ${location}. An OpenAI-compatible address ends in /v1.`,
      );
    if (isTooLarge)
      throw new CallError(
        'item',
        `${server} sent a response of over ${MOST_RESPONSE_MB} MB. If the model repeats itself, set max_tokens of ${location}.`,
      );
    if (refusal) throw failureOf(refusal, options);
    if (limit.aborted)
      throw new CallError(
        'transient',
        `${server} gave no reply within ${timeoutSeconds} s. If it is only slow, raise timeout of ${location}.`,
      );
    const cause = causesOf(error) || messageOf(error);
    if (NO_SERVER.test(cause))
      throw new CallError(
        'unreachable',
        `${server} cannot be reached (${cause}). ${networkRemedy(server, cause) ?? `Start the server, or correct model_server of ${location}.`}`,
      );
    throw new CallError(
      'transient',
      `The connection to ${server} broke (${key ? cause.replaceAll(key, '[key]') : cause}). ${networkRemedy(server, cause) ?? ''}`.trim(),
    );
  }
}

/** For the SDKs' own timers, which `exchange` makes needless. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;
