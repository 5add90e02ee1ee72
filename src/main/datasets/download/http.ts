// One request, with its redirects, retries and rate limits. The token goes to the hub's own origin and no other.

import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, messageOf } from '../../../shared/errors';
import { hubUrl, isOffline, type RepoType, repoPath } from '../../models/hub-settings';
import { networkRemedy } from '../../models/network';

/** What all the requests of one download share. */
export interface Transfer {
  signal: AbortSignal;
  token?: string;
  onBytes?(bytes: number): void;
  onWait?(seconds: number): void;
}

export interface Target {
  url: string;
  /** Names it in messages. An address may hold a signature. */
  label: string;
  /** The repository's id, for a request to the hub. */
  hubId?: string;
  type?: RepoType;
}

export const RETRY_DELAYS_MS = [100, 500, 2000];
const MOST_REDIRECTS = 10;
const MOST_WAITS = 10;
const LONGEST_WAIT_S = 600;

export class HttpError extends AppError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('input', message);
  }
}

/** On the hub itself, since a mirror has no accounts. */
export const termsUrl = (hubId: string, type?: RepoType): string => `https://huggingface.co/${repoPath(hubId, type)}`;

export function unreachable({ label, url }: Target, cause: unknown): AppError {
  const reason = messageOf((cause as Error | undefined)?.cause ?? cause);
  const remedy = networkRemedy(url, `${(cause as { cause?: { code?: string } } | undefined)?.cause?.code} ${reason}`);
  return new AppError(
    'input',
    `${label} could not be downloaded (${reason}). ${remedy ?? 'Check the connection.'} Then try again: what has arrived is kept.`,
  );
}

function refusal({ label, hubId, type }: Target, { status, headers }: Response, token?: string): HttpError {
  const code = headers.get('x-error-code');
  const giveToken = 'set HF_TOKEN, or enter it on the Benchmarks screen';
  if (hubId && code === 'GatedRepo') {
    const fix = !token
      ? `Accept its terms at ${termsUrl(hubId, type)}, then give a token of that account: ${giveToken}.`
      : status === 401
        ? `The hub does not accept your token. Make a new one, and ${giveToken}. Its terms are at ${termsUrl(hubId, type)}.`
        : `Your token has no access to it. Accept its terms at ${termsUrl(hubId, type)}; a fine-grained token also needs the permission to read gated repositories.`;
    return new HttpError(status, `${hubId} is gated. ${fix}`).coded('gated');
  }
  const isMissing = status === 404 || (hubId !== undefined && status === 401);
  const mayBePrivate = hubId && code !== 'RevisionNotFound' && code !== 'EntryNotFound';
  const fix = !isMissing
    ? 'Try again later.'
    : mayBePrivate
      ? `Check the name. If it is private, ${token ? 'check that your token is valid and may read it' : `it takes a token: ${giveToken}`}.`
      : 'Check the address and the revision.';
  return new HttpError(status, `${label} ${isMissing ? 'was not found' : 'was refused'} (HTTP ${status}). ${fix}`);
}

/** `RateLimit: "resolvers";r=0;t=55`, else `Retry-After` in seconds or as a date. */
function secondsToWait(headers: Headers): number | undefined {
  const after = /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] ?? headers.get('retry-after') ?? '';
  const seconds = /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.min(LONGEST_WAIT_S, Math.max(0, seconds));
}

async function followed(target: Target, init: RequestInit, token?: string): Promise<Response> {
  let url = new URL(target.url);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const headers = new Headers(init.headers);
    if (token && target.hubId && url.origin === new URL(hubUrl()).origin)
      headers.set('Authorization', `Bearer ${token}`);
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (!/^https?:$/.test(url.protocol)) break;
  }
  throw unreachable(target, 'its redirects lead to no file');
}

/** Gives a response that is OK, whose `url` is where the redirects ended. */
export async function request(target: Target, transfer: Transfer, headers: Record<string, string> = {}) {
  const { signal, token } = transfer;
  if (isOffline())
    throw new AppError('config', `${target.label} is not on this machine, and HF_HUB_OFFLINE is set. Unset it.`);
  if (token && target.hubId && /[^!-~]/.test(token))
    throw new AppError('config', 'The Hugging Face token holds a space or an unusual character. Copy it again.');
  for (let failures = 0, waits = 0; ; ) {
    const response = await followed(target, { signal, headers }, token).catch((error) => {
      signal.throwIfAborted();
      if (error instanceof AppError) throw error;
      if (failures === RETRY_DELAYS_MS.length) throw unreachable(target, error);
    });
    if (response?.ok) return response;
    await response?.body?.cancel().catch(() => undefined);
    if (response?.status === 429 && waits < MOST_WAITS) {
      const seconds = secondsToWait(response.headers) ?? Math.min(60, 2 ** waits);
      waits += 1;
      transfer.onWait?.(seconds);
      await sleep(1000 * seconds, undefined, { signal });
    } else if (!response || (response.status >= 500 && failures < RETRY_DELAYS_MS.length))
      await sleep(RETRY_DELAYS_MS[failures++], undefined, { signal });
    else throw refusal(target, response, token);
  }
}
