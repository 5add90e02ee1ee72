// Any server that speaks OpenAI's chat completions, Azure's two forms included.
import type OpenAI from 'openai';
import type { ListedModel } from '../../shared/models';
import { clip } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { fieldsOf } from '../formats/json';
import { conversationOf } from './conversation';
import { paysForCacheWrites } from './families';
import { CallError, type ModelRequest, sharedPrefix } from './model';
import { messagesOf, replyOfChoice, usageOf } from './openai-messages';
import { exchange, NO_TIMEOUT_MS, type Provider, withoutHeadersIn } from './provider';
import { failureOf } from './refusals';
import type { ServerOptions } from './server-options';

const OLLAMA_BEHIND =
  "Ollama answered through its /v1, which drops the frames that do not fit its context. Give Ollama's own address, with the preset ollama.";

function azureAddress({ server, model, apiVersion }: ServerOptions): {
  baseURL: string;
  query?: Record<string, string>;
} {
  if (server.endsWith('/v1')) return { baseURL: server };
  const root = `${server.replace(/\/openai(?:\/deployments\/[^/]+)?$/, '')}/openai`;
  if (!apiVersion) return { baseURL: `${root}/v1` };
  const baseURL = server.includes('/openai/deployments/') ? server : `${root}/deployments/${encodeURIComponent(model)}`;
  return { baseURL, query: { 'api-version': apiVersion } };
}

export async function withClient<T>(
  options: ServerOptions,
  signal: AbortSignal,
  work: (client: OpenAI) => PromiseLike<T>,
): Promise<T> {
  const { default: Sdk } = await import('openai');
  const { key, preset, server } = options;
  const azure = preset === 'azure' ? azureAddress(options) : undefined;
  const credentials = azure
    ? { Authorization: null, 'api-key': key ?? null }
    : { Authorization: key ? `Bearer ${key}` : null };
  return exchange(options, signal, async (fetch) =>
    work(
      // Every credential is given, or the SDK would send the environment's OpenAI ones to whatever server this is.
      new Sdk({
        baseURL: azure?.baseURL ?? server,
        defaultQuery: azure?.query,
        apiKey: key ?? 'none',
        adminAPIKey: null,
        organization: null,
        project: null,
        defaultHeaders: { ...withoutHeadersIn('OPENAI_CUSTOM_HEADERS'), ...credentials },
        maxRetries: 0,
        timeout: NO_TIMEOUT_MS,
        logLevel: 'off',
        fetch,
      }),
    ),
  );
}

/** OpenRouter reports a failure upstream inside a 200. */
function failureWithin(completion: unknown, options: ServerOptions): CallError {
  const { error, choices } = fieldsOf(completion);
  const inner = fieldsOf(error ?? fieldsOf(Array.isArray(choices) && choices[0]).error);
  const status = Number(inner.code);
  if (status >= 400 && status < 600)
    return failureOf({ status, headers: new Headers(), body: JSON.stringify({ error: inner }) }, options);
  if (typeof completion === 'string')
    return new CallError(
      'fatal',
      `${options.server} answered with text, not a chat completion. Check model_server (it usually ends in /v1) of ${options.location}.`,
    );
  return new CallError(
    'transient',
    `${options.server} answered with no message: ${clip(JSON.stringify(options.secrets?.hide(completion) ?? completion) ?? 'nothing', 200)}`,
  );
}

/** What steers OpenAI's own prompt cache. With `marksShared`, the end of the video is to be marked as a place to cache. */
export function cacheFields(request: ModelRequest, { preset, model, promptCache }: ServerOptions) {
  const prefix = preset === 'openai' && promptCache ? sharedPrefix(request) : undefined;
  const paysForWrites = preset === 'openai' && paysForCacheWrites(model);
  // By default the whole prompt is written too, and only the next turn of a tool loop would read that.
  const isReadAgain = promptCache && Boolean(request.tools?.length);
  return {
    marksShared: paysForWrites && prefix !== undefined,
    prompt_cache_key: prefix && hashOf(prefix),
    prompt_cache_options: paysForWrites && !isReadAgain ? { mode: 'explicit' } : undefined,
  };
}

const bodyOf: Provider['bodyOf'] = async (request, context, options) => {
  const conversation = await conversationOf(request, context, options.clips !== undefined);
  const { marksShared, ...cache } = cacheFields(request, options);
  return {
    ...cache,
    ...options.parameters,
    model: options.model,
    messages: messagesOf(conversation, options, marksShared),
    tools: request.tools?.length ? request.tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    stream: false,
  };
};

const replyOf: Provider['replyOf'] = (response, turn, options) => {
  const { preset = 'custom' } = options;
  const completion = response as Partial<OpenAI.ChatCompletion> | undefined;
  const choice = completion?.choices?.[0];
  // Azure leaves out the message that its filter withheld.
  const answered = choice?.message
    ? String(choice.finish_reason) !== 'error'
    : choice?.finish_reason === 'content_filter';
  if (!choice || !answered)
    throw failureWithin(completion, options).billed(completion?.usage && usageOf(completion.usage, preset));
  const warning = completion?.system_fingerprint === 'fp_ollama' ? OLLAMA_BEHIND : undefined;
  return { ...replyOfChoice(choice, completion?.usage, preset, turn), warning };
};

function listed(entry: unknown): ListedModel {
  const { id, pricing } = fieldsOf(entry);
  const perToken = fieldsOf(pricing);
  // OpenRouter's are per token, as text, and -1 where the price varies.
  const [input, output, cacheRead, cacheWrite] = ['prompt', 'completion', 'input_cache_read', 'input_cache_write']
    .map((field) => Number.parseFloat(String(perToken[field])))
    .map((dollars) => (dollars >= 0 ? Number((dollars * 1e6).toPrecision(8)) : undefined));
  const known = input !== undefined && output !== undefined;
  return { id: String(id), ...(known && { price: { input, output, cacheRead, cacheWrite } }) };
}

export const openAiProvider: Provider = {
  bodyOf,
  send: (body, options, signal) => withClient(options, signal, (client) => client.post('/chat/completions', { body })),
  replyOf,
  list: async (options, signal) => {
    const page = await withClient({ ...options, apiVersion: undefined }, signal, (client) => client.models.list());
    return page.data.map(listed);
  },
};
