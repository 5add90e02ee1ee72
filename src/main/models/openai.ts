// Any server that speaks OpenAI's chat completions.
import type OpenAI from 'openai';
import type { Reply } from '../../shared/calls';
import { messageOf } from '../../shared/errors';
import { clip } from '../../shared/text';
import { CallError, type Model } from './model';
import { messagesOf } from './openai-messages';
import { askedWait } from './retry';

export interface OpenAiOptions {
  /** Says where the settings are, for messages: `"mine" in /path/models.yaml`. */
  place: string;
  server: string;
  model: string;
  key: string | undefined;
  parameters: Record<string, unknown>;
  timeoutSeconds: number;
}

const NO_CREDIT = [
  'insufficient_quota',
  'credit_balance_exhausted',
  'organization_spend_limit_exceeded',
  'project_spend_limit_exceeded',
  'organization_usage_limit_exceeded',
];
const NO_SERVER = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT|SSL|bad port/;

function causesOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return [(error as NodeJS.ErrnoException).code, causesOf(error.cause) || error.message].filter(Boolean).join(' ');
}

function refusal(
  error: InstanceType<typeof OpenAI.APIError>,
  status: number,
  { place, server, model, key }: OpenAiOptions,
): CallError {
  // Some servers quote the key back in their complaint.
  const said = clip(`HTTP ${key ? error.message.replaceAll(key, '[key]') : error.message}`.replace(/\s+/g, ' '), 400);
  const fatal = (fix: string) => new CallError('fatal', `${server} answered ${said}. ${fix}`.replace('.. ', '. '));
  if (status === 402 || NO_CREDIT.some((code) => code === error.code || code === error.type))
    return fatal('The account is out of credit: add some, then resume.');
  if (status === 401 || (status === 403 && !/moderat|flagged|policy/i.test(said)))
    return fatal(`Check the key of ${place}.`);
  if (status === 404 || status === 405)
    return fatal(`Check model ("${model}") and model_server (it usually ends in /v1) of ${place}.`);
  if (error.param && /^unsupported_(?:value|parameter)$/.test(error.code ?? '')) {
    return fatal(
      error.param === 'temperature'
        ? `Set "temperature: null" for ${place}, or empty the field on the Models screen.`
        : `Change or remove ${error.param} of ${place}.`,
    );
  }
  const hint = error.headers?.get('x-should-retry');
  const passing = hint ? hint === 'true' : [408, 409, 429].includes(status) || status >= 500;
  return new CallError(passing ? 'passing' : 'item', `${server} answered ${said}`, askedWait(error.headers));
}

function toReply(completion: Partial<OpenAI.ChatCompletion> | undefined, { server, place }: OpenAiOptions): Reply {
  const choice = completion?.choices?.[0];
  if (!choice?.message) {
    if (typeof completion === 'string')
      throw new CallError(
        'fatal',
        `${server} answered with a page, not a chat completion. Check model_server (it usually ends in /v1) of ${place}.`,
      );
    throw new CallError(
      'passing',
      `${server} answered with no message: ${clip(JSON.stringify(completion) ?? 'nothing', 200)}`,
    );
  }
  const message: { content?: unknown; refusal?: unknown; reasoning?: unknown; reasoning_content?: unknown } =
    choice.message;
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const content = Array.isArray(message.content)
    ? message.content.map((part) => text(part?.text) ?? '').join('')
    : text(message.content);
  const usage = completion?.usage;
  const toolCalls = choice.message.tool_calls?.flatMap((call) =>
    call.type === 'custom' ? [] : { id: call.id, ...call.function },
  );
  return {
    ...(toolCalls?.length && { toolCalls }),
    text: content ?? null,
    reasoning: text(message.reasoning ?? message.reasoning_content) || undefined,
    refusal: text(message.refusal) || undefined,
    finishReason: text(choice.finish_reason),
    usage: usage
      ? { input: Number(usage.prompt_tokens) || 0, output: Number(usage.completion_tokens) || 0 }
      : undefined,
  };
}

/** The SDK adds the headers listed in this variable, unless each is set to null. */
function withoutEnvironmentHeaders(): Record<string, null> {
  const names = [...(process.env.OPENAI_CUSTOM_HEADERS ?? '').matchAll(/^\s*([\w-]+)\s*:/gm)].map(([, name]) => name);
  return Object.fromEntries(names.map((name) => [name, null]));
}

export function openAiGenerate(options: OpenAiOptions): Model['generate'] {
  const { server, key, place } = options;
  // Node's fetch gives up on its own after five minutes.
  const timeoutSeconds = Math.min(300, options.timeoutSeconds);
  let client: OpenAI | undefined;
  return async (request, context) => {
    const { default: Sdk } = await import('openai');
    // Every credential is given, or the SDK would send the environment's OpenAI ones to whatever server this is.
    client ??= new Sdk({
      baseURL: server,
      apiKey: key ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: { ...withoutEnvironmentHeaders(), Authorization: key ? `Bearer ${key}` : null },
      maxRetries: 0,
      logLevel: 'off',
    });

    // The SDK's own time limit ends with the headers; this one also covers a body that stalls.
    const limit = AbortSignal.timeout(timeoutSeconds * 1000);
    const body = {
      ...options.parameters,
      model: options.model,
      messages: messagesOf(request, context),
      tools: request.tools?.map((tool) => ({ type: 'function' as const, function: tool })),
      stream: false as const,
    };
    const completion = await client.chat.completions
      .create(body, { signal: AbortSignal.any([context.signal, limit]) })
      .catch((error: unknown) => {
        context.signal.throwIfAborted();
        if (limit.aborted)
          throw new CallError(
            'passing',
            `${server} gave no reply within ${timeoutSeconds} s. If it is only slow, raise timeout of ${place}.`,
          );
        if (error instanceof Sdk.APIError && error.status) throw refusal(error, error.status, options);
        const cause = causesOf(error) || messageOf(error);
        if (NO_SERVER.test(cause))
          throw new CallError(
            'unreachable',
            `${server} cannot be reached (${cause}). Start the server, or correct model_server of ${place}.`,
          );
        throw new CallError(
          'passing',
          `The connection to ${server} broke (${key ? cause.replaceAll(key, '[key]') : cause}).`,
        );
      });
    return toReply(completion, options);
  };
}
