// What an HTTP error means. Providers word the same few errors in many ways, and gateways mix their dialects.
import { clip } from '../../shared/text';
import { fieldsOf } from '../formats/json';
import { CallError, type Failure } from './model';
import { networkRemedy } from './network';
import { askedWait } from './retry';
import type { ServerOptions } from './server-options';

export interface Refusal {
  status: number;
  headers: Headers;
  body: string;
}

export class RateLimited extends CallError {
  constructor(message: string, waitMs: number | undefined) {
    super('transient', message, waitMs);
  }
}

export class RefusedParameter extends CallError {
  constructor(
    readonly parameter: string,
    message: string,
  ) {
    super('fatal', message);
  }
}

/** Chat completions refuse this model, or its use of tools. The Responses API takes both. */
export class NeedsResponses extends CallError {
  constructor(
    readonly forTools: boolean,
    message: string,
  ) {
    super('fatal', message);
  }
}

/** The provider's filter turned the prompt down. That is its answer, and no failure of the call. */
export class Blocked extends CallError {
  constructor(message: string) {
    super('item', message);
  }
}

/** The prompt is longer than the server's context. Each count is NaN where the server does not give it. */
export class ContextOverflow extends CallError {
  constructor(
    message: string,
    readonly promptTokens: number,
    readonly contextTokens: number,
  ) {
    super('item', message);
  }
}

/** An uploaded file has expired or was deleted. */
export class LostFile extends CallError {
  constructor(message: string) {
    super('transient', message);
  }
}

const NO_CREDIT_CODE =
  /insufficient_quota|credit_balance_exhausted|spend_limit_(?:exceeded|reached)|usage_limit_exceeded|billing_error|linked_billing_required/;
// Not "billing" or "quota" alone: Gemini's ordinary rate limit mentions both.
const NO_CREDIT_TEXT = /credit balance is too low|credits are depleted|specified API usage limits|spending cap/i;
const DAILY_QUOTA = /"quota(?:Id|_limit)":\s*"[^"]*PerDay/;
const BAD_KEY = /API_KEY_INVALID|API key (?:not valid|expired)/i;
const BLOCKED_CODE = /content_filter|invalid_prompt|content_policy_violation/;
const LOST_FILE = /\bfile\b.*(?:not found|not exist|expired)/i;
const UNKNOWN_MODEL = /not a valid model|model_not_found|server is pinned to/i;
const OVERFLOW =
  /exceed_context_size|context_length_exceeded|(?:exceeds|longer than) the (?:available )?context|maximum context length/i;
const NO_TOOLS_ON_CHAT = /function tools with reasoning_effort are not supported/i;
const NOT_ON_CHAT = /only supported in v1\/responses|not a chat model|chatCompletion operation does not work/i;
const UNSUPPORTED =
  /unsupported|not support|deprecated|not permitted|not allowed|unrecognized|unexpected|unknown|may only|cannot both|only the default/i;

/**
 * Refusals with a known remedy. A `fatal` one would meet every item. One that is worded otherwise stops the run all the same,
 * once several calls in a row have failed.
 */
const REMEDIES: [wording: RegExp, failure: Failure, fix: (location: string) => string][] = [
  [
    /tool choice requires --enable-auto-tool-choice/,
    'fatal',
    () => 'Start vLLM with --enable-auto-tool-choice and a --tool-call-parser, or run with --no-tools.',
  ],
  [
    /does not support tools|tools param requires --jinja/,
    'fatal',
    () => 'Use a model that calls tools, or run with --no-tools.',
  ],
  [
    /Budget \d+ is invalid|thinking budget \(?-?\d+\)? is invalid|only one of thinking budget and thinking level/i,
    'fatal',
    (location) => `Change or remove thinkingBudget in extra_body of ${location}; it cannot go with reasoning_effort.`,
  ],
  [
    /Thinking level (?:\w+ )?is not supported|does not support thinking/i,
    'fatal',
    (location) => `Change or remove reasoning_effort of ${location}.`,
  ],
  // It comes as a rate limit, but no wait helps. Smaller items may pass.
  [
    /Request too large for/,
    'item',
    (location) => `Send fewer or smaller frames, lower max_tokens of ${location}, or have the account's limit raised.`,
  ],
  [/many-image requests/, 'item', () => 'Lower the long side, or send at most 20 pictures.'],
  [/requires more system memory/, 'item', () => 'Send fewer frames, or use a smaller model.'],
];

const LONGEST_ERROR_TEXT = 4000;

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** The error within a body, which Gemini's compatible endpoint wraps in a list and FastAPI calls `detail`. */
function errorIn(body: string): { message: string; codes: string; param: unknown } {
  const outer = fieldsOf([parsed(body)].flat()[0]);
  const error = { ...outer, ...fieldsOf(outer.error) };
  const message = [error.message, outer.error, outer.detail].find((text) => typeof text === 'string') ?? body;
  const codes = [error.code, error.type, fieldsOf(error.details).error_code].join(' ');
  return { message: message.slice(0, LONGEST_ERROR_TEXT).replace(/\s+/g, ' ').trim(), codes, param: error.param };
}

/** The first of the request's parameters that the error is about. */
function parameterIn({ message, codes, param }: ReturnType<typeof errorIn>, sent: string[]): string | undefined {
  if (typeof param === 'string' && /un(?:supported|known)_(?:value|parameter)/.test(codes)) return param;
  // Further on, an error may quote the whole request.
  const opening = message.slice(0, 200);
  // Gemini says topP for top_p.
  const words = (opening.match(/\w+/g) ?? []).map((word) =>
    sent.includes(word) ? word : word.replace(/\B[A-Z]/g, '_$&').toLowerCase(),
  );
  return UNSUPPORTED.test(opening) ? words.find((word) => sent.includes(word)) : undefined;
}

function waitIn({ headers, body }: Refusal): number | undefined {
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  return askedWait(headers) ?? (delay === undefined ? undefined : 1000 * Number(delay));
}

export function failureOf(refusal: Refusal, options: ServerOptions): CallError {
  const { location, server, model, key, parameters, preset, secrets } = options;
  const { status, headers, body } = refusal;
  const error = errorIn(body);
  const { message, codes } = error;
  // Some servers quote the key back.
  const hidden = secrets?.hide(message) ?? message;
  const quoted = clip(key ? hidden.replaceAll(key, '[key]') : hidden, 400);
  // A proxy's own errors are web pages, or empty.
  const ofProxy = parsed(body) === undefined ? networkRemedy(server, '') : undefined;
  const said = [`${server} answered HTTP ${status} ${quoted}`.trim(), ofProxy].filter(Boolean).join('. ');
  const withFix = (fix: string) => `${said.replace(/\.$/, '')}. ${fix}`;
  const fatal = (fix: string) => new CallError('fatal', withFix(fix));

  const moved = status < 400 && URL.parse(headers.get('location') ?? '')?.origin;
  if (moved && moved !== new URL(server).origin)
    return fatal(
      `It points to ${moved}, which was sent nothing. If you trust that, put it in model_server of ${location}.`,
    );
  if (status === 402 || NO_CREDIT_CODE.test(codes) || NO_CREDIT_TEXT.test(message))
    return fatal('The account is out of credit: add some, then resume.');
  if (DAILY_QUOTA.test(body)) return fatal("The day's quota is used up: resume when it is renewed.");
  if (BLOCKED_CODE.test(codes) || (status === 403 && /moderat|flagged/i.test(message))) return new Blocked(said);
  if ((preset === 'anthropic' || preset === 'gemini') && LOST_FILE.test(message)) return new LostFile(said);
  if (status === 401 || status === 403 || BAD_KEY.test(body))
    return fatal(
      key
        ? `Check the key of ${location}; one typed on the Models screen comes first.`
        : `Check the key of ${location}: none was sent. Type one on the Models screen, or name its variable in api_key_env.`,
    );
  if (NO_TOOLS_ON_CHAT.test(message) || NOT_ON_CHAT.test(message))
    return new NeedsResponses(NO_TOOLS_ON_CHAT.test(message), said);
  const remedy = REMEDIES.find(([wording]) => wording.test(message));
  if (remedy) return new CallError(remedy[1], withFix(remedy[2](location)));
  if (options.listing && (status === 404 || status === 405))
    return fatal(`Check model_server of ${location}. Not every server lists its models: type the id instead.`);
  if (status < 400 || status === 404 || status === 405 || UNKNOWN_MODEL.test(`${codes} ${message}`))
    return fatal(`Check model ("${model}") and model_server of ${location}. An OpenAI-compatible address ends in /v1.`);
  if (OVERFLOW.test(`${codes} ${message}`)) {
    const countOf = (name: string) => Number(new RegExp(`${name}\\W+(\\d+)`).exec(body)?.[1]);
    const fix = 'Send fewer or smaller frames, or start the server with a longer context.';
    return new ContextOverflow(withFix(fix), countOf('n_prompt_tokens'), countOf('n_ctx'));
  }
  const parameter = status === 400 || status === 422 ? parameterIn(error, Object.keys(parameters)) : undefined;
  if (parameter) return new RefusedParameter(parameter, withFix(`Change or remove ${parameter} of ${location}.`));

  const hint = headers.get('x-should-retry');
  const isTransient = hint ? hint === 'true' : [408, 409, 429].includes(status) || status >= 500;
  if (!isTransient) return new CallError('item', said);
  const waitMs = waitIn(refusal);
  // 529 is Anthropic's "overloaded", which fewer calls at once help as well.
  return status === 429 || status === 529 ? new RateLimited(said, waitMs) : new CallError('transient', said, waitMs);
}
